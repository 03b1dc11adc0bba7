import { z } from 'zod';
import { OCCUPATION_GROUPS } from '../../../occupations/groups.ts';
import { SECTORS } from '../../../occupations/sectors.ts';
import type { ModelName } from '../../../rating/models.ts';
import { modelSchema } from '../../ledger/board.ts';
import type { Dated } from '../../ledger/columns.ts';
import type { Breakdown } from '../jobs/breakdown.ts';
import { effortSchema } from '../jobs/effort.ts';
import { type EffortScaling, effortScalingSchema } from '../jobs/effort-scaling.ts';
import { countsSchema } from '../jobs/episode-counts.ts';
import { entryAt } from '../present.ts';
import { describedAgentSchema, entrySchema, type LeaderboardEntry, leaderboardSchema, stampSchema } from '../schema.ts';
import type { Filter } from '../selection.ts';
import { findRanked, type Standings } from '../standings.ts';
import type { BoardView } from '../view.ts';
import { type Confidence, confidenceSchema, estimateSchema, gapSchema, standingsWithConfidence } from './confidence.ts';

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
    ...entrySchema.pick({ selfReported: true, vendorRun: true, interval: true, rankRange: true, pFirst: true }).shape,
  })
  .meta({ id: 'Place' });

const NOT_BRIEF = 'Left out with brief=true.';

export const agentReportSchema = z
  .object({
    ...stampSchema.shape,
    ...describedAgentSchema.shape,
    ratingModel: modelSchema.describe('The model that gives its rank.'),
    k: z.number().describe('Ranks follow μ − kσ.'),
    settled: leaderboardSchema.shape.settled,
    supersededBy: z.array(z.string()),
    rank: z.int().nullable().describe('Null with no rated episode.'),
    ranked: z.int().describe('How many agents are ranked.'),
    rating: entrySchema.nullable(),
    neighbours: z.object({ above: entrySchema.nullable(), below: entrySchema.nullable() }),
    ifAccepted: entrySchema
      .nullable()
      .optional()
      .describe('With include=pending: its entry if its own pending episodes, and no others, counted.'),
    counts: countsSchema.optional().describe(NOT_BRIEF),
    lastCountedAt: z
      .int()
      .nullable()
      .optional()
      .describe(`The entry from which its latest rated episode counts: for a vendor's, the acceptance. ${NOT_BRIEF}`),
    confidence: confidenceSchema
      .extend({ estimate: estimateSchema.nullable(), above: gapSchema.nullable(), below: gapSchema.nullable() })
      .optional()
      .describe(`The calibrated model, and the gaps to the neighbours with this agent as \`a\`. ${NOT_BRIEF}`),
    occupations: z.array(placeSchema).optional().describe(`By occupation group. ${NOT_BRIEF}`),
    sectors: z.array(placeSchema).optional().describe(NOT_BRIEF),
    placesSequence: z
      .int()
      .nullable()
      .optional()
      .describe(
        `What those two reflect. On a large board it can be behind, or null while they are first fitted. ${NOT_BRIEF}`,
      ),
    effort: effortSchema.optional().describe(`Score against cost and time. ${NOT_BRIEF}`),
    effortScaling: effortScalingSchema
      .nullable()
      .optional()
      .describe(`Null if no rated episode carries its utility per round. ${NOT_BRIEF}`),
  })
  .meta({ id: 'AgentReport' });

export type Place = z.output<typeof placeSchema>;
export type AgentReport = z.output<typeof agentReportSchema>;

/** `view` is of the same sequence as `standings`. */
export function entryOf(view: BoardView, standings: Standings, id: string | undefined): LeaderboardEntry | null {
  const index = id === undefined ? undefined : findRanked(standings, id);
  return index === undefined ? null : entryAt(standings, index, view.agent(standings.ids[index]));
}

