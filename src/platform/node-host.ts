import { randomBytes } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { Host } from '../core/host.ts';

export const nodeHost: Host = {
  now: Date.now,
  randomHex: (bytes) => randomBytes(bytes).toString('hex'),
  nextTurn: () => setImmediate(),
};
