import type { Image } from '../../llm/model.ts';

/** A piece of a file in a form that a model can take in. */
export type DocumentPart = { name: string; text: string } | { name: string; image: Image };

export type FaultReason = 'unreadable' | 'too-large';

export interface ExtractionFailure {
  reason: FaultReason;
  message: string;
}

/** All of a file, or why there is none of it. */
export type ExtractionResult =
  { parts: DocumentPart[]; pages?: PagePictures[]; sheets?: SheetCells[] } | ExtractionFailure;

/** The first pages of a document, as they would be printed. */
export interface PagePictures {
  name: string;
  images: Image[];
  /** Of the whole document. Absent if no pictures could be made. */
  pageCount?: number;
}

/** The top left corner of a sheet, as a person sees it. */
export interface SheetCells {
  name: string;
  /** Of the whole sheet. */
  height: number;
  width: number;
  /** From A1. An empty cell is null. */
  rows: ({ text: string; formula?: string } | null)[][];
}

/** A document with pages, which may lie within an archive. */
export interface Printable {
  name: string;
  format: 'docx' | 'xlsx' | 'pptx' | 'pdf';
  bytes: Uint8Array;
  workbook?: {
    hasFormulas: boolean;
    /** Whether the text holds recalculated results in place of saved ones. The pictures must agree with it. */
    isRecalculated: boolean;
    /** Whether each sheet is visible, and small enough to be read in one picture. */
    hasSmallSheets: boolean;
    sheets: SheetCells[];
  };
}

export interface DocumentSource {
  name: string;
  size: number;
  bytes(): Promise<Uint8Array>;
  /** Whether to make pictures of its pages, where that can be done. */
  wantsPages?: boolean;
  /** Whether to give a workbook's `sheets`. */
  wantsSheets?: boolean;
}

/** Hands over each reading in turn, so that only what is kept stays in memory. */
export type DocumentReader = (
  sources: DocumentSource[],
  signal: AbortSignal | undefined,
  take: (source: DocumentSource, reading: ExtractionResult) => void,
) => Promise<void>;

/** The parts of the file `name` as one text, for a reader who is shown no pictures. */
export const asText = (name: string, parts: DocumentPart[]): string =>
  parts
    .map((part) => {
      if ('image' in part) return `[${part.name} has a picture, which cannot be shown here.]`;
      return part.name === name ? part.text : `[${part.name}]\n${part.text}`;
    })
    .join('\n\n');

const MB = 2 ** 20;

export const DOCUMENT_LIMITS = {
  fileBytes: 100 * MB,
  archiveEntries: 5_000,
  unpackedBytes: 256 * MB,
  archiveDepth: 3,
  characters: 5_000_000,
  /** 5 MB in base64, which is all that Anthropic accepts. */
  imageBytes: 3.75 * MB,
  /** Anthropic refuses a picture with a longer side. */
  imagePixels: 8_000,
  /** In one question. Anthropic takes more only if they are small. */
  images: 20,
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

export const NO_CONTENT = 'holds no text or picture';

export const tooMuchText = (): DocumentFault =>
  new DocumentFault('too-large', `holds more than ${DOCUMENT_LIMITS.characters} characters`);
