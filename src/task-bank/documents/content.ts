import type { Image } from '../../llm/model.ts';

/** A piece of a file in a form that a model can take in. */
export type DocumentPart = { name: string; text: string } | { name: string; image: Image };

export type FaultReason = 'unreadable' | 'too-large';

/** All of a file, or why there is none of it. */
export type ExtractionResult = { parts: DocumentPart[] } | { reason: FaultReason; message: string };

export interface DocumentSource {
  name: string;
  size: number;
  bytes(): Promise<Uint8Array>;
}

/** Hands over each reading in turn, so that only what is kept stays in memory. */
export type DocumentReader = (
  sources: DocumentSource[],
  signal: AbortSignal | undefined,
  take: (source: DocumentSource, reading: ExtractionResult) => void,
) => Promise<void>;

const MB = 2 ** 20;

export const DOCUMENT_LIMITS = {
  fileBytes: 100 * MB,
  archiveEntries: 5_000,
  unpackedBytes: 256 * MB,
  archiveDepth: 3,
  characters: 5_000_000,
  /** 5 MB in base64, which is all that Anthropic accepts. */
  imageBytes: 3.75 * MB,
  seconds: 60,
  heapMegabytes: 1024,
} as const;

/** The message completes a sentence that begins with the file's name. */
export class DocumentFault extends Error {
  constructor(
    readonly reason: FaultReason,
    message: string,
  ) {
    super(message);
  }
}
