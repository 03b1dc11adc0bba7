import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import Papa from 'papaparse';
import { stringify } from 'smol-toml';
import { describe, expect, it } from 'vitest';
import { actionSchema } from '../../src/gym/runtime/action.ts';
import { readAction } from '../../src/gym/runtime/read-action.ts';
import { parseLog } from '../../src/gym/runtime/replay.ts';
import { readTeamFile } from '../../src/gym/simulation/team-file.ts';
import { arxivSearch } from '../../tasks/related-work/arxiv.ts';
import { loadSurveyCases } from '../../tasks/related-work/cases.ts';
import { citedIn, withLinks } from '../../tasks/related-work/citations.ts';
import { corpusSearch } from '../../tasks/related-work/corpus.ts';
import { loadAnalysisCases } from '../../tasks/tabular-analysis/cases.ts';
import { understand } from '../../tasks/travel-planning/baselines/understand.ts';
import { loadTravelCases } from '../../tasks/travel-planning/data/cases.ts';
import { loadTravelDatabase } from '../../tasks/travel-planning/data/load-database.ts';
import { parsePlanText } from '../../tasks/travel-planning/plan/parse-text.ts';
import { formatRequest, parseRequest } from '../../tasks/travel-planning/request.ts';
import { judgePlan } from '../../tasks/travel-planning/rules/judge-plan.ts';
import { performanceOf } from '../../tasks/travel-planning/rules/verdicts.ts';
import { openSession, TRAVEL_SAMPLES, travelSamples } from '../support/gym.ts';
import { awkward, holds, holdsFor, madeOf, readsOrNames, spoilt, withTypo } from '../support/properties.ts';
import { jsonLines } from '../support/runs.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';

const offers = [{ name: 'ADD', parameters: { titles: 'list', note: 'text' } }];

function copyOf(folder) {
  const copy = scratchPath('samples');
  cpSync(folder, copy, { recursive: true });
  return copy;
}

function casesWith(preferences) {
  const [first] = Papa.parse(readFileSync(`${TRAVEL_SAMPLES}/cases.csv`, 'utf8'), { header: true }).data;
  return loadTravelCases(scratchFile('cases.csv', Papa.unparse([{ ...first, preferences }])));
}

it('whatever a member hands in is an action, or is declined with a reason', () => {
  const pieces = [
    'ADD(',
    'titles=',
    '["a"]',
    '7',
    ', note=',
    ')',
    '\\',
    '"',
    'FINISH(',
    'SEND_TEAMMATE_MESSAGE(message=',
  ];
  const typed = { type: 'request', id: 'r', action: { type: 'task', name: 'ADD', args: { titles: ['a'] } } };
  holds(fc.oneof(madeOf(pieces), withTypo('ADD(titles=["a"], note=b)'), spoilt(typed), fc.jsonValue()), (input) => {
    const { action, error } = readAction(input, offers, false);
    return error ? action.type === 'unreadable' : actionSchema.safeParse(action).success;
  });
});

it('a log that is cut anywhere gives the events before the cut', async () => {
  const { act, events } = await openSession();
  for (const action of ['ADD(item=a)', 'LOOK(word=b\nc)', 'FINISH()']) await act('agent', action);
  const text = jsonLines(events);
  holds(fc.integer({ min: text.indexOf('\n') + 1, max: text.length }), (end) => {
    const whole = events.filter((_, at) => jsonLines(events.slice(0, at + 1)).length <= end);
    expect(parseLog(text.slice(0, end))).toEqual(whole);
  });
});

