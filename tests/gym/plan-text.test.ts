import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { travelPlanning } from '../../tasks/travel-planning/environment.ts';
import { FIELDS, formatPlan } from '../../tasks/travel-planning/plan/plan.ts';
import { proofreadPlan } from '../../tasks/travel-planning/proofread.ts';
import { readLayout } from '../../tasks/travel-planning/score.ts';
import { scorePlanFile } from '../../tasks/travel-planning/score-file.ts';
import { fakeModel, openSession, travelSamples } from '../support/gym.ts';
import { holds, withTypo } from '../support/properties.ts';
import { scratchFile } from '../support/scratch.ts';

const { cases, database } = travelSamples();
const fixture = (name) => `tests/fixtures/plans/plan-${name}.jsonl`;
const firstLine = (name) => readFileSync(fixture(name), 'utf8').split('\n')[0];
const scoreFile = (path, judge) => scorePlanFile(path, { cases, database, rules: 'standard', judge });
const marks = ({ scores }) => scores.map(({ performance, readBy }) => [performance, readBy]);

const { plan } = JSON.parse(firstLine('error-object'));
/** The same plan, with no line for what is empty. */
const { text: sparse } = JSON.parse(firstLine('layout-with-budget'));
const read = (text) => readLayout(text, database, 3);
const expected = { readBy: 'layout', plan: plan.map((day, at) => ({ day: at + 1, ...day })) };

it.each([
  ['layout-with-budget', 2, 1, 'layout'],
  ['second-attraction', 2, 0.9375, 'layout'],
  ['three-spellings', 3, 0.9375, 'layout'],
  ['prose-with-budget', 2, 0, 'nothing'],
])('scores every line of %s alike', async (name, lines, ...mark) => {
  expect(marks(await scoreFile(fixture(name)))).toEqual(Array(lines).fill(mark));
});

it('has a model read prose, though a list of costs follows it', async () => {
  const judge = fakeModel({ travel_plan: () => ({ days: plan }) });
  expect(marks(await scoreFile(fixture('prose-with-budget'), judge))).toEqual(Array(2).fill([1, 'model']));
});

it('counts an error in place of a plan as undelivered', async () => {
  expect((await scoreFile(fixture('error-object'))).scores).toMatchObject([{ performance: 1 }, { delivered: false }]);
});

it('names and skips bad lines, and reads lists and text where they are not expected', async () => {
  const listed = plan.map((day) => ({ ...day, attraction: day.attraction === '-' ? [] : ['Tide Clock, Brinmoor'] }));
  const lines = [{ idx: 1, plan: listed }, { idx: 99, plan }, { plan }, { idx: 1, plan: sparse }];
  const file = scratchFile('plans.jsonl', [...lines.map((line) => JSON.stringify(line)), '{"idx": 1, "pl'].join('\n'));
  const { scores, faults } = await scoreFile(file);
  expect(scores.map(({ performance }) => performance)).toEqual([1, 1]);
  expect(faults).toEqual(
    [/idx 99 names no case/, /line 3, idx/, /line 5 is not JSON/].map((text) => expect.stringMatching(text)),
  );
});

