import { withDatabase } from './databases.ts';
import { fill, untilSettled } from './fill.ts';
import { type Benchmark, type Comparison, median } from './harness.ts';
import { here, serving, withServer } from './processes.ts';
import { wrk } from './wrk.ts';

const ROUNDS = 3;

const requestsPerSecond = async (...args: string[]): Promise<number> => (await wrk(32, ...args)).perSecond;

/** The service as `serve` runs it, logs and all, beside a Hono route that returns `{"ok":true}`. */
export const http: Benchmark = () =>
  withDatabase('sqlite', async (db) => {
    const key = await fill(db, { agents: 20, workers: 100_000, tasks: 1_000 }, 100_000);
    const rates: Record<'bare' | 'reads' | 'posts', number[]> = { bare: [], reads: [], posts: [] };
    await withServer([here('peers/bare-hono.mjs')], (bare) =>
      withServer(serving(db), async ({ url }) => {
        const board = `${url}/api/v1/boards/main`;
        const posting = [
          '--script',
          here('traffic.lua'),
          '--header',
          `Authorization: Bearer ${key}`,
          `${board}/episodes`,
        ];
        for (let round = 0; round < ROUNDS; round++) {
          // The posts of the round before leave a full fit to do, which would take a core from either server.
          await untilSettled(url);
          rates.bare.push(await requestsPerSecond(bare.url));
          rates.reads.push(await requestsPerSecond(`${board}/leaderboard`));
          rates.posts.push(await requestsPerSecond(...posting, '--', `round${round}`, '1'));
        }
      }),
    );

    const bare = median(rates.bare);
    const share = (name: string, rate: number, target: number): Comparison => ({
      name,
      ours: `${Math.round(rate)}/s`,
      peer: `bare Hono ${Math.round(bare)}/s`,
      result: `${Math.round((100 * rate) / bare)}%`,
      target: `${target}%`,
      met: (100 * rate) / bare >= target,
    });
    return [
      share('leaderboard reads', median(rates.reads), 70),
      share('durable single posts', median(rates.posts), 15),
    ];
  });
