import { z } from 'zod';
import { isoTime, parseInstant } from '../../core/time.ts';
import { parseOccupation } from '../../occupations/groups.ts';
import { parseSector } from '../../occupations/sectors.ts';
import { LIMITS } from '../limits.ts';

const expecting = (what: string): { error: (issue: { input?: unknown }) => string } => ({
  error: ({ input }) => (input === undefined ? 'is required' : `must be ${what}`),
});

/** Text that `parse` must recognise, replaced by what it returns. */
export function parsedText<T>(parse: (text: string) => T | undefined, what: string): z.ZodType<T, string> {
  return z.string(expecting(what)).transform((text, context) => {
    const value = text.length > LIMITS.idLength ? undefined : parse(text.trim());
    if (value === undefined) context.addIssue({ code: 'custom', message: `must be ${what}` });
    return value ?? z.NEVER;
  });
}

// Lone surrogates and noncharacters do not survive a database, a URL or XML.
const LINE = /^[^\p{Cc}\p{Cs}\uFFFE\uFFFF]*$/u;
const PARAGRAPHS = /^(?:[^\p{Cc}\p{Cs}\uFFFE\uFFFF]|[\t\n\r])*$/u;

export const isParagraphs = (text: string): boolean => PARAGRAPHS.test(text);

/** Text that is trimmed and Unicode-normalized. Only its first fault is reported. */
function tidyText(maxLength: number, faultOf: (text: string) => string | false): z.ZodString {
  const check = (payload: z.core.ParsePayload<string>): void => {
    const text = payload.value.trim().normalize();
    const message =
      text === '' ? 'is empty' : text.length > maxLength ? `is longer than ${maxLength} characters` : faultOf(text);
    if (message) payload.issues.push({ code: 'custom', message, input: text, continue: true });
    payload.value = text;
  };
  return z.string(expecting('text')).check(check).meta({ minLength: 1, maxLength });
}

/** An id or a name: one line. */
export const label = tidyText(LIMITS.idLength, (text) =>
  LINE.test(text) ? !/[^\s\p{Cf}]/u.test(text) && 'is invisible' : 'holds a control character',
);

const paragraphs = (maxLength: number): z.ZodString =>
  tidyText(maxLength, (text) => !isParagraphs(text) && 'holds a control character');

export const prose = paragraphs(LIMITS.textLength);

export const agentId = label.refine((id) => id !== '.' && id !== '..', 'cannot be "." or "..", which URLs swallow');

/** Only a plain web address, so that a page can link to it as it stands. */
export const webAddress = label.refine(
  (text) => /^https?:\/\/[^\s/\\@?#]+([/?#]\S*)?$/i.test(text) && URL.canParse(text),
  'must be a web address that starts with https:// or http://, with no user name',
);

/** Safe as it stands in a URL, a file name and a BibTeX key. */
export const releaseName = z
  .string(expecting('text'))
  .regex(
    /^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$/,
    'must be up to 64 letters and digits, with dots, hyphens or underscores between them, such as v1.0 or spring-2027',
  );

export const releaseNotes = paragraphs(20_000);

export const releaseAuthors = z.array(label).min(1).max(50);

const SCORE = 'a number from 0 to 100';
export const score = z.number(expecting(SCORE)).min(0, `must be ${SCORE}`).max(100, `must be ${SCORE}`);

export const occupation = parsedText(parseOccupation, 'an O*NET code such as 13-2011.00');

export const sector = parsedText(parseSector, 'a NAICS sector such as 52 or 31-33');

export const instant = parsedText(parseInstant, 'an ISO 8601 date or time such as 2026-03-01T10:00:00Z');

export const isoInstant = instant.transform(isoTime);

export const suiteHash = z
  .string(expecting('text'))
  .regex(/^[0-9a-f]{64}$/, 'must be a SHA-256, in lower-case hexadecimal');

const amount = z.number(expecting('a number')).min(0, 'cannot be negative').max(1e12, 'is too large');
const count = amount.int('must be a whole number');

export const MOST_ROUNDS = 500;

const utility = z
  .array(score, expecting('a list of scores'))
  .min(1, 'is empty')
  .max(MOST_ROUNDS, `has more than ${MOST_ROUNDS} rounds`);

export const effort = z
  .strictObject({
    rounds: count.optional(),
    minutes: amount.optional(),
    tokens: count.optional(),
    costUsd: amount.optional(),
    utility: utility.optional().describe('The score of the work after each round, and 0 before the first draft.'),
  })
  .meta({ id: 'Effort' });

export const metadata = z.record(z.string(), z.unknown(), expecting('an object')).superRefine((value, context) => {
  if (isDeeperThan(value, LIMITS.metadataDepth)) {
    context.addIssue({ code: 'custom', message: `is nested more than ${LIMITS.metadataDepth} deep` });
  } else if (new TextEncoder().encode(JSON.stringify(value)).length > LIMITS.metadataBytes) {
    context.addIssue({ code: 'custom', message: `is larger than ${LIMITS.metadataBytes} bytes` });
  }
});

export function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((child) => isDeeperThan(child, depth - 1));
}
