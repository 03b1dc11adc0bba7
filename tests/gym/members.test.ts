import { describe, expect, it } from 'vitest';
import { modelAgent } from '../../src/gym/members/model-agent.ts';
import { simulatedUser } from '../../src/gym/members/simulated-user.ts';
import { BadReply } from '../../src/llm/failure.ts';
import { gate } from '../support/gate.ts';
import { fakeModel, openSession } from '../support/gym.ts';

const noNote = () => ({ change: 'none', id: '', note: '' });
const inOrder =
  (...answers) =>
  () =>
    answers.length > 1 ? answers.shift() : answers[0];
const doing = (...actions) => inOrder(...actions.map((action) => ({ justification: '', action })));
const moving = (...moves) => inOrder(...moves.map((move) => ({ justification: '', move })));
const choosing = (...choices) => inOrder(...choices.map((choice) => ({ justification: '', choice })));
const refusing = () => Promise.reject(new BadReply('no', 'no'));
const WAIT = 'WAIT_TEAMMATE_CONTINUE()';
const acts = (events) => events.filter(({ type }) => type === 'act').map(({ action }) => action);

describe('an agent', () => {
  it('sees in its next decision a message that came while it was thinking', async () => {
    const { opened, open } = gate();
    const model = fakeModel({ agent_scratchpad: noNote, agent_action: () => opened.then(doing(WAIT)) });
    const { act } = await openSession({ members: { agent: modelAgent(model, { kind: 'collaborative' }), user: null } });
    await act('user', { type: 'message', text: 'No boats, please.' });
    open();
    await expect.poll(() => model.asked).toHaveLength(4);
    expect(model.asked.map(({ prompt }) => prompt.includes('No boats'))).toEqual([false, false, true, true]);
    expect(JSON.stringify(model.asked)).not.toContain('secret wish');
  });

  it('keeps in its scratchpad what a later search replaces', async () => {
    const change = (kind, id, note = '') => ({ change: kind, id, note });
    const model = fakeModel({
      agent_scratchpad: inOrder(
        change('add', 'a', 'old'),
        change('add', 'b', 'gone'),
        change('edit', 'a', 'new'),
        change('delete', 'b'),
      ),
      agent_action: doing('LOOK(word=1)', 'LOOK(word=2)', 'LOOK(word=3)', 'FINISH()'),
    });
    const agent = modelAgent(model, { kind: 'autonomous' });
    await (await openSession({ members: { agent } })).result;
    expect(agent.records().scratchpad).toEqual({ a: 'new' });
    expect(model.asked.at(-1).prompt).toContain('[a] new');
    expect(model.asked.at(-1).prompt).not.toContain('SEND_TEAMMATE_MESSAGE');
  });

  it('plans first, if it is the situational kind', async () => {
    const model = fakeModel({
      agent_scratchpad: noNote,
      agent_move: moving('act', 'message', 'wait'),
      agent_action: doing('LOOK(word=x)'),
      agent_message: () => ({ message: 'Which?' }),
    });
    const agent = modelAgent(model, { kind: 'situational-planning' });
    const { act, events } = await openSession({ members: { agent, user: null } });
    await act('user', { type: 'message', text: 'Hm.' });
    const purposes = model.asked.map(({ purpose }) => purpose.slice(6)).join(' ');
    expect(purposes).toBe('scratchpad move action scratchpad move message scratchpad move');
    expect(acts(events).map(({ type }) => type)).toEqual(['task', 'message', 'message']);
  });

  it.each([
    ['autonomous', ['unreadable', 'unreadable']],
    ['collaborative', []],
    ['situational-planning', ['message']],
  ])('of the %s kind survives a model that refuses', async (kind, types) => {
    const model = fakeModel({ agent_scratchpad: refusing, agent_action: refusing, agent_move: refusing });
    const { events } = await openSession({
      members: { agent: modelAgent(model, { kind }), user: null },
      rules: { maxSteps: 2 },
    });
    expect(acts(events).map(({ type }) => type)).toEqual(types);
  });

  it('under user control asks before it edits, and cannot finish', async () => {
    const agentModel = fakeModel({
      agent_scratchpad: noNote,
      agent_action: doing('EDITOR_UPDATE(text=hello)', 'FINISH()'),
    });
    const userModel = fakeModel({ user_choice: choosing('wait'), user_confirmation: () => ({ accept: true }) });
    const agent = modelAgent(agentModel, { kind: 'collaborative', userControl: true });
    const { events } = await openSession({ members: { agent, user: simulatedUser(userModel, {}) } });
    await expect.poll(() => agentModel.asked).toHaveLength(4);
    expect(acts(events).map(({ type }) => type)).toEqual(['request', 'accept', 'task']);
  });
});

describe('the simulated user', () => {
  it.each([
    [false, false, ['answer', 'finish', 'wait']],
    [true, false, ['answer', 'feedback', 'finish', 'wait']],
    [false, true, ['answer', 'act', 'finish', 'wait']],
  ])('with feedback %s and action %s may choose %j', async (proactiveFeedback, proactiveAction, choices) => {
    const model = fakeModel({ user_choice: choosing('wait') });
    await openSession({ members: { agent: null, user: simulatedUser(model, { proactiveFeedback, proactiveAction }) } });
    expect(model.asked[0].schema.shape.choice.options).toEqual(choices);
    expect(model.asked[0].system).toContain('a secret wish');
  });

  it('turns each of its five choices into an action', async () => {
    const model = fakeModel({
      user_choice: choosing('answer', 'feedback', 'act', 'wait', 'finish'),
      user_message: () => ({ message: 'Well.' }),
      user_action: () => ({ action: 'EDITOR_UPDATE(text=mine)' }),
    });
    const user = simulatedUser(model, { proactiveFeedback: true, proactiveAction: true });
    const { act, result } = await openSession({ members: { agent: null, user } });
    for (const text of ['a', 'b', 'c']) await act('agent', { type: 'message', text });
    expect((await result).state.shared.draft).toBe('mine');
    const said = 'SEND_TEAMMATE_MESSAGE(message=Well.)';
    expect(user.records().action_history.map(({ action }) => action)).toEqual([
      said,
      said,
      'EDITOR_UPDATE(text=mine)',
      WAIT,
      'FINISH()',
    ]);
  });
});
