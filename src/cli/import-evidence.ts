import { openAsBlob, realpathSync, statSync } from 'node:fs';
import { basename, resolve, sep } from 'node:path';
import type { EpisodeFile } from '../board/episodes/files/read-episodes.ts';
import type { RowProblem } from '../board/episodes/files/row-reader.ts';
import { ApiError, type BoardClient } from '../client/index.ts';
import { EVIDENCE_LIMITS } from '../evidence/store.ts';
import type { Recorded } from '../importing/upload.ts';
import { tell } from './output.ts';

/** The files that an episode file's `evidence` column names, as paths within one folder. */
export class NamedEvidence {
  readonly #named: Map<number, string[]>;
  readonly #column: string | undefined;
  readonly #folder: string;

  constructor({ evidence = new Map(), mapping }: EpisodeFile, folder: string) {
    this.#named = evidence;
    this.#column = mapping.evidence;
    this.#folder = folder;
  }

  /** The rows that name a file which cannot be attached. */
  problems(): RowProblem[] {
    return [...this.#named].flatMap(([row, paths]) =>
      paths.flatMap((path, at) => {
        const isTwin = paths.slice(0, at).some((other) => basename(other) === basename(path));
        const fault = isTwin ? 'has the name of another file of this row' : this.#faultOf(path);
        return fault ? { row, column: this.#column, cause: `${JSON.stringify(path.slice(0, 200))} ${fault}` } : [];
      }),
    );
  }

  /** Resolves to the number of files that the episodes now hold. One that is refused is named, and sets the exit code. */
  async attach(board: BoardClient, recorded: Map<number, Recorded>): Promise<number> {
    let attached = 0;
    for (const [row, { number }] of recorded) {
      for (const path of this.#named.get(row) ?? []) {
        try {
          await board.attachEvidence(number, basename(path), await openAsBlob(resolve(this.#folder, path)));
          attached++;
        } catch (error) {
          if (!(error instanceof ApiError) || error.status >= 500) throw error;
          tell(`row ${row}: ${path} was not attached. ${error.message}`);
          process.exitCode = 1;
        }
      }
    }
    return attached;
  }

  #faultOf(path: string): string | undefined {
    try {
      const [real, folder] = [realpathSync(resolve(this.#folder, path)), realpathSync(this.#folder)];
      // A file from someone else must not be able to name, and so upload, whatever is on this computer.
      if (!real.startsWith(folder.endsWith(sep) ? folder : folder + sep))
        return `is outside ${folder}; to allow it, name a folder that holds it with --evidence-folder`;
      const stats = statSync(real);
      if (!stats.isFile()) return 'is not a file';
      if (stats.size === 0) return 'is empty';
      const most = EVIDENCE_LIMITS.fileBytes;
      return stats.size > most ? `is larger than ${most / 2 ** 20} MB` : undefined;
    } catch {
      return `is not a file in ${resolve(this.#folder)}`;
    }
  }
}
