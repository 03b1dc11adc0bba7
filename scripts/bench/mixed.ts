import type { Engine } from '../../db/database.ts';
import { ENGINE_NAMES, withDatabase } from './databases.ts';
import { fill, untilSettled } from './fill.ts';
import { type Benchmark, type Comparison, median } from './harness.ts';
import { here, serving, withServer } from './processes.ts';
import { type Load, wrk } from './wrk.ts';

const SHAPE = { agents: 20, workers: 100_000, tasks: 1_000 };
const [CONNECTIONS, ROUNDS, POST_EVERY] = [32, 3, 10];

/** The connections are split between the nodes. */
async function traffic(nodes: string[], key: string, run: string): Promise<Load> {
  const loads = await Promise.all(
    nodes.map((url, node) =>
      wrk(
        CONNECTIONS / nodes.length,
        ...['--script', here('traffic.lua'), '--header', `Authorization: Bearer ${key}`],
        ...[`${url}/api/v1/boards/main/episodes`, '--', `${run}-${node}`, String(POST_EVERY)],
      ),
    ),
  );
  return {
    perSecond: loads.reduce((sum, { perSecond }) => sum + perSecond, 0),
    p99Ms: Math.max(...loads.map(({ p99Ms }) => p99Ms)),
  };
}

async function compare(name: string, nodes: string[], key: string): Promise<Comparison> {
  const [ours, bare]: Load[][] = [[], []];
  // A node's first fit can outlast all the rounds. `large-board` measures that wait.
  for (const url of nodes) await untilSettled(url);
  await withServer([here('peers/bare-hono.mjs')], async ({ url }) => {
    for (let round = 0; round < ROUNDS; round++) {
      bare.push(await wrk(CONNECTIONS, url));
      ours.push(await traffic(nodes, key, `${nodes.length}-${round}`));
    }
  });
  const rate = (loads: Load[]): number => Math.round(median(loads.map(({ perSecond }) => perSecond)));
  const text = (loads: Load[]): string =>
    `${rate(loads)}/s, p99 ${Math.round(median(loads.map(({ p99Ms }) => p99Ms)))} ms`;
  return {
    name,
    ours: text(ours),
    peer: `bare Hono ${text(bare)}`,
    result: `${Math.round((100 * rate(ours)) / rate(bare))}%`,
  };
}

const measure = (engine: Engine, episodes: number): Promise<Comparison[]> =>
  withDatabase(engine, async (db) => {
    const key = await fill(db, SHAPE, episodes);
    const name = `${episodes.toLocaleString('en-US')} episodes, ${ENGINE_NAMES[engine]}`;
    return withServer(serving(db), async (one) => {
      const alone = await compare(name, [one.url], key);
      if (engine === 'sqlite') return [alone];
      return [alone, await withServer(serving(db), (two) => compare(`${name}, two nodes`, [one.url, two.url], key))];
    });
  });

/** Nine reads of the default leaderboard to one durable post, so that most reads find the board changed. */
export const mixed: Benchmark = async () => {
  const comparisons: Comparison[] = [];
  for (const episodes of [100_000, 1_000_000])
    for (const engine of ['sqlite', 'postgres'] as const) comparisons.push(...(await measure(engine, episodes)));
  return comparisons;
};
