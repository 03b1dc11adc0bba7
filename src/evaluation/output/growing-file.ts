import { appendFileSync, closeSync, mkdirSync, openSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';

/** A file that is written piece by piece, under a temporary name until it is finished. Only its owner can read it. */
export class GrowingFile {
  readonly #path: string;
  readonly #draft: string;
  readonly #descriptor: number;
  #isOpen = true;

  constructor(path: string) {
    mkdirSync(dirname(path), { recursive: true });
    this.#path = path;
    this.#draft = `${path}.tmp`;
    this.#descriptor = openSync(this.#draft, 'w', 0o600);
  }

  write(text: string): void {
    appendFileSync(this.#descriptor, text);
  }

  finish(): void {
    this.#close();
    renameSync(this.#draft, this.#path);
  }

  /** Does nothing once the file is finished. */
  abandon(): void {
    this.#close();
    rmSync(this.#draft, { force: true });
  }

  #close(): void {
    if (this.#isOpen) closeSync(this.#descriptor);
    this.#isOpen = false;
  }
}
