import { onTestFinished } from 'vitest';
import { openDatabase } from '../../db/open.ts';
import { runInline } from '../../src/board/leaderboard/jobs/index.ts';
import { CollabSkillClient } from '../../src/client/index.ts';
import { createApp } from '../../src/http/app.ts';
import { openFeatures } from '../../src/platform/features.ts';
import { openInstallation } from '../../src/platform/installation.ts';
import { nodeHost } from '../../src/platform/node-host.ts';
import { FIRST_KEY } from './cloudflare.ts';
import { unreliable } from './connection.ts';
import { askObject, newLocation, store } from './stores.ts';
import { allEpisodes } from './write-load.ts';

export const MAIN = '/api/v1/boards/main';

async function inThisProcess(db, clock, { runner = runInline, settings = {} }) {
  const now = () => clock.time;
  const { database, onNextWrite } = unreliable(await openDatabase(db));
  const installation = await openInstallation(database, { ...nodeHost, now }, runner);
  const { boards, keys, applications, attempts, evidence, siteSettings } = installation;
  const logged = [];
  const record = (fields, message) => logged.push({ ...fields, message });
  const log = { debug: record, info: record, error: record };
  const features = await openFeatures(installation, settings, log);
  const addressOf = (c) => c.req.header('test-address') ?? '';
  const app = createApp({
    boards,
    keys,
    applications,
    attempts,
    evidence,
    siteSettings,
    now,
    log,
    routes: features.routes,
    addressOf,
  });
  const { key } = await keys.create({ role: 'operator' });
  return {
    app,
    key,
    installation,
    features,
    logged,
    onNextWrite,
    close: () => features.stop().then(installation.close),
  };
}

async function inMiniflare(name, clock) {
  const request = (path, init = {}) =>
    askObject(name, path, { ...init, headers: { ...init.headers, 'test-time': clock.time } });
  const client = new CollabSkillClient({ url: '', key: FIRST_KEY, fetch: request });
  const { key } = await client.createKey({ role: 'operator' });
  return { app: { request }, key, close: async () => (await askObject(name, '/test/evict')).text() };
}

/** The service on this run's store, with a clock that the test moves. Give the `db` of another to run beside or after it. */
export async function startService({ db, ...options } = {}) {
  db ??= await newLocation();
  const clock = { time: Date.UTC(2026, 5, 1) };
  const { close, ...service } = await (store === 'cloudflare' ? inMiniflare : inThisProcess)(db, clock, options);
  const { app, key } = service;
  let closing: Promise<void>;
  const stop = () => (closing ??= close());
  onTestFinished(stop);

  const clientWith = (key) =>
    new CollabSkillClient({ url: 'http://localhost', key, fetch: (url, init) => app.request(url, init) });
  const operator = clientWith(key);

  /** Sends text and bytes as they are, and anything else as JSON. */
  async function call(method, path, { key, body, headers } = {}) {
    const response = await app.request(path, {
      method,
      headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
      body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = /[/+]json$/.test(response.headers.get('content-type') ?? '') && text;
    return { status: response.status, headers: response.headers, text, json: isJson ? JSON.parse(text) : undefined };
  }

  async function addVendor(vendor, agents = [], allowed = ['main']) {
    const made = await operator.createKey({ role: 'vendor', vendor, boards: allowed });
    const board = clientWith(made.key).board(allowed[0]);
    for (const agent of agents) await board.putAgent(agent);
    return { ...made, board };
  }

  return {
    ...service,
    db,
    clock,
    call,
    stop,
    addVendor,
    clientWith,
    operator,
    board: operator.board(),
    visitor: clientWith().board(),
  };
}

let serial = 0;

/** (A, h, 3) is agent A with worker h scoring 3. */
export const episode = (agent, worker, score, more = {}) => ({ id: `e${++serial}`, agent, worker, score, ...more });

/** The problem that a client call is refused with. */
export const refusalOf = (call) =>
  call.then(
    () => Promise.reject(new Error('The call was not refused')),
    (error) => error.problem ?? Promise.reject(error),
  );

/** The paper's leaderboard of workers, under their posted ids, which only an operator can learn. */
export async function workersByPostedId(board) {
  const postedId = new Map((await allEpisodes(board)).map(({ worker, posted }) => [worker, posted.worker]));
  const { entries } = await board.leaderboard({ model: 'collabskill', of: 'workers', limit: 10_000 });
  return { entries: entries.map((entry) => ({ ...entry, id: postedId.get(entry.id) })) };
}
