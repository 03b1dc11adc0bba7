import { readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { SqlLiveStore } from '../../../db/live-store.ts';
import { SeatClient, takeSeat } from '../../../src/client/index.ts';
import { LIVE_DEFAULTS, LIVE_LIMITS } from '../../../src/gym/live/limits.ts';
import { systemClock } from '../../../src/gym/runtime/clock.ts';
import { baselineAgent } from '../../../tasks/travel-planning/baselines/agent.ts';
import { manualClock } from '../../support/gym.ts';
import { edit, eventually, FINISH, REMOTE_TRIP, run, say, sit, TRIP, WISHES, withModel } from '../../support/live.ts';
import { hasSandbox } from '../../support/prerequisites.ts';
import { scriptedTeam } from '../../support/scripted-team.ts';
import { refusalOf, startService } from '../../support/service.ts';
import { runSql } from '../../support/stores.ts';

const MODEL_AGENT = 'collaborative:compatible/m';
const OWN_TRIP = {
  ...TRIP,
  case: undefined,
  request: 'A 3-day trip from Harrowgate to Brinmoor starting on 2030-05-04.',
};

async function startLive(options) {
  const service = await startService(options);
  const fetch = (url, init) => service.app.request(url, init);
  const { live } = service.operator;
  async function begin(plan) {
    const links = await live.start(plan);
    return {
      id: links.id,
      links,
      person: links.person && sit(links.person, fetch),
      agent: links.agent && sit(links.agent, fetch),
    };
  }
  return { ...service, fetch, live, begin };
}

const tokenOf = (link) => link.split('=').at(-1);
const post = ({ call }, id, link, body) =>
  call('POST', `/api/v1/live/sessions/${id}/actions`, { key: tokenOf(link), body });

/** The next change to a session reaches the database late, as one may while it waits for a connection. */
function delayNextChange() {
  const { change } = SqlLiveStore.prototype;
  const spy = vi.spyOn(SqlLiveStore.prototype, 'change').mockImplementationOnce(async function (...args) {
    await pause(500);
    return change.apply(this, args);
  });
  onTestFinished(() => spy.mockRestore());
  return spy.mock.results;
}

async function planAndFinish(person) {
  await eventually(person.chat).toHaveLength(2);
  await person.act(say(WISHES));
  await eventually(() => person.chat().at(-1)).toMatch(/I have updated the plan/);
  await person.act(FINISH);
  await person.following;
}

describe('results', () => {
  it('records a case once, by its scorer, and shows the score only after the ratings', async () => {
    const { begin, live, operator, clock } = await startLive();
    const { id, person } = await begin({ ...TRIP, worker: 'ada' });
    await eventually(person.chat).toHaveLength(2);
    clock.time += 3000;
    await planAndFinish(person);
    await eventually(async () => (await live.session(id)).episode).toMatchObject({ board: 'live' });
    expect(await person.client.summary()).toMatchObject({ score: null, episode: null });

    const ratings = { outcome: 2, collaboration: 4 };
    // The plan meets every wish, so it passes all checks whatever the person thinks of it.
    expect(await person.client.rate(ratings)).toMatchObject({ score: 100 });
    await Promise.all([person.client.rate(ratings), live.score(id)]);
    expect((await refusalOf(person.client.rate({ ...ratings, outcome: 5 }))).status).toBe(409);
    expect((await operator.board('live').episodes()).episodes).toMatchObject([
      {
        agent: 'baseline',
        score: 100,
        occupation: '41-3041.00',
        posted: { worker: 'ada' },
        effort: { rounds: 2, minutes: 0.05, utility: [0, 100] },
      },
    ]);
  });

  it.each([
    [1, 0],
    [4, 75],
  ])('scores an own request rated %i as %i, on a board of its own', async (outcome, score) => {
    const { begin, live, operator } = await startLive();
    const { id, person } = await begin(OWN_TRIP);
    expect((await person.client.view()).briefing).toMatchObject({ hidden: [], query: OWN_TRIP.request });
    expect((await refusalOf(person.client.rate({ outcome, collaboration: 3 }))).detail).toMatch(/Finish the session/);
    await planAndFinish(person);
    await eventually(async () => (await live.session(id)).state).toBe('unrated');
    await person.client.rate({ outcome, collaboration: 3 });
    expect((await operator.board('live-own').episodes()).episodes).toMatchObject([{ score, task: 'travel-planning' }]);
    expect((await operator.boards()).map((board) => board.id)).not.toContain('live');
  });

  it("keeps a person's session off a board of another kind", async () => {
    const { begin, live, operator } = await startLive();
    await operator.createBoard({ id: 'live', kind: 'demo' });
    const { id, person } = await begin(TRIP);
    await planAndFinish(person);
    expect(await live.score(id)).toMatchObject({
      score: 100,
      episode: null,
      problem: expect.stringMatching(/kind demo/),
    });
  });

  it('unblinds a choice only once it is made', async () => {
    const { begin } = await startLive();
    for (const wanted of ['team', 'autonomous']) {
      const { person } = await begin(TRIP);
      await person.act({ type: 'sleep' });
      await person.act(edit('Ours'));
      await person.act(FINISH);
      await person.following;
      expect((await refusalOf(person.client.comparison())).detail).toMatch(/Rate the session first/);
      await person.client.rate({ outcome: 3, collaboration: 3 });
      const pair = await person.client.comparison();
      expect(Object.values(pair).sort()).toEqual([expect.stringMatching(/^Day 1:/), 'Ours']);
      expect(await person.client.comparison()).toEqual(pair);
      const side = (pair.first === 'Ours') === (wanted === 'team') ? 'first' : 'second';
      expect((await person.client.choose(side)).preferred).toBe(wanted);
      expect((await refusalOf(person.client.choose('tie'))).status).toBe(409);
    }
  });

  it('outlives a model that is down, and scores the session when its judge is back', async () => {
    let isDown = true;
    const { settings } = await withModel((asked) => (isDown ? { status: 401 } : scriptedTeam(asked)));
    const { begin, live } = await startLive({ settings });
    const { id, person } = await begin({ ...REMOTE_TRIP, task: 'related-work' });
    await person.act(run('SEARCH_ARXIV', { query: 'frost' }));
    const [{ title, link }] = (await person.view()).private.search_window.results;
    const add = run('ADD_PAPER_TO_LIBRARY', { titles: [title], links: [link] });
    expect(await person.act(add)).toMatchObject({ ok: false });
    isDown = false;
    expect(await person.act(add)).toEqual({ ok: true });

    isDown = true;
    await person.act(edit('Frost [1].'));
    await person.act(FINISH);
    await person.following;
    expect(await live.score(id)).toMatchObject({ state: 'unscored', score: null, episode: null });
    isDown = false;
    // One citation caps the rating at 1 of 5.
    expect(await live.score(id)).toMatchObject({ state: 'scored', score: 20, episode: { board: 'live' } });
  });

  it("serves a study's task under its reference, with no episode", async () => {
    const { parts, fetch, operator, live } = await startLive();
    const { tasks } = parts.live;
    const task = { environment: 'travel-planning', case: 0 };
    await expect(tasks.check({ ...task, case: 4 }, 'baseline')).rejects.toThrow('no case 4');
    await expect(tasks.check(task, 'heron')).rejects.toThrow('must be one of baseline');
    const request = { reference: 'a/1', task, agent: 'baseline', returnTo: '/study' };
    const [first, second] = [await tasks.open(request), await tasks.open(request)];
    expect(await tasks.outcome('a/1')).toEqual({ state: 'playing' });
    await planAndFinish(sit(`http://localhost${first}`, fetch));
    const again = new SeatClient(`http://localhost${second}`, { fetch });
    expect(await again.rate({ outcome: 5, collaboration: 4 })).toMatchObject({ returnTo: '/study', score: null });
    expect(await tasks.outcome('a/1')).toMatchObject({ state: 'scored', score: 100, satisfaction: 4 });
    expect((await operator.boards()).map(({ id }) => id)).toEqual(['main']);
    await tasks.erase('a/1');
    expect(await live.sessions()).toEqual([]);
    expect((await refusalOf(again.summary())).status).toBe(404);
  });
});

describe('two seats', () => {
  it("keeps each seat's private state its own", async () => {
    const { person, agent } = await (await startLive()).begin(REMOTE_TRIP);
    await person.act(run('RESTAURANT_SEARCH', { city: 'Sable Falls' }));
    await person.act(run('FLIGHT_SEARCH', { origin: 'Sable Falls', destination: 'b', date: 'soon' }));
    await agent.act(run('ACCOMMODATION_SEARCH', { city: 'Brinmoor' }));
    await agent.act(run('FLIGHT_SEARCH', { origin: 'a', destination: 'b', date: 'soon' }));
    const all = async (seat) => JSON.stringify([await seat.client.view(), seat.events()]);
    await person.act(say('Last'));
    await eventually(() => [person.chat().at(-1), agent.chat().at(-1)]).toEqual(['Last', 'Last']);

    expect(await all(agent)).toMatch(/Old ferry house/);
    expect(await all(agent)).not.toMatch(/Sable Falls|Our dog|by user failed/);
    expect(await all(person)).toMatch(/Our dog.*"ACCOMMODATION_SEARCH","args":\{"city":"Brinmoor"/);
    expect(await all(person)).not.toMatch(/Old ferry house|by agent failed/);
  });

  it("merges a stale edit by either side, and refuses one that would lose the other's", async () => {
    const { person, agent } = await (await startLive()).begin(REMOTE_TRIP);
    await person.act(edit('one\ntwo\nthree'));
    const { seen } = await agent.client.view();
    await person.client.act(edit('ONE\ntwo\nthree'), seen);
    expect(await agent.client.act('EDITOR_UPDATE(text=one\nTWO\nthree)', seen)).toEqual({ ok: true });
    expect(await person.client.act(edit('one\ntwo\nTHREE'), seen)).toEqual({ ok: true });
    expect(await agent.client.act(edit('uno\ntwo\nthree'), seen)).toMatchObject({ ok: false });
    expect((await agent.view()).shared.travel_plan_editor).toBe('ONE\nTWO\nTHREE');
    await eventually(() => person.chat().at(-1)).toMatch(/by agent failed.*changed since/);
  });

  it("holds an agent's edits for the person if asked, pauses it, and leaves finishing to the person", async () => {
    const { person, agent } = await (await startLive()).begin({ ...REMOTE_TRIP, askFirst: true });
    await person.act(edit('one\ntwo'));
    await agent.act(edit('one\nTWO'));
    await person.act(edit('ONE\ntwo'));
    const [{ id }] = (await person.view()).pending;
    expect(await agent.act({ type: 'accept', id })).toMatchObject({ ok: false });
    await person.act({ type: 'accept', id });
    expect((await person.view()).shared.travel_plan_editor).toBe('ONE\nTWO');

    expect(await agent.act('FINISH()')).toMatchObject({ ok: false });
    await eventually(person.status).toMatchObject({ isAgentDone: true });
    await person.act({ type: 'sleep' });
    expect(await agent.act(say('Hello'))).toEqual({ ok: false, error: 'The agents are asleep.' });
  });

  it('does a retried action once, and carries on from the last event id', async () => {
    const service = await startLive();
    const { id, links, person } = await service.begin(REMOTE_TRIP);
    for (const text of ['a', 'a', 'b'])
      await post(service, id, links.person, { action: say(text), seen: 0, retry: true });
    await person.act(FINISH);
    await person.following;
    expect(person.chat().slice(1)).toEqual(['a', 'b']);
    const { text } = await service.call('GET', `/api/v1/live/sessions/${id}/events`, {
      key: tokenOf(links.agent),
      headers: { 'last-event-id': '1' },
    });
    expect(text.match(/^id: \d+/gm)).toEqual(['id: 2', 'id: 4']);
  });

  it('is not held up by a stream that nobody reads', async () => {
    const { begin, fetch } = await startLive();
    const { id, links, person, agent } = await begin(REMOTE_TRIP);
    await fetch(`/api/v1/live/sessions/${id}/events`, { headers: { authorization: `Bearer ${tokenOf(links.agent)}` } });
    for (let sent = 0; sent < 30; sent++) await person.client.act(say('x'.repeat(20_000)), 0);
    await eventually(agent.chat).toHaveLength(31);
  });

  it('seats any member from afar, against the simulated user', async () => {
    const { live, fetch, operator } = await startLive();
    const { id, agent, person } = await live.start({ ...REMOTE_TRIP, simulatedUser: true });
    expect(person).toBeUndefined();
    await baselineAgent().play(await takeSeat(agent, { fetch }));
    expect(await live.score(id)).toMatchObject({ score: 100, episode: { board: 'live-simulated' } });
    expect((await operator.boards()).find((board) => board.id === 'live-simulated').kind).toBe('simulated');
  });
});

describe('restarts and nodes', () => {
  it('resumes with the chat, the searches, the notes and the tokens', async () => {
    const { settings, asked } = await withModel(scriptedTeam);
    const first = await startLive({ settings });
    const changes = delayNextChange();
    const { id, links, person } = await first.begin({ task: 'related-work', case: 0, agent: MODEL_AGENT });
    await eventually(person.chat).toContain('Any wishes?');
    await person.act(run('SEARCH_ARXIV', { query: 'frost' }));
    const before = await person.view();
    await Promise.all(changes.map(({ value }) => value));
    person.leave();
    await first.stop();

    const calls = asked.length;
    const second = await startLive({ db: first.db, settings });
    const again = sit(links.person, second.fetch);
    await eventually(again.chat).toEqual([
      ...before.chat.map(({ text }) => text),
      expect.stringMatching(/has resumed/),
    ]);
    await eventually(() => asked[calls]?.prompt).toContain('[n] Noted.');
    await again.act({ type: 'sleep' });
    const [{ title, link }] = before.private.search_window.results;
    expect(await again.act(run('ADD_PAPER_TO_LIBRARY', { titles: [title], links: [link] }))).toEqual({ ok: true });
    await again.act(FINISH);
    await again.following;
    await second.live.score(id);
    // Two calls before the restart and two or three after it, of 15 tokens each.
    expect((await second.operator.board('live').episodes()).episodes[0].effort.tokens).toBeGreaterThanOrEqual(60);
  });

  it('lets one node at a time append to a log', async () => {
    const one = await startLive();
    const other = await startLive({ db: one.db });
    const { id, person } = await one.live.start(REMOTE_TRIP);
    const send = (node, text) => post(node, id, person, { action: say(text), seen: 0 });
    expect((await send(one, 'first')).status).toBe(200);
    expect(await send(other, 'refused')).toMatchObject({
      status: 503,
      json: { detail: expect.stringMatching(/Another server/) },
    });

    // To the other node, the first has now been silent for a minute.
    other.clock.time += 60_000;
    expect((await send(other, 'second')).status).toBe(200);
    expect((await send(one, 'too late')).status).toBe(503);
    await other.stop();
    await eventually(async () => (await send(one, 'third')).status).toBe(200);

    const { events } = await one.live.session(id);
    expect(events.map(({ index }) => index)).toEqual([0, 1, 2, 3, 4, 5]);
    expect(events.flatMap(({ action }) => action?.text ?? [])).toEqual(['first', 'second', 'third']);
  });
});

describe('access and limits', () => {
  it('opens a seat only to its own token, and stores no token', async () => {
    const service = await startLive();
    const { live, call, key, db } = service;
    const [mine, another, { link }] = [await live.start(REMOTE_TRIP), await live.start(TRIP), await live.invite()];
    const path = `/api/v1/live/sessions/${mine.id}`;
    for (const route of ['GET /seat', 'GET /view', 'GET /events', 'POST /actions', 'PUT /ratings', 'PUT /files/a.csv'])
      for (const wrong of [undefined, key, tokenOf(another.person), tokenOf(link)])
        expect((await call(route.split(' ')[0], path + route.split(' ')[1], { key: wrong })).status, route).toBe(401);
    for (const route of ['PUT /ratings', 'POST /comparison', 'PUT /choice', 'PUT /files/a.csv'])
      expect((await call(route.split(' ')[0], path + route.split(' ')[1], { key: tokenOf(mine.agent) })).status).toBe(
        403,
      );
    expect((await call('GET', path, { key: tokenOf(mine.person) })).status).toBe(401);
    expect((await call('POST', '/api/v1/live/sessions', { body: TRIP })).status).toBe(401);

    const tables = await Promise.all(
      ['seats', 'sessions', 'invitations'].map((name) => runSql(db, `select * from live_${name}`)),
    );
    expect(JSON.stringify([tables, service.logged])).not.toMatch(/cs[si]_/);
  });

  it('holds an invitation to its task, its number of sessions and its days', async () => {
    const { live, clientWith, clock } = await startLive();
    const guestOf = async (asked) => clientWith(tokenOf((await live.invite(asked)).link)).live;
    const guest = await guestOf({ worker: 'ada', task: 'travel-planning', sessions: 2 });
    expect((await guest.invitedCatalog()).tasks).toMatchObject([{ name: 'travel-planning', agents: ['baseline'] }]);
    for (const wrong of [{ case: 9 }, { remote: true }, { agentCmd: 'true' }, { request: 'Both' }])
      expect((await refusalOf(guest.startInvited({ ...TRIP, ...wrong }))).status).toBe(422);
    const tries = await Promise.allSettled([1, 2, 3, 4].map(() => guest.startInvited(TRIP)));
    expect(tries.filter(({ status }) => status === 'fulfilled')).toHaveLength(2);
    expect((await live.sessions()).map(({ worker }) => worker)).toEqual(['ada', 'ada']);
    const [newer, older] = await live.sessions();
    expect(await live.sessions({ after: newer.id })).toEqual([older]);

    expect((await refusalOf((await guestOf({ agent: 'other' })).startInvited(TRIP))).status).toBe(403);
    const late = await guestOf({ days: 1 });
    clock.time += 86_400_000;
    expect((await refusalOf(late.startInvited(TRIP))).detail).toMatch(/expired/);
    const withdrawn = await guestOf({});
    await live.revokeInvitation((await live.invitations())[0].id);
    expect((await refusalOf(withdrawn.startInvited(TRIP))).status).toBe(401);
  });

  it('limits sessions, message size and the rate of actions', async () => {
    const service = await startLive({ settings: { liveSessions: 1 } });
    const { id, links, person } = await service.begin(REMOTE_TRIP);
    expect(await person.act(say('x'.repeat(20_001)))).toMatchObject({
      error: expect.stringMatching(/20000 characters/),
    });
    expect(await refusalOf(service.live.start(TRIP))).toMatchObject({
      status: 503,
      detail: expect.stringMatching(/full/),
    });
    const wait = async (link) => (await post(service, id, link, { action: { type: 'wait' }, seen: 0 })).status;
    const statuses = await Promise.all(Array.from({ length: 101 }, () => wait(links.agent)));
    expect(statuses.filter((status) => status === 429)).toHaveLength(1);
    expect(await wait(links.person)).toBe(200);
    service.clock.time += 50;
    expect(await wait(links.agent)).toBe(200);
  });

  it('gives up the place of a session that is left alone for 15 minutes, and resumes it', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const { live, fetch, clock } = await startLive({ settings: { liveSessions: 1 } });
    const seat = new SeatClient((await live.start(REMOTE_TRIP)).person, { fetch });
    const startAfter = async (ms) => {
      clock.time += ms;
      await vi.advanceTimersByTimeAsync(15_000);
      return live.start(REMOTE_TRIP).catch(({ status }) => status);
    };
    await seat.act(say('Back soon.'), 0);
    expect(await startAfter(15 * 60_000)).toBe(503);
    // A visit starts the count again.
    await seat.view();
    expect(await startAfter(15 * 60_000)).toBe(503);
    expect(JSON.stringify((await seat.view()).view.chat)).not.toContain('resumed');
    clock.time += 15 * 60_000 + 1;
    await eventually(() => startAfter(0)).toHaveProperty('id');
    const { chat } = (await seat.view()).view;
    expect(chat.slice(1).map(({ text }) => text)).toEqual(['Back soon.', expect.stringMatching(/has resumed/)]);
  });

  it("ends a session at a person's 2,000th step", async () => {
    const { live, fetch, clock } = await startLive();
    const { id, person } = await live.start(REMOTE_TRIP);
    const seat = new SeatClient(person, { fetch });
    for (let burst = 0; burst < 20; burst++, clock.time += 5_000)
      await Promise.all(Array.from({ length: 100 }, () => seat.act(say('More.'), 0)));
    const { events } = await live.session(id);
    expect([events.filter(({ type }) => type === 'act').length, events.at(-1).reason]).toEqual([2_000, 'step-limit']);
  });

  it("ends a session with the simulated user at the agent's 100th step", async () => {
    const { live, fetch } = await startLive();
    const { id, agent } = await live.start({ ...REMOTE_TRIP, simulatedUser: true });
    const seat = new SeatClient(agent, { fetch });
    for (let step = 0; step < 100; step++) await seat.act(run('CITY_SEARCH', { state: 'Nowhere' }), 0);
    const { events } = await live.session(id);
    const steps = events.filter(({ type, member }) => type === 'act' && member === 'agent');
    expect([steps.length, events.at(-1).reason]).toEqual([100, 'step-limit']);
  });

  it('ends a session after 24 hours in play', async () => {
    const timers = manualClock();
    const { mockRestore } = vi.spyOn(systemClock, 'after').mockImplementation(timers.after);
    onTestFinished(() => mockRestore());
    const { live, fetch } = await startLive();
    const { id, person } = await live.start(REMOTE_TRIP);
    const seat = new SeatClient(person, { fetch });
    await seat.view();
    await timers.advance(24 * 3_600_000 - 1);
    expect(await seat.act(say('Nearly done.'), 0)).toEqual({ ok: true });
    await timers.advance(1);
    await eventually(async () => (await live.session(id)).events.at(-1).reason).toBe('deadline');
  });

  it.each([
    [50, 51],
    [51, undefined],
  ])('gives a session with %i earlier drafts a curve of %s rounds', async (earlier, rounds) => {
    const { begin, live } = await startLive();
    const { id, person, agent } = await begin(REMOTE_TRIP);
    for (let draft = 0; draft <= earlier; draft++) {
      if (draft > 0) await person.act(say('Again.'));
      await agent.act(edit(`Draft ${draft}`));
    }
    await person.act(FINISH);
    await eventually(async () => (await live.session(id)).score).not.toBeNull();
    expect((await live.session(id)).utility?.length).toBe(rounds);
  });

  it('stops an agent at its tokens, and lets the person finish alone', async () => {
    const { settings, asked } = await withModel(scriptedTeam, { liveTokens: 40 });
    const { begin, live } = await startLive({ settings });
    const { id, person } = await begin({ ...TRIP, agent: MODEL_AGENT });
    await eventually(person.chat).toContain('Any wishes?');
    await person.act(say('Be brief.'));
    await eventually(person.status).toMatchObject({
      agent: 'stopped',
      problem: 'This session has used its 40 tokens.',
    });
    await person.act(FINISH);
    await person.following;
    expect([asked.length, (await live.score(id)).score]).toEqual([3, 0]);
  });

  it("counts a provider's failure against nobody", async () => {
    const { begin, live } = await startLive(await withModel(() => ({ status: 401 })));
    delayNextChange();
    const { id, person } = await begin({ ...TRIP, agent: MODEL_AGENT });
    await eventually(person.status).toMatchObject({ agent: 'stopped' });
    await person.act(FINISH);
    await person.following;
    expect(await live.score(id)).toMatchObject({
      state: 'unscored',
      episode: null,
      problem: expect.stringMatching(/against nobody/),
    });
  });

  it('takes only tables, and only for an own analysis', async () => {
    const { live, fetch } = await startLive();
    const seat = new SeatClient((await live.start(OWN_TRIP)).person, { fetch });
    const refusal = async (name) => (await refusalOf(seat.addFile(name, new Blob(['a\n1'])))).detail;
    expect(await refusal('a.csv')).toMatch(/Only an own request for a data analysis/);
    expect(await refusal('a.xlsx')).toMatch(/Save a spreadsheet as CSV/);
    expect(await refusal('../a.csv')).toMatch(/letters, digits/);
  });

  it.skipIf(!hasSandbox())('keeps only the latest file of a name, and erases it with the session', async () => {
    const { live, fetch, db } = await startLive();
    const { id, person } = await live.start({
      ...REMOTE_TRIP,
      task: 'tabular-analysis',
      case: undefined,
      request: 'Why?',
    });
    const seat = new SeatClient(person, { fetch });
    const sizes = async () => (await runSql(db, 'select size from files')).map(({ size }) => Number(size));
    for (const text of ['a', 'bb', 'ccc']) await seat.addFile('a.csv', new Blob([text]));
    expect((await refusalOf(seat.addFile('b.csv', new Blob([])))).detail).toBe('b.csv is empty.');
    expect(await sizes()).toEqual([3]);
    await seat.view();
    expect((await refusalOf(seat.addFile('b.csv', new Blob(['b'])))).detail).toMatch(/before the session begins/);
    await live.erase(id);
    expect(await sizes()).toEqual([]);
  });

  it('states its limits in the manual', () => {
    const manual = readFileSync('docs/live.md', 'utf8').split('## Limits')[1].replaceAll(',', '');
    for (const [name, value] of Object.entries({ ...LIVE_LIMITS, ...LIVE_DEFAULTS }))
      expect(manual, name).toMatch(new RegExp(`\\b${name.endsWith('Bytes') ? `${value / 2 ** 20} MB` : value}\\b`));
  });
});
