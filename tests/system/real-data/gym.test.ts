import { beforeAll, describe, expect, it } from 'vitest';
import { cogymLines } from '../../../src/gym/runtime/cogym-log.ts';
import { scoreState } from '../../../src/gym/runtime/score.ts';
import { loadSurveyCases } from '../../../tasks/related-work/cases.ts';
import { loadAnalysisCases } from '../../../tasks/tabular-analysis/cases.ts';
import { loadTravelCases } from '../../../tasks/travel-planning/data/cases.ts';
import { loadTravelDatabase } from '../../../tasks/travel-planning/data/load-database.ts';
import { travelPlanning } from '../../../tasks/travel-planning/environment.ts';
import { FIELDS } from '../../../tasks/travel-planning/plan/plan.ts';
import { judgePlan } from '../../../tasks/travel-planning/rules/judge-plan.ts';
import { performanceOf } from '../../../tasks/travel-planning/rules/verdicts.ts';
import { cliJson } from '../../support/cli.ts';
import { openSession, readLines } from '../../support/gym.ts';
import { dataFolder } from '../../support/prerequisites.ts';
import { dataPath, referenceJson } from '../../support/real-data.ts';
import { scratchPath } from '../../support/scratch.ts';

const CASES = 'travelplanner/cases/validation_with_hidden_profile.csv';
const HUMAN = 'train_human_annotated';

const tripOf = ({ org, dest, days, visiting_city_number, people_number, budget, local_constraint: wanted }, query) => ({
  origin: org,
  destination: dest,
  firstDate: `2022-03-${/(?<=March )\d\d?(?!\d)|\d\d?(?=st|nd|rd|th)/.exec(query)[0].padStart(2, '0')}`,
  days,
  cityCount: visiting_city_number,
  people: people_number,
  budget,
  houseRule: wanted['house rule'] ?? undefined,
  roomType: wanted['room type'] ?? undefined,
  cuisines: wanted.cuisine ?? undefined,
  transport: wanted.transportation ?? undefined,
});

const passes = (group) =>
  Object.fromEntries(Object.entries(group).map(([check, verdict]) => [check, Object.values(verdict)[0]]));

