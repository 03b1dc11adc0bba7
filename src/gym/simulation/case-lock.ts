import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { resolve } from 'node:path';

const heldHere = new Set<string>();

const pathOf = (out: string, session: string): string => resolve(out, `${session}.lock`);

/** The id of the process on this machine that is playing the session. The lock of one that was killed counts for nothing. */
export function playerOf(out: string, session: string): number | undefined {
  const path = pathOf(out, session);
  try {
    const { host, pid } = JSON.parse(readFileSync(path, 'utf8'));
    // A container that is started again gives out the same ids.
    if (host !== hostname() || (pid === process.pid && !heldHere.has(path))) return undefined;
    process.kill(pid, 0);
    return pid;
  } catch {
    return undefined;
  }
}

/** Refuses a session that another process is playing, since the two would write into one folder. */
export async function withCaseLock<T>(out: string, session: string, work: () => Promise<T>): Promise<T> {
  const path = pathOf(out, session);
  const holder = JSON.stringify({ host: hostname(), pid: process.pid });
  mkdirSync(out, { recursive: true });
  try {
    writeFileSync(path, holder, { flag: 'wx' });
  } catch {
    const player = playerOf(out, session);
    if (player) throw new Error(`Process ${player} is playing this case. If it is not, delete ${path}.`);
    writeFileSync(path, holder);
  }
  heldHere.add(path);
  try {
    return await work();
  } finally {
    heldHere.delete(path);
    rmSync(path, { force: true });
  }
}
