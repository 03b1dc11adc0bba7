import { z } from 'zod';
import { label } from '../../board/episodes/fields.ts';
import { eraseWorker, erasureSchema, noSuchWorker } from '../../board/erasure.ts';
import { boardId } from '../../board/ledger/board.ts';
import { OPERATOR_SOURCE } from '../../board/ledger/store.ts';
import { API, BOARD, route } from '../route.ts';

const postedWorker = z.strictObject({
  id: label.describe('The worker id as it was posted.'),
  vendor: label.optional().describe('The vendor that posted it. Default: the operator.'),
});

export const workerRoutes = [
  route({
    name: 'findWorker',
    method: 'get',
    path: `${BOARD}/workers`,
    role: 'operator',
    summary: "Find a worker's pseudonym",
    query: postedWorker,
    returns: z.object({ pseudonym: z.string() }),
    async handle({ view, query: { id, vendor = OPERATOR_SOURCE } }) {
      const [pseudonym] = await view.ledger.pseudonymsOf(vendor, id);
      if (!pseudonym) throw noSuchWorker(vendor);
      return { pseudonym };
    },
  }),
  route({
    name: 'eraseWorker',
    erases: true,
    keptReply: 'anonymous',
    method: 'delete',
    path: `${BOARD}/workers/{pseudonym}`,
    role: 'operator',
    summary: "Erase a worker's identity on one board",
    description:
      'Deletes the posted worker id, the ids, metadata and times of their episodes, and the live sessions or study records behind those. The scores stay.',
    params: z.object({ pseudonym: label }),
    returns: z.object({ sequence: z.int() }),
    async handle({ boards, view: { board, ledger }, params: { pseudonym } }) {
      const [worker] = await ledger.store.workersByPseudonym(board, [pseudonym]);
      if (worker) await eraseWorker(boards, { ...worker, board });
      // This refuses an unknown pseudonym, and for one that is erased already it clears the disk again.
      return { sequence: await ledger.eraseWorker(pseudonym) };
    },
  }),
  route({
    name: 'eraseWorkerById',
    erases: true,
    keptReply: 'anonymous',
    method: 'post',
    path: `${API}/erasures`,
    role: 'operator',
    summary: 'Erase a worker everywhere',
    description:
      'Reaches every board, live session, invitation and study that knows the id, and their files. The scores stay.',
    body: postedWorker.extend({
      board: boardId.optional().describe('Only this board, and what lies behind its episodes.'),
    }),
    returns: erasureSchema,
    async handle({ boards, body: { id, vendor = OPERATOR_SOURCE, board } }) {
      const erased = await eraseWorker(boards, { source: vendor, id, board });
      const { pseudonyms, ...counts } = erased;
      if (pseudonyms.length === 0 && !Object.values(counts).some(Boolean)) throw noSuchWorker(vendor);
      return erased;
    },
  }),
];
