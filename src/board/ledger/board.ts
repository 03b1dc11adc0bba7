import { z } from 'zod';
import { parseOrRefuse, Refusal } from '../../core/errors.ts';
import {
  ASSIGNMENTS,
  type Assignment,
  DEFAULT_MODEL,
  MODEL_CHOICES,
  MODEL_NAMES,
  type ModelName,
  PAPER_MODEL,
} from '../../rating/models.ts';
import { type Parameters, PUBLISHED_PARAMETERS } from '../../rating/published/parameters.ts';
import { label, prose } from '../episodes/fields.ts';

export const MAIN_BOARD = 'main';

export const boardId = z
  .string('must be text')
  .regex(/^[a-z0-9][a-z0-9_-]{0,63}$/, 'must be up to 64 lower-case letters, digits, hyphens and underscores');

export const boardKind = z.enum(['real', 'simulated', 'demo']);
export const visibility = z.enum(['public', 'private']);
export const applicationsSwitch = z.enum(['open', 'closed']).describe('Whether vendors may apply to it.');

const between = (low: number, high: number): z.ZodNumber => {
  const message = `must be a number from ${low} to ${high}`;
  return z.number(message).min(low, message).max(high, message);
};

export const parametersSchema = z
  .strictObject({
    mu0: between(-1000, 1000).describe('Prior mean of every skill.'),
    sigma0: between(0.001, 1000).describe('Prior standard deviation of every skill.'),
    beta: between(0.001, 1000).describe("Standard deviation of an episode's noise."),
    k: between(0, 100).describe('Entries rank by μ − kσ.'),
  })
  .meta({ id: 'Parameters' }) satisfies z.ZodType<Parameters>;

/** Beyond this, rounding errors could reach the sixth decimal of a rating. */
const WIDEST_PRIOR = 1000;

/** `base` with the given changes, checked as a whole. */
export function withParameters(changes: Partial<Parameters> = {}, base: Parameters = PUBLISHED_PARAMETERS): Parameters {
  const { mu0 = base.mu0, sigma0 = base.sigma0, beta = base.beta, k = base.k } = changes;
  const parameters = parseOrRefuse(parametersSchema, { mu0, sigma0, beta, k });
  if (sigma0 > WIDEST_PRIOR * beta) {
    throw Refusal.of('invalid', [{ field: 'sigma0', message: `can be at most ${WIDEST_PRIOR} times beta` }]);
  }
  return parameters;
}

export const modelSchema = z.enum(MODEL_NAMES).describe(`${MODEL_CHOICES[0].toUpperCase()}${MODEL_CHOICES.slice(1)}.`);
export const assignmentSchema = z
  .enum(ASSIGNMENTS)
  .describe(
    'How agents come to their workers and tasks. Unless it is `random`, the calibrated model allows for choice.',
  );

/** How episodes are rated. */
export interface Rating {
  model: ModelName;
  /** Absent from ledger entries that are older than the choice and practice terms. They are rated without both. */
  assignment?: Assignment;
  parameters: Parameters;
}

export interface RatingChanges extends Partial<Omit<Rating, 'parameters'>> {
  parameters?: Partial<Parameters>;
}

const DEFAULT_RATING: Rating = { model: DEFAULT_MODEL, assignment: 'chosen', parameters: PUBLISHED_PARAMETERS };

/** The first of the paper's priors that is named. */
export const priorIn = (parameters: Partial<Parameters> = {}): keyof Parameters | undefined =>
  (['mu0', 'sigma0', 'beta'] as const).find((name) => parameters[name] !== undefined);

/**
 * `base` with the given changes. Naming one of the paper's priors chooses the paper's model.
 *
 * @example
 * withRating({ parameters: { beta: 10 } }).model; // 'collabskill'
 */
export function withRating(
  { model, assignment, parameters }: RatingChanges,
  base: Rating = DEFAULT_RATING,
): Required<Rating> {
  const prior = priorIn(parameters);
  if (prior && model && model !== PAPER_MODEL) {
    const message = `belongs to the ${PAPER_MODEL} model, and the ${model} model learns its own. Leave out one of the two`;
    throw Refusal.of('invalid', [{ field: prior, message }]);
  }
  return {
    parameters: withParameters(parameters, base.parameters),
    model: prior ? PAPER_MODEL : (model ?? base.model),
    assignment: assignment ?? base.assignment ?? 'chosen',
  };
}

/** The public reason for a change of rating. A change of model that follows from a prior always has one. */
export function reasonFor({ model, parameters, reason }: BoardChanges, before: Rating): string | undefined {
  const prior = priorIn(parameters);
  if (reason || model || !prior || before.model === PAPER_MODEL) return reason;
  return `The operator set ${prior}, which only the paper's model has, so that model now rates the board.`;
}

const settingsSchema = z
  .strictObject({
    title: label,
    description: z.union([z.literal(''), prose]),
    visibility,
    applications: applicationsSwitch,
    rules: z.union([z.literal(''), prose]).describe("The operator's own rules, which applicants are shown."),
    model: modelSchema,
    assignment: assignmentSchema,
    parameters: z
      .strictObject(parametersSchema.shape)
      .partial()
      .describe(`Naming mu0, sigma0 or beta chooses the ${PAPER_MODEL} model.`),
  })
  .partial();

export const boardChangesSchema = settingsSchema.extend({
  reason: prose.optional().describe('Why the model, assignment or parameters change. Public and permanent.'),
});

export const newBoardSchema = z.strictObject({
  id: boardId,
  kind: boardKind.optional().describe('Cannot change later. Default: real.'),
  ...settingsSchema.shape,
});

export type BoardChanges = z.output<typeof boardChangesSchema>;
export type NewBoard = z.output<typeof newBoardSchema>;

export interface BoardSettings {
  id: string;
  title: string;
  description: string;
  kind: z.output<typeof boardKind>;
  visibility: z.output<typeof visibility>;
  applications: z.output<typeof applicationsSwitch>;
  rules: string;
}
