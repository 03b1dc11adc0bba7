import { setTimeout } from 'node:timers/promises';
import { CollabSkillClient, type LeaderboardQuery } from '../../src/client/index.ts';
import { DEFAULT_MODEL } from '../../src/rating/models.ts';
import { withDatabase } from './databases.ts';
import { fill, untilSettled } from './fill.ts';
import { type Benchmark, type Comparison, median, medianSeconds } from './harness.ts';
import { here, run, type Server, serving, withServer } from './processes.ts';

const EPISODES = 1_000_000;
const SHAPE = { agents: 100, workers: 100_000, tasks: 10_000 };

async function read({ url }: Server, query?: LeaderboardQuery): Promise<void> {
  const { model, episodes } = await new CollabSkillClient({ url }).board().leaderboard(query);
  if (episodes !== EPISODES || model !== (query?.model ?? DEFAULT_MODEL))
    throw new Error(`The ${model} model rated ${episodes} episodes`);
}

/** From the start of the process to its first leaderboard, beside a process that only selects the same rows. */
async function restart(db: string): Promise<Comparison[]> {
  const [ours, peer, memory]: number[][] = [[], [], []];
  for (let round = 0; round < 3; round++) {
    peer.push(await medianSeconds(1, () => run(process.execPath, here('peers/select-all.mjs'), db)));
    const start = performance.now();
    await withServer(serving(db), async (server) => {
      await read(server);
      ours.push((performance.now() - start) / 1000);
      memory.push(server.peakMegabytes());
    });
  }
  const ratio = median(ours) / median(peer);
  return [
    {
      name: 'restart on 1 million episodes',
      ours: `${median(ours).toFixed(1)} s`,
      peer: `select * ${median(peer).toFixed(1)} s`,
      result: `${ratio.toFixed(2)}× the time`,
      target: '1× at most',
      met: ratio <= 1,
    },
    megabytes('its peak memory', Math.max(...memory), 500),
  ];
}

/** A server that did the work on its main thread would keep one read waiting for all of it. */
async function readsDuring(server: Server, name: string, query: LeaderboardQuery): Promise<Comparison> {
  let seconds: number | undefined;
  const heavy = medianSeconds(1, () => read(server, query)).then((taken) => {
    seconds = taken;
  });
  let slowest = 0;
  while (seconds === undefined) {
    slowest = Math.max(slowest, await medianSeconds(1, () => read(server)));
    await Promise.race([heavy, setTimeout(5)]);
  }
  return {
    name: `slowest read during ${name}`,
    ours: `${Math.round(1000 * slowest)} ms`,
    peer: `the fit ${seconds.toFixed(1)} s`,
    result: `${((100 * slowest) / seconds).toFixed(1)}% of it`,
    target: '250 ms at most',
    met: slowest <= 0.25,
  };
}

function megabytes(name: string, peak: number, limit: number): Comparison {
  return { name, ours: `${Math.round(peak)} MB`, peer: '', result: '', target: `under ${limit} MB`, met: peak < limit };
}

export const largeBoard: Benchmark = () =>
  withDatabase('sqlite', async (db) => {
    await fill(db, SHAPE, EPISODES);
    const firstFit = await medianSeconds(1, () => withServer(serving(db), ({ url }) => untilSettled(url)));
    const restarts = await restart(db);
    return withServer(serving(db), async (server) => {
      await read(server);
      return [
        { name: 'first start, with no fit to restore', ours: `${firstFit.toFixed(1)} s`, peer: '', result: '' },
        ...restarts,
        await readsDuring(server, "a filtered fit of the paper's model", { model: 'collabskill', from: '2000-01-01' }),
        await readsDuring(server, 'a filtered calibrated fit', { from: '2000-01-01' }),
        megabytes("the server's peak memory after both", server.peakMegabytes(), 1000),
      ];
    });
  });
