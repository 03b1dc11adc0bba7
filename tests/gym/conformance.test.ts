import { checkEnvironment, checkMember } from 'collabskill/gym';
import { expect, it } from 'vitest';
import toast from '../../examples/toast.mjs';
import toastAgent from '../../examples/toast-agent.mjs';
import toastUser from '../../examples/toast-user.mjs';
import { baselineAgent } from '../../tasks/travel-planning/baselines/agent.ts';
import { baselineUser } from '../../tasks/travel-planning/baselines/user.ts';
import { travelPlanning } from '../../tasks/travel-planning/environment.ts';
import { notes, travelSamples } from '../support/gym.ts';

const script = ['LOOK(word=a)', 'ADD(item=b)', 'EDITOR_UPDATE(text=c)'];
const opening = (changes) => ({ ...notes, open: () => ({ ...notes.open(), ...changes }) });
const adding = (run) => opening({ sharedActions: { ADD: { description: 'Add.', parameters: { item: 'text' }, run } } });

it('passes the examples and the baselines', async () => {
  const { cases, database } = travelSamples();
  const travel = travelPlanning(cases, database, 'standard');
  expect([
    ...(await checkEnvironment(notes, { script })),
    ...(await checkEnvironment(toast, { script: ['LOOK_UP(name=Ines)', 'EDITOR_UPDATE(text=Cheers)'] })),
    ...(await checkMember(toastAgent, { environment: toast, kind: 'agent' })),
    ...(await checkMember(toastUser, { environment: toast, kind: 'user' })),
    ...(await checkMember(() => baselineAgent(database.cities), { environment: travel, kind: 'agent' })),
    ...(await checkMember(baselineUser, { environment: travel, kind: 'user' })),
  ]).toEqual([]);
});

it.each([
  [{ ...notes, score: undefined }, /score: must be a function/],
  [{ ...notes, editor: 'list' }, /editor must be text/],
  [opening({ shared: { draft: '', list: new Set() } }), /shared.list/],
  [opening({ private: { draft: '' } }), /same name/],
  [adding(() => ({ append: { list: [Math.random()] } })), /one seed differ/],
  [adding(() => ({ set: { window: 'leak' } })), /not a component in its scope/],
  [adding(() => ({ list: ['lost'] })), /returns \{ list: … \}, which changes nothing/],
  [adding((_, { state }) => state.list.push('x')), /not extensible/],
  [{ ...notes, score: () => ({ status: 'scored', performance: Number.NaN }) }, /from 0 to 1/],
])('finds fault %# of an environment', async (environment, fault) => {
  expect((await checkEnvironment(environment, { script })).join()).toMatch(fault);
});

it('names an action that the script leaves untried', async () => {
  expect(await checkEnvironment(notes, { script: script.slice(1) })).toEqual(['The script never tries LOOK.']);
});

it.each([
  [async () => {}, /never acted/],
  [({ submit }) => submit('JUMP()'), /JUMP\(\) failed/],
  [() => Promise.reject(new Error('oops')), /broke off: oops/],
  [({ submit }) => submit('FINISH()').then(() => new Promise(() => {})), /kept playing/],
])('finds fault %# of a member', async (play, fault) => {
  expect((await checkMember(() => ({ play }), { environment: notes, kind: 'agent' })).join()).toMatch(fault);
});
