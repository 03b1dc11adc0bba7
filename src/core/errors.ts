import type { z } from 'zod';

export type RefusalKind =
  | 'malformed'
  | 'unauthenticated'
  | 'forbidden'
  | 'not-found'
  | 'conflict'
  | 'too-large'
  | 'invalid'
  | 'too-frequent'
  | 'unavailable';

export interface Fault {
  field: string;
  message: string;
  /** The position in a batch, from 0. */
  index?: number;
}

/** The most faults that a reply lists. Validation can stop there. */
export const FAULTS_LISTED = 1_000;

/** A request that is declined for a reason its sender can act on. Nothing has changed. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  /** Set where the wait is longer than is usual for its kind. */
  declare retryAfterSeconds?: number;

  constructor(
    readonly kind: RefusalKind,
    message: string,
    readonly faults: Fault[] = [],
  ) {
    super(message);
  }

  static of(kind: RefusalKind, faults: Fault[]): Refusal {
    const [{ field, message, index }] = faults;
    const place = index === undefined ? field : `[${index}]${field && '.'}${field}`;
    const others = faults.length > FAULTS_LISTED ? `at least ${FAULTS_LISTED}` : faults.length - 1;
    const more = others === 0 ? '' : ` (and ${others} more)`;
    return new Refusal(kind, `${place}${place && ': '}${message}${more}`, faults);
  }
}

export function faultsOf(error: z.ZodError): Fault[] {
  return error.issues.flatMap((issue) => {
    const fields = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 10) : [];
    if (fields.length === 0) return { field: issue.path.join('.'), message: issue.message };
    return fields.map((key) => ({ field: [...issue.path, key].join('.'), message: 'is not a known field' }));
  });
}

export function parseOrRefuse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, { error: plainMessage });
  if (!result.success) throw Refusal.of('invalid', faultsOf(result.error));
  return result.data;
}

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

/** For a check that has no message of its own. Each reads on from the field's name. */
function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'is required' : `must be ${TYPES[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `must be ${issue.values.length > 1 ? 'one of: ' : ''}${issue.values.join(', ')}`;
    case 'too_small':
      if (issue.origin === 'string' || issue.origin === 'array')
        return issue.minimum === 1 ? 'is empty' : `must have at least ${issue.minimum} ${unitOf(issue.origin)}`;
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      if (issue.origin === 'string' || issue.origin === 'array')
        return `must have at most ${issue.maximum} ${unitOf(issue.origin)}`;
      return `must be ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}`;
    case 'invalid_format':
      return 'is not in a form that is accepted';
    case 'invalid_union':
      return Array.isArray(issue.options)
        ? `must be one of: ${issue.options.join(', ')}`
        : 'is not in a form that is accepted';
    default:
      return undefined;
  }
}

const unitOf = (origin: string): string => (origin === 'string' ? 'characters' : 'items');

/**
 * A service that the work depends on has failed. It affects nobody's score, and the work is retried later.
 *
 * @example if (response.status >= 500) throw new Outage('The search service is down.');
 */
export class Outage extends Error {
  override readonly name = 'Outage';

  /** `lasting` means that other sessions would fail in the same way, as with a wrong key or a spent budget. */
  constructor(
    message: string,
    readonly lasting: boolean = false,
  ) {
    super(message);
  }
}

/** Checks the name rather than the class, since a user's module may have loaded another copy of this package. */
export const isOutage = (error: unknown): error is Outage => error instanceof Error && error.name === 'Outage';

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
