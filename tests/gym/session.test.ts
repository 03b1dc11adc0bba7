import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Outage } from '../../src/core/errors.ts';
import { parseLog, replay } from '../../src/gym/runtime/replay.ts';
import { gate } from '../support/gate.ts';
import { IDLE_MS, openSession } from '../support/gym.ts';
import { say } from '../support/live.ts';

const trio = () => ({ agent: null, agent_2: null, user: null });
const edit = (text, basedOn) => ({ type: 'task', name: 'EDITOR_UPDATE', args: { text }, basedOn });
const request = (action, id = 'r') => ({ type: 'request', id, action });
const slowly = (wait, changes) => ({
  SLOW: { description: 'Slow.', parameters: {}, run: () => wait.then(() => changes) },
});
const SLOW = { type: 'task', name: 'SLOW', args: {} };

describe('the notification table', () => {
  it.each([
    ['ADD(item=x)', ['agent', 'agent_2', 'user'], 1],
    ['LOOK(word=x)', ['agent'], 1],
    ['LOOK(word=bad)', ['agent'], 1],
    ['DANCE()', ['agent'], 1],
    ['SEND_TEAMMATE_MESSAGE(message=hi)', ['agent_2', 'user'], 1],
    ['WAIT_TEAMMATE_CONTINUE()', [], 0],
    ['REQUEST_TEAMMATE_CONFIRM(request_id=r, pending_action=ADD(item=x))', ['agent_2', 'user'], 1],
  ])('%s', async (action, notified, logged) => {
    const { act, events } = await openSession({ members: trio() });
    expect((await act('agent', action)).notified).toEqual(notified);
    expect(events).toHaveLength(1 + logged);
  });

  it('lets sleeping agents neither hear nor act, and shows them the chat on waking', async () => {
    const { act, events, heard } = await openSession({ members: trio() });
    expect((await act('agent', { type: 'sleep' })).ok).toBe(false);
    expect((await act('user', { type: 'sleep' })).notified).toEqual(['user']);
    await act('user', { type: 'sleep' });
    expect(events).toHaveLength(3);
    expect((await act('user', say('psst'))).notified).toEqual([]);
    expect(await act('agent', edit('x'))).toMatchObject({ ok: false, error: 'The agents are asleep.' });
    expect((await act('user', { type: 'wake' })).notified).toEqual(['agent', 'agent_2', 'user']);
    expect(heard.agent_2.at(-1).view.chat.at(-1).text).toBe('psst');
  });

  it('keeps private state, private failures and hidden information from other members', async () => {
    const { act, heard, seats } = await openSession({ members: trio() });
    await act('agent', 'LOOK(word=secret)');
    await act('agent', 'LOOK(word=bad secret)');
    await act('agent', 'secret nonsense');
    await act('user', edit('public'));
    const seenBy = (name) => JSON.stringify([heard[name], seats[name].view(), seats[name].briefing]);
    expect(seenBy('agent_2')).toContain('public');
    expect(seenBy('agent_2')).not.toContain('secret');
    expect(seats.agent.view().private).toEqual({ window: 'secret' });
    expect(seats.user.briefing.hidden).toEqual(['a secret wish']);
    expect(() => seats.agent.view().shared.list.push('x')).toThrow(TypeError);
  });
});

