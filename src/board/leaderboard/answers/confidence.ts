import { z } from 'zod';
import { compareAgents, episodesToSeparate } from '../../../rating/calibrated/compare.ts';
import type { CalibratedFit } from '../../../rating/calibrated/result.ts';
import { MODELS } from '../../../rating/models.ts';
import { calibratedParametersSchema, certaintySchema, interval, pairSchema, warningSchema } from '../schema.ts';
import type { Filter } from '../selection.ts';
import type { Standings } from '../standings.ts';
import type { BoardView } from '../view.ts';
import { withNames } from '../warnings.ts';

export const confidenceSchema = z.object({
  sequence: z.int().describe('What the calibrated fit reflects. On a large, busy board it can be a little behind.'),
  parameters: calibratedParametersSchema,
  warnings: z.array(warningSchema),
});

export const estimateSchema = certaintySchema.extend({
  mu: z.number().describe('The expected score with an average worker on an average task.'),
  sigma: z.number(),
});

export const gapSchema = pairSchema
  .extend({
    interval: interval.describe('95% interval of the difference.'),
    tied: z.boolean().describe('The interval holds 0.'),
    episodesToSeparate: z
      .int()
      .nullable()
      .describe(
        'About how many more episodes of each would break the tie if the gap holds. Null: no realistic number.',
      ),
  })
  .meta({ id: 'Gap' });

export type Estimate = z.output<typeof estimateSchema>;
export type Gap = z.output<typeof gapSchema>;

/** The calibrated model's estimates and comparisons, by agent id. They are null for an agent with no rated episode. */
export class Confidence {
  readonly summary: z.output<typeof confidenceSchema>;
  readonly #fit: CalibratedFit;
  readonly #indexes: Map<string, number>;

  private constructor(sequence: number, { fit, ids, parameters, warnings }: Standings<'calibrated'>) {
    this.#fit = fit;
    this.#indexes = new Map(ids.map((id, index) => [id, index]));
    this.summary = { sequence, parameters: { ...this.#fit.parameters, k: parameters.k }, warnings };
  }

  static async of(view: BoardView, filter: Filter = {}): Promise<Confidence> {
    const { sequence, value } = await view.standings({ model: 'calibrated' }, filter);
    return new Confidence(sequence, { ...value, warnings: withNames(value.warnings, view.agents()) });
  }

  estimate(id: string): Estimate | null {
    const [agent, { agents }] = [this.#indexes.get(id), this.#fit];
    return agent === undefined
      ? null
      : { mu: agents.mu[agent], sigma: agents.sigma[agent], ...MODELS.calibrated.certainty(this.#fit, agent) };
  }

  gap(a: string, b: string | undefined): Gap | null {
    if (b === undefined || a === b) return null;
    const [first, second] = [this.#indexes.get(a), this.#indexes.get(b)];
    if (first === undefined || second === undefined) return null;
    const comparison = compareAgents(this.#fit, first, second);
    const needed = episodesToSeparate(this.#fit, first, second);
    return { a, b, ...comparison, tied: needed !== 0, episodesToSeparate: needed };
  }
}
