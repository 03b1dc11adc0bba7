import { z } from 'zod';
import type { Fault } from '../../core/errors.ts';
import * as fields from './fields.ts';

/**
 * Optional, public fields that go into the ledger and come back to readers just as they were posted.
 * A field added here is validated, stored, verified and returned with no other change.
 */
const DETAILS = {
  effort: fields.effort,
  suite: fields.suiteHash.describe(
    'The hash of the suite whose conditions it was played under, as its poster states it.',
  ),
};

export const detailsSchema = z.object(DETAILS).partial();

type DetailName = keyof typeof DETAILS;
type Details = z.output<typeof detailsSchema>;
const DETAIL_NAMES = Object.keys(DETAILS) as DetailName[];

/** The details of a posted episode or a ledger entry. */
export const detailsOf = (episode: { [Name in DetailName]?: Details[Name] | null }): Details =>
  Object.fromEntries(DETAIL_NAMES.map((name) => [name, episode[name] ?? undefined]));

/** A post may spell an absent detail as null. */
const postedDetails = Object.fromEntries(DETAIL_NAMES.map((name) => [name, DETAILS[name].nullish()])) as {
  [Name in DetailName]: z.ZodOptional<z.ZodNullable<(typeof DETAILS)[Name]>>;
};

const shape = {
  agent: fields.agentId.describe('Each version of an agent is its own id.'),
  worker: fields.label.nullish().describe('Required unless `solo`. Private: the public sees a pseudonym.'),
  solo: z.boolean('must be true or false').nullish().describe('The agent worked alone: a baseline, never rated.'),
  task: fields.label.nullish().describe('Public.'),
  score: fields.score,
  occupation: fields.occupation.nullish().describe('An O*NET code, such as 13-2011.00.'),
  sector: fields.sector.nullish().describe('A NAICS sector, such as 52.'),
  completedAt: fields.isoInstant.nullish().describe('ISO 8601; UTC if it has no zone. Only the date is public.'),
  ...postedDetails,
  metadata: fields.metadata.nullish().describe('Private.'),
};

/** An episode has a worker or is solo, and not both. */
export function teamFaults({ worker, solo }: { worker?: unknown; solo?: unknown }): Fault[] {
  if (Boolean(worker) !== Boolean(solo)) return [];
  return [{ field: 'worker', message: solo ? 'cannot be given when solo is true' : 'is required unless solo is true' }];
}

/** The fields of an episode in a file, where the id is optional. */
export const episodeSchema = z.strictObject({ id: fields.label.nullish(), ...shape });

export const postedEpisodeSchema = z
  .strictObject({ id: fields.label.describe('Your own id, which makes a retry safe. Private.'), ...shape })
  .superRefine((episode, context) => {
    for (const { field, message } of teamFaults(episode)) context.addIssue({ code: 'custom', path: [field], message });
  })
  .meta({ id: 'PostedEpisode' });

/** One agent, one worker, one task, one score from 0 to 100. */
export type Episode = z.output<typeof episodeSchema>;
export type PostedEpisode = z.output<typeof postedEpisodeSchema>;
export type Effort = z.output<typeof fields.effort>;
