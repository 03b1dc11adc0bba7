import { z } from 'zod';
import * as fields from '../board/episodes/fields.ts';
import type { Moment } from '../board/leaderboard/view.ts';
import { modelSchema } from '../board/ledger/board.ts';
import { LIMITS } from '../board/limits.ts';
import { dayOf, parseInstant } from '../core/time.ts';
import { parseOccupationPrefix } from '../occupations/groups.ts';

/* Schemas for values that arrive as text in a URL. */

export function wholeNumber(low: number, high = 2 ** 31 - 1): z.ZodCoercedNumber {
  const message = `must be a whole number from ${low} to ${high}`;
  return z.coerce.number(message).int(message).min(low, message).max(high, message);
}

export const flag = z
  .enum(['true', 'false'], 'must be true or false')
  .optional()
  .transform((text) => text === 'true');

export const pageSize = (defaultSize: number): z.ZodDefault<z.ZodCoercedNumber> =>
  wholeNumber(0, LIMITS.pageSize).default(defaultSize);

export function listOf<Item extends string>(
  items: readonly Item[],
): z.ZodPipe<z.ZodOptional<z.ZodType<Item[], string>>, z.ZodTransform<Item[], Item[] | undefined>> {
  const parse = (text: string): Item[] | undefined => {
    const listed = text.split(',') as Item[];
    return listed.every((item) => items.includes(item)) ? listed : undefined;
  };
  // A default would reach the OpenAPI document as a list, and generated clients would send the text `[]`.
  return fields
    .parsedText(parse, `a comma-separated list of: ${items.join(', ')}`)
    .optional()
    .transform((listed) => listed ?? []);
}

function parseMoment(text: string): Moment | undefined {
  if (/^\d{1,15}$/.test(text)) return { sequence: Number(text) };
  const instant = parseInstant(text);
  return instant === undefined ? undefined : { instant };
}

export const moment: z.ZodType<Moment, number | string> = fields.parsedText(
  parseMoment,
  'a sequence, or an ISO 8601 time such as 2026-03-01T10:00:00Z',
);

/** Any text, so that a name which no release could have is not found, like any other. */
export const askedRelease = fields.label;

/** A route whose query has these is handed its board as it stood then. */
export const momentQuery = {
  asOf: moment.optional().describe('The board as it stood at this sequence or recording time.'),
  release: askedRelease.optional().describe('The board as of this release, in place of `asOf`.'),
};

const day = fields.instant.transform(dayOf).optional();

export const filterQuery = {
  occupation: fields
    .parsedText(parseOccupationPrefix, 'an O*NET code or the start of one, such as 13-2011.00 or 13')
    .optional()
    .describe('An O*NET code, or the start of one: 13 is all of Business and Financial Operations.'),
  sector: fields.sector.optional().describe('A NAICS sector, such as 52.'),
  from: day.describe('The first completion date, in UTC.'),
  to: day.describe('The last completion date, in UTC.'),
  ...momentQuery,
};

export const modelQuery = modelSchema
  .optional()
  .describe(`${modelSchema.description} Default: the board's own, at the sequence asked for.`);

export const datesInOrder = z.refine<{ from?: number; to?: number }>(
  ({ from, to }) => from === undefined || to === undefined || from <= to,
  {
    path: ['to'],
    message: 'must not be earlier than the start of the period',
  },
);

export const agentParams = z.object({ id: fields.agentId });
