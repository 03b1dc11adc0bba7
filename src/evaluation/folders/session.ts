import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { readJsonFile } from '../../files/json-records.ts';
import type { Score } from '../../gym/runtime/environment.ts';
import { replay } from '../../gym/runtime/replay.ts';
import type { SessionLog } from '../rounds/rounds.ts';
import { eventsOfCogym } from './cogym-events.ts';
import { isOurLog, ourEvents, readRecords } from './log-file.ts';

/** In the order of preference. */
export const LOG_FILES = ['compact_log.jsonl', 'event_log.jsonl', 'event_log.json'];

const likert = z.number().min(1).max(5).nullish();

/** `ratings.json`, under the names that Co-Gym gives the ratings of its real sessions. */
const ratingsSchema = z.object({
  outcomeRating: likert,
  agentRating: likert,
  communicationRating: likert,
  preferred: z.enum(['team', 'autonomous', 'tie']).nullish(),
});

const performance = z.number().min(0).max(1);

const ourResultSchema = z.object({
  case: z.int().nullish(),
  suite: z.string().optional(),
  repeat: z.int().optional(),
  score: z.discriminatedUnion('status', [
    z.object({ status: z.literal('scored'), performance }),
    z.object({ status: z.literal('undelivered') }),
    z.object({ status: z.literal('unscored'), reason: z.string(), reply: z.string().optional() }),
  ]),
});

const cogymResultSchema = z.object({
  outcome: z.unknown().optional(),
  task_completion: z.coerce.number().default(1),
  performance_rating: z.union([performance, z.string()]).nullish(),
});

const trajectorySchema = ratingsSchema.extend({ task: z.string().catch('unknown'), event_log: z.array(z.unknown()) });

/** `unrated` work was delivered on a task that has no automatic score, as in Co-Gym's real mode. */
export type Result = Score | { status: 'unrated' };

export interface Session {
  name: string;
  path: string;
  /** Its number in the task's data set. */
  case?: number;
  /** In a sweep: the hash of its suite, and which play of the case it is. */
  suite?: string;
  repeat?: number;
  log: SessionLog;
  result: Result;
  /** Present if, and only if, the user is known to have been a person. */
  ratings?: z.output<typeof ratingsSchema>;
}

/** Undefined if the session is unfinished, which is nobody's fault. Throws if its files are broken. */
export function readSession(path: string): Session | undefined {
  if (path.endsWith('.json')) return readTrajectory(path);
  const files = readdirSync(path);
  const read = <Value>(file: string, schema: z.ZodType<Value>): Value | undefined =>
    files.includes(file) ? readJsonFile(join(path, file), schema) : undefined;

  const logFile = LOG_FILES.find((file) => files.includes(file));
  if (!logFile) throw new Error('It has no event_log.jsonl.');
  const records = readRecords(join(path, logFile));
  const session = { name: basename(path), path, ratings: read('ratings.json', ratingsSchema) };

  if (isOurLog(records)) {
    const ours = read('session.json', ourResultSchema);
    if (!ours) return undefined;
    const { case: number, score: result, ...inSweep } = ours;
    return { ...session, ...inSweep, case: number ?? undefined, log: ourEvents(records), result };
  }
  const [, task = 'unknown', index] = /^env_(\w+)_(\d+)$/.exec(session.name) ?? [];
  const members = files.filter((file) => /user|agent/.test(file) && existsSync(join(path, file, 'info.json')));
  const log = eventsOfCogym(records, taskName(task), members);
  const result = cogymResult(read('task_performance.json', cogymResultSchema), log);
  return { ...session, case: index === undefined ? undefined : Number(index), log, result };
}

/** One of the sessions with people that Co-Gym publishes, a file each. */
function readTrajectory(path: string): Session {
  const { task, event_log, ...ratings } = readJsonFile(path, trajectorySchema);
  const log = eventsOfCogym(event_log, taskName(task), []);
  return {
    name: basename(path, '.json'),
    path,
    log,
    ratings,
    result: { status: hasWork(log) ? 'unrated' : 'undelivered' },
  };
}

const taskName = (name: string): string => (name === 'lit_survey' ? 'related-work' : name.replaceAll('_', '-'));

const isBlank = (text: unknown): boolean => typeof text === 'string' && text.trim() === '';

const hasWork = (log: SessionLog): boolean => !isBlank([...replay(log)][log.length - 1].state.shared[log[0].editor]);

/** A session that died with nothing written has no result file, and still counts: leaving it out would flatter the run. */
function cogymResult(stored: z.output<typeof cogymResultSchema> | undefined, log: SessionLog): Result {
  if (!stored)
    return hasWork(log)
      ? { status: 'unscored', reason: 'It has no task_performance.json.' }
      : { status: 'undelivered' };
  const { outcome, task_completion: completion, performance_rating: rating } = stored;
  if (completion === 0 || isBlank(outcome)) return { status: 'undelivered' };
  if (typeof rating === 'number') return { status: 'scored', performance: rating };
  return rating === undefined ? { status: 'unrated' } : { status: 'unscored', reason: 'Its judge gave no rating.' };
}
