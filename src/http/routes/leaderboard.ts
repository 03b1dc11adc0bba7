import { z } from 'zod';
import { agentId, label } from '../../board/episodes/fields.ts';
import { answerComparison, comparisonSchema } from '../../board/leaderboard/answers/compare.ts';
import { answerCost, costSchema } from '../../board/leaderboard/answers/cost.ts';
import { answerLeaderboard, boardLeaderboardSchema, EXTRAS } from '../../board/leaderboard/answers/leaderboard.ts';
import {
  answerOccupations,
  byOccupationSchema,
  OCCUPATIONS_ON_PAGE,
} from '../../board/leaderboard/answers/occupations.ts';
import { SIDES } from '../../board/leaderboard/schema.ts';
import { LIMITS } from '../../board/limits.ts';
import { datesInOrder, filterQuery, flag, listOf, modelQuery, pageSize, wholeNumber } from '../query.ts';
import { BOARD, route } from '../route.ts';

const USUAL_TOP = 10;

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
  route({
    name: 'costAndTime',
    method: 'get',
    path: `${BOARD}/cost`,
    role: 'public',
    summary: 'Ratings against mean cost, time and tokens',
    description: "The means are of the `effort` that an agent's rated episodes carry.",
    query: z.strictObject({ model: modelQuery, ...filterQuery }).check(datesInOrder),
    returns: costSchema,
    handle: ({ view, query: { model, occupation, sector, from, to } }) =>
      answerCost(view, { occupation, sector, from, to }, model),
  }),
  route({
    name: 'agentsByOccupation',
    method: 'get',
    path: `${BOARD}/occupations`,
    role: 'public',
    summary: 'Rank agents within each occupation',
    description:
      'Lists the major groups that have episodes, largest first. With `occupation` it lists that, and then each single occupation within it. Each has the figures of the leaderboard with that filter.',
    query: z
      .strictObject({
        model: modelQuery,
        ...filterQuery,
        search: label.optional().describe('A job title or a code. Lists the occupations that match, and their groups.'),
        top: wholeNumber(1, LIMITS.agentsPerBoard)
          .default(USUAL_TOP)
          .describe(`How many agents to list for each. More than ${USUAL_TOP} count towards the rate limit.`),
        agent: agentId.optional().describe('Lists this agent too, wherever it is ranked.'),
        limit: wholeNumber(0, OCCUPATIONS_ON_PAGE).default(OCCUPATIONS_ON_PAGE),
        offset: wholeNumber(0).default(0),
      })
      .check(datesInOrder),
    returns: byOccupationSchema,
    handle({ view, query }) {
      if (query.top > USUAL_TOP) view.checkRateLimit();
      return answerOccupations(view, query);
    },
  }),
];
