import { buffer } from 'node:stream/consumers';
import pLimit, { type LimitFunction } from 'p-limit';
import { Refusal } from '../core/errors.ts';
import type { FileStore } from '../files/store.ts';
import type { SessionBytes } from '../gym/runtime/files.ts';
import { asText, type DocumentReader, type ExtractionResult } from '../task-bank/documents/content.ts';
import type { FilePreview } from './schema.ts';
import type { LiveStore } from './store.ts';

/** The owner of a session's files in the file store. */
export const ownerOf = (id: string): string => `live session ${id}`;

const PREVIEW_CHARACTERS = 200_000;

export interface PreviewRequest {
  hash: string;
  name: string;
  /** Pictures of its pages take some seconds to make. */
  pages?: boolean;
}

/** The bytes behind live sessions' shared folders. A session reaches only those that it put there. */
export class LiveFolders {
  readonly #store: Pick<LiveStore, 'session'>;
  readonly #files: FileStore;
  readonly #readDocuments: DocumentReader;
  /** One preview at a time for each session, since all share the reader with the judges. */
  readonly #previews = new Map<string, LimitFunction>();

  constructor(store: Pick<LiveStore, 'session'>, files: FileStore, readDocuments: DocumentReader) {
    this.#store = store;
    this.#files = files;
    this.#readDocuments = readDocuments;
  }

  bytesOf(id: string): SessionBytes {
    const [files, owner] = [this.#files, ownerOf(id)];
    const checked = (hash: string): Promise<AsyncIterable<Uint8Array>> => this.download(id, hash);
    return {
      put: async (bytes) => {
        const stored = await files.put(owner, bytes);
        if (await this.#store.session(id)) return stored;
        await files.release(owner);
        throw new Refusal('not-found', 'The session has been erased.');
      },
      async *read(hash) {
        yield* await checked(hash);
      },
      sizeOf: (hash) => files.sizeOf(owner, hash),
    };
  }

  /** Refuses before the first byte, so that an answer can still carry the error. */
  async download(id: string, hash: string): Promise<AsyncIterable<Uint8Array>> {
    await this.#sizeOf(id, hash);
    return this.#files.read(hash);
  }

  async preview(id: string, { hash, name, pages }: PreviewRequest, signal: AbortSignal): Promise<FilePreview> {
    const size = await this.#sizeOf(id, hash);
    const source = { name, size, bytes: () => buffer(this.#files.read(hash)), wantsPages: pages, wantsSheets: true };
    const inTurn = this.#previews.get(id) ?? pLimit(1);
    this.#previews.set(id, inTurn);
    let preview: FilePreview | undefined;
    await inTurn(async () => {
      try {
        await this.#readDocuments([source], signal, (_, reading) => {
          preview = previewOf(name, reading);
        });
      } finally {
        if (inTurn.pendingCount === 0) this.#previews.delete(id);
      }
    });
    return preview as FilePreview;
  }

  async #sizeOf(id: string, hash: string): Promise<number> {
    const size = await this.#files.sizeOf(ownerOf(id), hash);
    if (size === undefined) throw new Refusal('not-found', 'This session has no such file.');
    return size;
  }
}

function previewOf(name: string, reading: ExtractionResult): FilePreview {
  if (!('parts' in reading)) return { text: '', isCut: false, sheets: [], pages: [], problem: reading.message };
  const text = asText(name, reading.parts);
  const printed = reading.pages?.find((document) => document.name === name);
  return {
    text: text.slice(0, PREVIEW_CHARACTERS),
    isCut: text.length > PREVIEW_CHARACTERS,
    sheets: reading.sheets ?? [],
    pages: printed?.images.map(({ base64 }) => base64) ?? [],
    pageCount: printed?.pageCount,
  };
}
