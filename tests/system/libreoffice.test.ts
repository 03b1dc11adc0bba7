import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { ImageRun, Paragraph } from 'docx';
import fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import Papa from 'papaparse';
import sharp from 'sharp';
import { describe, expect, it, onTestFinished } from 'vitest';
import { documentReader } from '../../src/platform/document-reader.ts';
import { isLibreOfficeInstalled, sandboxedLibreOffice } from '../../src/platform/libreoffice.ts';
import { cli } from '../support/cli.ts';
import { docxOf, PNG, pdfOf, sampleDocument, textOf, xlsxOf, zipOf } from '../support/documents.ts';
import { JUDGE_ARGS, startJudges } from '../support/judges.ts';
import { vbaProject } from '../support/macros.ts';
import { excelFile, field, listItem, listLevel, listOf, paragraph, run, wordFile } from '../support/office.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';

const withLibreOffice = describe.runIf(isLibreOfficeInstalled());

let profile: string;

async function converted(name, bytes, format) {
  profile ??= scratchPath('profile');
  const path = scratchFile(name, bytes);
  const args = [
    `-env:UserInstallation=file://${profile}`,
    '--headless',
    '--convert-to',
    format,
    '--outdir',
    `${dirname(path)}/out`,
    path,
  ];
  await promisify(execFile)('soffice', args, { env: { PATH: process.env.PATH, LANG: 'C.UTF-8' } });
  return readFileSync(`${dirname(path)}/out/${name.replace(/\w+$/, format.split(':')[0])}`);
}

withLibreOffice('our readers, beside LibreOffice', () => {
  const tidyLines = (text) =>
    String(text)
      .trim()
      .split('\n')
      .map((line) => line.trim());

  it('number 200 clauses alike, and show the same fields', async () => {
    const formats = [
      ['upperRoman', 'decimal', 'lowerLetter'],
      ['upperLetter', 'decimalZero', 'lowerRoman'],
    ];
    const definitions = formats.map((levels, id) => {
      const content = levels.map((format, depth) => listLevel(depth, format, ['%1.', '%1.%2', '(%3)'][depth]));
      return `<w:abstractNum w:abstractNumId="${id}">${content.join('')}</w:abstractNum>`;
    });
    const restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="4"/></w:lvlOverride>';
    const numbering = definitions.join('') + listOf(1, 0) + listOf(2, 1) + listOf(3, 0, restart);
    const items = fc.sample(fc.tuple(fc.constantFrom(1, 2), fc.constantFrom(0, 1, 2)), { seed: 15, numRuns: 198 });
    const clauses = [...items, [3, 0], [3, 0]].map(([list, depth], at) => listItem(`Clause ${at}`, list, depth));
    const docx = wordFile(clauses.join('') + paragraph(run('Total ') + field('DOCPROPERTY total', run('$4,200'))), {
      numbering,
    });
    expect(tidyLines(await textOf('a.docx', docx))).toEqual(tidyLines(await converted('a.docx', docx, 'txt:Text')));
  });

  it('format 300 values alike', async () => {
    const formats = [
      '0',
      '#,##0.00',
      '0.0%',
      '$#,##0_);($#,##0)',
      '0.00E+00',
      '0.0,"k"',
      '[h]:mm:ss',
      'h:mm:ss AM/PM',
      'd mmm yyyy',
      'dddd',
    ];
    const values = fc.sample(fc.integer({ min: 100 * 64, max: 47_000 * 64 }), { seed: 15, numRuns: 30 });
    const rows = values.map((value, row) =>
      formats.map((_, at) => `<c s="${at + 1}"><v>${(value / 64) * (at < 6 && row % 2 ? -1 : 1)}</v></c>`),
    );
    const xlsx = excelFile(rows.map((cells) => `<row>${cells.join('')}</row>`).join(''), {
      formats,
      workbook: ['<workbookPr date1904="1"/>', ''],
    });
    const ours = tidyLines(await textOf('a.xlsx', xlsx))
      .slice(1)
      .map((line) => line.split(' | ').map((cell) => cell.replace(/^\w+: | \(.*\)$/g, '')));
    const csv = await converted('a.xlsx', xlsx, 'csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true');
    expect(ours).toEqual(Papa.parse(String(csv).trim(), { transform: (cell) => cell.trim() }).data);
  });

  it('fill in shared formulas alike', async () => {
    // LibreOffice saves each cell's formula in full.
    const xlsx = sampleDocument('shared-formulas.xlsx');
    const formulasIn = async (bytes) => (await textOf('a.xlsx', bytes)).match(/\w+: =.*? →/g);
    expect(await formulasIn(xlsx)).toHaveLength(9);
    expect(await formulasIn(xlsx)).toEqual(await formulasIn(await converted('a.xlsx', xlsx, 'xlsx')));
  });

  it('find in a printed PDF the table and the scripts that were typed', async () => {
    const rows = [
      ['Entry', 'Debit', 'Credit'],
      ['Rent', '1,900', ''],
      ['Refund', '', '900'],
    ];
    const cell = (text, at) => `<w:tc>${paragraph(run(text), at > 0 ? '<w:jc w:val="right"/>' : '')}</w:tc>`;
    const table = `<w:tbl><w:tblGrid>${'<w:gridCol w:w="2500"/>'.repeat(3)}</w:tblGrid>${rows.map((row) => `<w:tr>${row.map(cell).join('')}</w:tr>`).join('')}</w:tbl>`;
    const [up, down] = ['superscript', 'subscript'].map((value) => `<w:vertAlign w:val="${value}"/>`);
    const docx = wordFile(
      paragraph(run('We save 10') + run('6', up) + run(' t of CO') + run('2', down) + run(' a year.')) + table,
    );
    expect(tidyLines(await textOf('a.pdf', await converted('a.docx', docx, 'pdf'))).slice(1)).toEqual([
      'We save 10^6 t of CO_2 a year.',
      ...rows.map((row) => `| ${row.join(' | ')} |`),
    ]);
  });
});

