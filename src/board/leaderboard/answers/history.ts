import { z } from 'zod';
import { isoTime } from '../../../core/time.ts';
import { type ModelName, modelNamed } from '../../../rating/models.ts';
import { modelSchema } from '../../ledger/board.ts';
import { type Dated, ENTRY_TYPES, type LedgerData, scoreAt, typeOf } from '../../ledger/columns.ts';
import { LIMITS } from '../../limits.ts';
import { type Histories, LARGEST_LISTED, standingIn } from '../jobs/history.ts';
import type { OwnEntries } from '../jobs/own-entries.ts';
import { stampSchema } from '../schema.ts';
import type { BoardView, Moment } from '../view.ts';

/** Requests for up to this many effects share one replay. */
export const USUAL_EFFECTS = 100;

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

const historySchema = z.object({
  model: modelSchema,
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
        .describe("`since`, unless the board is large. Before it, at most the agent's own entries are listed."),
      effects: z.array(effectSchema).describe('The latest `limit` entries that touched the ratings, newest first.'),
      largest: z.array(effectSchema).describe(`The ${LARGEST_LISTED} entries that moved it most while it was ranked.`),
    })
    .describe('Why the ranked score moved. The calibrated model is replayed under its fit at `sequence`.'),
});

export const agentHistorySchema = z
  .object({ ...stampSchema.shape, id: z.string(), ...historySchema.shape })
  .meta({ id: 'AgentHistory' });

export type AgentHistory = z.output<typeof agentHistorySchema>;
type Effect = z.output<typeof effectSchema>;

export async function answerHistory(
  view: BoardView,
  id: string,
  { model = view.rating.model, since: moment, limit }: { model?: ModelName; since?: Moment; limit: number },
): Promise<AgentHistory> {
  const [agent, since] = [view.agentIndex(id), moment ? view.sequenceOf(moment, 'since') : 1];
  const isExact = modelNamed(model).liveFilter !== undefined;
  const fit = isExact ? undefined : await view.fullFit();
  const present = view.at(Math.max(view.sequence, fit?.sequence ?? 0));
  // A full fit will follow, and change the answer with no new entry.
  view.isBehind ||= fit !== undefined && fit.sequence < view.sequence;

  const replay = (): Promise<Dated<Histories>> =>
    present.ask('histories', since, limit <= USUAL_EFFECTS ? USUAL_EFFECTS : LIMITS.pageSize, model, fit);
  let { sequence, value: histories } = await replay();
  // A replay that was under way may be older than the agent, or than the span.
  while (sequence < since || !view.ledger.state.agents.get(id, sequence))
    ({ sequence, value: histories } = await replay());

  const { listedSince } = histories;
  const early =
    isExact && listedSince > since ? (await view.pinnedTo(listedSince).ask('ownEntries', agent, since)).value : null;
  return { ...(await view.stamp(sequence)), id, model, ...historyOf(view.data, agent, histories, early, limit) };
}

function historyOf(
  data: LedgerData,
  agent: number,
  histories: Histories,
  early: OwnEntries | null,
  limit: number,
): Pick<AgentHistory, 'points' | 'movement'> {
  const { listedSince, latest } = histories;
  const first = standingIn(histories.first, agent);
  const listed = histories.points.map((snapshot) => standingIn(snapshot, agent));
  const earlyEntries = early?.entries ?? [];
  const earlyPoints = [{ ...first, rank: null }, ...earlyEntries.map(({ after }) => after)];

  const [from, to] = [first.conservative, listed[listed.length - 1].conservative];
  const own = earlyEntries.reduce((sum, { effect }) => sum + effect, histories.own[agent]);
  const ownEntries = earlyEntries.length + histories.ownEntries[agent];
  const unexplained = early ? 0 : listed[0].conservative - from;
  const largest = [
    ...earlyEntries.map(({ after, effect }) => ({ sequence: after.sequence, effect })),
    ...histories.largest[agent],
  ];
  return {
    points: [...earlyPoints.filter(({ sequence }) => sequence < listedSince), ...listed]
      .filter(({ n }) => n > 0)
      .map((point) => ({ ...point, recordedAt: isoTime(data.columns.recordedAt[point.sequence]) })),
    movement: {
      since: first.sequence,
      from,
      to,
      change: to - from,
      own,
      others: to - from - own - unexplained,
      ownEntries,
      otherEntries: (early?.touches ?? 0) + histories.touches - ownEntries,
      explainedSince: early ? first.sequence : listedSince,
      unexplained,
      listedSince,
      effects: latest.slice(0, limit).map(({ sequence, effects }) => describe(data, sequence, agent, effects[agent])),
      largest: largest
        .filter(({ effect }) => effect !== 0)
        .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
        .slice(0, LARGEST_LISTED)
        .map(({ sequence, effect }) => describe(data, sequence, agent, effect)),
    },
  };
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
  return {
    sequence,
    type,
    own: number !== 0 && columns.agent[number] === agent,
    effect,
    episode: number === 0 ? null : episode,
  };
}
