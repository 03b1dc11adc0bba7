import { Refusal } from '../../src/core/errors.ts';

export const FAILURES = {
  locked: 'Another program has the database locked. Nothing was changed.',
  full: "The database's disk is full. Nothing was changed. Free some space, and send the request again.",
  unwritable: "The database's disk cannot be written to. It may be full or read-only.",
  unreachable:
    'The database cannot be reached. A write may or may not have been saved; an episode is safe to post again.',
};

/** A database failure that is temporary, or that an operator can fix. The cause is logged, and not sent to the caller. */
export const unavailable = (failure: keyof typeof FAILURES, cause: unknown): Refusal =>
  Object.assign(new Refusal('unavailable', FAILURES[failure]), { cause });

const [PAUSE_MS, ATTEMPTS] = [20, 500];

export class Busy extends Error {}

/** Waits about ten seconds for another process's lock. SQLite's own waiting would stop the event loop. */
export async function retryWhileBusy<T>(write: () => Promise<T>, otherwise = FAILURES.locked): Promise<T> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    try {
      return await write();
    } catch (error) {
      if (!(error instanceof Busy) && !(error as { code?: string }).code?.startsWith('SQLITE_BUSY')) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  throw new Refusal('unavailable', otherwise);
}
