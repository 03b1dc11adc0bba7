import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { SeatClient } from '../../../src/client/index.ts';
import { gate } from '../../support/gate.ts';
import {
  edit,
  eventually,
  FINISH,
  REMOTE_PAPERS,
  REMOTE_TRIP,
  run,
  say,
  sit,
  TRIP,
  WISHES,
  withModel,
} from '../../support/live.ts';
import { hasSandbox } from '../../support/prerequisites.ts';
import { scriptedTeam } from '../../support/scripted-team.ts';
import { refusalOf } from '../../support/service.ts';
import { tokenIn } from '../../support/study.ts';
import { planAndFinish, post, startLive } from './start-live.ts';

const DAY = 86_400_000;
const RATINGS = { outcome: 3, collaboration: 3 };

async function invited(asked) {
  const service = await startLive();
  const guestOf = async (more) => service.clientWith(tokenIn((await service.live.invite(more)).link)).live;
  return { ...service, guestOf, guest: await guestOf(asked) };
}

describe('starting', () => {
  it('uses up no invitation if the session cannot be stored', async () => {
    const { guest, live, onNextWrite } = await invited();
    onNextWrite(/insert into "live_sessions"/, () => Promise.reject(new Error('The disk is gone.')));
    await refusalOf(guest.startInvited(TRIP));
    expect(await live.invitations()).toMatchObject([{ sessionsLeft: 1 }]);
  });

  it('refuses to invite someone to a task that the agent cannot do', async () => {
    const { live } = await startLive();
    expect((await refusalOf(live.invite({ task: 'related-work', agent: 'baseline' }))).errors).toEqual([
      { field: 'agent', message: 'baseline cannot do related-work. It can do travel-planning' },
    ]);
  });

  it.skipIf(!hasSandbox())('keeps files under their own names', async () => {
    const { live, fetch } = await startLive();
    const names = ['sales & costs.csv', 'sales + costs.csv', 'बिक्री.csv', '#1 100%25 "net"?.csv', '-.csv'];
    const { person } = await live.start({ ...REMOTE_TRIP, task: 'tabular-analysis', case: undefined, request: 'Why?' });
    const seat = new SeatClient(person, { fetch });
    for (const [at, name] of names.entries()) await seat.addFile(name, new Blob([String(at)]));
    await seat.act(
      run('EXECUTE_JUPYTER_CELL', { code: `print(*(open(n).read() for n in ${JSON.stringify(names)}))` }),
      0,
    );
    expect((await seat.view()).view.shared.jupyter_history[0].output).toBe('0 1 2 3 4\n');
  });
});

describe('a reopened invitation', () => {
  it("hands its sessions on to one that carries on for the same worker, and to nobody else's", async () => {
    const { guest, guestOf } = await invited({ worker: 'me' });
    const { id } = await guest.startInvited(TRIP);
    const offered = async (asked) => (await (await guestOf(asked)).invitedCatalog()).sessions;
    expect(await offered({ worker: 'me', carriesOn: true })).toMatchObject([{ id }]);
    expect(await offered({ worker: 'me', carriesOn: true })).toMatchObject([{ id }]);
    for (const asked of [{ worker: 'me' }, { worker: 'ada', carriesOn: true }, { carriesOn: true }])
      expect(await offered(asked)).toEqual([]);
  });

  it('leads back to its own session, and no other', async () => {
    const { guest, guestOf, fetch } = await invited();
    const { id, person } = await guest.startInvited(TRIP);
    await sit(person, fetch).act(say('Before I left'));
    expect(await guest.invitedCatalog()).toMatchObject({ sessionsLeft: 0, sessions: [{ id, title: 'Plan a trip' }] });
    await eventually(sit((await guest.resumeInvited(id)).person, fetch).chat).toContain('Before I left');
    expect((await refusalOf((await guestOf()).resumeInvited(id))).status).toBe(404);
  });

  it('leads to unfinished work after it has expired, but not to a result', async () => {
    const { guest, fetch, clock } = await invited({ sessions: 2, days: 1 });
    const [open, done] = [await guest.startInvited(TRIP), await guest.startInvited(TRIP)];
    const person = sit(done.person, fetch);
    await person.act(FINISH);
    await person.client.rate(RATINGS);
    const offered = async () => (await guest.invitedCatalog()).sessions.map(({ id }) => id);
    expect(await offered()).toEqual([done.id, open.id]);
    clock.time += DAY;
    expect(await offered()).toEqual([open.id]);
    expect((await refusalOf(guest.resumeInvited(done.id))).status).toBe(404);
  });
});

