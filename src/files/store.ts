export interface StoredFile {
  /** SHA-256 of the content, as hexadecimal. */
  hash: string;
  size: number;
}

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Files by content. An owner is any name, such as `submission 7`, and a file is erased with its last owner. */
export interface FileStore {
  /** Holds one chunk in memory at a time. If `bytes` fails, nothing is kept. */
  put(owner: string, bytes: Bytes): Promise<StoredFile>;
  /** Adds an owner to files that are stored. False, with nothing changed, if one of them is not. */
  share(owner: string, hashes: string[]): Promise<boolean>;
  read(hash: string): AsyncIterable<Uint8Array>;
  /** Undefined unless the file is this owner's. */
  sizeOf(owner: string, hash: string): Promise<number | undefined>;
  /** Removes the owner from its files: all of them, or those named. */
  release(owner: string, hashes?: string[]): Promise<void>;
}
