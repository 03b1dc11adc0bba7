import { Piscina } from 'piscina';
import { JOBS, type Lane, type Runner } from '../board/leaderboard/jobs/index.ts';

const THREADS: Record<Lane, number> = { live: 1, quick: 1, slow: 2 };

/** A pool for each lane. Threads start when needed, and end after a minute of rest. `file` is the built job-thread.ts. */
export function threadRunner(file: URL): { run: Runner; close(): Promise<void> } {
  const pools = new Map<Lane, Piscina>();
  const poolFor = (lane: Lane): Piscina => {
    const pool =
      pools.get(lane) ??
      new Piscina({ filename: file.href, minThreads: 0, maxThreads: THREADS[lane], idleTimeout: 60_000 });
    pools.set(lane, pool);
    return pool;
  };
  return {
    run: (name, inputs) => poolFor(JOBS[name].lane).run({ name, inputs }),
    async close() {
      await Promise.all([...pools.values()].map((pool) => pool.destroy()));
    },
  };
}
