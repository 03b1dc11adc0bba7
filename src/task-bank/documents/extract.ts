import { isUtf8 } from 'node:buffer';
import { extname } from 'node:path/posix';
import { fileTypeFromBuffer } from 'file-type';
import { messageOf } from '../../core/errors.ts';
import { IMAGE_TYPES, type Image } from '../../llm/model.ts';
import { type Unpacked, unpack } from './archive.ts';
import {
  DOCUMENT_LIMITS,
  DocumentFault,
  type DocumentPart,
  type ExtractionFailure,
  NO_CONTENT,
  type Printable,
  tooMuchText,
} from './content.ts';

const ARCHIVES = /^(zip|(do[ct]|xl[st]|p[po]t|pps)[xm])$/;
const NEVER_TEXT = /\.(docx|xlsx|pptx|pdf|zip|png|jpe?g|gif|webp)$/i;
const CLUTTER = /(^|\/)(__MACOSX\/|__pycache__\/|\.git\/|\.DS_Store$|Thumbs\.db$|~\$)/;
const LONGEST_EMBEDDED = 20_000;

export type Extracted = { parts: DocumentPart[]; printables: Printable[] } | ExtractionFailure;

/** LibreOffice's copies of workbooks, by the names of their `Printable`s. */
export type Recalculated = Map<string, Uint8Array>;

/**
 * The text and pictures of a file, going by its content and not its name. It may take any time and memory, so run it in
 * a process of its own.
 *
 * @example const { parts } = await extract('memo.docx', await readFile('memo.docx'));
 */
export async function extract(name: string, bytes: Uint8Array, recalculated?: Recalculated): Promise<Extracted> {
  const extraction = new Extraction(recalculated);
  try {
    await extraction.add(name, bytes, 0);
    return { parts: extraction.parts, printables: extraction.printables };
  } catch (error) {
    const { reason, message } = faultOf(error);
    return { reason, message: `${reason === 'too-large' ? name : extraction.current} ${message}.` };
  }
}

const faultOf = (error: unknown): DocumentFault =>
  error instanceof DocumentFault ? error : new DocumentFault('unreadable', `cannot be read (${messageOf(error)})`);

/** Each format's libraries load only if they are used. */
class Extraction {
  readonly parts: DocumentPart[] = [];
  readonly printables: Printable[] = [];
  /** The name of what is being read, which may lie within an archive. */
  current = '';
  readonly #recalculated: Recalculated | undefined;
  readonly #unpacked: Unpacked = { entries: 0, bytes: 0 };
  /** The name under which each picture was sent. */
  readonly #images = new Map<string, string>();
  #characters = 0;

  constructor(recalculated: Recalculated | undefined) {
    this.#recalculated = recalculated;
  }

  async add(name: string, bytes: Uint8Array, depth: number): Promise<void> {
    this.current = name;
    const { ext: kind = '', mime } = (await fileTypeFromBuffer(bytes)) ?? {};
    if (ARCHIVES.test(kind)) return this.#addArchive(name, bytes, depth + 1);
    if (kind === 'pdf') {
      const { text, attachments } = await (await import('./pdf.ts')).readPdf(bytes);
      return this.#addDocument({ name, format: 'pdf', bytes }, text, attachments, depth);
    }
    if (isUtf8(bytes) && !bytes.includes(0) && !NEVER_TEXT.test(name))
      return this.#addText(name, new TextDecoder().decode(bytes));
    const mediaType = IMAGE_TYPES.find((type) => type === mime);
    if (mediaType) return this.#addImage(name, mediaType, bytes);
    const fault = kind ? `is of a kind that cannot be read (${kind})` : 'is damaged, or is text that is not in UTF-8';
    throw new DocumentFault('unreadable', fault);
  }

  async #addArchive(name: string, bytes: Uint8Array, depth: number): Promise<void> {
    const entries = unpack(bytes, this.#unpacked);
    if (depth > DOCUMENT_LIMITS.archiveDepth)
      throw new DocumentFault('too-large', `has archives more than ${DOCUMENT_LIMITS.archiveDepth} deep`);
    const copy = this.#recalculated?.get(name);
    const office = (await import('./office/read.ts')).readOffice(entries, copy && unpack(copy));
    if (office) {
      const { text, attachments, ...kind } = office;
      return this.#addDocument({ name, bytes, ...kind }, text, attachments, depth);
    }
    for (const [path, bytes] of entries) if (!CLUTTER.test(path)) await this.add(`${name}/${path}`, bytes, depth);
  }

  async #addDocument(
    document: Printable,
    text: string,
    attachments: Iterable<[string, Uint8Array]>,
    depth: number,
  ): Promise<void> {
    // It may be blank, or hold only what we cannot see. A person can tell which.
    if (text.trim() === '') throw new DocumentFault('unreadable', NO_CONTENT);
    this.#addText(document.name, text);
    const printed = this.printables.push(document);
    for (const [place, bytes] of attachments) await this.#addAttachment(`${document.name}/${place}`, bytes, depth);
    // What is embedded shows on the pages of the document that holds it.
    this.printables.length = printed;
  }

  /** A logo or an embedded object that cannot be read is named, and costs nothing of the document that holds it. */
  async #addAttachment(name: string, bytes: Uint8Array, depth: number): Promise<void> {
    const notShown = (why: string): void => this.#addText(name, `[Not shown: it ${why}]`);
    if (/^\.(emf|wmf|emz|wmz|svg|pict?|eps)$/i.test(extname(name))) return notShown('is a vector drawing');
    if (/^\.bin$/i.test(extname(name))) return notShown("is another program's object");
    const before = { parts: this.parts.length, characters: this.#characters };
    // A reader sees only a corner of an embedded workbook, so its bulk must not put the document past a limit.
    const isEmbedded = /\/embeddings\/[^/]+$/i.test(name);
    try {
      const isTiff = /^\.tiff?$/i.test(extname(name));
      await this.add(name, isTiff ? await (await import('./pictures.ts')).tiffToPng(bytes) : bytes, depth);
      if (isEmbedded && this.#characters - before.characters > LONGEST_EMBEDDED)
        throw new DocumentFault('too-large', `holds more than ${LONGEST_EMBEDDED} characters`);
    } catch (error) {
      const { reason, message } = faultOf(error);
      if (reason === 'too-large' && !isEmbedded) throw error;
      for (const part of this.parts.splice(before.parts)) if ('image' in part) this.#images.delete(part.image.base64);
      this.#characters = before.characters;
      notShown(message);
    }
  }

  #addText(name: string, text: string): void {
    this.#characters += text.length;
    if (this.#characters > DOCUMENT_LIMITS.characters) throw tooMuchText();
    this.parts.push({ name, text: text.replace(/\r\n?/g, '\n').trimEnd() });
  }

  async #addImage(name: string, mediaType: Image['mediaType'], original: Uint8Array): Promise<void> {
    const bytes = await (await import('./pictures.ts')).withinPixelLimit(original);
    if (bytes.length > DOCUMENT_LIMITS.imageBytes)
      throw new DocumentFault('too-large', `has a picture of more than ${DOCUMENT_LIMITS.imageBytes / 2 ** 20} MB`);
    const base64 = Buffer.from(bytes).toString('base64');
    // A logo on every page is sent once.
    const first = this.#images.get(base64);
    if (first) return this.#addText(name, `[The same picture as ${first}]`);
    this.#images.set(base64, name);
    this.parts.push({ name, image: { mediaType, base64 } });
  }
}
