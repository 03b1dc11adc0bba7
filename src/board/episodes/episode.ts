import { z } from 'zod';
import * as fields from './fields.ts';

const shape = {
  agent: fields.agentId.describe('Each version of an agent is its own id.'),
  worker: fields.label.nullish().describe('Required unless `solo`. Private: the public sees a pseudonym.'),
  solo: z.boolean('must be true or false').nullish().describe('The agent worked alone: a baseline, never rated.'),
  task: fields.label.nullish().describe('Public.'),
  score: fields.score,
  occupation: fields.occupation.nullish().describe('An O*NET code, such as 13-2011.00.'),
  sector: fields.sector.nullish().describe('A NAICS sector, such as 52.'),
  completedAt: fields.isoInstant.nullish().describe('ISO 8601; UTC if it has no zone. Only the date is public.'),
  effort: fields.effort.nullish(),
  metadata: fields.metadata.nullish().describe('Private.'),
};

/** These run even when another field is at fault, so that all faults are reported at once. */
const onWorker = (message: string): z.core.$ZodCustomParams => ({
  message,
  path: ['worker'],
  when: ({ value }) => typeof value === 'object' && value !== null && !Array.isArray(value),
});

type Team = { worker?: unknown; solo?: unknown };
const workerOrSolo = [
  z.refine<Team>(({ worker, solo }) => worker != null || solo, onWorker('is required unless solo is true')),
  z.refine<Team>(({ worker, solo }) => worker == null || !solo, onWorker('cannot be given when solo is true')),
];

/** An episode in a file, where the id is optional. */
export const episodeSchema = z.strictObject({ id: fields.label.nullish(), ...shape }).check(...workerOrSolo);

export const postedEpisodeSchema = z
  .strictObject(
    { id: fields.label.describe('Your own id, which makes a retry safe. Private.'), ...shape },
    'must be an episode object',
  )
  .check(...workerOrSolo)
  .meta({ id: 'PostedEpisode' });

/** One agent, one worker, one task, one score from 0 to 100. */
export type Episode = z.output<typeof episodeSchema>;
export type PostedEpisode = z.output<typeof postedEpisodeSchema>;
export type Effort = z.output<typeof fields.effort>;
