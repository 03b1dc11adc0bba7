import { Readable } from 'node:stream';
import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { readEpisodes } from '../../src/board/episodes/files/read-episodes.ts';
import { parseCsvRecords } from '../../src/files/csv-records.ts';
import { readJsonRecords } from '../../src/files/json-records.ts';
import { readLines } from '../../src/files/text-file.ts';
import { xlsxOf } from '../support/documents.ts';
import { awkward, holdsFor, madeOf, readsOrNames, spoilt, withTypo } from '../support/properties.ts';
import { scratchFile } from '../support/scratch.ts';

const lineEnd = fc.constantFrom('\n', '\r\n', '\r');
const read = (name, content) => readEpisodes(name, Buffer.from(content));

describe('episodes', () => {
  const name = madeOf('aé,"{}<&').map((text) => `x${text}`);
  const episodes = fc.array(fc.record({ agent: name, worker: name, score: fc.nat(100) }), { minLength: 1 });
  const cellsOf = (rows) => rows.map(({ agent, worker, score }) => [agent, worker, score]);

  it('are the same in every layout of JSON', () =>
    holdsFor(100, episodes, lineEnd, async (rows, end) => {
      const layouts = [rows, { episodes: rows }, { title: 'Pilot', runs: rows }].map((all) =>
        JSON.stringify(all, null, 1),
      );
      for (const text of [...layouts, rows.map((row) => JSON.stringify(row)).join(end)])
        expect(await read('e.json', text)).toMatchObject({ episodes: rows, problems: [] });
    }));

  it('are the same in a workbook', () =>
    holdsFor(20, episodes, async (rows) => {
      const bytes = await xlsxOf([['agent', 'worker', 'score'], ...cellsOf(rows)]);
      expect(await read('e.xlsx', bytes)).toMatchObject({ episodes: rows, problems: [] });
    }));

  it('are found under headings in any order, letter case and spacing', () => {
    const heading = (words) =>
      fc.mixedCase(fc.constantFrom(' ', '_', '-', '').map((gap) => ` ${words.replace(' ', gap)}`));
    const headings = fc.tuple(heading('model name'), heading('user id'), heading('final score'));
    const order = fc.shuffledSubarray([0, 1, 2], { minLength: 3 });
    return holdsFor(100, episodes, headings, order, async (rows, header, columns) => {
      const text = Papa.unparse([header, ...cellsOf(rows)].map((cells) => columns.map((at) => cells[at])));
      expect(await read('e.csv', text)).toMatchObject({ episodes: rows, problems: [] });
    });
  });

  it('in damaged JSON are each read or named, unless the file is refused', () => {
    const row = {
      agent: 'A',
      worker: 'h',
      score: 1,
      solo: false,
      date: '2026-03-01',
      effort: { utility: [1] },
      metadata: {},
    };
    return holdsFor(300, spoilt([row, row]), async (rows) => {
      const file = await read('e.json', JSON.stringify(rows)).catch(
        (error) => expect(error.name).toBe('Refusal') && undefined,
      );
      if (file) expect(new Set([...file.rows, ...file.problems.map(({ row }) => row)])).toEqual(new Set([1, 2]));
    });
  });

  it('in a damaged workbook are read or refused', async () => {
    const whole = await xlsxOf([
      ['agent', 'worker', 'score'],
      ['A', 'h', 1],
    ]);
    await holdsFor(100, fc.nat(whole.length - 1), fc.integer({ min: 1, max: 255 }), async (at, flip) => {
      const bytes = Buffer.from(whole).fill(whole[at] ^ flip, at, at + 1);
      await read('e.xlsx', bytes).catch((error) => expect(error.name).toBe('Refusal'));
    });
  });
});

describe('records', () => {
  const parse = (text) =>
    parseCsvRecords(text, 'a.csv', { columns: ['name', 'n'] }, (row) => [row.text('name'), row.number('n')]);

  it('of a table read back as written, wherever its parts are cut', () =>
    holdsFor(
      30,
      fc.array(fc.tuple(awkward, fc.nat()), { minLength: 1 }),
      fc.constantFrom(...',;\t|'),
      fc.nat(200),
      (rows, delimiter, short) => {
        // The first row ends a little before the first megabyte does.
        const all = [['x'.repeat(2 ** 20 - short), 0], ...rows];
        const [long, ...rest] = parse(Papa.unparse([['Name', 'N'], ...all], { delimiter }));
        expect([long[0].length, rest]).toEqual([2 ** 20 - short, rows]);
      },
    ));

  it('of a damaged table are read, or the file is named', () =>
    holdsFor(300, withTypo('name,n\n"a, b",1\nc,2.5\n'), (text) => readsOrNames('a.csv: ', () => parse(text))));

  it('of JSON read back from a list or from lines, and a bad line is named by its number', () =>
    holdsFor(50, fc.array(fc.record({ text: awkward }), { minLength: 1 }), lineEnd, (records, end) => {
      const recordsIn = (text) => readJsonRecords(scratchFile('a.json', text), z.object({ text: z.string() }));
      const lines = records.map((record) => JSON.stringify(record) + end + end).join('');
      expect([recordsIn(`\uFEFF${JSON.stringify(records)}`), recordsIn(lines)]).toEqual([records, records]);
      expect(() => recordsIn(`${lines}{`)).toThrow(`line ${2 * records.length + 1} is not JSON`);
    }));
});

it('lines read back, wherever the reads of their file end', () =>
  holdsFor(50, fc.array(madeOf('a é😀')), lineEnd, fc.nat(40), async (lines, end, short) => {
    const all = ['x'.repeat(2 ** 16 - short), ...lines];
    const path = scratchFile('lines', all.map((line) => line + end).join(''));
    expect(await Readable.from(readLines(path)).toArray()).toEqual(all);
  }));
