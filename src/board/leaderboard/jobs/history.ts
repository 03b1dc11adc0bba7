import { z } from 'zod';
import { isoTime } from '../../episodes/time.ts';
import { ENTRY_TYPES, type LedgerData, scoreAt, typeOf } from '../../ledger/columns.ts';
import { agentSigma } from '../../rating/published/posterior.ts';
import { Replay, refitCost, stepCost } from '../replay.ts';
import { agentRanks } from '../standings.ts';

const BUDGET = 2.5e9;
const POINTS = 120;
const LARGEST_LISTED = 10;

const pointSchema = z.object({
  sequence: z.int(),
  recordedAt: z.string(),
  rank: z.int(),
  mu: z.number(),
  sigma: z.number(),
  conservative: z.number(),
  n: z.int(),
});

const effectSchema = z
  .object({
    sequence: z.int(),
    type: z.enum(ENTRY_TYPES).exclude(['other', 'reject']),
    own: z.boolean().describe("Whether the entry concerns one of this agent's episodes."),
    effect: z.number().describe("The change in this agent's μ − kσ."),
    episode: z.object({ number: z.int(), agent: z.string(), worker: z.string(), score: z.number() }).nullable(),
  })
  .meta({ id: 'Effect' });

export const historySchema = z.object({
  points: z.array(pointSchema).describe(`Up to ${POINTS} evenly spaced points at which the agent was ranked.`),
  movement: z
    .object({
      since: z.int(),
      from: z.number().describe('μ − kσ after entry `since`. Before its first episode an agent has the prior.'),
      to: z.number(),
      change: z.number().describe('`own` + `others` + `unexplained`.'),
      own: z.number().describe("The summed effects of the agent's own episodes."),
      others: z.number().describe('The summed effects of everything else.'),
      ownEntries: z.int(),
      otherEntries: z.int(),
      explainedSince: z.int().describe('`since`, unless the span is too costly for one request; see `unexplained`.'),
      unexplained: z.number().describe('The change up to `explainedSince`. Ask again with that as `asOf` to split it.'),
      effects: z.array(effectSchema).describe('The latest `limit` entries that touched the ratings, newest first.'),
      largest: z.array(effectSchema).describe(`The ${LARGEST_LISTED} entries that moved it most.`),
    })
    .describe('Why the ranked score of the published model moved.'),
});

export type History = z.output<typeof historySchema>;
type Effect = z.output<typeof effectSchema>;
type Point = z.output<typeof pointSchema>;

/** An entry's effect is the agent's ranked score just after it, less the score just before. So effects add up exactly. */
export function traceHistory(data: LedgerData, until: number, agent: number, since: number, limit: number): History {
  const explainedSince = Math.max(since, until - Math.ceil(BUDGET / stepCost(data)));
  const replay = new Replay(data, since);
  const from = rankedScore(replay, agent);
  const points: Point[] = [];
  const plot = (): unknown => points.push(...pointOf(replay, agent));

  plot();
  const affordable = Math.min(POINTS / 2, Math.floor(BUDGET / 2 / refitCost(data, until)));
  const earlierPoints = explainedSince > since ? Math.max(1, affordable) : 0;
  for (let point = 1; point <= earlierPoints; point++) {
    replay.advanceTo(since + Math.ceil(((explainedSince - since) * point) / earlierPoints));
    if (replay.sequence !== points.at(-1)?.sequence) plot();
  }

  let score = rankedScore(replay, agent);
  const unexplained = score - from;
  const spacing = Math.ceil((until - explainedSince) / (POINTS - earlierPoints - 1));
  const sums = { own: 0, others: 0, ownEntries: 0, otherEntries: 0 };
  const sequences: number[] = [];
  const changes: number[] = [];
  while (replay.sequence < until) {
    if (replay.step()) {
      const change = rankedScore(replay, agent) - score;
      const isOwn = concerns(data, replay.sequence, agent);
      score += change;
      sums[isOwn ? 'own' : 'others'] += change;
      sums[isOwn ? 'ownEntries' : 'otherEntries']++;
      sequences.push(replay.sequence);
      changes.push(change);
    }
    if ((until - replay.sequence) % spacing === 0) plot();
  }

  const effectAt = (index: number): Effect => describe(data, sequences[index], agent, changes[index]);
  const latest = Array.from({ length: Math.min(limit, changes.length) }, (_, back) => changes.length - 1 - back);
  const to = rankedScore(replay, agent);
  return {
    points,
    movement: {
      since,
      from,
      to,
      change: to - from,
      ...sums,
      explainedSince,
      unexplained,
      effects: latest.map(effectAt),
      largest: indexesOfLargest(changes).map(effectAt),
    },
  };
}

function rankedScore({ posterior }: Replay, agent: number): number {
  const { mu0, k } = posterior.parameters;
  return mu0 + posterior.mean[agent] - k * agentSigma(posterior, agent);
}

function pointOf(replay: Replay, agent: number): Point[] {
  const { data, sequence, posterior } = replay;
  const n = posterior.tallies.agentEpisodes[agent];
  if (n === 0) return [];
  return [
    {
      sequence,
      recordedAt: isoTime(data.columns.recordedAt[sequence]),
      rank: agentRanks(posterior, data.agents)[agent],
      mu: posterior.parameters.mu0 + posterior.mean[agent],
      sigma: agentSigma(posterior, agent),
      conservative: rankedScore(replay, agent),
      n,
    },
  ];
}

function concerns({ columns }: LedgerData, sequence: number, agent: number): boolean {
  const episode = columns.episode[sequence];
  return episode !== 0 && columns.agent[episode] === agent;
}

function describe(data: LedgerData, sequence: number, agent: number, effect: number): Effect {
  const { columns, agents, workers } = data;
  const number = columns.episode[sequence];
  const episode = {
    number,
    agent: agents[columns.agent[number]],
    worker: workers[columns.worker[number]],
    score: scoreAt(columns, number, sequence),
  };
  const type = typeOf(columns, sequence) as Effect['type'];
  return { sequence, type, own: concerns(data, sequence, agent), effect, episode: number === 0 ? null : episode };
}

function indexesOfLargest(changes: number[]): number[] {
  const largest: number[] = [];
  const size = (index: number): number => Math.abs(changes[index]);
  for (const index of changes.keys()) {
    if (size(index) <= (largest.length < LARGEST_LISTED ? 0 : size(largest[LARGEST_LISTED - 1]))) continue;
    largest.push(index);
    largest.sort((a, b) => size(b) - size(a)).splice(LARGEST_LISTED);
  }
  return largest;
}
