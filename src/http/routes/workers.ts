import { z } from 'zod';
import { label } from '../../board/episodes/fields.ts';
import { OPERATOR_SOURCE } from '../../board/ledger/store.ts';
import { Refusal } from '../../core/errors.ts';
import { BOARD, route } from '../route.ts';

export const workerRoutes = [
  route({
    name: 'findWorker',
    method: 'get',
    path: `${BOARD}/workers`,
    role: 'operator',
    summary: "Find a worker's pseudonym",
    query: z.strictObject({
      id: label.describe('The worker id as it was posted.'),
      vendor: label.optional().describe('The vendor that posted it. Default: the operator.'),
    }),
    returns: z.object({ pseudonym: z.string() }),
    async handle({ view, query: { id, vendor = OPERATOR_SOURCE } }) {
      const [worker] = await view.ledger.store.workersById(view.board, vendor, [id]);
      if (!worker)
        throw new Refusal(
          'not-found',
          `No worker of that id was posted by ${vendor || 'the operator'}, or it has been erased.`,
        );
      return { pseudonym: worker.pseudonym };
    },
  }),
  route({
    name: 'eraseWorker',
    method: 'delete',
    path: `${BOARD}/workers/{pseudonym}`,
    role: 'operator',
    summary: "Erase a worker's identity",
    description: 'Deletes the posted worker id, and the ids, metadata and times of their episodes. The scores stay.',
    params: z.object({ pseudonym: label }),
    returns: z.object({ sequence: z.int() }),
    handle: async ({ view, params }) => ({ sequence: await view.ledger.eraseWorker(params.pseudonym) }),
  }),
];
