import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { readCsvRecords } from '../../src/files/csv-file.ts';
import { baselineAgent } from '../../tasks/travel-planning/baselines/agent.ts';
import { baselineUser } from '../../tasks/travel-planning/baselines/user.ts';
import { loadTravelCases } from '../../tasks/travel-planning/data/cases.ts';
import { loadTravelDatabase } from '../../tasks/travel-planning/data/load-database.ts';
import { travelPlanning } from '../../tasks/travel-planning/environment.ts';
import { parsePlanText } from '../../tasks/travel-planning/plan/parse-text.ts';
import { FIELDS, formatPlan } from '../../tasks/travel-planning/plan/plan.ts';
import { judgePlan } from '../../tasks/travel-planning/rules/judge-plan.ts';
import { performanceOf } from '../../tasks/travel-planning/rules/verdicts.ts';
import { fakeModel, openSession, TRAVEL_SAMPLES, travelSamples } from '../support/gym.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';

const { cases, database } = travelSamples();
const environment = travelPlanning(cases, database, 'standard');
const blank = Object.fromEntries(FIELDS.map((field) => [field, '-']));

// For two: 2 × floor(620 × 0.05) to drive, 2 × 240 to sleep and 2 × (10 + 12 + 14) to eat make $614.
const good = [
  {
    current_city: 'from Harrowgate to Brinmoor',
    transportation: 'Self-driving, from Harrowgate to Brinmoor',
    accommodation: 'Old ferry house, Brinmoor',
  },
  {
    current_city: 'Brinmoor',
    breakfast: 'Heron Tea Room, Brinmoor',
    attraction: 'Tide Clock, Brinmoor;',
    lunch: 'Heron Pizza Hatch, Brinmoor',
    dinner: 'The Early Heron, Brinmoor',
    accommodation: 'Old ferry house, Brinmoor',
  },
  { current_city: 'from Brinmoor to Harrowgate', transportation: 'Self-driving, from Brinmoor to Harrowgate' },
].map((day, at) => ({ day: at + 1, ...blank, ...day }));

const reworded = (from, to) => JSON.parse(JSON.stringify(good).replaceAll(from, to));
const judge = (plan, needs = {}, rules = 'standard') => judgePlan(plan, { ...cases[0], ...needs }, database, rules);
const failed = ({ commonsense, hard }) =>
  Object.entries({ ...commonsense, ...hard }).flatMap(([check, { passed }]) => (passed === false ? check : []));