describe('confirmation', () => {
  it('lands an accepted edit before a finish that follows at once', async () => {
    const { opened, open } = gate();
    const { act, seats, result, events } = await openSession({
      sharedActions: slowly(opened, { set: { draft: 'late' } }),
    });
    await act('agent', request(SLOW));
    seats.user.submit({ type: 'accept', id: 'r' });
    await seats.user.submit({ type: 'finish' });
    open();
    expect((await result).state.shared.draft).toBe('late');
    expect(events.slice(2, 5).map(({ member, action }) => `${member} ${action.type}`)).toEqual([
      'user accept',
      'agent task',
      'user finish',
    ]);
  });

  it('refuses self-approval, unknown requests and the swapping of a pending action', async () => {
    const { act, events, seats } = await openSession();
    await act('agent', request(edit('first')));
    const refused = [
      await act('agent', { type: 'accept', id: 'r' }),
      await act('user', { type: 'accept', id: 'other' }),
      await act('agent', request(edit('swapped'))),
    ];
    expect(refused.map(({ ok }) => ok)).toEqual([false, false, false]);
    expect(events.slice(2).map(({ error }) => error)).toEqual(refused.map(({ error }) => error));
    expect(seats.user.view()).toMatchObject({
      shared: { draft: '' },
      pending: [{ action: { args: { text: 'first' } } }],
    });
  });

  it('logs as failed an acceptance whose action fails', async () => {
    const { act, events, seats } = await openSession();
    await act('agent', request({ type: 'task', name: 'LOOK', args: { word: 'bad' } }));
    expect(await act('user', { type: 'accept', id: 'r' })).toMatchObject({
      ok: false,
      error: 'The requested action failed.',
    });
    expect(events.at(-2).error).toBeDefined();
    expect(events.at(-1)).toMatchObject({ member: 'agent', error: 'No bad.' });
    expect(seats.user.view().pending).toEqual([]);
  });
});

describe('acting at the same time', () => {
  it('refuses an edit based on an older text, but not for a change elsewhere', async () => {
    const { act, seats } = await openSession();
    await act('user', 'ADD(item=x)');
    expect((await act('user', edit('mine', 0))).ok).toBe(true);
    expect((await act('agent', edit('theirs', 1))).error).toMatch(/draft has changed/);
    expect(seats.agent.view().shared.draft).toBe('mine');
  });

  it('lets others work during a slow action, which then cannot overwrite them', async () => {
    const { opened, open } = gate();
    const { act, seats } = await openSession({ sharedActions: slowly(opened, { set: { draft: 'slow' } }) });
    const slow = seats.agent.submit(SLOW);
    expect((await act('user', edit('quick'))).ok).toBe(true);
    open();
    expect((await slow).ok).toBe(false);
    expect(seats.user.view().shared.draft).toBe('quick');
  });

  it('passes the turn on a message or a wait, in turn-taking mode', async () => {
    const { act, heard } = await openSession({ rules: { turnTaking: true } });
    expect((await act('user', say('me first'))).error).toBe('It is the turn of agent.');
    expect((await act('agent', edit('draft'))).notified).toEqual(['agent']);
    expect((await act('agent', say('yours'))).notified).toEqual(['user']);
    expect(heard.user[0].events.map(({ index }) => index)).toEqual([0, 1, 2]);
    expect((await act('agent', edit('more'))).ok).toBe(false);
    await act('user', { type: 'wait' });
    expect((await act('agent', edit('more'))).ok).toBe(true);
  });
});

describe('endings', () => {
  it('counts the steps of all agents together, failures included and waits not', async () => {
    const { act, result, seats } = await openSession({ members: trio(), rules: { maxSteps: 3 } });
    for (const [name, action] of [
      ['agent', 'nonsense'],
      ['agent', { type: 'wait' }],
      ['user', say('a')],
      ['agent_2', say('b')],
    ])
      await act(name, action);
    expect(seats.agent.view().stepsLeft).toBe(1);
    await act('agent', edit('last'));
    expect(await result).toMatchObject({ ending: { reason: 'step-limit' }, state: { shared: { draft: 'last' } } });
    expect((await act('user', say('late'))).error).toBe('The session is over.');
  });

  it('ends two members who only wait after five nudges in a row', async () => {
    const { act, idle, events } = await openSession();
    for (let tick = 0; tick < 3; tick++) await idle();
    await act('user', say('still here'));
    for (let tick = 0; tick < 5; tick++) expect((await idle()).notified).toEqual(['agent', 'user']);
    await idle();
    expect(events.at(-1)).toMatchObject({ type: 'end', reason: 'idle' });
  });

  it('does not nudge a member that is thinking, and ends it at the deadline', async () => {
    const members = { agent: { play: () => new Promise(() => {}) }, user: null };
    const { idle, events } = await openSession({ members, rules: { deadlineMs: 2 * IDLE_MS } });
    await idle();
    await idle();
    expect(events.map(({ type, reason }) => reason ?? type)).toEqual(['start', 'deadline']);
  });

  it('leaves room for the deadline when a member waits in a loop', async () => {
    const spin = async ({ submit, signal }) => {
      while (!signal.aborted) await submit({ type: 'wait' });
    };
    const { clock, result } = await openSession({ members: { agent: { play: spin }, user: null } });
    await clock.advance(1e9);
    expect((await result).ending.reason).toBe('deadline');
  });

  it.each([
    [new Error('bug'), 'member-failed'],
    [new Outage('bug'), 'outage'],
  ])('tells %s from other failures', async (error, reason) => {
    const { result } = await openSession({ members: { agent: { play: () => Promise.reject(error) } } });
    expect((await result).ending).toEqual({ reason, member: 'agent', detail: 'bug' });
  });
});

