import { describe, expect, it } from 'vitest';
import { SeatClient } from '../../../../src/client/index.ts';
import { edit, FINISH, REMOTE_TRIP, run, say } from '../../../support/live.ts';
import { hasSandbox } from '../../../support/prerequisites.ts';
import { tokenIn } from '../../../support/study.ts';
import { cappedService, endless, refusesEach } from './capped.ts';
import { letters, names, nested, times } from './inputs.ts';

const service = cappedService();

/** The person's seat in a new session, whose agent never comes. */
async function newSeat(plan) {
  const { id, person } = await service.operator.live.start({ ...REMOTE_TRIP, ...plan });
  const [key, path] = [tokenIn(person), `/api/v1/live/sessions/${id}`];
  return Object.assign(new SeatClient(person), {
    send: (route, body) => service.send(key, route.replace(' ', ` ${path}/`), body),
    listen: () => fetch(`${service.url}${path}/events`, { headers: { authorization: `Bearer ${key}` } }),
  });
}

const actWith = async (body) => (await newSeat()).send('POST actions', body);
const invite = (fields) => service.operator.live.invite(fields);

describe('a session', () => {
  // Not an edit, since a newer one replaces the older.
  const request = (id) => ({ type: 'request', id, action: run('CITY_SEARCH', { state: 'Any' }) });
  const addPapers = run('ADD_PAPER_TO_LIBRARY', { titles: names(101), links: names(101) });

  it.each([
    ['a long message', '20000 characters', [say(letters(20_001))]],
    ['a long edit', '200000 characters', [edit(letters(1e6))]],
    ['a long list of the wrong kind', '200000 characters', [run('SEARCH', { words: Array(1e6).fill(0) })]],
    ['too many pending requests', 'At most 20 requests', names(21).map(request)],
    ['too many papers', '100 papers', [addPapers], { task: 'related-work' }],
  ])('declines %s, and goes on', async (_, words, actions, plan) => {
    const seat = await newSeat(plan);
    for (const action of actions.slice(0, -1)) expect(await seat.act(action, 0)).toEqual({ ok: true });
    expect(await seat.act(actions.at(-1), 0)).toEqual({ ok: false, error: expect.stringContaining(words) });
    expect(await seat.act(say('Still there?'), 0)).toEqual({ ok: true });
  });

  it('closes the oldest of nine streams', async () => {
    const [seat, streams] = [await newSeat(), []];
    for (const _ of names(9)) streams.push(await seat.listen());
    expect(await streams.shift().text()).not.toContain('"type":"end"');
    await seat.act(FINISH, 0);
    for (const stream of streams) expect(await stream.text()).toContain('"type":"end"');
  });

  it('can only be finished once its log is full, however many streams leave that log unread', async () => {
    const [seat, streams] = [await newSeat(), []];
    let [edits, receipt] = [0, { ok: true }];
    for (; receipt.ok && edits < 200; edits++) receipt = await seat.act(edit(`${edits}${letters(199_900)}`), edits);
    // An edit is logged twice, as the action and as its patch: 168 of them are the first to pass 64 MB.
    expect([edits, receipt.error]).toEqual([169, expect.stringContaining('64 MB')]);
    for (const _ of names(16)) streams.push(await seat.listen());
    expect(await seat.act(FINISH, 0)).toEqual({ ok: true });
    const idsIn = async (stream) => (await stream.text()).match(/^id: \d+$/gm);
    const everyId = times(171, (at) => `id: ${at}`);
    expect(await idsIn(streams.pop())).toEqual(everyId);

    // Once it is over, the log comes from the database.
    await expect.poll(async () => (await seat.send('GET seat', '')).state).not.toBe('playing');
    streams.push(...(await Promise.all(times(16, seat.listen))));
    expect(await idsIn(streams.pop())).toEqual(everyId);
    for (const { body } of streams) await body.cancel();
  });
});

describe.runIf(hasSandbox())('an own analysis', () => {
  async function addFiles(...files) {
    const seat = await newSeat({ task: 'tabular-analysis', case: undefined, request: 'Why?' });
    for (const [at, file] of files.entries()) await seat.send(`PUT files/${at}.csv`, file);
  }

  refusesEach([
    ['a file with no end', 413, 'larger than 50 MB', () => addFiles(endless)],
    ['too many files', 413, '10 files at most', () => addFiles(...names(11))],
  ]);
});

refusesEach([
  ['a long request', 422, '20000 characters', () => newSeat({ case: undefined, request: letters(20_001) })],
  ['an invitation to too many sessions', 422, 'at most 1000$', () => invite({ sessions: 1_001 })],
  ['an invitation for too long', 422, 'at most 365$', () => invite({ days: 366 })],
  ['a page of sessions that is too long', 422, '1000$', () => service.operator.live.sessions({ limit: 1_001 })],
  ['an action with no end', 413, 'larger than 2 MB', () => actWith(endless)],
  ['an action that is all nesting', 422, 'nested more than 32 ', () => actWith(`{"seen":0,"action":${nested(1e6)}}`)],
  [
    'actions without a pause',
    429,
    '20 actions a second',
    async () => {
      const [seat, wait] = [await newSeat(), JSON.stringify({ seen: 0, action: { type: 'wait' } })];
      for (const _ of names(20)) await Promise.all(times(60, () => seat.send('POST actions', wait)));
    },
  ],
  // Last, since it leaves the server full.
  [
    'too many sessions in play',
    503,
    'full, with 250 in play',
    async () => {
      for (const _ of names(251)) await (await newSeat()).send('GET view', '');
    },
  ],
]);
