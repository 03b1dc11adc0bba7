import type { ScoreContext } from '../../src/gym/runtime/environment.ts';
import type { Rules } from '../../src/gym/runtime/manifest.ts';
import type { Details } from '../../src/gym/runtime/workspace.ts';
import type { TravelCase } from './data/cases.ts';
import type { TravelDatabase } from './data/database.ts';
import { parsePlanText } from './plan/parse-text.ts';
import type { PlanDay } from './plan/plan.ts';
import { rescuePlan } from './plan/rescue.ts';
import type { PlanAssessment } from './rules/judge-plan.ts';
import { type CheckResult, passRate } from './rules/verdicts.ts';

export interface ReadPlan {
  plan: PlanDay[];
  /** `nothing` means prose that no model was there to read. It is judged as an empty plan. */
  readBy: 'layout' | 'model' | 'nothing';
  /** The first of the lines that nothing read, numbered from 1. */
  unread?: { line: number; text: string }[];
}

const [LINES_NAMED, CHARACTERS_QUOTED] = [10, 80];

/** What can be read without a model. `days` is the length of the trip. */
export function readLayout(text: string, database: TravelDatabase, days?: number): ReadPlan {
  const { plan, isLayout, unread } = parsePlanText(text, (name) => database.city(name) !== undefined, days);
  const named = unread
    .slice(0, LINES_NAMED)
    .map((line) => ({ line: line.number, text: line.text.slice(0, CHARACTERS_QUOTED) }));
  return {
    ...(isLayout ? { plan, readBy: 'layout' } : { plan: [], readBy: 'nothing' }),
    ...(named.length > 0 && { unread: named }),
  };
}

export async function readPlan(
  text: string,
  trip: TravelCase,
  database: TravelDatabase,
  { judge, signal }: ScoreContext,
): Promise<ReadPlan> {
  const read = readLayout(text, database, trip.days);
  return read.readBy === 'nothing' && judge ? { plan: await rescuePlan(text, judge, signal), readBy: 'model' } : read;
}

const asPairs = (group: Record<string, CheckResult>): Details =>
  Object.fromEntries(Object.entries(group).map(([check, { passed, reason }]) => [check, [passed, reason]]));

const CHECK_TITLES: Record<string, string> = {
  is_reasonable_visiting_city: 'A sensible route',
  is_valid_restaurants: 'No restaurant twice',
  is_valid_attractions: 'No attraction twice',
  is_valid_accommodation: 'Minimum stays are met',
  is_valid_transportation: 'Transport that fits together',
  is_valid_information_in_current_city: "Everything is in that day's city",
  is_valid_information_in_sandbox: 'Everything is in the tables',
  is_not_absent: 'Nothing is missing',
};

/** The agent's vendor sees these. The wishes count as one check, since naming them would give away the user's brief. */
const checksOf = ({ commonsense, hard }: PlanAssessment): { name: string; score: number }[] => [
  ...Object.entries(commonsense).map(([name, { passed }]) => ({ name: CHECK_TITLES[name], score: passed ? 100 : 0 })),
  { name: "The user's wishes", score: 100 * passRate(hard) },
];

/** Under the names of Co-Gym's `task_performance.json`. */
export function detailsOf(
  trip: TravelCase,
  { plan, readBy, unread }: ReadPlan,
  judgement: PlanAssessment,
  rules: Rules,
): Details {
  const { commonsense, hard, voided } = judgement;
  return {
    idx: trip.index,
    rules,
    read_by: readBy,
    unread_lines: unread,
    parsed_travel_plan: plan,
    commonsense_evaluation: asPairs(commonsense),
    preference_evaluation: asPairs(hard),
    commonsense_pass_rate: passRate(commonsense),
    preference_pass_rate: passRate(hard),
    voided: voided.length > 0 ? voided : undefined,
    checks: checksOf(judgement),
  };
}
