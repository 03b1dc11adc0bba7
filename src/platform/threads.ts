import { Piscina } from 'piscina';
import { JOBS, type Lane, type Runner, THREADS } from '../board/leaderboard/jobs/index.ts';

export interface Threads {
  run: Runner;
  close(): Promise<void>;
}

/** One pool for each lane, running `script`. Threads start when needed, and end after a minute of rest. */
export function openThreads(script: URL): Threads {
  const pools = new Map<Lane, Piscina>();
  const poolFor = (lane: Lane): Piscina => {
    const pool =
      pools.get(lane) ??
      new Piscina({
        filename: script.href,
        minThreads: 0,
        maxThreads: THREADS[lane],
        idleTimeout: 60_000,
        workerData: { lane },
      });
    pools.set(lane, pool);
    return pool;
  };
  return {
    run: (name, inputs, signal) => poolFor(JOBS[name].lane).run({ name, inputs }, { signal }),
    async close() {
      await Promise.all([...pools.values()].map((pool) => pool.destroy()));
    },
  };
}
