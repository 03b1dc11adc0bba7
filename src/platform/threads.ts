import { Piscina } from 'piscina';
import type { Host } from '../board/host.ts';
import { JOBS, type Lane, type Runner } from '../board/leaderboard/jobs/index.ts';

const THREADS: Record<Lane | 'seal', number> = { live: 1, quick: 1, slow: 2, seal: 1 };

export interface Threads {
  run: Runner;
  seal: Host['sealOnThread'];
  close(): Promise<void>;
}

/** A pool for each lane. Threads start when needed, and end after a minute of rest. `built` finds their built files. */
export function openThreads(built: (name: string) => URL): Threads {
  const pools = new Map<string, Piscina>();
  const poolFor = (lane: keyof typeof THREADS, file: string): Piscina => {
    const pool =
      pools.get(lane) ??
      new Piscina({ filename: built(file).href, minThreads: 0, maxThreads: THREADS[lane], idleTimeout: 60_000 });
    pools.set(lane, pool);
    return pool;
  };
  return {
    run: (name, inputs) => poolFor(JOBS[name].lane, 'job-thread.js').run({ name, inputs }),
    seal: (...inputs) => poolFor('seal', 'seal-thread.js').run(JSON.stringify(inputs)),
    async close() {
      await Promise.all([...pools.values()].map((pool) => pool.destroy()));
    },
  };
}
