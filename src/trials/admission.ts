import { Refusal } from '../core/errors.ts';
import type { SuiteSummary } from './schema.ts';
import type { StoredTrial } from './store.ts';
import type { ServedSuite } from './suites.ts';

/* Who may begin a trial, and which cases it draws. */

export interface Applicant extends Pick<StoredTrial, 'agent' | 'vendor' | 'isPractice'> {
  /** The operator has none. */
  hasQuota: boolean;
}

/** What anyone may know of a suite. It names no case, user or judge. */
export function describeSuite({ hash, settings, held, practice, users }: ServedSuite): SuiteSummary {
  const { trials, repeats, maxSteps, deadline } = settings;
  const { cases = held.size, practiceRuns, hours, atOnce, showTranscripts } = trials;
  // By default a vendor never meets a case twice.
  const { perVendor = Math.floor(held.size / cases) } = trials;
  const partOf = (all: ServedSuite['held'], drawn: number, quota: number): SuiteSummary['trial'] => ({
    environments: [...new Set([...all.values()].map(({ environment }) => environment.name))],
    cases: drawn,
    sessions: drawn * users.length * repeats,
    perVendor: quota,
  });
  return {
    hash,
    trial: partOf(held, cases, perVendor),
    practice: partOf(practice, practice.size, practiceRuns),
    pool: held.size,
    ...{ hours, atOnce, maxSteps, sessionSeconds: deadline, showTranscripts },
  };
}

/** The cases of a new trial. Refuses one that the suite does not allow after the board's `earlier` trials. */
export function drawCases(
  suite: ServedSuite,
  { vendor, isPractice, hasQuota }: Applicant,
  earlier: StoredTrial[],
): Pick<StoredTrial, 'cases' | 'casesMetBefore'> {
  const { cases: wanted, perVendor } = describeSuite(suite)[isPractice ? 'practice' : 'trial'];
  if (wanted === 0) throw new Refusal('conflict', "This board's suite has no cases for practice.");
  const own = earlier.filter((trial) => trial.vendor === vendor && trial.isPractice === isPractice);
  if (hasQuota && own.length >= perVendor) {
    const allowed = `${perVendor} ${isPractice ? 'practice run' : 'trial'}${perVendor === 1 ? '' : 's'}`;
    throw new Refusal(
      'conflict',
      `A vendor may begin ${allowed} on this board, and ${vendor} has begun ${own.length}. Ask the operator for more.`,
    );
  }

  const timesMet = new Map<string, number>();
  for (const key of own.flatMap(({ cases }) => cases)) timesMet.set(key, (timesMet.get(key) ?? 0) + 1);
  // Keys are hashes, so their order mixes the tasks. It is the same for all, so that vendors' first trials are alike.
  const cases = [...(isPractice ? suite.practice : suite.held).keys()]
    .sort()
    .sort((a, b) => (timesMet.get(a) ?? 0) - (timesMet.get(b) ?? 0))
    .slice(0, wanted);
  return { cases, casesMetBefore: cases.filter((key) => timesMet.has(key)).length };
}
