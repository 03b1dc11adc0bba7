import { z } from 'zod';
import { type Key, keySchema, newKeySchema } from '../../board/access/keys.ts';
import { Refusal } from '../../core/errors.ts';
import { bearerToken } from '../headers.ts';
import { API, type Call, Created, route } from '../route.ts';

type AnyCall = Call<unknown, unknown, unknown>;

/** The key that a request was sent with. */
export const keyOfCall = ({ keys, header }: AnyCall): Promise<Key> => keys.find(bearerToken(header('authorization')));

export async function checkBoardsExist(call: AnyCall, ids: string[] = []): Promise<void> {
  const known = (await call.boards.views(call)).map(({ board }) => board);
  const unknown = ids.find((board) => !known.includes(board));
  if (unknown) throw Refusal.of('invalid', [{ field: 'boards', message: `there is no board "${unknown}"` }]);
}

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
    async handle(call) {
      await checkBoardsExist(call, call.body.boards);
      return new Created(await call.keys.create(call.body));
    },
  }),
  route({
    name: 'getOwnKey',
    method: 'get',
    path: `${API}/key`,
    role: 'vendor',
    summary: 'Whose key this is, and which boards it opens',
    returns: keySchema,
    handle: keyOfCall,
  }),
  route({
    name: 'replaceKey',
    keptReply: 'anonymous',
    method: 'post',
    path: `${API}/key/replace`,
    role: 'vendor',
    summary: 'Replace your own key',
    description: 'The old key works until the new one is first used. Asking again revokes a new key that is unused.',
    returns: keySchema.extend({ key: z.string() }),
    creates: true,
    handle: async (call) => new Created(await call.keys.replace(await keyOfCall(call))),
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