it('sends a person who returns the whole log before the first status', async () => {
  const { begin, fetch } = await startLive();
  const { person, links } = await begin(REMOTE_TRIP);
  for (let line = 0; line < 30; line++) await person.client.act(say(`Line ${line}`), 0);
  const types = [];
  for await (const { type } of new SeatClient(links.person, { fetch }).follow()) {
    if (type === 'status') break;
    types.push(type);
  }
  expect(types).toEqual(['briefing', ...Array(31).fill('event')]);
});

it('answers a repeat of any action that landed, even once the session is over', async () => {
  const service = await startLive();
  const { id, links, person } = await service.begin(REMOTE_TRIP);
  const send = (action, retry) => post(service, id, links.person, { action, seen: 0, retry });
  for (const action of [edit('Mine'), FINISH]) await send(action, false);
  await person.following;
  await service.live.score(id);
  for (const action of [edit('Mine'), FINISH]) expect((await send(action, true)).json).toEqual({ ok: true });
  expect([(await send(say('Late'), true)).status, (await send(FINISH, false)).status]).toEqual([409, 409]);
});

describe('a newer proposal', () => {
  it('replaces the older', async () => {
    const { person, agent } = await (await startLive()).begin({ ...REMOTE_TRIP, askFirst: true });
    await agent.act(edit('First'));
    const [older] = (await person.view()).pending;
    await agent.act({ type: 'request', id: 'mine', action: edit('Second') });
    await agent.act(edit('Third'));
    const { pending } = await person.view();
    expect(pending.map(({ action }) => action.args.text)).toEqual(['Third']);
    expect(await person.act({ type: 'accept', id: older.id })).toMatchObject({ ok: false });
    await person.act({ type: 'accept', id: pending[0].id });
    expect((await person.view()).shared.travel_plan_editor).toBe('Third');
  });

  it("of the built-in agent holds the older one's wishes too", async () => {
    const { begin, live } = await startLive();
    const { id, person } = await begin({ ...TRIP, askFirst: true });
    for (const [at, wish] of ['We are two people. We can spend $1,000.', WISHES.split('000. ')[1]].entries()) {
      await eventually(person.chat).toHaveLength(2 + 2 * at);
      await person.act(say(wish));
    }
    await eventually(person.chat).toHaveLength(6);
    await person.act({ type: 'accept', id: (await person.view()).pending[0].id });
    await person.act(FINISH);
    expect((await live.score(id)).score).toBe(100);
  });
});

it.each([
  ['an edit', false],
  ['a proposal', true],
])('renumbers %s that was written before papers were removed', async (_, askFirst) => {
  const { person, agent } = await (await startLive()).begin({ ...REMOTE_PAPERS, askFirst });
  await person.act(run('SEARCH_ARXIV', { query: 'frost' }));
  const papers = (await person.view()).private.search_window.results.slice(0, 4);
  for (const { title, link } of papers)
    await person.act(run('ADD_PAPER_TO_LIBRARY', { titles: [title], links: [link] }));
  const { seen } = await agent.client.view();
  for (const at of [0, 2]) await person.act(run('DROP_PAPER_FROM_LIBRARY', { title: papers[at].title }));
  await agent.client.act(edit('A [1]. B [2]. C and D [3, 4].'), seen);
  for (const { id } of (await person.view()).pending) await person.act({ type: 'accept', id });
  expect((await person.view()).shared.related_works_editor).toBe('A [?]. B [1]. C and D [2].');
});

