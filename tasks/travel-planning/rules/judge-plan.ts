import type { Rules } from '../../../src/gym/runtime/manifest.ts';
import type { TravelCase } from '../data/cases.ts';
import type { TravelDatabase } from '../data/database.ts';
import type { PlanDay } from '../plan/plan.ts';
import { COGYM_COMMONSENSE } from './cogym-commonsense.ts';
import { COGYM_HARD } from './cogym-hard.ts';
import { type RawPlan, Voided } from './cogym-reading.ts';
import { itineraryOf } from './itinerary.ts';
import { STANDARD_COMMONSENSE, STANDARD_HARD } from './standard.ts';
import { type Check, type CheckResult, type CheckResults, runChecks } from './verdicts.ts';

/** `voided` says why Co-Gym's rules gave up on a group of checks, which is then empty and counts as 0. */
export type PlanAssessment = CheckResults & { voided: string[] };

export function judgePlan(plan: PlanDay[], trip: TravelCase, database: TravelDatabase, rules: Rules): PlanAssessment {
  const days = plan.slice(0, trip.days);
  const voided: string[] = [];
  // Co-Gym always has a model's reading to judge. With no days at all, its hard checks would pass for want of faults.
  if (rules === 'standard' || days.length === 0) {
    const itinerary = itineraryOf(days, trip, database);
    return {
      commonsense: runChecks(STANDARD_COMMONSENSE, itinerary),
      hard: runChecks(STANDARD_HARD, itinerary),
      voided,
    };
  }

  const raw: RawPlan = { trip, database, days };
  const group = (checks: Record<string, Check<RawPlan>>): Record<string, CheckResult> => {
    try {
      return runChecks(checks, raw);
    } catch (error) {
      if (!(error instanceof Voided)) throw error;
      voided.push(error.message);
      return {};
    }
  };
  return { commonsense: group(COGYM_COMMONSENSE), hard: group(COGYM_HARD), voided };
}
