import { z } from 'zod';
import { keySchema, newKeySchema } from '../../board/access/keys.ts';
import { Refusal } from '../../core/errors.ts';
import { API, Created, route } from '../route.ts';

export const keyRoutes = [
  route({
    name: 'createKey',
    keptReply: 'anonymous',
    method: 'post',
    path: `${API}/keys`,
    role: 'operator',
    summary: 'Make a key',
    description: 'The key is in this answer and nowhere else: only its hash is stored.',
    body: newKeySchema,
    returns: keySchema.extend({ key: z.string() }),
    creates: true,
    async handle({ keys, boards, body, ...access }) {
      const known = (await boards.views(access)).map(({ board }) => board);
      const unknown = body.boards?.find((board) => !known.includes(board));
      if (unknown) throw Refusal.of('invalid', [{ field: 'boards', message: `there is no board "${unknown}"` }]);
      return new Created(await keys.create(body));
    },
  }),
  route({
    name: 'listKeys',
    method: 'get',
    path: `${API}/keys`,
    role: 'operator',
    summary: 'List keys, revoked ones too',
    returns: z.object({ keys: z.array(keySchema) }),
    handle: async ({ keys }) => ({ keys: await keys.list() }),
  }),
  route({
    name: 'revokeKey',
    method: 'delete',
    path: `${API}/keys/{id}`,
    role: 'operator',
    summary: 'Revoke a key, at once',
    params: z.object({ id: z.string() }),
    returns: keySchema,
    handle: ({ keys, params }) => keys.revoke(params.id),
  }),
];
