import { type ModelName, modelNamed } from '../../../rating/models.ts';
import { changesModel, type LedgerData } from '../../ledger/columns.ts';
import type { RankMove, SeenRanks } from '../../ledger/feed-store.ts';
import { rateEpisodes } from '../ledger-fit.ts';
import { changeAt, Replay } from '../replay.ts';
import { selectEpisodes } from '../selection.ts';
import { agentRanks } from '../standings.ts';

/** For each span under one model. */
const BUDGET = 4e9;
const COMMITS_SEARCHED = 20_000;

/** A feed lists this many changes. */
export const FEED_ENTRIES = 50;

export interface RankChanges {
  /** Those that the board's feed or an agent's would list. */
  moves: RankMove[];
  ranks: number[];
}

/** Ranks the board by one model at sequences that only rise. */
interface Ranker {
  cost(gap: number, sequence: number): number;
  ranksAt(sequence: number): number[];
}

/**
 * The changes of rank since `seen`, each by the board's model at the time. A batch is one change, since no reader sees
 * half of it. Commits beyond the budget count as one, or as none if the feed has never been read.
 */
export function findRankChanges(data: LedgerData, until: number, seen: SeenRanks | undefined): RankChanges {
  const [moves, countsAt] = [[] as RankMove[], episodeCounter(data)];
  let before = seen?.ranks;
  for (const { model, after, last } of spansByModel(data, seen?.sequence ?? 0, until)) {
    const ranker = rankerOf(data, model);
    const commits = recentCommits(data, ranker, after, last);
    // A change of model stands alone, so that its moves are not put down to later episodes.
    if (changesModel(data, after + 1) && commits[0] > after + 1) commits.unshift(after + 1);
    if (commits.length === 1) before ??= [];
    for (const sequence of commits) {
      const [ranks, counts] = [ranker.ranksAt(sequence), countsAt(sequence)];
      for (const [index, agent] of data.agents.entries()) {
        const [from, to] = [(before ?? ranks)[index] ?? 0, ranks[index]];
        if (from === to) continue;
        const [episodes, vendorPosted, vendorRun] = [
          counts.episodes[index],
          counts.vendorPosted[index],
          counts.vendorRun[index],
        ];
        moves.push({ sequence, agent, from, to, episodes, vendorPosted, vendorRun });
      }
      before = ranks;
    }
  }
  return { moves: stillListed(moves), ranks: before ?? [] };
}

function spansByModel(
  { ratings }: LedgerData,
  since: number,
  until: number,
): { model: ModelName; after: number; last: number }[] {
  return ratings
    .filter(({ value }, at) => value.model !== ratings[at - 1]?.value.model)
    .map(({ sequence, value: { model } }, at, switches) => ({
      model,
      after: Math.max(since, sequence - 1),
      last: Math.min(until, (switches[at + 1]?.sequence ?? Infinity) - 1),
    }))
    .filter(({ after, last }) => after < last);
}

function rankerOf(data: LedgerData, model: ModelName): Ranker {
  if (!modelNamed(model).liveFilter) {
    return {
      cost: (_, sequence) => 4e7 + 2e4 * sequence + 400 * data.agents.length ** 3,
      ranksAt(sequence) {
        const { ids, rank } = rateEpisodes(data, sequence, selectEpisodes(data, sequence, {}), { model, of: 'agents' });
        const ranks = new Map(ids.map((id, index) => [id, rank[index]]));
        return data.agents.map((id) => ranks.get(id) ?? 0);
      },
    };
  }
  let replay: Replay | undefined;
  return {
    cost: (gap, sequence) => Replay.cost(data, gap, sequence),
    ranksAt(sequence) {
      replay ??= new Replay(data, sequence);
      replay.advanceTo(sequence);
      return [...agentRanks(replay.posterior, data.agents)];
    },
  };
}

/** The last sequence of each commit, as far back as the budget reaches. The entries of a commit share their time. */
function recentCommits(
  { columns: { recordedAt } }: LedgerData,
  ranker: Ranker,
  after: number,
  until: number,
): number[] {
  const ends = [until];
  if (ranker.cost(1, until) > BUDGET) return ends;
  for (
    let sequence = until - 1, spent = 0;
    sequence > after && spent < BUDGET && ends.length < COMMITS_SEARCHED;
    sequence--
  ) {
    if (sequence > 1 && recordedAt[sequence] === recordedAt[sequence + 1]) continue;
    const later = ends[ends.length - 1];
    spent += ranker.cost(later - sequence, later);
    ends.push(sequence);
  }
  return ends.reverse();
}

/** Counts each agent's rated episodes, at sequences that only rise. */
function episodeCounter({
  columns,
  agents,
}: LedgerData): (sequence: number) => Record<'episodes' | 'vendorPosted' | 'vendorRun', Int32Array> {
  const counts = {
    episodes: new Int32Array(agents.length),
    vendorPosted: new Int32Array(agents.length),
    vendorRun: new Int32Array(agents.length),
  };
  let at = 0;
  return (sequence) => {
    while (at < sequence) {
      const change = changeAt(columns, ++at);
      if (!change) continue;
      const [number, step] = [columns.episode[at], Number(change.in !== undefined) - Number(change.out !== undefined)];
      counts.episodes[change.agent] += step;
      if (columns.countedAt[number] !== number) counts.vendorPosted[change.agent] += step;
      if (columns.vendorRun[number]) counts.vendorRun[change.agent] += step;
    }
    return counts;
  };
}

function stillListed(moves: RankMove[]): RankMove[] {
  const [commits, counts] = [new Set<number>(), new Map<string, number>()];
  return moves.reverse().filter(({ sequence, agent }) => {
    const later = counts.get(agent) ?? 0;
    counts.set(agent, later + 1);
    return commits.add(sequence).size <= FEED_ENTRIES || later < FEED_ENTRIES;
  });
}
