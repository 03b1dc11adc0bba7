import { z } from 'zod';
import { Refusal } from '../../../core/errors.ts';
import type { ModelName } from '../../../rating/models.ts';
import { LIMITS } from '../../limits.ts';
import { present } from '../present.ts';
import { type LeaderboardEntry, leaderboardSchema, type Side, stampSchema } from '../schema.ts';
import type { Filter } from '../selection.ts';
import type { Standings } from '../standings.ts';
import { verdictSchema } from '../verdict.ts';
import type { BoardView } from '../view.ts';
import { type Confidence, confidenceSchema, estimateSchema, standingsWithConfidence } from './confidence.ts';
import { answerCoverage, coverageSchema } from './coverage.ts';
import { robustnessSchema } from './robustness-schema.ts';
import { answerTasks, boardTasksSchema } from './tasks.ts';
import { answerTransparency, transparencySchema } from './transparency.ts';

export const EXTRAS = ['pending', 'confidence', 'robustness', 'transparency', 'coverage', 'tasks'] as const;
export type Extra = (typeof EXTRAS)[number];

const tiesSchema = z
  .object({ leader: z.boolean(), above: z.boolean(), below: z.boolean() })
  .describe('Whether it is statistically tied with the first entry, and with those next to it in this order.');

const verdict = verdictSchema
  .nullable()
  .describe('On the first place. Null for workers, or with fewer than two agents.');

export const boardLeaderboardSchema = z
  .object({
    ...stampSchema.shape,
    ...leaderboardSchema.shape,
    confidence: confidenceSchema
      .extend({ entries: z.array(estimateSchema.extend({ id: z.string(), tied: tiesSchema })), verdict })
      .optional()
      .describe("With include=confidence: the calibrated model's view of this page's agents."),
    robustness: robustnessSchema
      .extend({ sequence: z.int(), verdict, warnings: leaderboardSchema.shape.warnings })
      .optional()
      .describe('With include=robustness. The whole answer is then settled.'),
    transparency: transparencySchema
      .optional()
      .describe("With include=transparency: what became of every agent's episodes, whatever the filters."),
    coverage: coverageSchema
      .optional()
      .describe('With include=coverage: rated episodes by occupation and by sector, whatever the filters.'),
    tasks: boardTasksSchema.optional().describe('With include=tasks: the tasks, with their difficulty.'),
  })
  .meta({ id: 'Leaderboard' });

export type BoardLeaderboard = z.output<typeof boardLeaderboardSchema>;

export interface LeaderboardQuestion extends Omit<Filter, 'pendingFrom'> {
  /** Default: the board's own. */
  model?: ModelName;
  of: Side;
  search?: string;
  offset: number;
  limit: number;
  pairs: boolean;
  include: Extra[];
}

export async function answerLeaderboard(view: BoardView, question: LeaderboardQuestion): Promise<BoardLeaderboard> {
  const { model, of, occupation, sector, from, to, search, offset, limit, pairs, include } = question;
  const pendingFrom = include.includes('pending') ? view.ownSources('include=pending') : undefined;
  const filter: Filter = { occupation, sector, from, to, pendingFrom };

  // The checks start from a full fit, and on a large board can be behind, so they decide what the rest reflects.
  const robustness =
    include.includes('robustness') && (await view.ask('robustness', filter, model ?? view.rating.model));
  const rated = robustness ? view.pinnedTo(robustness.sequence) : view;
  const request = { model, of, pairs };
  const sure =
    robustness || include.includes('confidence') ? await standingsWithConfidence(rated, request, filter) : undefined;
  const { sequence, value: standings } = sure ?? (await rated.standings(request, filter));
  if (pairs && of === 'agents' && Math.min(limit, standings.order.length - offset) > LIMITS.pairedAgents) {
    const message = `are given for at most ${LIMITS.pairedAgents} agents at a time; lower the limit`;
    throw Refusal.of('invalid', [{ field: 'pairs', message }]);
  }

  const agents = view.agents(sequence);
  const answer: BoardLeaderboard = {
    ...(await view.stamp(sequence)),
    ...present(standings, { agents, search, offset, limit, pairs }),
  };
  if (sure && include.includes('confidence'))
    answer.confidence = confidenceIn(sure.confidence, standings, of === 'agents' ? answer.entries : []);
  if (sure && robustness) {
    const { confidence } = sure;
    const { warnings } = confidence.summary;
    answer.robustness = { sequence, ...robustness.value, verdict: confidence.verdict(standings), warnings };
  }
  if (include.includes('transparency')) answer.transparency = await answerTransparency(view.at(sequence));
  if (include.includes('coverage')) answer.coverage = await answerCoverage(view.at(sequence), filter);
  if (include.includes('tasks')) answer.tasks = await answerTasks(view, sequence, filter);
  return answer;
}

export function confidenceIn(
  confidence: Confidence,
  standings: Standings,
  page: LeaderboardEntry[],
): NonNullable<BoardLeaderboard['confidence']> {
  const { ids, order } = standings;
  const places = new Map(page.length > 0 ? Array.from(order, (index, place) => [ids[index], place]) : []);
  const entries = page.flatMap(({ id }) => {
    const place = places.get(id) as number;
    const isTiedWith = (other: number): boolean => confidence.gap(id, ids[order[other]])?.tied ?? false;
    const tied = { leader: isTiedWith(0), above: isTiedWith(place - 1), below: isTiedWith(place + 1) };
    const estimate = confidence.estimate(id);
    return estimate ? { id, ...estimate, tied } : [];
  });
  return { ...confidence.summary, entries, verdict: confidence.verdict(standings) };
}
