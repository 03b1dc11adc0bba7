import { Refusal } from '../../src/core/errors.ts';
import { FAILURES } from './failures.ts';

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