describe('while the model is slow', () => {
  async function withPapers(slowField) {
    const answer = gate();
    const { settings, asked } = await withModel(async (question) => {
      if (!question.fields.includes(slowField)) return scriptedTeam(question);
      await answer.opened;
      return slowField === 'text'
        ? { answer: { text: 'Frost is polished [1]. So is hail. So is snow.' } }
        : scriptedTeam(question);
    });
    onTestFinished(answer.open);
    const service = await startLive({ settings });
    const seats = await service.begin(REMOTE_PAPERS);
    await seats.person.act(run('SEARCH_ARXIV', { query: 'frost' }));
    const papers = (await seats.person.view()).private.search_window.results;
    const add = ({ title, link }) => run('ADD_PAPER_TO_LIBRARY', { titles: [title], links: [link] });
    const isAsked = (times) =>
      eventually(() => asked.filter(({ fields }) => fields.includes(slowField)).length).toBe(times);
    return { ...service, ...seats, papers, add, answer, isAsked };
  }

  it('both can add papers, and one that both add is there once', async () => {
    const { person, agent, papers, add, answer, isAsked } = await withPapers('notes');
    const adding = [agent.act(add(papers[0])), person.act(add(papers[1]))];
    await isAsked(2);
    expect(await person.act(add(papers[0]))).toEqual({ ok: true });
    answer.open();
    expect(await Promise.all(adding)).toEqual([{ ok: true }, { ok: true }]);
    const titles = (list) => list.map(({ title }) => title).sort();
    expect(titles((await person.view()).shared.library)).toEqual(titles(papers.slice(0, 2)));
  });

  async function polishing() {
    const session = await withPapers('text');
    const { person, papers, add, isAsked } = session;
    await person.act(add(papers[0]));
    await person.act(edit('Frost [1]. Hail. Snow.'));
    const polish = person.act(run('POLISH_DRAFT_WITH_LIBRARY', { polishing_request: 'Shorter' }));
    await isAsked(1);
    return { ...session, polish, text: async () => (await person.view()).shared.related_works_editor };
  }

  it('a polish keeps what is typed meanwhile', async () => {
    const { person, answer, polish, text } = await polishing();
    await person.act(edit('Frost [1]. Hail, in my words. Snow. And sleet.'));
    answer.open();
    expect(await polish).toEqual({ ok: true });
    expect(await text()).toBe('Frost is polished [1]. Hail, in my words. So is snow. And sleet.\n\nSo is hail.');
  });

  it('a first draft goes below what is typed meanwhile', async () => {
    const { person, papers, add, answer, isAsked } = await withPapers('text');
    await person.act(add(papers[0]));
    const draft = person.act(run('LIBRARY_TO_DRAFT', { example: '' }));
    await isAsked(1);
    await person.act(edit('My opening'));
    answer.open();
    expect(await draft).toEqual({ ok: true });
    expect((await person.view()).shared.related_works_editor).toMatch(/^My opening\n\nFrost is polished/);
  });

  it('a polish never cites by numbers that have changed meanwhile', async () => {
    const { person, papers, answer, polish, text } = await polishing();
    await person.act(run('DROP_PAPER_FROM_LIBRARY', { title: papers[0].title }));
    answer.open();
    expect(await polish).toEqual({ ok: true });
    expect(await text()).toMatch(/^Frost \[\?\]\. So is hail.*Frost is polished \[\?\]\.$/s);
  });

  it('finishing does not wait for it', async () => {
    const { person, polish, live, id } = await polishing();
    await person.act(FINISH);
    await person.following;
    expect(await polish).toMatchObject({ ok: false });
    expect((await live.session(id)).events.slice(-3)).toMatchObject([
      { action: { args: { text: 'Frost [1]. Hail. Snow.' } } },
      { action: FINISH },
      { reason: 'finished' },
    ]);
  });
});

it('tells the person which lines of a plan the scorer cannot read', async () => {
  const { person } = await (await startLive()).begin(TRIP);
  await eventually(person.chat).toHaveLength(2);
  await person.act(say(WISHES));
  await eventually(() => person.chat().at(-1)).toMatch(/I have updated the plan/);
  expect(await person.client.proofread()).toEqual([]);

  await person.act({ type: 'sleep' });
  const lines = (await person.view()).shared.travel_plan_editor.split('\n');
  const lunch = lines.findLastIndex((line) => /^Lunch: \w/.test(line));
  const spoilt = lines.with(2, 'Transportation: Balloon').with(lunch, 'Lunch: -Casa Heron, Brinmoor');
  await person.act(edit(spoilt.toSpliced(lunch + 2, 0, 'Dinner: Second Helpings, Brinmoor').join('\n')));
  expect(await person.client.proofread()).toEqual([
    { line: 3, text: 'Transportation: Balloon', problem: 'The tables have no such flight or road.' },
    { line: lunch + 1, text: spoilt[lunch], problem: 'The tables have no restaurant “-Casa Heron, Brinmoor”.' },
    { line: lunch + 3, text: 'Dinner: Second Helpings, Brinmoor', problem: expect.stringMatching(/repeats a label/) },
  ]);
});

describe("a worker's erasure", () => {
  it.each([
    ['is being scored', /update "live_sessions"/, undefined],
    ['is being posted', /into entries/, undefined],
    ['is being posted, on its board alone', /into entries/, 'live'],
  ])('leaves no name behind if their session %s', async (_, statement, board) => {
    const { begin, operator, onNextWrite, call, key, features } = await startLive();
    await operator.createBoard({ id: 'live' });
    const { person } = await begin({ ...TRIP, worker: 'ada' });
    const erased = gate();
    const written = onNextWrite(statement, async (commit) => {
      const erasing = call('POST', '/api/v1/erasures', { key, body: { id: 'ada', board } });
      erased.open(erasing);
      // An erasure that does not wait for this write is over well within this time.
      await Promise.race([erasing, pause(300)]);
      return commit();
    });
    await planAndFinish(person);
    await written;
    expect((await erased.opened).json).toMatchObject({ liveSessions: 1 });
    await features.stop();
    expect(JSON.stringify(await operator.board('live').episodes())).not.toContain('"ada"');
  });
});
