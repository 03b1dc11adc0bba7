import type { JSX } from 'preact';
import { useEffect, useReducer, useState } from 'preact/hooks';
import { Heading } from '../../components/heading.tsx';
import { explain } from '../../errors.ts';
import { useLoad } from '../../use-load.ts';
import { Connection } from './connection.ts';
import { defaultPanel } from './default-panel.tsx';
import type { FilesPanel, Panel } from './panel.ts';
import { Review } from './review.tsx';
import { Workspace } from './workspace.tsx';
import './workspace.css';

const PANELS = import.meta.glob<Panel | FilesPanel>('../../../../tasks/*/panel.tsx', { import: 'default' });

const loadPanel = async (environment: string): Promise<Panel | FilesPanel> =>
  PANELS[`../../../../tasks/${environment}/panel.tsx`]?.() ?? defaultPanel;

interface Props {
  session: string;
  token: string;
  /** Leads back to the invitation, if it can start another session. */
  again: string | null;
}

export function SeatPage({ session, token, again }: Props): JSX.Element {
  const [connection] = useState(() => new Connection(session, token));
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
  if (failure)
    return (
      <>
        <Heading title="This session cannot be opened">
          {explain(failure)} What you typed here is kept in this browser. If trying again does not help, reopen your
          invitation, or ask whoever gave you the link.
        </Heading>
        <button type="button" onClick={() => location.reload()}>
          Try again
        </button>
      </>
    );
  if (seat && !isPerson)
    return (
      <Heading title="This link is for the agent">
        Give it to <code>collabskill mcp --seat</code> or to <code>takeSeat</code>, and open the person's link here.
      </Heading>
    );
  if (data && connection.isOver)
    return <Review connection={connection} seat={data.seat} again={again} panel={data.panel} />;
  if (data && connection.status && connection.start)
    return 'Workspace' in data.panel ? (
      <data.panel.Workspace connection={connection} seat={data.seat} />
    ) : (
      <Workspace connection={connection} seat={data.seat} panel={data.panel} />
    );
  return (
    <p class="waiting" role="status">
      {connection.offline ?? 'Opening the workspace…'}
    </p>
  );
}
