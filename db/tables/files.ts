export interface FileTables {
  /** `hash` is null until the last chunk is in. */
  files: { id: string; hash: string | null; size: number; started_at: number };
  file_chunks: { file: string; position: number; bytes: Uint8Array };
  file_references: { owner: string; hash: string };
  /** `breakdown` and `record` are JSON. The other columns repeat parts of `record`, to search and add up by. */
  evidence: {
    board: string;
    number: number;
    session: string | null;
    vendor: string | null;
    vendor_bytes: number;
    breakdown: string | null;
    record: string;
  };
}
