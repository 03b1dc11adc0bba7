import { randomBytes } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { Host } from '../core/host.ts';

/** Drawn a page at a time, as `randomUUID` does, since each call costs more than the rest of recording a worker. */
let pool = Buffer.alloc(0);
let used = 0;

function randomHex(bytes: number): string {
  if (used + bytes > pool.length) [pool, used] = [randomBytes(Math.max(4096, bytes)), 0];
  used += bytes;
  return pool.toString('hex', used - bytes, used);
}

export const nodeHost: Host = { now: Date.now, randomHex, nextTurn: () => setImmediate() };