describe('the checks', () => {
  it('take a flight only on the day that it flies', () => {
    const flying = (out) =>
      good
        .with(0, { ...good[0], transportation: `Flight Number: ${out}, from Harrowgate to Brinmoor` })
        .with(2, { ...good[2], transportation: 'Flight Number: F9000003, from Brinmoor to Harrowgate' });
    const needs = { budget: 5000, transport: undefined };
    expect(failed(judge(flying('F9000001'), needs))).toEqual([]);
    // It flies a fortnight later.
    expect(failed(judge(flying('F9000009'), needs))).toEqual(['is_valid_information_in_sandbox', 'valid_cost']);
  });

  it('pass a good plan, and price it to the dollar', () => {
    expect(performanceOf(judge(good, { budget: 614 }))).toBe(1);
    expect(judge(good, { budget: 613 }).hard.valid_cost.reason).toBe('The trip costs $614, and the budget is $613.');
    expect(performanceOf(judge(reworded(' ', '\u00A0')))).toBe(1);
    expect(performanceOf(judge(good, {}, 'cogym'))).toBe(0.9375);
  });

  it.each([
    ['is_reasonable_visiting_city', good, { destination: 'Tolliver' }],
    ['is_valid_restaurants', reworded('Heron Pizza Hatch', 'heron  tea room')],
    ['is_valid_attractions', reworded('Tide Clock, Brinmoor;', 'Tide Clock, Brinmoor; Tide Clock, Brinmoor')],
    ['is_valid_accommodation', reworded('Old ferry house', 'Week-long garden cottage')],
    ['is_valid_transportation', reworded('Self-driving, from Brinmoor', 'Taxi, from Brinmoor'), { budget: 2000 }],
    ['is_valid_information_in_current_city', reworded('Tide Clock, Brinmoor', 'Puppet Archive, Tolliver')],
    ['is_valid_information_in_sandbox', reworded('Tide Clock', 'Clock')],
    ['is_not_absent', reworded('The Early Heron, Brinmoor', '-')],
    ['valid_cuisine', good, { cuisines: ['Pizza', 'French'] }],
    ['valid_room_rule', good, { houseRule: 'smoking' }],
    ['valid_room_type', good, { roomType: 'private room' }],
  ])('fail %s alone, with a reason', (check, plan, needs) => {
    const verdicts = judge(plan, needs);
    expect(failed(verdicts)).toEqual([check]);
    expect({ ...verdicts.commonsense, ...verdicts.hard }[check].reason).toMatch(/\w.*\.$/);
  });

  it.each(['self-driving', 'Drive'])('take "%s" for self-driving, at its cost', (words) => {
    const verdicts = judge(reworded('Self-driving', words), { transport: 'no self-driving', budget: 613 });
    expect(failed(verdicts)).toEqual(['valid_transportation', 'valid_cost']);
    expect(verdicts.hard.valid_cost.reason).toContain('$614');
  });

  it('fail an unknown means of transport, which Co-Gym passes', () => {
    const args = [reworded('Self-driving', 'Teleport'), { transport: 'no self-driving' }];
    expect(failed(judge(...args))).toEqual([
      'is_valid_transportation',
      'is_valid_information_in_sandbox',
      'valid_transportation',
      'valid_cost',
    ]);
    expect(performanceOf(judge(...args, 'cogym'))).toBe(0.9375);
  });

  it('do not let invented places be free', () => {
    const plan = reworded(/Old ferry house|Heron/g, 'Castle');
    expect(failed(judge(plan))).toEqual(
      expect.arrayContaining(['valid_cost', 'valid_room_rule', 'valid_room_type', 'is_valid_accommodation']),
    );
    expect(judge(plan, {}, 'cogym').hard.valid_cost.passed).toBe(true);
  });

  it('give a blank plan nothing, and match no restaurant to an empty name', () => {
    expect(performanceOf(judge([blank, blank, blank]))).toBe(0);
    expect(performanceOf(judge([blank, blank, blank], {}, 'cogym'))).toBeGreaterThan(0.75);
    expect(failed(judge(reworded('Heron Tea Room', '')))).toEqual(['is_valid_information_in_sandbox', 'valid_cost']);
  });

  it("void a group under Co-Gym's rules where its checker would crash", () => {
    expect(judge(reworded('Self-driving', 'flight number 7'), {}, 'cogym')).toMatchObject({
      commonsense: {},
      hard: {},
      voided: { length: 2 },
    });
  });

  it('give any plan a score from 0 to 1', () => {
    const field = fc.oneof(
      fc.string(),
      fc.constantFrom(...good.flatMap(Object.values).map(String), 'from ', 'Flight Number: ', 'Taxi'),
    );
    const day = fc.record(Object.fromEntries(FIELDS.map((name) => [name, field])), { requiredKeys: [] });
    const property = fc.property(
      fc.array(day, { maxLength: 5 }),
      fc.constantFrom('standard', 'cogym'),
      (plan, rules) => {
        const performance = performanceOf(judge(plan, {}, rules));
        return performance >= 0 && performance <= 1;
      },
    );
    fc.assert(property, { seed: 3, numRuns: 500 });
  });
});

describe('reading a plan', () => {
  const parse = (text) => parsePlanText(text, (name) => database.city(name) !== undefined).plan;

  it('gives one result however the layout is dressed', () => {
    const dressings = [
      (text) => text.replace(/^Day (\d):/gm, '### Day $1: May $1'),
      (text) => text.replace(/^(?!Day)([A-Za-z ]+):/gm, '- **$1:**'),
      (text) => text.replace(/(Heron, Brinmoor)/g, '$1, Cost: $$14, Cuisines: "Cafe, Bakery"'),
      (text) => text.replaceAll('Tide Clock, Brinmoor;', '\n  * Tide Clock'),
      (text) => text.replace(/ -$/gm, ' N/A (on the road)'),
      (text) => `Here you are!\n\n${text}\n\nAccommodation: all of it allows pets.`,
      (text) => text.replaceAll('\n', '\r\n'),
    ];
    const property = fc.property(fc.subarray(dressings), (chosen) => {
      expect(parse(chosen.reduce((text, dress) => dress(text), formatPlan(good)))).toEqual(good);
    });
    fc.assert(property, { seed: 4, numRuns: 200 });
  });

  it('asks a model only about free prose, and says who read it', async () => {
    const model = fakeModel({ travel_plan: () => ({ days: good }) });
    const score = async (text, context) => {
      const { performance, details } = await environment.score(cases[0], { travel_plan_editor: text }, context);
      return [performance, details.read_by];
    };
    expect(await score(formatPlan(good), { judge: model })).toEqual([1, 'layout']);
    expect(await score('We drive to Brinmoor.', { judge: model })).toEqual([1, 'model']);
    expect(await score('We drive to Brinmoor.', {})).toEqual([0, 'nothing']);
    expect(model.asked).toHaveLength(1);
    expect(performanceOf(judge([], {}, 'cogym'))).toBe(0);
  });
});

