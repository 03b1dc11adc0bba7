import { z } from 'zod';
import { sourceOf } from '../../board/access/caller.ts';
import { type PostedEpisode, postedEpisodeSchema } from '../../board/episodes/episode.ts';
import { agentId, label } from '../../board/episodes/fields.ts';
import {
  answerEpisode,
  findEpisodes,
  numbersPostedAs,
  readEpisodes,
  recordedEpisodeSchema,
} from '../../board/leaderboard/answers/episodes.ts';
import { stampSchema } from '../../board/leaderboard/schema.ts';
import type { BoardView } from '../../board/leaderboard/view.ts';
import { STATUSES } from '../../board/ledger/columns.ts';
import { type Post, receiptSchema } from '../../board/ledger/posts.ts';
import { LIMITS } from '../../board/limits.ts';
import { FAULTS_LISTED, type Fault, faultsOf, parseOrRefuse, Refusal } from '../../core/errors.ts';
import { datesInOrder, filterQuery, flag, momentQuery, wholeNumber } from '../query.ts';
import { BOARD, Created, route } from '../route.ts';

/** A larger page than this counts towards the rate limit. */
const DEFAULT_PAGE_SIZE = 100;

export const episodeParams = z.object({ number: wholeNumber(1) });

export const episodeFilterQuery = {
  agent: agentId.optional(),
  worker: label.optional().describe('A pseudonym.'),
  vendor: label.optional().describe('Only episodes that this vendor posted.'),
  regraded: flag.describe('Only episodes that have been regraded.'),
  ...filterQuery,
};

export const statusQuery = z.enum([...STATUSES, 'all']);

const episodePageSchema = stampSchema.extend({
  episodes: z.array(recordedEpisodeSchema),
  next: z.int().nullable().describe('The `after` of the next page.'),
});

/** Three times as fast, where the platform allows generated code. */
const episodeCheck = z.compile(postedEpisodeSchema);

/** Not parsed as a union, so that each error names its own episode and field. */
function parseEpisodes(body: unknown): PostedEpisode[] {
  if (!Array.isArray(body)) return [parseOrRefuse(episodeCheck, body)];
  if (body.length > LIMITS.batchEpisodes) {
    throw new Refusal('too-large', `A batch holds at most ${LIMITS.batchEpisodes} episodes, not ${body.length}.`);
  }
  const episodes: PostedEpisode[] = [];
  const faults: Fault[] = [];
  for (let index = 0; index < body.length && faults.length <= FAULTS_LISTED; index++) {
    const { data, error } = episodeCheck.safeParse(body[index]);
    if (error) faults.push(...faultsOf(error).map((fault) => ({ ...fault, index })));
    else episodes.push(data);
  }
  if (faults.length > 0) throw Refusal.of('invalid', faults);
  return episodes;
}

/** A study vouches for the random assignment of its own episodes, and no others. */
async function endRandomAssignment({ ledger }: BoardView, post: Post): Promise<void> {
  const { episodes } = await ledger.dryRun(post);
  if (episodes.some(({ status }, at) => status === 'counted' && !post.episodes[at].solo))
    await ledger.change({ assignment: 'chosen', reason: 'Episodes from outside the study were added.' });
}

export const episodeRoutes = [
  route({
    name: 'postEpisodes',
    method: 'post',
    path: `${BOARD}/episodes`,
    role: 'vendor',
    summary: 'Record one episode or a batch',
    description:
      'All or nothing, and safe to retry: a known id is a duplicate, or a 409 if its content differs. ' +
      "A vendor's episodes are pending until an operator accepts them.",
    query: z.strictObject({ dryRun: flag.describe('Answers 200 with what would happen, and records nothing.') }),
    body: z.union([postedEpisodeSchema, z.array(postedEpisodeSchema).max(LIMITS.batchEpisodes)]),
    parseBody: parseEpisodes,
    returns: receiptSchema,
    creates: true,
    async handle({ boards, view, caller, query, body }) {
      const post = { source: sourceOf(caller), episodes: Array.isArray(body) ? body : [body] };
      if (query.dryRun) return view.ledger.dryRun(post);
      if (view.rating.assignment === 'random' && (await boards.hasStudy(view.board)))
        await endRandomAssignment(view, post);
      const receipt = await view.ledger.post(post);
      return receipt.episodes.some(({ status }) => status !== 'duplicate') ? new Created(receipt) : receipt;
    },
  }),
  route({
    name: 'listEpisodes',
    method: 'get',
    path: `${BOARD}/episodes`,
    role: 'public',
    summary: 'List episodes',
    query: z
      .strictObject({
        ...episodeFilterQuery,
        id: label.optional().describe('With a key: the episode that was posted with this id.'),
        status: statusQuery.default('all'),
        order: z.enum(['oldest', 'newest']).default('oldest'),
        after: wholeNumber(0).optional().describe('Continues after this episode number, in the chosen order.'),
        limit: wholeNumber(1, LIMITS.pageSize).default(DEFAULT_PAGE_SIZE),
      })
      .check(datesInOrder),
    returns: episodePageSchema,
    async handle({ view, query }) {
      if (query.limit > DEFAULT_PAGE_SIZE) view.checkRateLimit();
      const among = query.id === undefined ? undefined : await numbersPostedAs(view, query.id);
      const numbers = findEpisodes(view, { ...query, among }, query.limit + 1);
      const episodes = await readEpisodes(view, numbers.slice(0, query.limit));
      return {
        ...(await view.stamp()),
        episodes,
        next: numbers.length > query.limit ? numbers[query.limit - 1] : null,
      };
    },
  }),
  route({
    name: 'getEpisode',
    method: 'get',
    path: `${BOARD}/episodes/{number}`,
    role: 'public',
    summary: 'One episode, with every grade that it has had',
    params: episodeParams,
    query: z.strictObject(momentQuery),
    returns: recordedEpisodeSchema,
    handle: ({ view, params }) => answerEpisode(view, params.number),
  }),
];
