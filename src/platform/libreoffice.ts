import { existsSync } from 'node:fs';
import type { PagePictures, Printable } from '../task-bank/documents/content.ts';
import { failureOf, runSandboxed } from './sandbox/sandbox.ts';

/** Each method rejects if the file is too much for LibreOffice, or once `signal` aborts. */
export interface LibreOffice {
  /** For all the documents in one file. */
  seconds: number;
  /** A copy of the workbook with every formula worked out afresh. */
  recalculate(workbook: Uint8Array, signal: AbortSignal): Promise<Uint8Array>;
  print(document: Printable, mostPages: number, signal: AbortSignal): Promise<PagePictures>;
}

const MB = 2 ** 20;
const LIMITS = { seconds: 60, memoryBytes: 2048 * MB, diskBytes: 256 * MB };
const MOST_OUTPUT_BYTES = 64 * MB;
/** The longer side of a page. Text of 8 points can be read, and providers scale larger pictures down. */
const PAGE_PIXELS = 1_400;

/** Import filters are named, so that a file cannot choose another of LibreOffice's many parsers. */
const FILTERS = { docx: 'MS Word 2007 XML', xlsx: 'Calc MS Excel 2007 XML', pptx: 'Impress MS PowerPoint 2007 XML' };
const SHEETS_WHOLE = 'pdf:calc_pdf_Export:{"SinglePageSheets":{"type":"boolean","value":"true"}}';

/* The scripts read the document from standard input. No word of theirs comes from it. */

const CONVERT = `mkdir -p /tmp/profile/user && printf %s "$1" > /tmp/profile/user/registrymodifications.xcu
cat > "/tmp/document.$2"
soffice -env:UserInstallation=file:///tmp/profile --headless --norestore --infilter="$3" --convert-to "$4" "/tmp/document.$2" >&2`;

/** Prints the number of pages, and then each picture in base64, a line each. */
const toPictures = (mostPages: number): string => `pdfinfo document.pdf | sed -n 's/^Pages: *//p' | tail -n 1
pdftoppm -jpeg -jpegopt quality=85 -cropbox -scale-to ${PAGE_PIXELS} -l ${mostPages} document.pdf page
for page in page-*.jpg; do base64 -w 0 "$page"; echo; done`;

/** A new profile's settings: no macros, no updates of links, and formulas worked out always or never. */
function profile(recalculates: boolean): string {
  const settings = [
    ['Common/Security/Scripting', 'DisableMacrosExecution', true],
    ['Common/Security/Scripting', 'BlockUntrustedRefererLinks', true],
    ['Calc/Content/Update', 'Link', 1],
    ['Calc/Formula/Load', 'OOXMLRecalcMode', recalculates ? 0 : 1],
  ];
  const items = settings.map(
    ([path, name, value]) =>
      `<item oor:path="/org.openoffice.Office.${path}"><prop oor:name="${name}"><value>${value}</value></prop></item>`,
  );
  return `<oor:items xmlns:oor="http://openoffice.org/2001/registry">${items.join('')}</oor:items>`;
}

export const isLibreOfficeInstalled = (): boolean =>
  ['soffice', 'pdftoppm', 'bwrap'].every((program) => existsSync(`/usr/bin/${program}`));

/**
 * LibreOffice and Poppler, started in a new sandbox for each document.
 *
 * @example const { images } = await sandboxedLibreOffice().print({ name, format: 'docx', bytes }, 20, signal);
 */
export function sandboxedLibreOffice(limits = LIMITS): LibreOffice {
  async function run(script: string, values: string[], input: Uint8Array, signal: AbortSignal): Promise<string> {
    const result = await runSandboxed(['sh', '-ec', script, 'sh', ...values], {
      limits,
      input,
      outputBytes: MOST_OUTPUT_BYTES,
      signal,
    });
    if (result.code !== 0 || result.passed) throw new Error(signal.aborted ? 'it ran out of time' : failureOf(result));
    if (result.stdout.length > MOST_OUTPUT_BYTES) throw new Error('its result is too large');
    return result.stdout;
  }

  return {
    seconds: limits.seconds,

    async recalculate(workbook, signal) {
      const values = [profile(true), 'xlsx', FILTERS.xlsx, 'xlsx'];
      return Buffer.from(await run(`${CONVERT}\nbase64 -w 0 document.xlsx`, values, workbook, signal), 'base64');
    },

    async print({ name, format, bytes, workbook }, mostPages, signal) {
      // Printed pages would cut a sheet's charts and tables in pieces.
      const target = workbook?.hasSmallSheets ? SHEETS_WHOLE : 'pdf';
      const values =
        format === 'pdf' ? [] : [profile(workbook?.isRecalculated ?? false), format, FILTERS[format], target];
      const script = `${format === 'pdf' ? 'cat > document.pdf' : CONVERT}\n${toPictures(mostPages)}`;
      const [pageCount, ...pages] = (await run(script, values, bytes, signal)).trim().split('\n');
      return {
        name,
        pageCount: Number(pageCount),
        images: pages.map((base64) => ({ mediaType: 'image/jpeg', base64 })),
      };
    },
  };
}
