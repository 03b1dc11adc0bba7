import type { Image } from '../../llm/model.ts';
import type { DocumentPart, DocumentReader, FaultReason } from '../documents/content.ts';
import type { NamedFile } from '../documents/named-file.ts';

/** Anthropic takes more pictures only if they are small, and a request of 32 MB at most, in base64. */
const [MOST_IMAGES, MOST_IMAGE_MEGABYTES] = [20, 17];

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

/** The files that go into one question. Each goes in whole or not at all. */
export class Evidence {
  readonly images: Image[] = [];
  readonly #access: FileAccess;
  readonly #mostCharacters: number;
  #characters = 0;

  constructor(access: FileAccess, mostCharacters: number) {
    this.#access = access;
    this.#mostCharacters = mostCharacters;
  }

  async quote(files: NamedFile[], signal?: AbortSignal): Promise<QuotedFiles> {
    const lines: string[] = [];
    const omissions: OmittedFile[] = [];
    let isBlank = true;
    const sources = files.map((file) => ({ ...file, bytes: () => this.#access.bytesOf(file) }));
    await this.#access.read(sources, signal, ({ name }, reading) => {
      if (!('parts' in reading)) return void omissions.push({ name, ...reading });
      const excess = this.#excessOf(reading.parts);
      if (excess)
        return void omissions.push({ name, reason: 'too-large', message: `${name} does not fit: ${excess}.` });
      isBlank &&= reading.parts.every((part) => 'text' in part && part.text.trim() === '');
      for (const part of reading.parts) lines.push(this.#add(part));
    });
    return { lines: lines.join('\n'), omissions, isBlank: isBlank && omissions.length === 0 };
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
