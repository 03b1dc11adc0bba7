import type { JSX } from 'preact';
import { useEffect, useReducer, useState } from 'preact/hooks';
import { Heading } from '../../components/heading.tsx';
import { useLoad } from '../../use-load.ts';
import { Connection } from './connection.ts';
import { defaultPanel } from './default-panel.tsx';
import type { Panel } from './panel.ts';
import { Review } from './review.tsx';
import { Workspace } from './workspace.tsx';
import './workspace.css';

const PANELS = import.meta.glob<Panel>('../../../../tasks/*/panel.tsx', { import: 'default' });

const loadPanel = async (environment: string): Promise<Panel> =>
  PANELS[`../../../../tasks/${environment}/panel.tsx`]?.() ?? defaultPanel;

/** `again` leads back to the invitation, if there was one. */
export function SeatPage({ link, again }: { link: string; again: string | null }): JSX.Element {
  const [connection] = useState(() => new Connection(link));
  const [, redraw] = useReducer<number, void>((draws) => draws + 1, 0);
  const { data, error } = useLoad(async () => {
    const seat = await connection.client.summary();
    return { seat, panel: await loadPanel(seat.task) };
  }, []);
  const seat = data?.seat;
  const isPerson = seat?.name === 'user';
  useEffect(() => {
    if (!isPerson) return;
    connection.watch(redraw);
    void connection.open();
    return () => connection.close();
  }, [isPerson]);

  const failure = error ?? connection.failure;
  if (failure) return <Heading title="This session cannot be opened">{failure.message}</Heading>;
  if (seat && !isPerson)
    return (
      <Heading title="This link is for the agent">
        Give it to <code>collabskill mcp --seat</code> or to <code>takeSeat</code>, and open the person's link here.
      </Heading>
    );
  if (seat && connection.isOver)
    return (
      <Review
        connection={connection}
        seat={seat}
        again={again}
        result={data?.panel.forReading?.(connection.text, connection) ?? connection.text}
      />
    );
  if (data && connection.status && connection.start) return <Workspace connection={connection} {...data} />;
  return (
    <p class="waiting" role="status">
      {connection.offline ?? 'Opening the workspace…'}
    </p>
  );
}
