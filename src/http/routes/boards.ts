import { z } from 'zod';
import { boardSchema, describeBoard } from '../../board/leaderboard/answers/board.ts';
import { boardChangesSchema, newBoardSchema } from '../../board/ledger/board.ts';
import { Refusal } from '../../core/errors.ts';
import { API, BOARD, Created, route } from '../route.ts';

export const boardRoutes = [
  route({
    name: 'listBoards',
    method: 'get',
    path: `${API}/boards`,
    role: 'public',
    summary: 'The public boards, and with a key the private ones that it opens',
    returns: z.object({ boards: z.array(boardSchema) }),
    handle: async (call) => ({ boards: (await call.boards.views(call)).map(describeBoard) }),
  }),
  route({
    name: 'createBoard',
    method: 'post',
    path: `${API}/boards`,
    role: 'operator',
    summary: 'Open a board',
    body: newBoardSchema,
    returns: boardSchema,
    creates: true,
    async handle({ boards, body, ...access }) {
      if (!(await boards.createIfAbsent(body)))
        throw Refusal.of('conflict', [{ field: 'id', message: `"${body.id}" is already a board` }]);
      return new Created(describeBoard(await boards.view(body.id, access)));
    },
  }),
  route({
    name: 'updateBoard',
    method: 'patch',
    path: BOARD,
    role: 'operator',
    summary: "Change a board's title, description, visibility, rules, applications, model, assignment or parameters",
    description:
      'A new model, assignment or parameters go into the ledger and apply to all episodes. Earlier boards keep theirs.',
    body: boardChangesSchema,
    returns: boardSchema,
    async handle({ boards, view, body, ...access }) {
      await view.ledger.change(body);
      return describeBoard(await boards.view(view.board, access));
    },
  }),
];