describe('a team file', () => {
  const fileOf = (flags) =>
    stringify({
      team_member: [
        { name: 'a', type: 'agent', start_node_base_command: `python -m demo_agent.auto_agent.agent ${flags}` },
      ],
    });

  it('gives its flags in any order, however they are quoted', () => {
    const flags = fc.shuffledSubarray(['--add-task-demo', '--enhance-user-control', '--wait-time 1']);
    const name = fc.stringMatching(/^gpt[a-z\d.-]{1,9}$/);
    return holdsFor(
      100,
      flags,
      name,
      fc.constantFrom(' ', '='),
      fc.constantFrom('', '"', "'"),
      (given, model, gap, quote) => {
        const path = scratchFile(
          'team.toml',
          fileOf(given.toSpliced(1, 0, `--model-name${gap}${quote}${model}${quote}`).join(' ')),
        );
        const [showExample, userControl] = ['--add-task-demo', '--enhance-user-control'].map((flag) =>
          given.includes(flag),
        );
        expect(readTeamFile(path)).toMatchObject([
          { agent: 'autonomous', model: `openai/${model}`, showExample, userControl },
        ]);
      },
    );
  });

  it('is read or named, however it is damaged', () =>
    holdsFor(300, fc.oneof(withTypo(fileOf('--model-name m')), madeOf('a $"\'{}\\#*').map(fileOf)), (text) => {
      const path = scratchFile('team.toml', text);
      readsOrNames(path, () => readTeamFile(path));
    }));
});

describe("a task's data", () => {
  const python = (text) => `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}'`;

  it("keeps any text of a traveller's Python list", () =>
    holdsFor(100, fc.array(awkward), (preferences) => {
      expect(casesWith(`[${preferences.map(python).join(', ')}]`)).toMatchObject([
        { preferences, cuisines: undefined },
      ]);
    }));

  it('gives distances as Intl writes them', () => {
    const folder = copyOf(TRAVEL_SAMPLES);
    return holdsFor(30, fc.nat(99_999), fc.constantFrom('km', 'm'), (tenths, unit) => {
      const row = `Harrowgate,Brinmoor,1 hour,"${(tenths / 10).toLocaleString('en-US')} ${unit}"`;
      writeFileSync(join(folder, 'googleDistanceMatrix/distance.csv'), `origin,destination,duration,distance\n${row}`);
      expect(loadTravelDatabase(folder).road('Harrowgate', 'Brinmoor').km).toBeCloseTo(
        tenths / (unit === 'm' ? 1e4 : 10),
        9,
      );
    });
  });

  it.each([
    ['travel-planning', 'cases.csv', (_, path) => loadTravelCases(path)],
    ['travel-planning', 'flights/clean_Flights_2022.csv', loadTravelDatabase],
    ['travel-planning', 'background/citySet_with_states.txt', loadTravelDatabase],
    ['related-work', 'cases.json', (_, path) => loadSurveyCases(path)],
    ['related-work', 'papers.jsonl', corpusSearch],
    ['tabular-analysis', 'answer_key_real.csv', (folder) => loadAnalysisCases(folder)],
    ['tabular-analysis', 'island_ferries/metadata_0.json', (folder) => loadAnalysisCases(folder)],
  ])('of %s is read with %s damaged, or says where', (task, file, load) => {
    const folder = copyOf(`tasks/${task}/samples`);
    const path = join(folder, file);
    return holdsFor(60, withTypo(readFileSync(path, 'utf8')), (text) => {
      writeFileSync(path, text);
      readsOrNames(folder, () => load(folder, path));
    });
  });
});

describe("arXiv's feed", () => {
  const feedOf = (title) => `<feed><entry><id>a/abs/1</id><title>${title}</title><summary>So.</summary></entry></feed>`;
  const clock = { now: () => 0, after: (_, run) => run() };
  const papersIn = (feed) =>
    arxivSearch({ url: 'http://localhost', fetch: async () => new Response(feed), clock })(
      'rain',
      new AbortController().signal,
    );

  it('keeps any title', () =>
    holdsFor(100, madeOf('a1é<>&"\''), async (title) => {
      const escaped = title.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
      expect(await papersIn(feedOf(escaped))).toEqual([{ title, link: 'a/pdf/1', abstract: 'So.' }]);
    }));

  it('is read or is an outage, however it is damaged', () =>
    holdsFor(200, withTypo(feedOf('Rain')), (feed) =>
      papersIn(feed).then(Array.isArray, ({ name }) => name === 'Outage'),
    ));
});