it.each([
  ['FLIGHT_SEARCH(origin=harrowgate, destination=Brinmoor, date=2030-05-04)', /F9000001.*\nF9000002[^\n]*$/],
  ['FLIGHT_SEARCH(origin=Harrowgate, destination=Brinmoor, date=2030-05-05)', /Nothing was found/],
  ['ACCOMMODATION_SEARCH(city=Brinmoor)', /Old ferry house \| 240 \| Entire home/],
  ['RESTAURANT_SEARCH(city=Tolliver)', /Chez Magpie \| 47/],
  ['ATTRACTION_SEARCH(city=Sable Falls)', /Slate Works/],
  ['CITY_SEARCH(state=Calderra)', /Brinmoor.*\nSable Falls.*\nTolliver/],
  ['DISTANCE_MATRIX(origins=Harrowgate, destinations=Tolliver)', /1090 \| 54$/],
  ['TAXI_QUOTE(origin=Harrowgate, destination=Tolliver)', /1090 \| 1090$/],
])('answers %s in private', async (action, output) => {
  const { act, seats } = await openSession({ environment });
  expect((await act('agent', action)).notified).toEqual(['agent']);
  const { search_output, distance_matrix_output } = seats.agent.view().observation;
  expect(search_output.output ?? distance_matrix_output.output).toMatch(output);
});

it.each([false, true])(
  'has the baseline agent follow what it is told, not the case (turn-taking: %s)',
  async (turnTaking) => {
    const item = { ...cases[0], preferences: ['We want a shared room', 'We never drive'] };
    const members = { agent: baselineAgent(database.cities), user: baselineUser() };
    const { state, ending } = await (await openSession({ environment, item, members, rules: { turnTaking } })).result;
    expect(ending).toEqual({ reason: 'finished', member: 'user' });
    expect(state.shared.travel_plan_editor).toMatch(/Flight Number.*Bunk above the bakery/s);
    expect(state.revision).toBe(2);
  },
);

describe('the files', () => {
  const source = readFileSync(`${TRAVEL_SAMPLES}/cases.csv`, 'utf8');

  it('read the same as a spreadsheet saves them', () => {
    const [header, ...rows] = Papa.parse(source).data;
    const saved = Papa.unparse([['My trips'], [], header.map((name) => name.toUpperCase()), [], ...rows], {
      delimiter: ';',
    });
    expect(loadTravelCases(scratchFile('cases.csv', `\uFEFF${saved.replace(';1000;', ';1.000;')}`))).toEqual(cases);
  });

  it.each([
    ['budget,', 'money,', /header lacks "budget"/],
    [',1000,', ',,', /Row 2, column budget: "" is not a number/],
    ["'pets'", "'llamas'", /Row 2, column local_constraint.*house rule/],
    ["['2030-05-04'", "__import__('os'", /Row 2, column date.*not a Python or JSON literal/],
  ])('name the cause when %s becomes %s', (from, to, message) => {
    expect(() => loadTravelCases(scratchFile('cases.csv', source.replace(from, to)))).toThrow(message);
  });

  it('drop an incomplete row, as TravelPlanner does', () => {
    const folder = scratchPath('database');
    cpSync(TRAVEL_SAMPLES, folder, { recursive: true });
    const path = `${folder}/attractions/attractions.csv`;
    writeFileSync(path, readFileSync(path, 'utf8').replace('555-0100', ''));
    expect(loadTravelDatabase(folder).attractions('Brinmoor')).toHaveLength(2);
  });

  it('are read in parts with no row lost, split or misnumbered', () => {
    const rows = Array.from({ length: 30_000 }, (_, at) => [`${'"a,\nb" '.repeat(at % 23)}end`, at]);
    const read = (grid) =>
      readCsvRecords(
        scratchFile('long.csv', Papa.unparse([['name', 'n'], ...grid])),
        { columns: ['name', 'n'] },
        ({ text, number }) => [text('name'), number('n')],
      );
    expect(read(rows)).toEqual(rows);
    expect(() => read([...rows, ['last', 'x']])).toThrow('Row 30002, column n');
  });
});
