interface Wording {
  /** The choice to make in the user's "Save as" dialog. */
  saveAs?: string;
  errorOf?: (message: string) => Error;
}

const BYTE_ORDER_MARKS: Record<string, string> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };

/** UTF-8, unless a byte-order mark says UTF-16, as in Excel's "Unicode Text" and Qualtrics's TSV. */
export const encodingOf = (bytes: Uint8Array): string => BYTE_ORDER_MARKS[bytes.subarray(0, 2).join()] ?? 'utf-8';

/** Drops a byte-order mark, and refuses another encoding rather than garble it. `subject` begins the message. */
export function decodeText(
  bytes: Uint8Array,
  subject: string,
  { saveAs = 'UTF-8', errorOf = Error }: Wording = {},
): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    throw errorOf(`${subject} is not UTF-8 text. Save it as ${saveAs}.`);
  }
}

/** The lines that are not blank, whatever ends them, numbered as an editor would. */
export const filledLines = (text: string): { line: string; number: number }[] =>
  text.split(/\r\n?|\n/).flatMap((line, at) => (line.trim() === '' ? [] : { line, number: at + 1 }));
