import { z } from 'zod';
import { isoTime } from '../../../core/time.ts';
import { ENTRY_TYPES, type LedgerData, scoreAt, typeOf } from '../../ledger/columns.ts';
import { stepCost } from '../replay.ts';
import { ownEntriesCost, startAt, traceEnds, traceEveryEntry, traceOwnEntries } from './trace.ts';

/** The most work to spend on each of the two ways of tracing. */
const REPLAY_BUDGET = 2.5e9;
const OWN_ENTRIES_BUDGET = 8e9;
const LARGEST_LISTED = 10;

const pointSchema = z.object({
  sequence: z.int(),
  recordedAt: z.string(),
  rank: z.int().nullable().describe('Null before `listedSince`.'),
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
  points: z.array(pointSchema).describe('A sample of the points at which the agent was ranked, oldest first.'),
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
      listedSince: z
        .int()
        .describe("`since`, unless the board is large. Before it, only the agent's own entries are listed."),
      effects: z.array(effectSchema).describe('The latest `limit` entries that touched the ratings, newest first.'),
      largest: z.array(effectSchema).describe(`The ${LARGEST_LISTED} entries that moved it most.`),
    })
    .describe('Why the ranked score of the published model moved.'),
});

export type History = z.output<typeof historySchema>;
type Effect = z.output<typeof effectSchema>;

/** Replays as many of the latest entries as it can afford, and accounts for those before them more cheaply. */
export function traceHistory(data: LedgerData, until: number, agent: number, since: number, limit: number): History {
  const listedSince = Math.max(since, until - Math.ceil(REPLAY_BUDGET / stepCost(data)));
  const isExplained = ownEntriesCost(data, agent, since, listedSince) <= OWN_ENTRIES_BUDGET;
  const late = traceEveryEntry(data, agent, listedSince, until);
  const traceEarly = isExplained ? traceOwnEntries : traceEnds;
  const early = listedSince > since ? traceEarly(data, agent, since, listedSince) : startAt(late.first);

  const sequences = early.sequences.concat(late.sequences);
  const effects = early.effects.concat(late.effects);
  const ownEffects = effects.filter((_, index) => concerns(data, sequences[index], agent));
  const own = ownEffects.reduce((sum, effect) => sum + effect, 0);
  const [from, to] = [early.first.conservative, late.last.conservative];
  const unexplained = isExplained ? 0 : early.last.conservative - from;

  const effectAt = (index: number): Effect => describe(data, sequences[index], agent, effects[index]);
  const latest = Array.from({ length: Math.min(limit, late.effects.length) }, (_, back) => effects.length - 1 - back);
  return {
    points: [...early.points.filter(({ sequence }) => sequence < listedSince), ...late.points]
      .filter(({ n }) => n > 0)
      .map((point) => ({ ...point, recordedAt: isoTime(data.columns.recordedAt[point.sequence]) })),
    movement: {
      since,
      from,
      to,
      change: to - from,
      own,
      others: to - from - own - unexplained,
      ownEntries: ownEffects.length,
      otherEntries: early.touches + late.touches - ownEffects.length,
      explainedSince: isExplained ? since : listedSince,
      unexplained,
      listedSince,
      effects: latest.map(effectAt),
      largest: indexesOfLargest(effects).map(effectAt),
    },
  };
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
