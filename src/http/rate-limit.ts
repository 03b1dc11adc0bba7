import { LRUCache } from 'lru-cache';
import { LIMITS } from '../board/limits.ts';
import { Refusal } from '../board/refusal.ts';

const MINUTE = 60_000;

/** A token bucket for each client, kept as the time at which it will be full again. */
export function costlyReadLimiter(now: () => number): (client: string) => void {
  const fullAt = new LRUCache<string, number>({ max: 50_000 });
  return (client) => {
    const time = now();
    const next = Math.max(fullAt.get(client) ?? 0, time) + MINUTE / LIMITS.costlyReadsPerMinute;
    if (next - time > MINUTE) {
      const limit = `${LIMITS.costlyReadsPerMinute} refits and exports a minute`;
      throw new Refusal('too-frequent', `That is more than ${limit}. The default leaderboard is not limited.`);
    }
    fullAt.set(client, next);
  };
}
