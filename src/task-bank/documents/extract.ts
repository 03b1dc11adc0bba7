import { isUtf8 } from 'node:buffer';
import { fileTypeFromBuffer } from 'file-type';
import { messageOf } from '../../core/errors.ts';
import { IMAGE_TYPES, type Image } from '../../llm/model.ts';
import { type Entries, type Unpacked, unpack } from './archive.ts';
import { DOCUMENT_LIMITS, DocumentFault, type DocumentPart, type ExtractionResult } from './content.ts';
import { pictures, sideTexts } from './office-parts.ts';

/** By the entry that marks the format. Each library loads only if it is used. */
const OFFICE_READERS: Record<string, (entries: Entries) => Promise<string>> = {
  'word/document.xml': async (entries) => (await import('./docx.ts')).readDocx(entries),
  'xl/workbook.xml': async (entries) => (await import('./xlsx.ts')).readWorkbook(entries),
  'ppt/presentation.xml': async (entries) => (await import('./pptx.ts')).readPptx(entries),
};

const ARCHIVES = /^(zip|doc[xm]|xls[xm]|ppt[xm])$/;
const NEVER_TEXT = /\.(docx|xlsx|pptx|pdf|zip|png|jpe?g|gif|webp)$/i;
const CLUTTER = /(^|\/)(__MACOSX\/|__pycache__\/|\.git\/|\.DS_Store$|Thumbs\.db$|~\$)/;

/** Goes by a file's content, not its name. It may take any time and memory, so run it in a process of its own. */
export async function extract(name: string, bytes: Uint8Array): Promise<ExtractionResult> {
  const extraction = new Extraction();
  try {
    await extraction.add(name, bytes, 0);
    return { parts: extraction.parts };
  } catch (error) {
    const { reason, message } =
      error instanceof DocumentFault ? error : new DocumentFault('unreadable', `cannot be read (${messageOf(error)})`);
    return { reason, message: `${reason === 'too-large' ? name : extraction.current} ${message}.` };
  }
}

class Extraction {
  readonly parts: DocumentPart[] = [];
  /** The name of what is being read, which may lie within an archive. */
  current = '';
  readonly #unpacked: Unpacked = { entries: 0, bytes: 0 };
  readonly #images = new Set<string>();
  #characters = 0;

  async add(name: string, bytes: Uint8Array, depth: number): Promise<void> {
    this.current = name;
    const { ext: kind = '', mime } = (await fileTypeFromBuffer(bytes)) ?? {};
    if (ARCHIVES.test(kind)) return this.#addArchive(name, unpack(bytes, this.#unpacked), depth + 1);
    if (kind === 'pdf') {
      const { text, pictures } = await (await import('./pdf.ts')).readPdf(bytes);
      return this.#addDocument(name, text, pictures, depth);
    }
    if (isUtf8(bytes) && !bytes.includes(0) && !NEVER_TEXT.test(name))
      return this.#addText(name, new TextDecoder().decode(bytes));
    const mediaType = IMAGE_TYPES.find((type) => type === mime);
    if (mediaType) return this.#addImage(name, mediaType, bytes);
    const fault = kind ? `is of a kind that cannot be read (${kind})` : 'is damaged, or is text that is not in UTF-8';
    throw new DocumentFault('unreadable', fault);
  }

  async #addArchive(name: string, entries: Entries, depth: number): Promise<void> {
    if (depth > DOCUMENT_LIMITS.archiveDepth)
      throw new DocumentFault('too-large', `has archives more than ${DOCUMENT_LIMITS.archiveDepth} deep`);
    const [, read] = Object.entries(OFFICE_READERS).find(([mark]) => entries.has(mark)) ?? [];
    if (read)
      return this.#addDocument(
        name,
        [await read(entries), ...sideTexts(entries)].join('\n\n'),
        pictures(entries),
        depth,
      );
    for (const [path, bytes] of entries) if (!CLUTTER.test(path)) await this.add(`${name}/${path}`, bytes, depth);
  }

  async #addDocument(name: string, text: string, pictures: [string, Uint8Array][], depth: number): Promise<void> {
    // It may be blank, or hold only what we cannot see. A person can tell which.
    if (text.trim() === '' && pictures.length === 0) throw new DocumentFault('unreadable', 'holds no text or picture');
    this.#addText(name, text);
    for (const [place, bytes] of pictures) await this.add(`${name}/${place}`, bytes, depth);
  }

  #addText(name: string, text: string): void {
    this.#characters += text.length;
    if (this.#characters > DOCUMENT_LIMITS.characters)
      throw new DocumentFault('too-large', `holds more than ${DOCUMENT_LIMITS.characters} characters`);
    this.parts.push({ name, text: text.replace(/\r\n?/g, '\n').trimEnd() });
  }

  #addImage(name: string, mediaType: Image['mediaType'], bytes: Uint8Array): void {
    if (bytes.length > DOCUMENT_LIMITS.imageBytes)
      throw new DocumentFault('too-large', `has a picture of more than ${DOCUMENT_LIMITS.imageBytes / 2 ** 20} MB`);
    const base64 = Buffer.from(bytes).toString('base64');
    // A logo on every page is sent once.
    if (!this.#images.has(base64)) this.parts.push({ name, image: { mediaType, base64 } });
    this.#images.add(base64);
  }
}
