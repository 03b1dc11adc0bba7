import { z } from 'zod';
import { Refusal } from '../../../core/errors.ts';
import type { ModelName } from '../../../rating/models.ts';
import { modelSchema } from '../../ledger/board.ts';
import { effortScalingSchema } from '../jobs/effort-scaling.ts';
import { identityOf } from '../present.ts';
import { entrySchema, identitySchema, stampSchema } from '../schema.ts';
import type { Filter } from '../selection.ts';
import type { BoardView } from '../view.ts';
import { effortScalingOf, entryOf, upToDateFor } from './agent.ts';
import { confidenceSchema, estimateSchema, gapSchema, standingsWithConfidence } from './confidence.ts';

const contenderSchema = identitySchema.extend({
  rating: entrySchema.nullable().describe('In `model`, as on the leaderboard.'),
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
  model?: ModelName,
): Promise<Comparison> {
  const identities = [view.agent(a), view.agent(b)].map(identityOf);
  if (a === b) throw Refusal.of('invalid', [{ field: 'b', message: 'must be another agent than a' }]);

  const {
    sequence,
    value: standings,
    confidence,
  } = await upToDateFor([a, b], view, (from) => standingsWithConfidence(from, { model }, filter));
  const then = view.at(sequence);
  const scalings = await Promise.all(
    [a, b].map((id) => (entryOf(then, standings, id) ? effortScalingOf(then, id, filter) : null)),
  );
  const [first, second] = identities.map((agent, at) => ({
    ...agent,
    rating: entryOf(then, standings, agent.id),
    estimate: confidence.estimate(agent.id),
    effortScaling: scalings[at],
  }));
  const unranked = [first, second]
    .filter(({ estimate }) => !estimate)
    .map(({ name }) => ({ code: 'unranked', message: `${name} has no rated episode here, so it cannot be compared.` }));
  return {
    ...(await view.stamp(sequence)),
    model: standings.model,
    a,
    b,
    ...confidence.gap(a, b),
    agents: [first, second],
    parameters: confidence.summary.parameters,
    warnings: [...unranked, ...confidence.summary.warnings],
  };
}
