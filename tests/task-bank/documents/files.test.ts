import { posix, win32 } from 'node:path';
import { Header, HeadingLevel, ImageRun, Paragraph, Table, TableCell, TableRow } from 'docx';
import fc from 'fast-check';
import PptxGenJS from 'pptxgenjs';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { documentReader } from '../../../src/platform/document-reader.ts';
import { extract } from '../../../src/task-bank/documents/extract.ts';
import { isSafeName } from '../../../src/task-bank/documents/named-file.ts';
import { docxOf, PNG, pdfOf, textOf, workbookOf, xlsxOf, zipOf } from '../../support/documents.ts';

const imagesOf = async (name, bytes) => (await extract(name, bytes)).parts.flatMap(({ image }) => image ?? []);

describe('documents', () => {
  it('reads the headings, tables, header and pictures of a docx', async () => {
    const cell = (text) => new TableCell({ children: [new Paragraph(text)] });
    const picture = new ImageRun({ type: 'png', data: PNG, transformation: { width: 40, height: 40 } });
    const docx = await docxOf(
      [
        new Paragraph({ text: 'Findings', heading: HeadingLevel.HEADING_1 }),
        new Table({ rows: [new TableRow({ children: [cell('Rent'), cell('5,200')] })] }),
        new Paragraph({ children: [picture] }),
      ],
      { headers: { default: new Header({ children: [new Paragraph('Draft & private')] }) } },
    );
    const text = await textOf('memo.docx', docx);
    expect(text).toContain('# Findings');
    expect(text).toContain('| Rent | 5,200 |');
    expect(text).toContain('Draft & private');
    expect(await imagesOf('memo.docx', docx)).toEqual([{ mediaType: 'image/png', base64: PNG.toString('base64') }]);
  });

  it('reads the cells and formulas of an xlsx, and says when a formula has no value', async () => {
    const text = await textOf(
      'model.xlsx',
      await xlsxOf([
        ['Rent', 0],
        ['Pay', 7.5],
        ['Total', '=SUM(B1:B2)'],
      ]),
    );
    expect(text).toContain(
      'A1: Rent | B1: 0\nA2: Pay | B2: 7.5\nA3: Total | B3: =SUM(B1:B2) → (not worked out: no value is saved)',
    );
  });

  it('reads slides in order, with their tables, notes and charts', async () => {
    const deck = new PptxGenJS();
    for (let number = 1; number <= 10; number++) deck.addSlide().addText(`Point ${number}`, {});
    const last = deck.addSlide();
    last.addTable([['East', '12']]).addNotes('Pause here');
    last.addChart('pie', [{ name: 'Share', labels: ['Ours', 'Theirs'], values: [30, 70] }], {});
    const text = await textOf('deck.pptx', await deck.write({ outputType: 'nodebuffer' }));
    expect(text.match(/Point \d+/g)).toEqual(Array.from({ length: 10 }, (_, at) => `Point ${at + 1}`));
    expect(text).toMatch(
      /\[Slide 11\]\n\| East \| 12 \|\n\[Chart: pie.*Ours: 30 \| Theirs: 70.*Speaker's notes: Pause here/s,
    );
  });

  it('reads the pages and form fields of a pdf, and passes a scan as a picture', async () => {
    const pdf = await pdfOf(
      (page, document) => {
        page.drawText('Tax return');
        const field = document.getForm().createTextField('wages');
        field.setText('61,250');
        field.addToPage(page);
      },
      async (page, document) => page.drawImage(await document.embedPng(PNG)),
    );
    expect(await textOf('form.pdf', pdf)).toMatch(
      /Tax return.*Form field wages: 61,250|Form field wages: 61,250.*Tax return/s,
    );

    const [{ base64 }] = await imagesOf('form.pdf', pdf);
    const { data, info } = await sharp(Buffer.from(base64, 'base64')).raw().toBuffer({ resolveWithObject: true });
    expect([info.width, ...data.subarray(-3)]).toEqual([40, 200, 30, 60]);
  });

  it('finds a picture below the text of a page, and says that a drawing is not shown', async () => {
    const pdf = await pdfOf(async (page, document) => {
      page.drawText('Sales');
      page.drawImage(await document.embedPng(PNG));
      page.drawCircle({});
    });
    expect((await extract('a.pdf', pdf)).parts).toMatchObject([
      { text: '[Page 1, whose lines and drawings are not in this text]\nSales' },
      { name: 'a.pdf/page 1', image: { mediaType: 'image/png' } },
    ]);
  });

  it.each(['png', 'jpeg', 'gif', 'webp'])(
    'scales down a %s with a side over 8,000 pixels, and no other',
    async (format) => {
      const pictureOf = (height) =>
        sharp({ create: { width: 90, height, channels: 3, background: 'red' } })
          .toFormat(format)
          .toBuffer();
      const [scaled] = await imagesOf('screenshot', await pictureOf(9_000));
      expect(await sharp(Buffer.from(scaled.base64, 'base64')).metadata()).toMatchObject({
        format,
        width: 80,
        height: 8_000,
      });
      const largest = await pictureOf(8_000);
      expect(await imagesOf('screenshot', largest)).toEqual([
        { mediaType: `image/${format}`, base64: largest.toString('base64') },
      ]);
    },
  );

  it('reads a CSV as Excel saves it', async () => {
    expect(await textOf('a.csv', Buffer.from('\uFEFFcafé;5\r\nGIF;6\r\n'))).toBe('café;5\nGIF;6');
  });

  it('reads an archive, and the documents in it, without the clutter', async () => {
    const zip = zipOf({ 'src\\a.py': 'print(1)', '__MACOSX/._a': '\0', 'memo.docx': await docxOf('Hello') });
    expect((await extract('work.zip', zip)).parts).toEqual([
      { name: 'work.zip/src/a.py', text: 'print(1)' },
      { name: 'work.zip/memo.docx', text: 'Hello' },
    ]);
  });

  it.each([
    ['cut.docx', async () => (await docxOf('Hello')).subarray(0, 900), /cut.docx cannot be read/],
    ['blank.docx', () => docxOf(' '), /holds no text/],
    ['cut.pdf', async () => (await pdfOf('Hello')).subarray(0, 200), /cut.pdf cannot be read/],
    ['drawn.pdf', () => pdfOf((page) => page.drawCircle({})), /holds no text/],
    ['old.csv', () => Buffer.from('café;5', 'latin1'), /not in UTF-8/],
    ['renamed.xlsx', () => Buffer.from('just text'), /damaged/],
    ['a.zip', () => zipOf({ 'a.txt': 'fine', 'mix.wav': 'RIFF\0\0\0\0WAVEfmt ' }), /a.zip\/mix.wav .*\(wav\)/],
    ['up.zip', () => zipOf({ '../../notes.txt': 'x' }), /not a safe name/],
  ])('gives nothing of %s, and says why', async (name, make, message) => {
    expect(await extract(name, await make())).toEqual({
      reason: 'unreadable',
      message: expect.stringMatching(message),
    });
  });

  it('counts the files and depth of archives within archives', async () => {
    const many = zipOf(Object.fromEntries(Array.from({ length: 2_600 }, (_, at) => [`${at}.txt`, ''])));
    expect((await extract('a.zip', zipOf({ '1.zip': many, '2.zip': many }))).message).toMatch('more than 5000 files');
    const deep = [1, 2, 3, 4].reduce((inner) => zipOf({ inner }), 'text');
    expect(await extract('a.zip', deep)).toMatchObject({ reason: 'too-large' });
  });

  it('answers, and never throws, whatever byte of a document is damaged', async () => {
    const files = [await docxOf('Hello'), await xlsxOf([['a', '=1']]), await pdfOf('Hello')];
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...files),
        fc.nat(),
        fc.integer({ min: 1, max: 255 }),
        async (file, at, flip) => {
          const bytes = Buffer.from(file);
          bytes[at % bytes.length] ^= flip;
          expect(Object.keys(await extract('file', bytes)).join()).toMatch(/^(parts,printables|reason,message)$/);
        },
      ),
      { seed: 1, numRuns: 60 },
    );
  });

  it('takes a name as safe only if it stays below its folder', () => {
    const pieces = fc.array(fc.constantFrom('a', '.', '..', '/', '\\', 'C:', ' '), { maxLength: 6 });
    fc.assert(
      fc.property(pieces, (parts) => {
        const name = parts.join('');
        if (isSafeName(name)) for (const path of [posix, win32]) expect(path.resolve('/top', name)).toMatch(/^.top../);
      }),
      { seed: 1, numRuns: 2_000 },
    );
    expect(isSafeName('2024 forms/W-2 (final)..pdf')).toBe(true);
  });
});

