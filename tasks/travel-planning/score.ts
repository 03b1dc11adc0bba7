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
}

export async function readPlan(
  text: string,
  database: TravelDatabase,
  { judge, signal }: ScoreContext,
): Promise<ReadPlan> {
  const plan = parsePlanText(text, (name) => database.city(name) !== undefined);
  if (plan.length > 0) return { plan, readBy: 'layout' };
  return judge ? { plan: await rescuePlan(text, judge, signal), readBy: 'model' } : { plan, readBy: 'nothing' };
}

const asPairs = (group: Record<string, CheckResult>): Details =>
  Object.fromEntries(Object.entries(group).map(([check, { passed, reason }]) => [check, [passed, reason]]));

/** Under the names of Co-Gym's `task_performance.json`. */
export function detailsOf(
  trip: TravelCase,
  { plan, readBy }: ReadPlan,
  judgement: PlanAssessment,
  rules: Rules,
): Details {
  const { commonsense, hard, voided } = judgement;
  return {
    idx: trip.index,
    rules,
    read_by: readBy,
    parsed_travel_plan: plan,
    commonsense_evaluation: asPairs(commonsense),
    preference_evaluation: asPairs(hard),
    commonsense_pass_rate: passRate(commonsense),
    preference_pass_rate: passRate(hard),
    voided: voided.length > 0 ? voided : undefined,
  };
}