describe.runIf(dataFolder)('travel planning', () => {
  const real = {};
  const flags = () => ['--cases', dataPath(CASES), '--data', dataPath('travelplanner/database')];

  beforeAll(() => {
    real.cases = loadTravelCases(dataPath(CASES));
    real.database = loadTravelDatabase(dataPath('travelplanner'));
    real.judged = ['example_evaluation', HUMAN, 'validation_gpt4_direct'].flatMap((file) => {
      const plans = readLines(dataPath(`travelplanner/plans/${file}.jsonl`));
      return referenceJson(`travelplanner/oracle/${file}.verdicts.json`)
        .filter(({ delivered }) => delivered)
        .map((oracle) => {
          const { plan, query } = plans.find(({ idx }) => idx === oracle.plan_idx);
          const trip = real.cases[oracle.case_index] ?? tripOf(oracle.case, query);
          return {
            name: `${file} ${oracle.plan_idx}`,
            oracle,
            plan,
            under: (rules) => judgePlan(plan, trip, real.database, rules),
          };
        });
    });
  });

  it("gives Co-Gym's verdict on every check of 235 plans", () => {
    expect(real.judged).toHaveLength(235);
    for (const { name, oracle, under } of real.judged) {
      const [ours, theirs] = [under('cogym'), oracle.cogym];
      expect([passes(ours.commonsense), passes(ours.hard), performanceOf(ours)], name).toEqual([
        passes(theirs.commonsense_evaluation),
        passes(theirs.preference_evaluation),
        theirs.performance_rating,
      ]);
    }
  });

  it('gives full marks to every human plan but the one with sights in the wrong city', () => {
    const human = real.judged.filter(({ name }) => name.startsWith(HUMAN));
    expect(human).toHaveLength(45);
    expect(human.filter(({ under }) => performanceOf(under('standard')) < 1).map(({ name }) => name)).toEqual([
      `${HUMAN} 42`,
    ]);
  });

  it('gives a blank plan 0 on every case', () => {
    const blank = Object.fromEntries(FIELDS.map((field) => [field, '-']));
    const scores = real.cases.map((trip) =>
      performanceOf(judgePlan(Array(trip.days).fill(blank), trip, real.database, 'standard')),
    );
    expect(scores).toEqual(Array(102).fill(0));
  });

  it("differs from TravelPlanner's checker only as docs/reference/travel-scoring.md lists", () => {
    // By the reason of the side that fails.
    const stricter = {
      'invented things': /is not in the tables/,
      'blank plans': /has no (meal|attraction|transportation|accommodation)/,
      wording: /is not a flight, a taxi|is mixed with|no self-driving|in the plan twice/,
      'city names': /is not in a city of day|is not the route of day|is not where day|must begin in/,
    };
    const laxer = {
      'city names': /transportation in day \d is invalid city choice/,
      'absent fields': /No Attraction Info/,
    };
    const counts = {};
    for (const { name, oracle, plan, under } of real.judged) {
      const [ours, { commonsense_evaluation, preference_evaluation }] = [under('standard'), oracle.travelplanner];
      // TravelPlanner finds no lodging whose name in the table has a doubled space, and then lets it break any rule.
      const hasOddName = plan.some(({ accommodation = '' }) =>
        real.database
          .lodgings(accommodation.split(',').at(-1))
          .some((row) => /\s\s/.test(row.name) && accommodation.startsWith(row.name.replace(/\s+/g, ' '))),
      );
      for (const [check, [theirs, theirReason]] of Object.entries({
        ...commonsense_evaluation,
        ...preference_evaluation,
      })) {
        const { passed, reason } = { ...ours.commonsense, ...ours.hard }[check];
        if (passed === theirs) continue;
        const listed = Object.entries(passed ? laxer : stricter).find(([, pattern]) =>
          pattern.test(reason ?? theirReason),
        );
        const kind = listed?.[0] ?? (hasOddName && /room_|sandbox/.test(check) ? 'spacing' : `${name} ${check}`);
        counts[kind] = (counts[kind] ?? 0) + 1;
      }
    }
    expect(counts).toEqual({
      'invented things': 101,
      'city names': 27,
      wording: 17,
      'blank plans': 15,
      spacing: 8,
      'absent fields': 1,
    });
  });

  it('reads GPT-4 texts to the score of their model-parsed plans', async () => {
    const environment = travelPlanning(real.cases, real.database, 'cogym');
    const texts = readLines(dataPath('travelplanner/plans/validation_gpt4_text_and_parsed.jsonl'));
    const differences = [];
    for (const { case_index, plan_idx, cogym } of referenceJson(
      'travelplanner/oracle/validation_gpt4_direct.verdicts.json',
    )) {
      const shared = { travel_plan_editor: texts.find(({ idx }) => idx === plan_idx).text };
      differences.push(
        Math.abs((await environment.score(real.cases[case_index], shared, {})).performance - cogym.performance_rating),
      );
    }
    expect(differences).toHaveLength(102);
    expect(differences.filter((difference) => difference < 1e-9).length / 102).toBeGreaterThanOrEqual(0.85);
    expect(differences.reduce((sum, difference) => sum + difference) / 102).toBeLessThanOrEqual(0.02);
  });

  it('scores a published submission from the command line', async () => {
    const scores = await cliJson([
      'score',
      'travel-planning',
      dataPath('travelplanner/plans/validation_gpt4_direct.jsonl'),
      ...flags(),
      '--rules',
      'cogym',
    ]);
    const oracle = referenceJson('travelplanner/oracle/validation_gpt4_direct.verdicts.json');
    expect(scores.map(({ idx, performance }) => [idx, performance])).toEqual(
      oracle.map(({ plan_idx, cogym }) => [plan_idx, cogym.performance_rating]),
    );
  });

  it.each([0, 42, 43, 44])("notifies, logs and scores as Co-Gym's scripted session %i", async (index) => {
    const name = `env_travel_planning_${index}`;
    const [environment, item] = [travelPlanning(real.cases, real.database, 'cogym'), real.cases[index]];
    const { act, idle, events, result } = await openSession({
      environment,
      item,
      members: { basic_collaborative_agent: null, user: null },
    });
    const lines = () => events.map(cogymLines(environment)).filter(Boolean);
    for (const { role, action, idle_tick, ...expected } of referenceJson(
      `cogym-scripted-logs/scripts-and-notifications/${name}.json`,
    )) {
      const { notified } = await (idle_tick ? idle() : act(role, action));
      expect({ notified, log_length: lines().length, ended: events.at(-1).type === 'end' }, action).toEqual(expected);
    }

    const gist = ({ role, action, action_type, action_status, current_chat_history, current_observation }) => ({
      act: [role, action.split('(')[0], action_type, action_status.split(':')[0]],
      chat: current_chat_history.map((line) => (line.role === 'environment' ? line.role : [line.role, line.message])),
      shared: current_observation.public,
      searches: Object.values(current_observation.private).map((own) => Object.values(own).map(({ query }) => query)),
    });
    expect(lines().map(gist)).toEqual(
      readLines(dataPath(`cogym-scripted-logs/results/${name}/event_log.jsonl`)).map(gist),
    );
    const { performance = 0 } = await scoreState(environment, item, (await result).state.shared, {});
    expect(performance).toBe(
      referenceJson(`cogym-scripted-logs/results/${name}/task_performance.json`).performance_rating,
    );
  });

  it('has the baseline team beat the same planner alone by 0.1 on the 102 cases', async () => {
    const run = (agent) =>
      cliJson(['simulate', 'travel-planning', '--agent', agent, ...flags(), '--out', scratchPath('run')]);
    const [team, alone] = [await run('collaborative'), await run('autonomous')];
    expect([team.sessions.length, team.deliveryRate, alone.deliveryRate]).toEqual([102, 1, 1]);
    expect(team.taskPerformance - alone.taskPerformance).toBeGreaterThanOrEqual(0.1);
  });
});

describe.runIf(dataFolder)('the other data sets', () => {
  it('loads the related-work cases', () => {
    expect(loadSurveyCases(dataPath('related-work/test.json'))).toHaveLength(100);
  });

  it("numbers DiscoveryBench's cases as Co-Gym does", () => {
    const expected = referenceJson('discoverybench/cogym_cases.json').filter(({ files_included }) => files_included);
    expect(
      loadAnalysisCases(dataPath('discoverybench')).map(({ number, question, goldHypothesis, tables }) => [
        number,
        question,
        goldHypothesis,
        tables.length,
      ]),
    ).toEqual(
      expected.map(({ case_index, question, gold_hypo, files }) => [
        case_index,
        question,
        gold_hypo.trim(),
        files.length,
      ]),
    );
  });
});