describe('the reading process', () => {
  async function read(allowance, files) {
    const readings = [];
    const sources = files.map(([name, bytes, size = bytes.length]) => ({ name, size, bytes: async () => bytes }));
    await documentReader(allowance)(sources, undefined, (_, reading) => readings.push(reading));
    return readings;
  }

  it('is ended at its deadline, and started again for the next file', async () => {
    const files = [
      ['a.txt', Buffer.from('a')],
      ['b.txt', Buffer.from('b')],
    ];
    expect((await read({ seconds: 0.001, heapMegabytes: 1024 }, files)).map(({ message }) => message)).toEqual([
      'a.txt takes more than 0.001 s or 1024 MB of memory to read.',
      'b.txt takes more than 0.001 s or 1024 MB of memory to read.',
    ]);
  });

  it('is ended when a file fills its heap, and started again for the next', async () => {
    const files = [
      ['a.xlsx', workbookOf(`<row>${'<c/>'.repeat(2e6)}</row>`)],
      ['b.txt', Buffer.from('b')],
    ];
    expect(await read({ seconds: 3_600, heapMegabytes: 48 }, files)).toMatchObject([
      { reason: 'too-large', message: expect.stringContaining('48 MB of memory') },
      { parts: [{ text: 'b' }] },
    ]);
  });

  it('goes on after a file that it cannot read or that is too large', async () => {
    const files = [
      ['a.pdf', Buffer.from('%PDF-')],
      ['b.txt', Buffer.of(), 101 * 2 ** 20],
      ['c.txt', Buffer.from('c')],
    ];
    expect(await read(undefined, files)).toMatchObject([
      { reason: 'unreadable' },
      { reason: 'too-large' },
      { parts: [{ text: 'c' }] },
    ]);
  });
});