/** A fit that was under way may be older than an agent's first episode. It is then made again, of the view's own sequence. */
export async function upToDateFor<Rated extends Dated<Standings>>(
  ids: string[],
  view: BoardView,
  rate: (view: BoardView) => Promise<Rated>,
): Promise<Rated> {
  const rated = await rate(view);
  const lacksOne = rated.sequence < view.sequence && ids.some((id) => findRanked(rated.value, id) === undefined);
  return lacksOne ? rate(view.pinnedTo(view.sequence)) : rated;
}

/** The agent's rank and neighbours, from the live standings unless another model or a filter is named. */
export function briefAgent(view: BoardView, id: string, model?: ModelName, filter: Filter = {}): Promise<AgentReport> {
  return answerAgent(view, id, { brief: true, include: [], model, filter });
}

export async function answerAgent(
  asked: BoardView,
  id: string,
  { brief, include, model, filter }: { brief: boolean; include: 'pending'[]; model?: ModelName; filter: Filter },
): Promise<AgentReport> {
  const pendingFrom = include.includes('pending') ? asked.ownSources('include=pending') : undefined;
  const index = asked.agentIndex(id);
  const rated = await upToDateFor<Dated<Standings> & { confidence?: Confidence }>([id], asked, (from) =>
    brief ? from.standings({ model }, filter) : standingsWithConfidence(from, { model }, filter),
  );
  const { sequence, value: standings, confidence } = rated;
  const view = asked.at(sequence);
  const report = await rankAndNeighbours(view, standings, id);
  if (pendingFrom) {
    const preview = await view.pinnedTo(sequence).standings({ model }, { ...filter, pendingFrom, pendingOf: index });
    report.ifAccepted = entryOf(view, preview.value, id);
  }
  if (!confidence) return report;

  const [episodeCounts, breakdown, effort, effortScaling] = await Promise.all([
    view.ask('episodeCounts'),
    asked.askSoon('breakdown', standings.model),
    view.ask('effort', index),
    effortScalingOf(view, id, filter),
  ]);
  const { above, below } = report.neighbours;
  return {
    ...report,
    counts: episodeCounts.value.agents[index].counts,
    lastCountedAt: episodeCounts.value.lastCountedAt[index] || null,
    confidence: {
      ...confidence.summary,
      estimate: confidence.estimate(id),
      above: confidence.gap(id, above?.id),
      below: confidence.gap(id, below?.id),
    },
    occupations: placesOf(id, breakdown?.value.occupations ?? [], OCCUPATION_GROUPS),
    sectors: placesOf(id, breakdown?.value.sectors ?? [], SECTORS),
    placesSequence: breakdown?.sequence ?? null,
    effort: effort.value,
    effortScaling,
  };
}

async function rankAndNeighbours(view: BoardView, standings: Standings, id: string): Promise<AgentReport> {
  const { model, parameters, settled, ids, order } = standings;
  const rating = entryOf(view, standings, id);
  const place = order.indexOf(ids.indexOf(id));
  const neighbour = (step: number): LeaderboardEntry | null =>
    rating && entryOf(view, standings, ids[order[place + step]]);
  return {
    ...(await view.stamp()),
    ...view.agent(id),
    ratingModel: model,
    k: parameters.k,
    settled,
    supersededBy: view.agents().flatMap((other) => (other.supersedes === id ? other.id : [])),
    rank: rating?.rank ?? null,
    ranked: order.length,
    rating,
    neighbours: { above: neighbour(-1), below: neighbour(1) },
  };
}

/** Skips the job on a board where no episode has a utility curve. */
export async function effortScalingOf(view: BoardView, id: string, filter: Filter = {}): Promise<EffortScaling | null> {
  return view.data.curves.length === 0 ? null : (await view.ask('effortScaling', view.agentIndex(id), filter)).value;
}

function placesOf(id: string, groups: Breakdown['sectors'], titles: ReadonlyMap<string, string>): Place[] {
  return groups.flatMap(({ code, entries }) => {
    const entry = entries.find((candidate) => candidate.id === id);
    if (!entry) return [];
    const { id: _id, name: _name, ...place } = entry;
    return { code, title: titles.get(code) ?? code, ranked: entries.length, ...place };
  });
}
