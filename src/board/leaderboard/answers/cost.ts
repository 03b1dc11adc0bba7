import { z } from 'zod';
import type { ModelName } from '../../../rating/models.ts';
import { TIE } from '../../../rating/ranking.ts';
import type { Measure } from '../jobs/effort.ts';
import { present } from '../present.ts';
import { entrySchema, leaderboardSchema, stampSchema } from '../schema.ts';
import type { Filter } from '../selection.ts';
import type { BoardView } from '../view.ts';

const meanEffortSchema = z
  .object({
    n: z.int().describe('Its rated episodes that carry this measure.'),
    mean: z.number().describe('Per episode, over those alone.'),
    frontier: z
      .boolean()
      .describe('On the Pareto frontier: no other agent is as good in both this mean and `mu`, and better in one.'),
  })
  .meta({ id: 'MeanEffort' });

const measured = meanEffortSchema.nullable().describe('Null if none of its rated episodes carries it.');

export const costSchema = z
  .object({
    ...stampSchema.shape,
    ...leaderboardSchema.pick({ model: true, episodes: true, settled: true, warnings: true }).shape,
    entries: z
      .array(z.object({ ...entrySchema.shape, costUsd: measured, minutes: measured, tokens: measured }))
      .describe("The leaderboard's entries, in its order."),
  })
  .meta({ id: 'CostAndTime' });

export type CostAndTime = z.output<typeof costSchema>;
export type MeanEffort = z.output<typeof meanEffortSchema>;

/** Each ranked agent's rating, beside what one of its episodes takes on average. */
export async function answerCost(view: BoardView, filter: Filter, model?: ModelName): Promise<CostAndTime> {
  const { sequence, value: standings } = await view.standings({ model }, filter);
  const { value: averages } = await view.at(sequence).ask('averageEffort', filter);
  const { entries, episodes, settled, warnings } = present(standings, { agents: view.agents(sequence) });
  const indexes = new Map(view.data.agents.map((id, index) => [id, index]));

  const meansOf = (measure: Measure): Map<string, MeanEffort> =>
    withFrontier(
      entries
        .map(({ id, mu }) => ({ id, mu, ...averages[measure][indexes.get(id) as number] }))
        .filter(({ n }) => n > 0),
    );
  const [costUsd, minutes, tokens] = [meansOf('costUsd'), meansOf('minutes'), meansOf('tokens')];
  return {
    ...(await view.stamp(sequence)),
    model: standings.model,
    episodes,
    settled,
    warnings,
    entries: entries.map((entry) => ({
      ...entry,
      costUsd: costUsd.get(entry.id) ?? null,
      minutes: minutes.get(entry.id) ?? null,
      tokens: tokens.get(entry.id) ?? null,
    })),
  };
}

/** From the cheapest up, an agent is on the frontier if it is rated above all before it, or is level with the best in both. */
function withFrontier(points: { id: string; mu: number; n: number; mean: number }[]): Map<string, MeanEffort> {
  const means = new Map<string, MeanEffort>();
  let best = { mu: Number.NEGATIVE_INFINITY, mean: 0 };
  for (const { id, mu, n, mean } of points.toSorted((a, b) => a.mean - b.mean || b.mu - a.mu)) {
    if (mu > best.mu + TIE) best = { mu, mean };
    means.set(id, { n, mean, frontier: mean === best.mean && mu >= best.mu - TIE });
  }
  return means;
}
