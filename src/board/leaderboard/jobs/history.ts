import type { CalibratedFit } from '../../../rating/calibrated/fit.ts';
import { type ModelName, modelNamed } from '../../../rating/models.ts';
import { type Dated, type LedgerData, parametersAt } from '../../ledger/columns.ts';
import { type AgentRatings, blankRatings, Replay, type Replayer, stepCost, touchesRatings } from '../replay.ts';
import { rankSkills } from '../standings.ts';
import { ReplayUnderFit } from './replay-under-fit.ts';

/** The most work to spend on one replay. */
const BUDGET = 4e9;
const POINTS = 120;
export const LARGEST_LISTED = 10;

export interface Standing {
  sequence: number;
  /** Null where only this agent was solved for. */
  rank: number | null;
  mu: number;
  sigma: number;
  conservative: number;
  n: number;
}

/** Every agent's standing at one sequence. */
interface Snapshot extends AgentRatings {
  sequence: number;
  rank: Int32Array;
  conservative: Float64Array;
}

/** How every agent's rating moved, by agent index. An entry's effect is the change that it made to a ranked score. */
export interface Histories {
  /** At the start of the span. */
  first: Snapshot;
  /** Where the replay began. All that follows is of the entries after it. */
  listedSince: number;
  /** From `listedSince` to the end of the span. */
  points: Snapshot[];
  /** How many entries touched the ratings. */
  touches: number;
  /** The summed effects of an agent's own entries, and their count. */
  own: Float64Array;
  ownEntries: Int32Array;
  /** Newest first. */
  latest: { sequence: number; effects: Float64Array }[];
  /** Largest first. */
  largest: { sequence: number; effect: number }[][];
}

export function standingIn({ sequence, rank, mu, sigma, conservative, n }: Snapshot, agent: number): Standing {
  return {
    sequence,
    rank: rank[agent],
    mu: mu[agent],
    sigma: sigma[agent],
    conservative: conservative[agent],
    n: n[agent],
  };
}

/**
 * Replays as many of the span's latest entries as it can afford, once for all agents, and keeps the effects of the
 * last `limit`. A model with no exact filter is replayed under `fit`.
 */
export function traceHistories(
  data: LedgerData,
  until: number,
  since: number,
  limit: number,
  model: ModelName,
  fit: Dated<CalibratedFit> | undefined,
): Histories {
  const { columns, agents } = data;
  const replayFrom = (sequence: number): Replayer =>
    fit ? new ReplayUnderFit(data, sequence, fit) : new Replay(data, sequence);
  const listedSince = Math.max(since, until - Math.ceil(BUDGET / (modelNamed(model).replayCost * stepCost(data))));
  const replay = replayFrom(listedSince);
  const start = snapshotOf(data, replay);
  const histories: Histories = {
    first: listedSince > since ? snapshotOf(data, replayFrom(since)) : start,
    listedSince,
    points: [start],
    touches: 0,
    own: new Float64Array(agents.length),
    ownEntries: new Int32Array(agents.length),
    latest: [],
    largest: agents.map(() => []),
  };

  let keptAfter = until;
  for (let kept = 0; kept < limit && keptAfter > listedSince; keptAfter--)
    if (touchesRatings(columns, keptAfter)) kept++;
  const spacing = Math.ceil((until - listedSince) / POINTS);
  const [ratings, scores] = [blankRatings(data), start.conservative.slice()];
  const [effects, smallestListed] = [new Float64Array(agents.length), new Float64Array(agents.length)];

  for (let sequence = listedSince + 1; sequence <= until; sequence++) {
    replay.step();
    if ((until - sequence) % spacing === 0) histories.points.push(snapshotOf(data, replay));
    if (!touchesRatings(columns, sequence)) continue;

    replay.read(ratings);
    const { k } = parametersAt(data, sequence);
    const owner = columns.episode[sequence] === 0 ? undefined : columns.agent[columns.episode[sequence]];
    for (let agent = 0; agent < scores.length; agent++) {
      const score = ratings.mu[agent] - k * ratings.sigma[agent];
      const effect = score - scores[agent];
      scores[agent] = score;
      effects[agent] = effect;
      // An unranked agent's prior swings with a board's first scores, which says nothing of the agent.
      const isListed = ratings.n[agent] > 0 || agent === owner;
      if (isListed && Math.abs(effect) > smallestListed[agent])
        smallestListed[agent] = listAmongLargest(histories.largest[agent], sequence, effect);
    }
    histories.touches++;
    if (sequence > keptAfter) histories.latest.push({ sequence, effects: effects.slice() });
    if (owner === undefined) continue;
    histories.own[owner] += effects[owner];
    histories.ownEntries[owner]++;
  }
  histories.latest.reverse();
  return histories;
}

function snapshotOf(data: LedgerData, replay: Replayer): Snapshot {
  const [{ sequence }, ratings] = [replay, blankRatings(data)];
  replay.read(ratings);
  const { rank, conservative } = rankSkills(ratings, parametersAt(data, sequence).k, ratings.n, data.agents);
  return { sequence, ...ratings, rank, conservative };
}

/** Returns the size that a later effect must exceed to be listed. */
function listAmongLargest(largest: Histories['largest'][number], sequence: number, effect: number): number {
  largest.push({ sequence, effect });
  largest.sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect)).splice(LARGEST_LISTED);
  return Math.abs(largest[LARGEST_LISTED - 1]?.effect ?? 0);
}
