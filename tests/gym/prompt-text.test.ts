import { expect, it } from 'vitest';
import { workspaceText } from '../../src/gym/members/prompt-text.ts';

const shown = (part) => workspaceText({ observation: { part } }).slice('<part>\n'.length, -'\n</part>'.length);

it.each([
  [{ Al: { brings: 'tea' }, Bo: { brings: 'jam' } }],
  [[{ name: 'Al', brings: ['tea', 'jam'] }]],
  [[['a', 'b'], ['c']]],
  [{ yes: [{ name: 'Al' }], no: [{ name: 'Bo' }] }],
  [{ day: 'Monday', guests: ['Al', 'Bo'] }],
])('shows a model nested state %# so that it can be read back', (value) => {
  expect(JSON.parse(shown(value))).toEqual(value);
});

it('keeps text, a library and a search window as plain text', () => {
  const papers = [
    { title: 'A "cold" night', link: 'a' },
    { title: 'Frost', link: 'b' },
  ];
  const listed = 'title: A "cold" night\nlink: a\n\ntitle: Frost\nlink: b';
  expect(['a\n"b"', [], papers, { query: '', results: [] }, { query: 'frost', results: papers }].map(shown)).toEqual([
    'a\n"b"',
    '',
    listed,
    'query: \nresults: ',
    `query: frost\nresults: ${listed}`,
  ]);
});
