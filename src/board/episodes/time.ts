import { utc } from '@date-fns/utc/utc';
import { parseISO } from 'date-fns/parseISO';

export const DAY = 86_400_000;

// `parseISO` alone would also take a bare year, and read a zone it does not know as UTC.
const ISO = /^[12]\d{3}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d([.,]\d{1,9})?)?(Z|[+-][01]\d(:?[0-5]\d)?)?)?$/;

/** Milliseconds since 1970 for an ISO 8601 date or time. A time without a zone is UTC. */
export function parseInstant(text: string): number | undefined {
  const instant = ISO.test(text) ? parseISO(text, { in: utc }).getTime() : Number.NaN;
  return Number.isNaN(instant) ? undefined : instant;
}

export const isoTime = (instant: number): string => new Date(instant).toISOString();

/** Days since 1970, in UTC. */
export const dayOf = (instant: number): number => Math.floor(instant / DAY);
