import { z } from 'zod';
import { agentId, label, prose } from '../../board/episodes/fields.ts';
import {
  decisionSchema,
  disputePageSchema,
  disputeSchema,
  disputeStatus,
  listDisputes,
  openDispute,
  settleDispute,
} from '../../board/vendors/disputes.ts';
import { momentQuery, pageSize, wholeNumber } from '../query.ts';
import { BOARD, Created, route } from '../route.ts';
import { episodeParams } from './episodes.ts';

/** A larger page than this counts towards the rate limit. */
const DEFAULT_PAGE_SIZE = 100;

export const disputeRoutes = [
  route({
    name: 'disputeEpisode',
    keptReply: 'none',
    method: 'post',
    path: `${BOARD}/episodes/{number}/disputes`,
    role: 'vendor',
    summary: 'Dispute an episode of your agent',
    description:
      'The episode counts as before until the operator settles it. It can be disputed again only if its score changes ' +
      "after that. A repeat gets the same dispute. An operator's key disputes on the vendor's behalf.",
    params: episodeParams,
    body: z.strictObject({ reason: prose.describe('For the operator. The public sees only that it is disputed.') }),
    returns: disputeSchema,
    creates: true,
    async handle({ view, params, body }) {
      const { dispute, isNew } = await openDispute(view, params.number, body.reason);
      return isNew ? new Created(dispute) : dispute;
    },
  }),
  route({
    name: 'listDisputes',
    method: 'get',
    path: `${BOARD}/disputes`,
    role: 'public',
    summary: 'Count and list disputes, newest first',
    query: z.strictObject({
      episode: wholeNumber(1).optional(),
      agent: agentId.optional(),
      vendor: label.optional(),
      status: disputeStatus.optional(),
      ...momentQuery,
      limit: pageSize(DEFAULT_PAGE_SIZE),
      offset: wholeNumber(0).default(0),
    }),
    returns: disputePageSchema,
    handle({ view, query: { asOf: _asOf, release: _release, ...question } }) {
      if (question.limit > DEFAULT_PAGE_SIZE) view.checkRateLimit();
      return listDisputes(view, question);
    },
  }),
  route({
    name: 'settleDispute',
    keptReply: 'none',
    method: 'post',
    path: `${BOARD}/disputes/{id}/settle`,
    role: 'operator',
    summary: 'Regrade, void or uphold a disputed episode',
    description:
      'To uphold it is to keep its score. A dispute is settled once, and repeating the decision does nothing.',
    params: z.object({ id: label }),
    body: decisionSchema,
    returns: disputeSchema,
    handle: ({ view, params, body }) => settleDispute(view, params.id, body),
  }),
];
