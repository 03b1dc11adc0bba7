import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { combine, editsBetween, merge } from '../../src/gym/runtime/merge.ts';

const PLAN = 'Day 1:\nLunch: -\nDinner: -';

describe('merging two edits', () => {
  it.each([
    [
      'neighbouring lines',
      'Day 1:\nLunch: Cafe\nDinner: -',
      'Day 1:\nLunch: -\nDinner: Inn',
      'Day 1:\nLunch: Cafe\nDinner: Inn',
    ],
    ['a line above and a line below', `Note\n${PLAN}`, `${PLAN}\nDay 2:`, `Note\n${PLAN}\nDay 2:`],
    [
      'the same change twice',
      'Day 1:\nLunch: Cafe\nDinner: -',
      'Day 9:\nLunch: Cafe\nDinner: -',
      'Day 9:\nLunch: Cafe\nDinner: -',
    ],
    ['one line, changed two ways', 'Day 1:\nLunch: Cafe\nDinner: -', 'Day 1:\nLunch: Bar\nDinner: -', undefined],
    ['a change to what the other deleted', 'Day 1:\nLunch: Cafe\nDinner: -', '', undefined],
  ])('%s', (_, ours, theirs, merged) => {
    expect(merge(PLAN, ours, theirs)).toBe(merged);
    expect(merge(PLAN, theirs, ours)).toBe(merged);
  });

  it.each([
    ['the last line', 'A\nB', 'A\nBx', 'A\nB\nC', 'A\nBx\nC'],
    ['a line in the middle', 'A\nB\nD', 'A\nBx\nD', 'A\nB\nC\nD', 'A\nBx\nC\nD'],
    ['the line under it', 'A\nD', 'A\nDx', 'A\nC\nD', 'A\nC\nDx'],
    ['a line that was blank', 'A\n', 'A\nBx', 'A\n\nC', 'A\nBx\nC'],
    ['a new sentence', 'A.', 'A. Bx', 'A.\nC', 'A. Bx\nC'],
    ['a new line', 'A', 'A\nBx', 'A\nC', 'A\nBx\nC'],
  ])('keeps an added line apart from typing in %s', (_, base, typed, added, merged) => {
    expect(merge(base, typed, added)).toBe(merged);
    expect(merge(base, added, typed).split('\n').sort()).toEqual(merged.split('\n').sort());
  });

  it.each([
    ['two first drafts', '', 'Day 1:', 'Monday'],
    ['one line, and the same typed further', 'A', 'A\nLunch: Ca', 'A\nLunch: Cafe'],
    ['two texts for one blank line', 'A\n', 'A\nB', 'A\nC'],
  ])('does not run together %s', (_, base, ours, theirs) => {
    expect([merge(base, ours, theirs), merge(base, theirs, ours)]).toEqual([undefined, undefined]);
  });

  it('merges a change to any line with a new line anywhere', () => {
    const lines = ['a', 'b', 'c', 'd'];
    for (const changed of lines.keys())
      for (let at = 0; at <= lines.length; at++) {
        const typed = lines.with(changed, 'typed');
        const [base, ours, theirs, both] = [
          lines,
          typed,
          lines.toSpliced(at, 0, 'new'),
          typed.toSpliced(at, 0, 'new'),
        ].map((text) => text.join('\n'));
        expect([merge(base, ours, theirs), merge(base, theirs, ours)]).toEqual([both, both]);
      }
  });

  it('merges the sentences of one paragraph', () => {
    expect(merge('A is old. B is old.', 'A is new. B is old.', 'A is old. B is new.')).toBe('A is new. B is new.');
  });

  it('keeps our side of a clash, and the rest of theirs', () => {
    expect(combine(PLAN, 'Day 1:\nLunch: Cafe\nDinner: -', 'Day 9:\nLunch: Bar\nDinner: -')).toEqual({
      text: 'Day 9:\nLunch: Cafe\nDinner: -',
      leftOut: [{ from: 7, to: 15, insert: 'Lunch: Bar' }],
    });
  });

  it('takes texts with thousands of differences as rewritten', () => {
    const [before, after] = ['a\n', 'b\n'].map((line) => line.repeat(50_000));
    expect(editsBetween(before, after)).toEqual([{ from: 0, to: before.length, insert: after }]);
  });

  const text = fc.string({ unit: fc.constantFrom('a', 'b', '. ', '\n', '\r\n', ' ', '😀'), maxLength: 30 });

  it('gives edits that turn any text into any other', () => {
    const apply = (before, edits) =>
      edits.reduceRight((result, { from, to, insert }) => result.slice(0, from) + insert + result.slice(to), before);
    fc.assert(
      fc.property(text, text, (before, after) => apply(before, editsBetween(before, after)) === after),
      { seed: 1 },
    );
  });

  it('never drops what one side typed, whatever the other did', () => {
    const kept = fc.property(text, text, text, (head, tail, theirs) =>
      combine(head + tail, `${head}TYPED${tail}`, theirs).text.includes('TYPED'),
    );
    fc.assert(kept, { seed: 2, numRuns: 500 });
  });
});
