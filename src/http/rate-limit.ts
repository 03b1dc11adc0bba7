import { LRUCache } from 'lru-cache';
import { LIMITS } from '../board/limits.ts';
import { Refusal } from '../core/errors.ts';
import { TokenBucket } from '../core/token-bucket.ts';

const MINUTE = 60_000;

export function costlyReadLimiter(now: () => number): (client: string) => void {
  const { costlyReadsPerMinute: allowed } = LIMITS;
  const buckets = new LRUCache<string, TokenBucket>({
    max: 50_000,
    memoMethod: () => new TokenBucket(allowed, MINUTE / allowed),
  });
  return (client) => {
    if (buckets.memo(client).take(now())) return;
    const limit = `${allowed} refits and exports a minute`;
    throw new Refusal('too-frequent', `That is more than ${limit}. The default leaderboard is not limited.`);
  };
}
