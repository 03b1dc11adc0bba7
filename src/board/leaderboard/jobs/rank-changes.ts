import type { LedgerData } from '../../ledger/columns.ts';
import { Replay } from '../replay.ts';
import { agentRanks } from '../standings.ts';

const BUDGET = 4e9;
const COMMITS_SEARCHED = 20_000;

export interface RankChange {
  sequence: number;
  /** Rank 0 is unranked. */
  moves: { agent: string; from: number; to: number }[];
}

/** The latest commits that changed any agent's rank, newest first. A batch is one change, since no reader sees half of it. */
export function findRankChanges(
  data: LedgerData,
  until: number,
  agent: string | undefined,
  limit: number,
): RankChange[] {
  const [start, ...commits] = recentCommits(data, until);
  const replay = new Replay(data, start);
  let before = agentRanks(replay.posterior, data.agents);
  const changes: RankChange[] = [];
  for (const sequence of commits) {
    replay.advanceTo(sequence);
    const after = agentRanks(replay.posterior, data.agents);
    const moves = data.agents.flatMap((id, index) =>
      before[index] !== after[index] && (agent ?? id) === id
        ? { agent: id, from: before[index], to: after[index] }
        : [],
    );
    if (moves.length > 0)
      changes.push({ sequence, moves: moves.sort((a, b) => (a.to || Infinity) - (b.to || Infinity)) });
    if (changes.length > limit) changes.shift();
    before = after;
  }
  return changes.reverse();
}

/** The last sequence of each commit, as far back as the budget reaches. The entries of a commit share their time. */
function recentCommits(data: LedgerData, until: number): number[] {
  const { recordedAt } = data.columns;
  const ends = [until];
  for (
    let sequence = until - 1, spent = 0;
    sequence >= 1 && spent < BUDGET && ends.length < COMMITS_SEARCHED;
    sequence--
  ) {
    if (sequence > 1 && recordedAt[sequence] === recordedAt[sequence + 1]) continue;
    const later = ends[ends.length - 1];
    spent += Replay.cost(data, later - sequence, later);
    ends.push(sequence);
  }
  return ends.reverse();
}
