import { readFileSync } from 'node:fs';
import { Document, Packer, Paragraph } from 'docx';
import { strToU8, zipSync } from 'fflate';
import { PDFDocument } from 'pdf-lib';
import writeXlsxFile from 'write-excel-file/node';
import { extract } from '../../src/task-bank/documents/extract.ts';

/** All the text that a judge is sent of a file. */
export async function textOf(name, bytes) {
  const { parts, message } = await extract(name, bytes);
  if (!parts) throw new Error(message);
  return parts.flatMap(({ text }) => text ?? []).join('\n');
}

export const sampleDocument = (name) => readFileSync(new URL(`../fixtures/documents/${name}`, import.meta.url));

/* Real files, each written by another library than the one that reads it. */

/** From lines of text, or from the `docx` package's own elements. */
export const docxOf = (content, section = {}) =>
  Packer.toBuffer(
    new Document({
      sections: [
        {
          ...section,
          children: Array.isArray(content) ? content : content.split('\n').map((line) => new Paragraph(line)),
        },
      ],
    }),
  );

/** Text that begins with = is a formula. */
export const xlsxOf = (rows) =>
  writeXlsxFile(
    rows.map((row) => row.map((value) => (/^=/.test(value) ? { type: 'Formula', value: value.slice(1) } : value))),
  ).toBuffer();

/** A page for each text, or for each function that draws on one. */
export async function pdfOf(...pages) {
  const pdf = await PDFDocument.create();
  for (const content of pages) {
    const page = pdf.addPage();
    if (typeof content === 'string') page.drawText(content, { x: 50, y: 750, size: 12 });
    else await content(page, pdf);
  }
  return Buffer.from(await pdf.save());
}

export const zipOf = (files) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(
        Object.entries(files).map(([name, content]) => [
          name,
          typeof content === 'string' ? strToU8(content) : content,
        ]),
      ),
    ),
  );

/** A workbook as Excel saves it, with values beside its formulas. */
export const workbookOf = (cells, more = {}) =>
  zipOf({
    'xl/workbook.xml': `<workbook><sheets><sheet name="S" sheetId="1" r:id="r1"/></sheets><definedNames><definedName name="all">S!$A$1:$XFD$1048576</definedName></definedNames></workbook>`,
    'xl/_rels/workbook.xml.rels':
      '<Relationships><Relationship Id="r1" Target="worksheets/sheet1.xml"/></Relationships>',
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${cells}</sheetData><drawing r:id="r9"/></worksheet>`,
    ...more,
  });

/** 40 by 40 pixels, all (200, 30, 60). */
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAACgAAAAoCAIAAAADnC86AAAACXBIWXMAAAPoAAAD6AG1e1JrAAAAMElEQVR42u3NQQkAAAgEsEtiEvtjLEsIfgb7L1P9ImKxWCwWi8VisVgsFovFYvFdvDRDFOpP3L+MAAAAAElFTkSuQmCC',
  'base64',
);
