import type { JSX } from 'preact';
import { useEffect, useReducer, useState } from 'preact/hooks';
import { Heading } from '../../components/heading.tsx';
import { useLoad } from '../../use-load.ts';
import { Connection } from './connection.ts';
import { Review } from './review.tsx';
import { Workspace } from './workspace.tsx';
import './workspace.css';

/** `again` leads back to the invitation, if there was one. */
export function SeatPage({ link, again }: { link: string; again: string | null }): JSX.Element {
  const [connection] = useState(() => new Connection(link));
  const [, redraw] = useReducer<number, void>((draws) => draws + 1, 0);
  const { data: seat, error } = useLoad(() => connection.client.summary(), []);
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
  if (seat && connection.isOver) return <Review connection={connection} seat={seat} again={again} />;
  if (seat && connection.status && connection.start) return <Workspace connection={connection} seat={seat} />;
  return (
    <p class="waiting" role="status">
      {connection.offline ?? 'Opening the workspace…'}
    </p>
  );
}