it('a trip request reads back as written', () => {
  const city = fc.stringMatching(/^[A-Z][a-z]{2,8}(\.? [A-Z][a-z]{2,8})?$/);
  const firstDate = fc.nat(20_000).map((day) => new Date(day * 86_400_000).toISOString().slice(0, 10));
  holds(fc.record({ days: fc.integer({ min: 1, max: 30 }), origin: city, destination: city, firstDate }), (request) => {
    expect(parseRequest(formatRequest(request))).toEqual(request);
  });
});

it('citations name the papers in their ranges that the library has', () => {
  const library = Array(12).fill({ title: '', link: '', notes: '' });
  holds(
    fc.array(fc.tuple(fc.nat(15), fc.nat(4)), { minLength: 1 }),
    fc.constantFrom(', ', '] and ['),
    (ranges, gap) => {
      const text = `See [${ranges.map(([first, more]) => (more ? `${first}-${first + more}` : first)).join(gap)}].`;
      const cited = library
        .map((_, at) => at + 1)
        .filter((paper) => ranges.some(([first, more]) => paper >= first && paper <= first + more));
      expect(citedIn(text, library)).toEqual(cited);
    },
  );
});

it('a range becomes links only if the library has all of it', () => {
  const library = ['a', 'b', 'c', 'd'].map((link) => ({ title: '', link, notes: '' }));
  const links = ['[[1](a)]', '[[2](b)]', '[[3](c)]', '[[4](d)]'];
  holds(fc.nat(7), fc.nat(7), (first, last) => {
    const isHeld = first >= 1 && first <= last && last <= 4;
    expect(withLinks(`[${first}-${last}]`, library)).toBe(
      isHeld ? links.slice(first - 1, last).join('') : `[${first}-${last}]`,
    );
  });
});

it('the baseline agent hears wishes in any order', () =>
  holds(
    fc.integer({ min: 1, max: 99 }),
    fc.integer({ min: 1 }),
    fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }),
    (people, budget, order) => {
      const sentences = [
        `We are ${people} people.`,
        `We have $${budget.toLocaleString('en-US')}.`,
        'No flights!',
        'Our dog comes.',
      ];
      expect(understand(order.map((at) => sentences[at]).join(' ')).wishes).toEqual({
        people,
        budget,
        avoidedModes: ['flight'],
        houseRules: ['pets'],
      });
    },
  ));

// A pattern that backtracks would take minutes or hours over these, or run out of memory.
describe('long text that nearly fits', () => {
  const { cases, database } = travelSamples();
  const long = (piece) => piece.repeat(1e6 / piece.length);

  it('is no request', () => expect(parseRequest(long('1-day trip from a to '))).toBeUndefined());

  it('is no route', () => {
    const days = Array.from({ length: 99 }, (_, at) => `Day ${at + 1}:\nCurrent City: from${' '.repeat(1_970)}x`);
    for (const day of parsePlanText(days.join('\n'), () => false).plan) expect(day.current_city).toMatch(/^from +x$/);
  });

  it.each(['standard', 'cogym'])('is no good plan under the %s rules', (rules) => {
    for (const text of [`from${long(' ')}x`, long('from '), long('('), `,${long(' ')},`]) {
      const day = { current_city: text, transportation: text, lunch: text };
      expect(performanceOf(judgePlan([day], cases[0], database, rules))).toBeLessThan(1);
    }
  });

  it('cites only what the library has', () =>
    expect(citedIn(`[${long('1-9999,')}1]`, Array(2).fill({ title: '', link: '', notes: '' }))).toEqual([1, 2]));

  it('is no list of preferences', () => {
    expect(() => casesWith(long("\\'"))).toThrow('not a Python or JSON literal');
  });
});