withLibreOffice('grading with LibreOffice', () => {
  async function grade(files, mark, more = {}) {
    const judges = await startJudges(mark);
    onTestFinished(judges.close);
    const paths = Object.entries(files).map(([name, bytes]) => scratchFile(name, bytes));
    const env = { ...judges.env, COLLABSKILL_LIBREOFFICE: 'true', ...more };
    const { code, stderr } = await cli(['grade', 'tasks/study-samples/garden-reorder', ...paths, ...JUDGE_ARGS], {
      env,
    });
    return { code, stderr, asked: judges.asked.filter(({ fields }) => fields.includes('marks')) };
  }

  async function read(name, bytes, libreOffice = sandboxedLibreOffice()) {
    const readings = [];
    const source = { name, size: bytes.length, bytes: async () => bytes, wantsPages: true };
    await documentReader(undefined, libreOffice)([source], undefined, (_, reading) => readings.push(reading));
    return readings[0];
  }

  it('sends recalculated results and pages, also from an archive, and names the pages that do not fit', async () => {
    const { code, asked } = await grade({
      'work.zip': zipOf({ 'model.xlsx': sampleDocument('uncalculated.xlsx') }),
      'deck.pptx': sampleDocument('superscript.pptx'),
      'long.pdf': await pdfOf(...Array(21).fill('Text')),
    });
    expect([code, asked.length]).toEqual([0, 2]);
    for (const { prompt, images } of asked) {
      expect(prompt).toContain('A3: =SUM(A1:A2) → 200 (recalculated)');
      expect(prompt).toContain(
        '{"file":"work.zip/model.xlsx","page":1,"picture":1}\n{"file":"deck.pptx","page":1,"picture":2}',
      );
      expect(prompt).toContain('{"file":"long.pdf","pagesNotShown":"19 to 21"}');
      expect(images).toHaveLength(20);
      const slide = sharp(Buffer.from(images[1].split(',')[1], 'base64'));
      expect(await slide.metadata()).toMatchObject({ format: 'jpeg', width: 1400 });
      expect((await slide.stats()).channels[0].min).toBeLessThan(64);
    }
  });

  it('tells the operator why a sandbox does not start, and grades the text', async () => {
    const refusal = 'bwrap: No permissions to create new namespace';
    const bwrap = scratchFile('bwrap', `#!/bin/sh\necho '${refusal}' >&2\nexit 1\n`);
    chmodSync(bwrap, 0o755);
    const files = { 'model.xlsx': sampleDocument('uncalculated.xlsx') };
    const { code, stderr } = await grade(files, undefined, { PATH: `${dirname(bwrap)}:${process.env.PATH}` });
    expect(code).toBe(0);
    expect(stderr).toContain(`no recalculated results: ${refusal}`);
    expect(stderr).toContain(`no pictures of pages: ${refusal}`);
  });

  it('asks a judge that takes no pictures again without the pages', async () => {
    const { code, asked } = await grade({ 'a.pdf': await pdfOf('Text') }, ({ images }) =>
      images.length > 0 ? { status: 400 } : 0.8,
    );
    expect([code, asked.map(({ images }) => images.length).sort()]).toEqual([0, [0, 0, 1, 1]]);
  });

  it('takes no result from a workbook with a function that LibreOffice lacks', async () => {
    const { parts } = await read('a.xlsx', await xlsxOf([['=IFERROR(_xlfn.STOCKHISTORY(1,2),0)', '=A1+1']]));
    expect(parts[0].text).toMatch(/B1: =A1\+1 → \(not worked out.*LibreOffice lacks STOCKHISTORY/s);
  });

  it.each([
    ['time', { seconds: 0.001, memoryBytes: 2 ** 31 }],
    ['memory', { seconds: 60, memoryBytes: 2 ** 25 }],
  ])('loses only the pictures and the recalculation when it runs out of %s', async (_, limits) => {
    const starved = sandboxedLibreOffice({ ...limits, diskBytes: 2 ** 28 });
    expect(await read('a.xlsx', sampleDocument('uncalculated.xlsx'), starved)).toEqual({
      parts: [{ name: 'a.xlsx', text: expect.stringContaining('=SUM(A1:A2) → (not worked out') }],
      pages: [{ name: 'a.xlsx', images: [] }],
    });
  });

  it('runs no macro, in a workbook whose macro LibreOffice loads', async () => {
    const entries = unzipSync(excelFile('<row><c><v>1</v></c></row>'));
    const link =
      '<Relationship Id="vba" Type="http://schemas.microsoft.com/office/2006/relationships/vbaProject" Target="vbaProject.bin"/>';
    const links = 'xl/_rels/workbook.xml.rels';
    const workbook = zipSync({
      ...entries,
      [links]: strToU8(strFromU8(entries[links]).replace('</', `${link}</`)),
      'xl/vbaProject.bin': vbaProject(
        'Sub Auto_Open()\r\nThisComponent.Sheets(0).getCellByPosition(0, 0).Value = 4242\r\nEnd Sub',
      ),
    });

    expect(String(await converted('a.xlsx', workbook, 'fods'))).toContain('Sub Auto_Open()');

    const ours = await sandboxedLibreOffice().recalculate(workbook, new AbortController().signal);
    expect(await textOf('a.xlsx', ours)).toBe('[Sheet S]\nA1: 1');
  });

  it('prints no picture that a document links to, on the disk or on a server', async () => {
    const requests = [];
    const server = createServer(({ url }, response) => response.end(PNG, () => requests.push(url))).listen(
      0,
      '127.0.0.1',
    );
    onTestFinished(() => server.close());
    await once(server, 'listening');
    const addresses = [`file://${scratchFile('red.png', PNG)}`, `http://127.0.0.1:${server.address().port}/red.png`];
    const pictures = addresses.map(
      (_, at) => new ImageRun({ type: 'png', data: Buffer.of(at), transformation: { width: 200, height: 200 } }),
    );
    const entries = Object.entries(unzipSync(await docxOf([new Paragraph({ text: 'Text', children: pictures })])));
    const linked = entries
      .filter(([path]) => !path.endsWith('/'))
      .map(([path, bytes]) => [
        path,
        strFromU8(bytes)
          .replaceAll('r:embed', 'r:link')
          .replace(/Target="media[^"]*"/g, () => `Target="${addresses.pop()}" TargetMode="External"`),
      ]);
    const { pages } = await read('a.docx', zipOf(Object.fromEntries(linked)));
    const [red, green] = (await sharp(Buffer.from(pages[0].images[0].base64, 'base64')).stats()).channels;
    expect(red.mean - green.mean).toBeLessThan(0.5);
    expect(requests).toEqual([]);
  });
});