it.each([
  [say('x'.repeat(20_001)), /20000 characters/],
  [edit('x'.repeat(200_001)), /200000 characters/],
  [{ type: 'task', name: 'constructor', args: {} }, /no action constructor/],
  [{ type: 'task', name: 'LOOK', args: { word: 1 } }, /LOOK\(word=<text>\)/],
  [undefined, /not one of the actions/],
])('refuses bad submission %#', async (action, error) => {
  expect((await (await openSession()).act('agent', action)).error).toMatch(error);
});

it('refuses collaboration acts from a member who is alone', async () => {
  const { act } = await openSession({ members: { agent: null } });
  expect((await act('agent', say('anyone?'))).error).toMatch(/no teammate/);
});

describe('the log', () => {
  const textOf = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join('');

  it('replays to what each member saw, whatever they did', async () => {
    const action = fc.oneof(
      fc.string().map(say),
      fc.string().map((text) => edit(text)),
      fc.string().map((text) => request(edit(text))),
      fc.constantFrom(
        'ADD(item=a)',
        'LOOK(word=b)',
        'LOOK(word=bad)',
        'ACCEPT_CONFIRMATION(request_id=r)',
        'PUT_AGENT_ASLEEP()',
        'WAKE_AGENT_UP()',
      ),
    );
    const script = fc.array(fc.tuple(fc.constantFrom('agent', 'user'), action), { maxLength: 25 });
    const property = fc.asyncProperty(script, async (steps) => {
      const { act, events, seats } = await openSession();
      const seen = new Map();
      for (const [name, step] of steps) {
        await act(name, step);
        seen.set(events.length - 1, seats.user.view());
      }
      for (const { event, state } of replay(parseLog(textOf(events)))) {
        const view = seen.get(event.index);
        if (!view) continue;
        expect([state.shared, state.own('user'), [...state.pending.values()]]).toEqual([
          view.shared,
          view.private,
          view.pending,
        ]);
        expect(state.chat.filter(({ to }) => to !== 'agent')).toEqual(view.chat);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it('tolerates a cut-off last line, and names any other damage', async () => {
    const { act, events } = await openSession();
    await act('agent', say('one'));
    await act('agent', say('two'));
    expect(parseLog(textOf(events).slice(0, -9))).toHaveLength(2);
    expect(() => parseLog(textOf([events[0], events[2]]))).toThrow(/missing before line 2/);
    expect(() => parseLog(textOf([{ ...events[0], version: 2 }]))).toThrow(/version 2/);
  });
});

it.each([[undefined], [{}], [{ set: { draft: 'Hi' }, note: 'beside the changes' }]])(
  'accepts an action that returns %j',
  async (changes) => {
    const { act } = await openSession({
      sharedActions: { TRY: { description: 'Try.', parameters: {}, run: () => changes } },
    });
    expect(await act('agent', 'TRY()')).toMatchObject({ ok: true });
  },
);
