import { z } from 'zod';
import { Refusal } from '../core/errors.ts';
import { type Access, type BoardView, SERVICE_ACCESS } from './leaderboard/view.ts';
import { OPERATOR_SOURCE, type Source } from './ledger/store.ts';

export const erasureSchema = z.object({
  pseudonyms: z
    .array(z.object({ board: z.string(), pseudonym: z.string() }))
    .describe('What the scores stay under, on each board that knew the id.'),
  liveSessions: z.int(),
  invitations: z.int(),
  studies: z.int(),
});

export type Erased = z.output<typeof erasureSchema>;

/**
 * Erases a worker from a part of the service other than the boards, and counts what it erased. Given a board, it
 * erases only what lies behind that board's episodes. It must be safe to repeat.
 */
export type WorkerEraser = (worker: string, board?: string) => Promise<Partial<Omit<Erased, 'pseudonyms'>>>;

interface ErasableBoards {
  workerErasers: WorkerEraser[];
  view(id: string, access: Access): Promise<BoardView>;
  views(access: Access): Promise<BoardView[]>;
}

/**
 * Erases a worker, by the id that `source` gave them, from every board or one, and from all else that knows them.
 *
 * @example
 * const { pseudonyms, liveSessions } = await eraseWorker(boards, { source: OPERATOR_SOURCE, id: 'ada' });
 */
export async function eraseWorker(
  boards: ErasableBoards,
  { source, id, board }: { source: Source; id: string; board?: string },
): Promise<Erased> {
  const erased: Erased = { pseudonyms: [], liveSessions: 0, invitations: 0, studies: 0 };

  // The boards go last: the others could post the id again, and a retry by pseudonym still needs to find it.
  if (source === OPERATOR_SOURCE)
    for (const erase of boards.workerErasers) Object.assign(erased, await erase(id, board));
  const views = board === undefined ? await boards.views(SERVICE_ACCESS) : [await boards.view(board, SERVICE_ACCESS)];
  for (const view of views) {
    for (const pseudonym of await view.ledger.pseudonymsOf(source, id)) {
      await view.ledger.eraseWorker(pseudonym);
      erased.pseudonyms.push({ board: view.board, pseudonym });
    }
  }
  return erased;
}

export const noSuchWorker = (source: Source): Refusal =>
  new Refusal('not-found', `No worker of that id was posted by ${source || 'the operator'}, or it has been erased.`);
