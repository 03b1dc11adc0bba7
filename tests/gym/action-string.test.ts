import fc from 'fast-check';
import { expect, it } from 'vitest';
import { formatAction, parseAction } from '../../src/gym/runtime/action-string.ts';

const offers = [
  { name: 'RUN', parameters: { code: 'text' } },
  { name: 'GO', parameters: { from: 'text', to: 'text' } },
  { name: 'ADD', parameters: { titles: 'list', count: 'number' } },
];

it.each([
  [`GO(from='St. Louis, MO', to="Reno (NV)")`, { from: 'St. Louis, MO', to: 'Reno (NV)' }],
  ['GO(from=a, to=b, to=c)', { from: 'a, to=b', to: 'c' }],
  ['Thought: I see (now).\nAction: RUN(code=f(1))\nThought: and (then) more', { code: 'f(1)' }],
  ['RUN\\(code=f\\(1\\)\\)', { code: 'f(1)' }],
  ['RUN(code=a\\nb\\u00e9)', { code: 'a\nbé' }],
  ['RUN(code=x = "a")', { code: 'x = "a"' }],
  ['RUN(code=x = 1\nprint("a\\nb"))', { code: 'x = 1\nprint("a\\nb")' }],
  ['RUN(code=FINISH())', { code: 'FINISH()' }],
  ['ADD(titles=["a, b", "c"], count=2)', { titles: ['a, b', 'c'], count: 2 }],
])('reads %j', (text, args) => {
  expect(parseAction(text, offers).args).toEqual(args);
});

it.each(['', 'RUN(', 'GO(to=a, from=b)', 'ADD(titles=[a], count=2)', 'FINISH(now)', 'run(code=1)'])(
  'finds no action in %j',
  (text) => {
    expect(parseAction(text, offers)).toBeUndefined();
  },
);

it('does not take the mention of an action, inside a broken one, for that action', () => {
  expect(parseAction('RUN(text=then call FINISH())', offers)).toBeUndefined();
});

it('reads back what it writes, and leaves messages untouched', () => {
  const text = fc.stringMatching(/^[a-z]([a-z ,()=\n]{0,30}[a-z])?$/);
  const task = text.map((code) => ({ type: 'task', name: 'RUN', args: { code } }));
  const action = fc.oneof(
    task,
    fc.record({ type: fc.constant('message'), text: fc.string() }),
    fc.record({ type: fc.constant('request'), id: fc.constant('r1'), action: task }),
    fc.record({ type: fc.constantFrom('accept', 'reject'), id: text }),
    fc.record({ type: fc.constantFrom('finish', 'wait', 'sleep', 'wake') }),
  );
  fc.assert(
    fc.property(action, (original) => void expect(parseAction(formatAction(original), offers)).toEqual(original)),
    { seed: 2, numRuns: 500 },
  );
});
