import * as word from 'docx';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { extract } from '../../../src/task-bank/documents/extract.ts';
import { Evidence } from '../../../src/task-bank/grading/evidence.ts';
import { escaped, excelFile } from '../../support/office.ts';

/** The text as it is quoted to a judge. */
async function sent(bytes) {
  const read = async ([source], _, take) => take(source, await extract(source.name, bytes));
  const { lines } = await new Evidence({ read }, 300_000).quote([{ name: 'work' }]);
  return JSON.parse(lines).text;
}

const text = (number, style) => new word.TextRun({ text: number, ...style });
const inline = (...children) => new word.Paragraph({ children });
const change = { id: 1, author: 'A', date: '2026-01-01T00:00:00Z' };

/** Each place where a document can hold a number: how to write it there, and how it must then read. */
const PLACES = [
  (n) => [inline(text(n.slice(0, 3)), text(n.slice(3))), n],
  (n) => [inline(text('10'), text(n, { superScript: true })), `10^${n}`],
  (n) => [inline(text('x'), text(n, { subScript: true })), `x_${n}`],
  (n) => [inline(text(n, { strike: true })), `[struck out: ${n}]`],
  (n) => [inline(text(n, { vanish: true })), `[hidden: ${n}]`],
  (n) => [inline(new word.InsertedTextRun({ text: n, ...change })), `[inserted: ${n}]`],
  (n) => [inline(new word.DeletedTextRun({ text: n, ...change })), `[deleted: ${n}]`],
  (n) => [inline(text('$'), new word.SimpleField('REF total', n)), `$${n}`],
  (n) => [inline(new word.ExternalHyperlink({ link: 'https://example.org', children: [text(n)] })), `[${n}](https:`],
  (n) => [
    inline(
      new word.Math({
        children: [new word.MathFraction({ numerator: [new word.MathRun('1')], denominator: [new word.MathRun(n)] })],
      }),
    ),
    `1/${n}`,
  ],
  (n) => [new word.Paragraph({ text: n, bullet: { level: 0 } }), `- ${n}`],
  (n, notes) => {
    const id = Object.keys(notes).length + 1;
    notes[id] = { children: [new word.Paragraph(n)] };
    return [inline(new word.FootnoteReferenceRun(id)), `: ${n}]`];
  },
];

const SURROUNDINGS = [
  (block) => block,
  (block) => new word.Table({ rows: [new word.TableRow({ children: [new word.TableCell({ children: [block] })] })] }),
];

it('a judge is sent every number of a document, once, and marked as it was written', () => {
  const item = fc.record({
    number: fc.integer({ min: 100_000, max: 999_999 }).map(String),
    place: fc.constantFrom(...PLACES),
    surroundings: fc.array(fc.constantFrom(...SURROUNDINGS), { maxLength: 2 }),
    story: fc.constantFrom('body', 'body', 'header', 'footer'),
  });
  const documents = fc.uniqueArray(item, { selector: ({ number }) => number, minLength: 5, maxLength: 25 });
  return fc.assert(
    fc.asyncProperty(documents, async (items) => {
      const [stories, footnotes] = [{ body: [], header: [], footer: [] }, {}];
      const readings = items.map(({ number, place, surroundings, story }) => {
        const [block, reading] = place(number, footnotes);
        stories[story].push(surroundings.reduce((inner, surround) => surround(inner), block));
        return reading;
      });
      const section = {
        children: stories.body,
        headers: { default: new word.Header({ children: stories.header }) },
        footers: { default: new word.Footer({ children: stories.footer }) },
      };
      const quoted = await sent(await word.Packer.toBuffer(new word.Document({ footnotes, sections: [section] })));
      for (const reading of readings) expect(quoted).toContain(reading);
      expect(quoted.match(/\d{6}/g).sort()).toEqual(items.map(({ number }) => number).sort());
    }),
    { seed: 15, numRuns: 25 },
  );
});

it('a judge is sent every number of a workbook in any format, and every formula as it reads in its cell', () => {
  const formats = ['General', '0', '0.00%', '$#,##0', '0.0,"k"', '0.0E+00', ';;;', '# ?/?'];
  const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].flatMap((letter, _, all) =>
    letter === 'A' ? [...all, ...all.map((each) => `A${each}`)] : [],
  );
  // A term gives its own text for any offset, so the expected formulas owe nothing to a parser.
  const reference = fc
    .tuple(
      fc.nat(40),
      fc.integer({ min: 1, max: 99 }),
      fc.boolean(),
      fc.boolean(),
      fc.constantFrom('', 'Plan!', "'FY26 Q1'!"),
    )
    .map(
      ([column, row, fixesColumn, fixesRow, sheet]) =>
        (right, down) =>
          sheet + (fixesColumn ? `$${letters[column]}` : letters[column + right]) + (fixesRow ? `$${row}` : row + down),
    );
  const constant = fc
    .constantFrom('"Q1"', '1E3', 'LOG10(2)', 'Sales[Q1]', 'rate_A1', '"say ""B2"""')
    .map((term) => () => term);
  const workbooks = fc.record({
    numbers: fc.array(
      fc.tuple(
        fc.integer({ min: 1, max: 1e9 }).map((cents) => cents / 100),
        fc.nat(formats.length - 1),
      ),
      { minLength: 1, maxLength: 20 },
    ),
    terms: fc.array(fc.oneof(reference, reference, constant), { minLength: 1, maxLength: 6 }),
    width: fc.integer({ min: 1, max: 4 }),
  });
  return fc.assert(
    fc.asyncProperty(workbooks, async ({ numbers, terms, width }) => {
      const formulaAt = (right, down) => terms.map((term) => term(right, down)).join('&');
      const columns = Array.from({ length: width }, (_, right) => right);
      const rows = numbers.map(([value, format], down) => {
        const formulas = columns.map(
          (right) =>
            `<c><f t="shared" si="0">${right + down === 0 ? escaped(formulaAt(0, 0)) : ''}</f><v>${down}.5</v></c>`,
        );
        return `<row><c s="${format + 1}"><v>${value}</v></c>${formulas.join('')}</row>`;
      });
      const lines = (await sent(excelFile(rows.join(''), { formats }))).split('\n').slice(1);
      for (const [down, [value]] of numbers.entries()) {
        const [first, ...formulas] = lines[down].split(' | ');
        expect(formulas).toEqual(
          columns.map((right) => `${letters[right + 1]}${down + 1}: =${formulaAt(right, down)} → ${down}.5`),
        );
        const [, whole = 0, figure, over = 1, percent] = /(?:(\d+) )?([\d.E+-]+)(?:\/(\d+))?(%?)[)\]]?$/.exec(
          first.replaceAll(',', ''),
        );
        expect(Number(whole) + figure / over / (percent ? 100 : 1)).toBeCloseTo(value, 6);
      }
    }),
    { seed: 15, numRuns: 100 },
  );
});
