import { z } from 'zod';
import type { Fault } from '../../core/errors.ts';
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
