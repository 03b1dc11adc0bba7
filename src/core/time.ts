export const DAY = 86_400_000;

const ISO = /^([12]\d{3}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)(?:Z|([+-]\d\d)(?::?(\d\d))?)?)?$/;

/** Milliseconds since 1970 for an ISO 8601 date or time. A time without a zone is UTC, where `Date` would take it as local. */
export function parseInstant(text: string): number | undefined {
  const [, date, time = '00:00', zoneHours = '+00', zoneMinutes = '00'] = ISO.exec(text) ?? [];
  const instant = Date.parse(`${date}T${time}${zoneHours}:${zoneMinutes}`);
  // `Date` rolls 30 February over into March.
  return Number.isNaN(instant) || new Date(date).getUTCDate() !== Number(date.slice(8)) ? undefined : instant;
}

export const isoTime = (instant: number): string => new Date(instant).toISOString();

/** Days since 1970, in UTC. */
export const dayOf = (instant: number): number => Math.floor(instant / DAY);
