import type { RankMove } from '../../ledger/feed-store.ts';
import { FEED_ENTRIES } from '../jobs/rank-changes.ts';
import type { BoardView } from '../view.ts';

export interface RankChange {
  sequence: number;
  /** In order of their new rank. */
  moves: RankMove[];
}

/** The latest commits that changed a rank, or one agent's, newest first. It first stores those not yet seen. */
export async function answerRankChanges(view: BoardView, agent: string | undefined): Promise<RankChange[]> {
  const { board, sequence: until } = view;
  const { feeds } = view.ledger.store;
  for (let seen = await feeds.seen(board); (seen?.sequence ?? 0) < until; seen = await feeds.seen(board)) {
    const { sequence, value } = await view.ask('rankChanges', seen);
    // If another request or node got in first, its account stands, and this one goes on from there.
    if (await feeds.record(board, seen?.sequence, { sequence, ranks: value.ranks }, value.moves)) break;
  }

  const changes: RankChange[] = [];
  for (const move of await feeds.moves(board, { until, commits: FEED_ENTRIES, agent })) {
    if (changes.at(-1)?.sequence !== move.sequence) changes.push({ sequence: move.sequence, moves: [] });
    changes.at(-1)?.moves.push(move);
  }
  for (const { moves } of changes)
    moves.sort(
      (a, b) => (a.to || Infinity) - (b.to || Infinity) || view.agentIndex(a.agent) - view.agentIndex(b.agent),
    );
  return changes;
}
