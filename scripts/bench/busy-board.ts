import { setTimeout } from 'node:timers/promises';
import { CollabSkillClient } from '../../src/client/index.ts';
import { OCCUPATION_GROUPS } from '../../src/occupations/groups.ts';
import { SECTORS } from '../../src/occupations/sectors.ts';
import { withDatabase } from './databases.ts';
import { fill } from './fill.ts';
import { type Benchmark, type Comparison, median, medianSeconds } from './harness.ts';
import { serving, withServer } from './processes.ts';

const EPISODES = 300_000;
const SHAPE = { agents: 100, workers: 30_000, tasks: 1_000 };
const [SECONDS, PER_SECOND, DOWNLOADS] = [30, 2, 8];
const [groups, sectors] = [[...OCCUPATION_GROUPS.keys()], [...SECTORS.keys()]];

/** Every task has an occupation and a sector, so that an agent's page has its breakdowns to fit. */
function tagsOf(task: string): { occupation: string; sector: string } {
  const index = Number(task.replace('task-', ''));
  return { occupation: `${groups[index % groups.length]}-1011.00`, sector: sectors[index % sectors.length] };
}

/** Each has an address of its own, as a proxy would report it. */
const visitor = (url: string, number: number, signal?: AbortSignal): CollabSkillClient =>
  new CollabSkillClient({
    url,
    fetch: (to, init) => fetch(to, { ...init, signal, headers: { 'x-forwarded-for': `192.0.2.${number % 250}` } }),
  });

/** The requests that the site makes for an agent's page, in the order that it makes them. */
async function agentPage(client: CollabSkillClient, id: string, timed: Timed): Promise<void> {
  const board = client.board();
  await timed('other requests of the page', () => client.boards());
  await Promise.all([
    timed("an agent's report", () => board.agent(id)),
    timed('other requests of the page', () => board.leaderboard()),
    timed('other requests of the page', () => board.agent(id, { brief: true })).then(() =>
      timed("an agent's history", () => board.history(id, { limit: 10 })),
    ),
  ]);
}

type Timed = (name: string, request: () => Promise<unknown>) => Promise<void>;

/** Downloads again and again until it is stopped, and returns the bytes received. */
async function download(url: string, number: number, signal: AbortSignal): Promise<number> {
  const board = visitor(url, number, signal).board();
  let bytes = 0;
  try {
    for (;;) {
      const { body } = await (number % 2 ? board.exportLedger() : board.exportEpisodes());
      for await (const chunk of body as AsyncIterable<Uint8Array>) bytes += chunk.length;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  return bytes;
}

/** Starts `work` at a steady rate, whether or not the last has ended, and waits for all of it. */
async function steadily(seconds: number, perSecond: number, work: (turn: number) => Promise<unknown>): Promise<void> {
  await Promise.all(
    Array.from({ length: seconds * perSecond }, (_, turn) =>
      setTimeout((1000 * turn) / perSecond).then(() => work(turn)),
    ),
  );
}

async function measure(url: string, key: string): Promise<Comparison[]> {
  const operator = new CollabSkillClient({ url, key });
  await operator.createBoard({ id: 'small' });
  await operator
    .board('small')
    .post([1, 2, 3, 4].map((n) => ({ id: `${n}`, agent: `a${n % 2}`, worker: 'w', score: n })));
  await operator.board().leaderboard();

  const seconds = new Map<string, number[]>();
  const timed: Timed = async (name, request) => {
    const taken = await medianSeconds(1, request);
    seconds.set(name, [...(seconds.get(name) ?? []), taken]);
  };
  const readSmall = (name: string, duration: number): Promise<void> =>
    steadily(duration, 20, () => timed(name, () => visitor(url, 0).board('small').leaderboard()));
  await readSmall('warming up', 2);
  await readSmall('idle', 3);

  const stop = new AbortController();
  const downloads = Promise.all(Array.from({ length: DOWNLOADS }, (_, number) => download(url, number, stop.signal)));
  const post = (turn: number): Promise<unknown> => {
    const [agent, task] = [`agent-${turn % SHAPE.agents}`, `task-${turn}`];
    return operator
      .board()
      .post({ id: `new${turn}`, agent, worker: `worker-${turn}`, task, score: 50, ...tagsOf(task) });
  };
  await Promise.all([
    readSmall('a 4-episode board', SECONDS),
    steadily(SECONDS, PER_SECOND, (turn) => timed('a post', () => post(turn))),
    steadily(SECONDS, PER_SECOND, (turn) => agentPage(visitor(url, 10 + turn), `agent-${turn % SHAPE.agents}`, timed)),
  ]).finally(() => stop.abort());
  const megabytes = (await downloads).reduce((sum, bytes) => sum + bytes) / 2 ** 20;

  const ms = (name: string): number => 1000 * median(seconds.get(name) as number[]);
  const ratio = ms('a 4-episode board') / ms('idle');
  const loaded = [...seconds].filter(([name]) => name !== 'idle' && name !== 'warming up');
  return [
    ...loaded.map(([name, all]) => ({
      name: `${name}, ${all.length} times`,
      ours: `median ${ms(name).toFixed(0)} ms`,
      peer: '',
      result: `slowest ${Math.max(...all).toFixed(2)} s`,
      target: '10 s at most',
      met: Math.max(...all) <= 10,
    })),
    {
      name: "the 4-episode board's median",
      ours: `${ms('a 4-episode board').toFixed(1)} ms`,
      peer: `idle ${ms('idle').toFixed(1)} ms`,
      result: `${ratio.toFixed(1)}× the time`,
      target: '5× at most',
      met: ratio <= 5,
    },
    { name: `${DOWNLOADS} downloads`, ours: `${megabytes.toFixed(0)} MB`, peer: '', result: '' },
  ];
}

/** 300,000 episodes and 100 agents, with two posts and two agent pages a second, and eight downloads under way. */
export const busyBoard: Benchmark = () =>
  withDatabase('sqlite', async (db) => {
    const key = await fill(db, SHAPE, EPISODES, ({ task }) => tagsOf(task));
    return withServer([...serving(db), '--trust-proxy', 'loopback'], ({ url }) => measure(url, key));
  });
