import { readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { SeatClient } from '../../../src/client/index.ts';
import { LIVE_DEFAULTS, LIVE_LIMITS } from '../../../src/live/limits.ts';
import { manualClock } from '../../support/gym.ts';
import { edit, eventually, FINISH, REMOTE_TRIP, run, say, TRIP, withModel } from '../../support/live.ts';
import { hasSandbox } from '../../support/prerequisites.ts';
import { scriptedTeam } from '../../support/scripted-team.ts';
import { refusalOf } from '../../support/service.ts';
import { runSql } from '../../support/stores.ts';

import { tokenIn } from '../../support/study.ts';
import { MODEL_AGENT, OWN_TRIP, post, startLive } from './start-live.ts';

describe('access and limits', () => {
  it('opens a seat only to its own token, and stores no token', async () => {
    const service = await startLive();
    const { live, call, key, db } = service;
    const [mine, another, { link }] = [await live.start(REMOTE_TRIP), await live.start(TRIP), await live.invite()];
    const path = `/api/v1/live/sessions/${mine.id}`;
    for (const route of ['GET /seat', 'GET /view', 'GET /events', 'POST /actions', 'PUT /ratings', 'PUT /files/a.csv'])
      for (const wrong of [undefined, key, tokenIn(another.person), tokenIn(link)])
        expect((await call(route.split(' ')[0], path + route.split(' ')[1], { key: wrong })).status, route).toBe(401);
    for (const route of ['PUT /ratings', 'POST /comparison', 'PUT /choice', 'PUT /files/a.csv'])
      expect((await call(route.split(' ')[0], path + route.split(' ')[1], { key: tokenIn(mine.agent) })).status).toBe(
        403,
      );
    expect((await call('GET', path, { key: tokenIn(mine.person) })).status).toBe(401);
    expect((await call('POST', '/api/v1/live/sessions', { body: TRIP })).status).toBe(401);

    const tables = await Promise.all(
      ['seats', 'sessions', 'invitations'].map((name) => runSql(db, `select * from live_${name}`)),
    );
    expect(JSON.stringify([tables, service.logged])).not.toMatch(/cs[si]_/);
  });

  it('holds an invitation to its task, its number of sessions and its days', async () => {
    const { live, clientWith, clock } = await startLive();
    const guestOf = async (asked) => clientWith(tokenIn((await live.invite(asked)).link)).live;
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

    // A clock that is set back neither empties a seat's allowance nor refills it.
    service.clock.time -= 120_000;
    expect([await wait(links.person), await wait(links.agent)]).toEqual([200, 429]);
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
    // Short timers stay real, since the database driver needs them.
    const [timers, real] = [manualClock(), setTimeout];
    vi.stubGlobal('setTimeout', (run, ms, ...rest) =>
      ms > 3_600_000 ? timers.after(ms, run) : real(run, ms, ...rest),
    );
    onTestFinished(() => void vi.unstubAllGlobals());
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
    const { begin, live, onNextWrite } = await startLive(await withModel(() => ({ status: 401 })));
    onNextWrite(/update "live_sessions"/, (commit) => pause(500).then(commit));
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
    expect(await refusal('../a.csv')).toMatch(/no slash/);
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
    const manual = readFileSync('docs/reference/live.md', 'utf8').split('## Limits')[1].replaceAll(',', '');
    for (const [name, value] of Object.entries({ ...LIVE_LIMITS, ...LIVE_DEFAULTS }))
      expect(manual, name).toMatch(new RegExp(`\\b${name.endsWith('Bytes') ? `${value / 2 ** 20} MB` : value}\\b`));
  });
});
