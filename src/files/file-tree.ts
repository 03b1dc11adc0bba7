/** Files and folders by their paths: those on a disk, or those that were picked in a browser. Links are followed. */
export interface FileTree {
  isFile(path: string): boolean;
  isFolder(path: string): boolean;
  isLink(path: string): boolean;
  /** The absolute path, with every link followed. */
  realPathOf(path: string): string;
  namesIn(folder: string): string[];
  sizeOf(path: string): number;
  /** Refuses a file of more than `mostBytes` without reading it. `ifLarger` completes that message. */
  bytesOf(path: string, limit: { mostBytes: number; ifLarger?: string }): Uint8Array;
  textOf(path: string): string;
  /** For an upload, which need not hold the whole file in memory. */
  blobOf(path: string): Promise<Blob>;
}
