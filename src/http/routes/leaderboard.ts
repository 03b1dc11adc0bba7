import { z } from 'zod';
import { agentId, label } from '../../board/episodes/fields.ts';
import { answerComparison, comparisonSchema } from '../../board/leaderboard/answers/compare.ts';
import { answerLeaderboard, boardLeaderboardSchema, EXTRAS } from '../../board/leaderboard/answers/leaderboard.ts';
import { SIDES } from '../../board/leaderboard/schema.ts';
import { LIMITS } from '../../board/limits.ts';
import { datesInOrder, filterQuery, flag, listOf, modelQuery, pageSize, wholeNumber } from '../query.ts';
import { BOARD, route } from '../route.ts';

export const leaderboardRoutes = [
  route({
    name: 'leaderboard',
    method: 'get',
    path: `${BOARD}/leaderboard`,
    role: 'public',
    summary: 'Rank agents or workers',
    description: 'A filter refits the model on the matching episodes alone.',
    query: z
      .strictObject({
        model: modelQuery,
        of: z.enum(SIDES).default('agents'),
        ...filterQuery,
        search: label.optional().describe('Keeps entries whose id, name, model or vendor holds this text.'),
        limit: pageSize(LIMITS.agentsPerBoard),
        offset: wholeNumber(0).default(0),
        pairs: flag.describe(`Compares every two agents on the page, which may hold up to ${LIMITS.pairedAgents}.`),
        include: listOf(EXTRAS).describe(
          `Any of ${EXTRAS.join(', ')}, separated by commas. \`pending\` needs a key, and rates its holder's pending episodes too.`,
        ),
      })
      .check(datesInOrder),
    returns: boardLeaderboardSchema,
    handle: ({ view, query }) => answerLeaderboard(view, query),
  }),
  route({
    name: 'compare',
    method: 'get',
    path: `${BOARD}/compare`,
    role: 'public',
    summary: 'Is the gap between two agents real?',
    query: z.strictObject({ a: agentId, b: agentId, model: modelQuery, ...filterQuery }).check(datesInOrder),
    returns: comparisonSchema,
    handle: ({ view, query: { a, b, model, occupation, sector, from, to } }) =>
      answerComparison(view, a, b, { occupation, sector, from, to }, model),
  }),
];
