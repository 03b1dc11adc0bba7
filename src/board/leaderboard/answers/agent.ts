import { z } from 'zod';
import { OCCUPATION_GROUPS } from '../../../occupations/groups.ts';
import { SECTORS } from '../../../occupations/sectors.ts';
import { modelSchema } from '../../ledger/board.ts';
import type { Breakdown } from '../jobs/breakdown.ts';
import { effortSchema } from '../jobs/effort.ts';
import { type EffortScaling, effortScalingSchema } from '../jobs/effort-scaling.ts';
import { countsSchema } from '../jobs/episode-counts.ts';
import { historySchema } from '../jobs/history.ts';
import { entryAt, namedById } from '../present.ts';
import { entrySchema, identitySchema, type LeaderboardEntry, type Model, stampSchema } from '../schema.ts';
import type { Filter } from '../selection.ts';
import { findRanked, type Standings } from '../standings.ts';
import type { BoardView, Moment } from '../view.ts';
import { Confidence, confidenceSchema, estimateSchema, gapSchema } from './confidence.ts';

const placeSchema = z
  .object({
    code: z.string(),
    title: z.string(),
    rank: z.int(),
    ranked: z.int().describe('How many agents are ranked there.'),
    mu: z.number(),
    sigma: z.number(),
    conservative: z.number(),
    n: z.int(),
    meanScore: z.number(),
    provisional: z.boolean(),
    ...entrySchema.pick({ selfReported: true, interval: true, rankRange: true, pFirst: true }).shape,
  })
  .meta({ id: 'Place' });

const NOT_BRIEF = 'Left out with brief=true.';

export const agentReportSchema = z
  .object({
    ...stampSchema.shape,
    ...identitySchema.shape,
    supersededBy: z.array(z.string()),
    ratingModel: modelSchema.describe('The model that gives its rank.'),
    k: z.number().describe('Ranks follow μ − kσ.'),
    rank: z.int().nullable().describe('Null with no rated episode.'),
    ranked: z.int().describe('How many agents are ranked.'),
    rating: entrySchema.nullable(),
    neighbours: z.object({ above: entrySchema.nullable(), below: entrySchema.nullable() }),
    ifAccepted: entrySchema
      .nullable()
      .optional()
      .describe('With include=pending: its entry if pending episodes counted.'),
    counts: countsSchema.optional().describe(NOT_BRIEF),
    confidence: confidenceSchema
      .extend({ estimate: estimateSchema.nullable(), above: gapSchema.nullable(), below: gapSchema.nullable() })
      .optional()
      .describe(`The calibrated model, and the gaps to the neighbours with this agent as \`a\`. ${NOT_BRIEF}`),
    occupations: z.array(placeSchema).optional().describe(`By occupation group. ${NOT_BRIEF}`),
    sectors: z.array(placeSchema).optional().describe(NOT_BRIEF),
    effort: effortSchema.optional().describe(`Score against cost and time. ${NOT_BRIEF}`),
    effortScaling: effortScalingSchema
      .nullable()
      .optional()
      .describe(`Null if no rated episode carries its utility per round. ${NOT_BRIEF}`),
  })
  .meta({ id: 'AgentReport' });

export const agentHistorySchema = z
  .object({ ...stampSchema.shape, id: z.string(), ...historySchema.shape })
  .meta({ id: 'AgentHistory' });

export type Place = z.output<typeof placeSchema>;
export type AgentReport = z.output<typeof agentReportSchema>;
export type AgentHistory = z.output<typeof agentHistorySchema>;

export function entryOf(view: BoardView, standings: Standings, id: string | undefined): LeaderboardEntry | null {
  const index = id === undefined ? undefined : findRanked(standings, id);
  if (index === undefined) return null;
  // The live standings can be ahead of the view, and so include an agent that the view lacks.
  return entryAt(
    standings,
    index,
    view.ledger.state.agents.get(standings.ids[index], view.sequence) ?? namedById(standings.ids[index]),
  );
}

/** The agent's rank and neighbours, from the live standings unless another model or a filter is named. */
export async function briefAgent(
  view: BoardView,
  id: string,
  model?: Model,
  filter: Filter = {},
): Promise<AgentReport> {
  const agent = view.agent(id);
  const { sequence, value: standings } = await view.standings({ model }, filter);
  const { ids, order } = standings;
  const rating = entryOf(view, standings, id);
  const place = order.indexOf(ids.indexOf(id));
  const neighbour = (step: number): LeaderboardEntry | null =>
    rating && entryOf(view, standings, ids[order[place + step]]);
  return {
    ...(await view.stamp(sequence)),
    ...agent,
    supersededBy: view.agents().flatMap((other) => (other.supersedes === id ? other.id : [])),
    ratingModel: standings.model,
    k: standings.parameters.k,
    rank: rating?.rank ?? null,
    ranked: order.length,
    rating,
    neighbours: { above: neighbour(-1), below: neighbour(1) },
  };
}

export async function answerAgent(
  view: BoardView,
  id: string,
  { brief, include, model, filter }: { brief: boolean; include: 'pending'[]; model?: Model; filter: Filter },
): Promise<AgentReport> {
  const pendingFrom = include.includes('pending') ? view.ownSources('include=pending') : undefined;
  const report = await briefAgent(view, id, model, filter);
  if (pendingFrom) {
    report.ifAccepted = entryOf(view, (await view.standings({ model }, { ...filter, pendingFrom })).value, id);
  }
  if (brief) return report;

  const index = view.agentIndex(id);
  const [confidence, episodeCounts, breakdown, effort, effortScaling] = await Promise.all([
    Confidence.of(view, filter),
    view.ask('episodeCounts'),
    view.ask('breakdown'),
    view.ask('effort', index),
    effortScalingOf(view, id, filter),
  ]);
  const { above, below } = report.neighbours;
  return {
    ...report,
    counts: episodeCounts.value.agents[index].counts,
    confidence: {
      ...confidence.summary,
      estimate: confidence.estimate(id),
      above: confidence.gap(id, above?.id),
      below: confidence.gap(id, below?.id),
    },
    occupations: placesOf(id, breakdown.value.occupations, OCCUPATION_GROUPS),
    sectors: placesOf(id, breakdown.value.sectors, SECTORS),
    effort: effort.value,
    effortScaling,
  };
}

/** Skips the job on a board where no episode has a utility curve. */
export async function effortScalingOf(view: BoardView, id: string, filter: Filter = {}): Promise<EffortScaling | null> {
  return view.data.curves.length === 0 ? null : (await view.ask('effortScaling', view.agentIndex(id), filter)).value;
}

function placesOf(id: string, groups: Breakdown['sectors'], titles: ReadonlyMap<string, string>): Place[] {
  return groups.flatMap(({ code, standings }) => {
    const index = findRanked(standings, id);
    if (index === undefined) return [];
    const { id: _id, name: _name, ...place } = entryAt(standings, index, namedById(id));
    return { code, title: titles.get(code) ?? code, ranked: standings.order.length, ...place };
  });
}

export async function answerHistory(
  view: BoardView,
  id: string,
  { since, limit }: { since?: Moment; limit: number },
): Promise<AgentHistory> {
  const start = since ? view.sequenceOf(since, 'since') : 1;
  const { sequence, value } = await view.ask('history', view.agentIndex(id), start, limit);
  return { ...(await view.stamp(sequence)), id, ...value };
}
