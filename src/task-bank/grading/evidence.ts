import type { Image } from '../../llm/model.ts';
import {
  DOCUMENT_LIMITS,
  type DocumentPart,
  type DocumentReader,
  type FaultReason,
  type PagePictures,
} from '../documents/content.ts';
import type { NamedFile } from '../documents/named-file.ts';

/** Anthropic takes a request of 32 MB at most, in base64. */
const [MOST_IMAGES, MOST_IMAGE_MEGABYTES] = [DOCUMENT_LIMITS.images, 17];

export interface FileAccess {
  bytesOf(file: NamedFile): Promise<Uint8Array>;
  read: DocumentReader;
}

export interface OmittedFile {
  name: string;
  reason: FaultReason;
  message: string;
}

export interface QuotedFiles {
  /** A JSON object on each line, so that nothing in a file can pass for the text around it. */
  lines: string;
  omissions: OmittedFile[];
  isBlank: boolean;
}

/** Pictures of pages, which follow the files' own pictures. */
export interface QuotedPages {
  lines: string;
  images: Image[];
}

/** The files that go into one question. Each goes in whole or not at all. */
export class Evidence {
  readonly images: Image[] = [];
  readonly #access: FileAccess;
  readonly #mostCharacters: number;
  readonly #pages: PagePictures[] = [];
  #characters = 0;

  constructor(access: FileAccess, mostCharacters: number) {
    this.#access = access;
    this.#mostCharacters = mostCharacters;
  }

  async quote(files: NamedFile[], signal?: AbortSignal, { wantsPages = false } = {}): Promise<QuotedFiles> {
    const lines: string[] = [];
    const omissions: OmittedFile[] = [];
    let isBlank = true;
    const sources = files.map((file) => ({ ...file, wantsPages, bytes: () => this.#access.bytesOf(file) }));
    await this.#access.read(sources, signal, ({ name }, reading) => {
      if (!('parts' in reading)) return void omissions.push({ name, ...reading });
      const excess = this.#excessOf(reading.parts);
      if (excess)
        return void omissions.push({ name, reason: 'too-large', message: `${name} does not fit: ${excess}.` });
      isBlank &&= reading.parts.every((part) => 'text' in part && part.text.trim() === '');
      for (const part of reading.parts) lines.push(this.#add(part));
      this.#pages.push(...(reading.pages ?? []));
    });
    return { lines: lines.join('\n'), omissions, isBlank: isBlank && omissions.length === 0 };
  }

  /** Call it last: pages get only the room that is left, which the documents share evenly. Those left out are named. */
  quotePages(): QuotedPages {
    const fitting: DocumentPart[] = [];
    const documents = this.#pages.map((document) => ({ ...document, shown: 0 }));
    for (let page = 0; page < MOST_IMAGES; page++) {
      for (const document of documents) {
        const part = { name: document.name, image: document.images[page] };
        if (!part.image || document.shown < page || this.#excessOf([...fitting, part])) continue;
        fitting.push(part);
        document.shown++;
      }
    }
    const images: Image[] = [];
    const lines = documents.flatMap(({ name: file, images: pages, pageCount, shown }) => {
      const quoted = pages
        .slice(0, shown)
        .map((image, at) => ({ file, page: at + 1, picture: this.images.length + images.push(image) }));
      const pagesNotShown = pageCount === undefined ? 'all' : `${shown + 1} to ${pageCount}`;
      return shown === pageCount ? quoted : [...quoted, { file, pagesNotShown }];
    });
    return { lines: lines.map((line) => JSON.stringify(line)).join('\n'), images };
  }

  #add(part: DocumentPart): string {
    if ('image' in part) return JSON.stringify({ file: part.name, picture: this.images.push(part.image) });
    this.#characters += part.text.length;
    return JSON.stringify({ file: part.name, text: part.text });
  }

  #excessOf(parts: DocumentPart[]): string | undefined {
    const characters = parts.reduce((sum, part) => sum + ('text' in part ? part.text.length : 0), this.#characters);
    const images = [...this.images, ...parts.flatMap((part) => ('image' in part ? part.image : []))];
    if (characters > this.#mostCharacters) return `a judge takes ${this.#mostCharacters} characters in all`;
    if (images.length > MOST_IMAGES) return `a judge takes ${MOST_IMAGES} pictures in all`;
    const megabytes = images.reduce((sum, { base64 }) => sum + Buffer.byteLength(base64, 'base64'), 0) / 2 ** 20;
    return megabytes > MOST_IMAGE_MEGABYTES ? `a judge takes ${MOST_IMAGE_MEGABYTES} MB of pictures in all` : undefined;
  }
}
