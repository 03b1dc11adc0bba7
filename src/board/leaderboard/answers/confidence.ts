import { z } from 'zod';
import { compareAgents, episodesToSeparate } from '../../../rating/calibrated/compare.ts';
import { MODELS } from '../../../rating/models.ts';
import { TIE } from '../../../rating/ranking.ts';
import type { Dated } from '../../ledger/columns.ts';
import {
  calibratedParametersSchema,
  certaintySchema,
  type Identity,
  interval,
  pairSchema,
  warningSchema,
} from '../schema.ts';
import type { Filter } from '../selection.ts';
import { findRanked, type Standings, type StandingsRequest } from '../standings.ts';
import { type Verdict, verdictOn } from '../verdict.ts';
import type { BoardView } from '../view.ts';
import { withNames } from '../warnings.ts';

export const confidenceSchema = z.object({
  sequence: z.int().describe('That of the whole answer.'),
  parameters: calibratedParametersSchema,
  warnings: z.array(warningSchema),
});

export const estimateSchema = certaintySchema.extend({
  mu: z.number().describe('The expected score with an average worker on an average task.'),
  sigma: z.number(),
  rankByMu: z
    .int()
    .describe('Its rank by `mu` alone. Better than its rank if uncertainty holds it back, as with a newcomer.'),
  adjustments: z
    .object({
      choice: z.number().nullable().describe('For which workers and tasks it met.'),
      practice: z.number().nullable().describe('For how practised its workers were.'),
    })
    .describe('The points that each allowance added to `mu` in the last full fit. Null if the board has no such term.'),
});

export const gapSchema = pairSchema
  .extend({
    interval: interval.describe('95% interval of the difference.'),
    tied: z.boolean().describe('The interval holds 0.'),
    favours: z.string().describe('The one with the higher expected score, whichever ranks higher.'),
    linked: z.boolean().describe('Whether shared workers join the two, directly or through other agents.'),
    episodesToSeparate: z
      .int()
      .nullable()
      .describe(
        'About how many more episodes of each, with the same workers and tasks for both, would break the tie if the gap holds. Null: no realistic number, or they are not `linked` and first need shared workers.',
      ),
  })
  .meta({ id: 'Gap' });

export type Estimate = z.output<typeof estimateSchema>;
export type Gap = z.output<typeof gapSchema>;

/**
 * Standings, with how sure they are, both of one sequence. The paper's model cannot say how sure it is, so beside it
 * the calibrated model does.
 */
export async function standingsWithConfidence(
  view: BoardView,
  request: Partial<StandingsRequest>,
  filter: Filter = {},
): Promise<Dated<Standings> & { confidence: Confidence }> {
  const [first, calibrated] = await Promise.all([
    view.standings(request, filter),
    view.standings({ model: 'calibrated' }, filter),
  ]);
  const { sequence } = calibrated;
  const { value } =
    first.sequence === sequence
      ? first
      : await view.pinnedTo(sequence).standings({ ...request, model: first.value.model }, filter);
  return { sequence, value, confidence: new Confidence(calibrated, view.agents(sequence)) };
}

/** The calibrated model's estimates and comparisons, by agent id. They are null for an agent with no rated episode. */
export class Confidence {
  readonly summary: z.output<typeof confidenceSchema>;
  readonly #standings: Standings<'calibrated'>;
  readonly #agents: Identity[];
  /** Empty if workers link all agents. */
  readonly #groups: string[][];

  constructor({ sequence, value: standings }: Dated<Standings<'calibrated'>>, agents: Identity[]) {
    const { fit, parameters, warnings } = standings;
    this.#standings = standings;
    this.#agents = agents;
    this.#groups = warnings.find(({ groups }) => groups)?.groups ?? [];
    this.summary = {
      sequence,
      parameters: { ...fit.parameters, k: parameters.k },
      warnings: withNames(warnings, agents),
    };
  }

  estimate(id: string): Estimate | null {
    const { fit, mu, sigma, order } = this.#standings;
    const agent = findRanked(this.#standings, id);
    if (agent === undefined) return null;
    const { choice, practice } = fit.adjustments;
    return {
      mu: mu[agent],
      sigma: sigma[agent],
      ...MODELS.calibrated.certainty(fit, agent),
      rankByMu: order.reduce((rank, other) => rank + Number(mu[other] > mu[agent] + TIE), 1),
      adjustments: { choice: choice?.[agent] ?? null, practice: practice?.[agent] ?? null },
    };
  }

  gap(a: string, b: string | undefined): Gap | null {
    if (b === undefined || a === b) return null;
    const [first, second] = [findRanked(this.#standings, a), findRanked(this.#standings, b)];
    if (first === undefined || second === undefined) return null;
    const { fit } = this.#standings;
    const comparison = compareAgents(fit, first, second);
    const needed = episodesToSeparate(fit, first, second);
    const linked = this.#groups.every((group) => group.includes(a) === group.includes(b));
    return {
      a,
      b,
      ...comparison,
      tied: needed !== 0,
      favours: comparison.difference < 0 ? b : a,
      linked,
      episodesToSeparate: linked || needed === 0 ? needed : null,
    };
  }

  /** On the first place of these standings of agents. */
  verdict(ranked: Standings): Verdict | null {
    const nameOf = (id: string): string => this.#agents.find((agent) => agent.id === id)?.name ?? id;
    return ranked.of === 'agents' ? verdictOn(ranked, this.#standings, nameOf) : null;
  }
}