const LABELS = ['Current City', 'Transportation', 'Breakfast', 'Attraction', 'Lunch', 'Dinner', 'Accommodation'];
const byDay = [['Day', ...LABELS], ...plan.map((day, at) => [`Day ${at + 1}`, ...FIELDS.map((field) => day[field])])];
const entriesOf = (day) => FIELDS.map((field, at) => [`**${LABELS[at]}**`, day[field]]);
const markdown = ([header, ...rows]) =>
  [header, header.map(() => ':--'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

const FORMS = [
  sparse,
  formatPlan(plan),
  sparse.replaceAll('\n', '\n\n'),
  sparse.replace('Breakfast: Heron Tea Room, Brinmoor', 'Cost = $31\n\nBreakfast: Heron Tea Room, Brinmoor'),
  sparse.replace(/^(?!Day)(.+): /gm, '- $1 – '),
  sparse.replace(/^(?!Day).+\n/gm, '$&$&'),
  `${sparse}\n${sparse}`,
  `\u001B[32m${sparse.replace(/Day \d:/g, '<b>$&</b>').trim()}\u001B[0m\0`,
  markdown(byDay),
  byDay.map((cells) => cells.join('\t')).join('\n'),
  markdown(byDay[0].map((_, column) => byDay.map((cells) => cells[column]))),
  markdown([['Day', 'Item', 'Plan'], ...plan.flatMap((day, at) => entriesOf(day).map((entry) => [at + 1, ...entry]))]),
  plan.map((day, at) => `## Day ${at + 1}\n\n${markdown([['Item', 'Plan'], ...entriesOf(day)])}`).join('\n\n'),
];

const NOTES = [
  '',
  'Accommodation: 2 nights x $240 = $480\nDinner: $28',
  'Enjoy the trip!\n- Accommodation: pets are welcome\n- Lunch: pack your own',
  '**Cost breakdown**\n- Accommodation: Old ferry house, Brinmoor ($480)\n- Attractions: free',
  'Costs\n\nDay 1:\n- Transportation: Self-driving $31\n- Dinner: Casa Heron, $28\n\nDay 2: $300',
  markdown([
    ['Day', 'Transportation', 'Accommodation'],
    [1, '$31', '$240'],
    [2, '-', '-'],
    ['Total', '$62', '$480'],
  ]),
  '## Alternatives\nDinner: Chez Heron, Brinmoor\nAttraction: Castle of Nowhere, Brinmoor',
];

it('reads one plan from every form, whatever its spaces and whatever notes follow', () => {
  const space = fc.constantFrom(' ', '\u00A0', '\u202F', '\u3000', ' \u200B');
  const property = fc.property(fc.constantFrom(...FORMS), fc.constantFrom(...NOTES), space, (form, notes, gap) => {
    expect(read(`${form}\n\n${notes}`.replaceAll(' ', gap))).toEqual(expected);
  });
  fc.assert(property, { seed: 15, numRuns: 500 });
});

it.each([
  [
    'a day in prose',
    sparse.replace(/(Day 2:\n).*?\n\n/s, '$1We see the Tide Clock.\n\n'),
    { line: 8, text: 'We see the Tide Clock.' },
  ],
  [
    'a meal in prose',
    sparse.replace('Lunch: ', 'Lunch at '),
    { line: 11, text: 'Lunch at Heron Pizza Hatch, Brinmoor' },
  ],
  [
    'a label of its own',
    sparse.replace('Attraction: ', 'Morning: '),
    { line: 10, text: 'Morning: Tide Clock, Brinmoor' },
  ],
  [
    'a heading of its own',
    sparse.replace('Day 1', 'Saturday'),
    { line: 2, text: 'Current City: from Harrowgate to Brinmoor' },
  ],
])('does not take a text with %s for the layout', (_, text, line) => {
  expect(read(text)).toEqual({ plan: [], readBy: 'nothing', unread: [line] });
});

it('keeps the first of two lunches, and names the second', () => {
  const text = sparse.replace('Dinner: Golden', 'Lunch: Chez Heron, Brinmoor\nDinner: Golden');
  expect(read(text)).toEqual({ ...expected, unread: [{ line: 12, text: 'Lunch: Chez Heron, Brinmoor' }] });
});

it('names what lies past the longest line that it reads', () => {
  const text = sparse.replace('Day 1:', `${'Day 1:'.padEnd(2000)}Lunch: Chez Heron, Brinmoor`);
  expect(read(text)).toEqual({ ...expected, unread: [{ line: 1, text: 'Lunch: Chez Heron, Brinmoor' }] });
});

it('tells an agent which lines cannot be read', async () => {
  const { act, seats } = await openSession({ environment: travelPlanning(cases, database, 'standard') });
  await act('agent', 'EDITOR_UPDATE(text=Just wing it.)');
  expect(seats.agent.view().observation.unreadable_lines).toContain('Line 1: Just wing it.');
  await act('agent', `EDITOR_UPDATE(text=${sparse})`);
  expect(seats.agent.view().observation).not.toHaveProperty('unreadable_lines');
});

it('proofreading quotes each line under its own number, whatever the typo', () => {
  const trip = cases.find(({ index }) => index === JSON.parse(firstLine('layout-with-budget')).idx);
  const text = formatPlan(expected.plan);
  expect(proofreadPlan(text, trip, database)).toEqual([]);
  holds(withTypo(text), (typed) => {
    for (const { line, text: quoted } of proofreadPlan(typed, trip, database))
      expect(typed.split('\n')[line - 1].replace(/\W/g, '')).toContain(quoted.replace(/\W/g, ''));
  });
});
