import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { dateReader } from '../../src/board/episodes/files/dates.ts';
import { parseInstant } from '../../src/core/time.ts';
import { BadCell, readBoolean } from '../../src/files/cells.ts';
import { readNumber } from '../../src/files/numbers.ts';
import { OCCUPATION_GROUPS, parseOccupation, parseOccupationPrefix } from '../../src/occupations/groups.ts';
import { parseSector } from '../../src/occupations/sectors.ts';
import { holds, madeOf } from '../support/properties.ts';

/* The small parsers, against Intl and Date as writers. The readers of whole files have properties in their own suites. */

const instant = fc.integer({ min: 0, max: 2 ** 31 }).map((seconds) => 1000 * seconds);

/** A value, or a complaint about the cell, and never anything else. */
function outcome(read) {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof BadCell)) throw error;
  }
}

describe('times', () => {
  it('are one instant in every zone', () =>
    holds(instant, fc.integer({ min: -48, max: 56 }), fc.constantFrom('T', ' '), (time, quarters, gap) => {
      const local = new Date(time + quarters * 900_000).toISOString().slice(0, 19).replace('T', gap);
      const zone = new Date(Math.abs(quarters) * 900_000).toISOString().slice(11, 16);
      expect(parseInstant(`${local}${quarters < 0 ? '-' : '+'}${zone}`)).toBe(time);
    }));

  it('have only the days that the calendar has', () =>
    holds(fc.integer({ min: 1970, max: 2400 }), fc.nat(13), fc.integer({ min: 27, max: 32 }), (year, month, day) => {
      const exists = month >= 1 && month <= 12 && day <= new Date(Date.UTC(year, month, 0)).getUTCDate();
      expect(parseInstant(`${year}-${String(month).padStart(2, '0')}-${day}`)).toBe(
        exists ? Date.UTC(year, month - 1, day) : undefined,
      );
    }));

  it.each([
    ['en-US', 'mdy', 'short'],
    ['en-US', 'mdy', 'full'],
    ['en-GB', 'dmy', 'medium'],
    ['de-DE', undefined, 'medium'],
    ['sv-SE', undefined, 'short'],
    ['ja-JP', undefined, 'short'],
  ])('are read as %s writes them (%s, %s)', (locale, order, dateStyle) => {
    const { format } = new Intl.DateTimeFormat(locale, { dateStyle, timeStyle: 'medium', timeZone: 'UTC' });
    holds(instant, (time) => parseInstant(dateReader([], order)(format(time))) === time);
  });

  it('are valid or refused, whatever the cell holds', () =>
    holds(madeOf([...'0123-/.:, T+Z', 'may', 'pm', '2026', '31']), (text) => {
      const read = outcome(() => dateReader([], 'either')(text));
      return read === undefined || Number.isFinite(parseInstant(read));
    }));
});

describe('numbers', () => {
  it.each([
    ['en-US', '.'],
    ['de-DE', ','],
    ['fr-FR', ','],
    ['de-CH', '.'],
    ['sv-SE', ','],
  ])('are read as %s writes them', (locale, mark) => {
    const { format } = new Intl.NumberFormat(locale);
    holds(
      fc.integer(),
      fc.constantFrom(1, 10, 1000),
      (digits, scale) => readNumber(format(digits / scale), { mark }) === digits / scale,
    );
  });

  it('are never NaN', () => holds(madeOf('019.,e-+ %$'), (text) => !Number.isNaN(outcome(() => readNumber(text, {})))));
});

it('an occupation or sector reads back as itself, and every start of a code matches it', () => {
  holds(
    fc.constantFrom(...OCCUPATION_GROUPS.keys()),
    fc.integer({ min: 1000, max: 9999 }),
    fc.integer({ min: 2, max: 10 }),
    (group, job, length) => {
      const code = `${group}-${job}.00`;
      expect([parseOccupation(code), parseOccupation(code.slice(0, 7))]).toEqual([code, code]);
      expect(parseOccupationPrefix(code.slice(0, length))).toBe(code.slice(0, length));
    },
  );
  holds(fc.stringMatching(/^\d\d(-\d{2,4})?$/), (text) =>
    [parseOccupation, parseSector].every((parse) => parse(text) === undefined || parse(parse(text)) === parse(text)),
  );
});

it('a truth value is read in any letter case, and other text is refused', () => {
  const words = { true: true, t: true, yes: true, y: true, 1: true, '1.0': true };
  Object.assign(words, { false: false, f: false, no: false, n: false, 0: false, '0.0': false });
  const cell = fc.oneof(fc.mixedCase(fc.constantFrom(...Object.keys(words))), madeOf('tyn01. '));
  holds(cell, (text) => outcome(() => readBoolean(text)) === words[text.trim().toLowerCase()]);
});
