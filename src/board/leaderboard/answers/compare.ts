import { z } from 'zod';
import { Refusal } from '../../../core/errors.ts';
import { modelSchema } from '../../ledger/board.ts';
import { effortScalingSchema } from '../jobs/effort-scaling.ts';
import { entrySchema, identitySchema, type Model, stampSchema } from '../schema.ts';
import type { Filter } from '../selection.ts';
import type { BoardView } from '../view.ts';
import { effortScalingOf, entryOf } from './agent.ts';
import { Confidence, confidenceSchema, estimateSchema, gapSchema } from './confidence.ts';

const contenderSchema = identitySchema.extend({
  rating: entrySchema.nullable().describe("In the model that was asked for, or else the board's own."),
  estimate: estimateSchema.nullable().describe('In the calibrated model.'),
  effortScaling: effortScalingSchema.nullable().describe('Null if no rated episode carries its utility per round.'),
});

export const comparisonSchema = z
  .object({
    ...stampSchema.shape,
    ...confidenceSchema.shape,
    ...gapSchema.partial().shape,
    model: modelSchema.describe("The model of the agents' `rating`."),
    a: z.string(),
    b: z.string(),
    agents: z.tuple([contenderSchema, contenderSchema]),
  })
  .describe(
    'The calibrated gap, a − b. Its fields are absent, with an `unranked` warning, if either has no rated episode.',
  )
  .meta({ id: 'Comparison' });

export type Comparison = z.output<typeof comparisonSchema>;

export async function answerComparison(
  view: BoardView,
  a: string,
  b: string,
  filter: Filter,
  model?: Model,
): Promise<Comparison> {
  const identities = [view.agent(a), view.agent(b)];
  if (a === b) throw Refusal.of('invalid', [{ field: 'b', message: 'must be another agent than a' }]);

  const [standings, confidence, ...scalings] = await Promise.all([
    view.standings({ model }, filter),
    Confidence.of(view, filter),
    effortScalingOf(view, a, filter),
    effortScalingOf(view, b, filter),
  ]);
  const [first, second] = identities.map((agent, at) => ({
    ...agent,
    rating: entryOf(view, standings.value, agent.id),
    estimate: confidence.estimate(agent.id),
    effortScaling: scalings[at],
  }));
  const unranked = [first, second]
    .filter(({ estimate }) => !estimate)
    .map(({ name }) => ({ code: 'unranked', message: `${name} has no rated episode here, so it cannot be compared.` }));
  return {
    ...(await view.stamp(confidence.summary.sequence)),
    model: standings.value.model,
    a,
    b,
    ...confidence.gap(a, b),
    agents: [first, second],
    parameters: confidence.summary.parameters,
    warnings: [...unranked, ...confidence.summary.warnings],
  };
}
