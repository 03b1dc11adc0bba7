import { Refusal } from '../../src/core/errors.ts';

export const FAILURES = {
  locked: 'Another program has the database locked. Nothing was changed.',
  full: "The database's disk is full. Nothing was changed. Free some space, and send the request again.",
  unwritable: "The database's disk cannot be written to. It may be full or read-only.",
  unreachable:
    'The database cannot be reached. A write may or may not have been saved; an episode is safe to post again.',
};

/** A database failure that is temporary, or that an operator can fix. The cause is logged, and not sent to the caller. */
export const unavailable = (failure: keyof typeof FAILURES, cause: unknown): Refusal =>
  Object.assign(new Refusal('unavailable', FAILURES[failure]), { cause });
