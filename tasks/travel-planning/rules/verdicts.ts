import type { Needs } from '../data/cases.ts';

export type CommonsenseCheck =
  | 'is_reasonable_visiting_city'
  | 'is_valid_restaurants'
  | 'is_valid_attractions'
  | 'is_valid_accommodation'
  | 'is_valid_transportation'
  | 'is_valid_information_in_current_city'
  | 'is_valid_information_in_sandbox'
  | 'is_not_absent';

export type HardCheck = 'valid_cuisine' | 'valid_room_rule' | 'valid_transportation' | 'valid_room_type' | 'valid_cost';

/** Yields what is wrong. The first fault is the reason, and the check is not run further. */
export type Check<Subject> = (subject: Subject) => Iterable<string>;

/** `passed` is null where the case has no such constraint. */
export type CheckResult = { passed: boolean | null; reason: string | null };

export type CheckResults = { commonsense: Record<string, CheckResult>; hard: Record<string, CheckResult> };

const CONSTRAINTS: Record<string, keyof Needs> = {
  valid_cuisine: 'cuisines',
  valid_room_rule: 'houseRule',
  valid_transportation: 'transport',
  valid_room_type: 'roomType',
};

export function runChecks<Subject extends { trip: Needs }>(
  checks: Record<string, Check<Subject>>,
  subject: Subject,
): Record<string, CheckResult> {
  const verdictOf = (name: string, check: Check<Subject>): CheckResult => {
    if (name in CONSTRAINTS && subject.trip[CONSTRAINTS[name]] === undefined) return { passed: null, reason: null };
    const [fault] = check(subject);
    return { passed: fault === undefined, reason: fault ?? null };
  };
  return Object.fromEntries(Object.entries(checks).map(([name, check]) => [name, verdictOf(name, check)]));
}

export function passRate(group: Record<string, CheckResult>): number {
  const applying = Object.values(group).filter(({ passed }) => passed !== null);
  return applying.filter(({ passed }) => passed).length / Math.max(applying.length, 1);
}

export const performanceOf = ({ commonsense, hard }: CheckResults): number =>
  (passRate(commonsense) + passRate(hard)) / 2;
