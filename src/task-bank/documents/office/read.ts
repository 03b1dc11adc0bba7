import type { Entries } from '../archive.ts';
import { DocumentFault, type Printable } from '../content.ts';
import { readDocx } from './docx.ts';
import { OfficePackage, type OfficePart } from './package.ts';
import { readPptx } from './pptx.ts';
import { readWorkbook } from './xlsx.ts';

export interface OfficeText extends Pick<Printable, 'format' | 'workbook'> {
  text: string;
  /** The pictures and embedded files that the text refers to, by path. */
  attachments: Map<string, Uint8Array>;
}

/** Nothing if the archive is no Office file. `recalculated` is LibreOffice's copy of a workbook. */
export function readOffice(entries: Entries, recalculated?: Entries): OfficeText | undefined {
  const main = mainPartOf(entries);
  if (!main) return undefined;
  const { attachments } = main.file;
  switch (main.path.endsWith('.bin') ? 'binary' : main.xml.tag) {
    case 'document':
      return { format: 'docx', text: readDocx(main), attachments };
    case 'presentation':
      return { format: 'pptx', text: readPptx(main), attachments };
    case 'workbook':
      return { format: 'xlsx', ...readWorkbook(main, recalculated && mainPartOf(recalculated)), attachments };
    default:
      throw new DocumentFault('unreadable', 'is damaged, or is a kind of Office file that cannot be read');
  }
}

function mainPartOf(entries: Entries): OfficePart | undefined {
  const file = new OfficePackage(entries);
  const usual = ['word/document.xml', 'xl/workbook.xml', 'ppt/presentation.xml'].map((path) => file.part(path));
  return [...file.part('').allRelated('officeDocument'), ...usual.filter(({ exists }) => exists)][0];
}
