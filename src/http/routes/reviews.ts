import { z } from 'zod';
import { prose, score } from '../../board/episodes/fields.ts';
import { answerEpisode, recordedEpisodeSchema } from '../../board/leaderboard/answers/episodes.ts';
import type { BoardView } from '../../board/leaderboard/view.ts';
import type { Revision } from '../../board/ledger/revisions.ts';
import { LIMITS } from '../../board/limits.ts';
import { BOARD, route } from '../route.ts';
import { episodeParams } from './episodes.ts';

const reason = prose.describe('Public and permanent, so name nobody.');
const numbers = z.array(z.int().positive()).min(1).max(LIMITS.batchEpisodes);

const revisedSchema = recordedEpisodeSchema.extend({ sequence: z.int() }).meta({ id: 'RevisedEpisode' });

const reviewSchema = z.discriminatedUnion('action', [
  z.strictObject({ action: z.literal('accept'), episodes: numbers }),
  z.strictObject({ action: z.enum(['reject', 'void']), episodes: numbers, reason }),
]);

async function revise(view: BoardView, revision: Revision): Promise<z.output<typeof revisedSchema>> {
  const { sequence } = await view.ledger.revise([revision]);
  return { sequence, ...(await answerEpisode(view.after(sequence), revision.episode)) };
}

const onOneEpisode = { method: 'post', role: 'operator', params: episodeParams, returns: revisedSchema } as const;

export const reviewRoutes = [
  route({
    ...onOneEpisode,
    name: 'acceptEpisode',
    path: `${BOARD}/episodes/{number}/accept`,
    summary: 'Count a pending episode',
    handle: ({ view, params }) => revise(view, { type: 'accept', episode: params.number }),
  }),
  route({
    ...onOneEpisode,
    name: 'rejectEpisode',
    path: `${BOARD}/episodes/{number}/reject`,
    summary: 'Turn down a pending episode',
    body: z.strictObject({ reason }),
    handle: ({ view, params, body }) => revise(view, { type: 'reject', episode: params.number, ...body }),
  }),
  route({
    ...onOneEpisode,
    name: 'voidEpisode',
    path: `${BOARD}/episodes/{number}/void`,
    summary: 'Take an episode out of the ratings',
    description: 'The ratings become what they would be had it never been posted. The episode stays visible.',
    body: z.strictObject({ reason }),
    handle: ({ view, params, body }) => revise(view, { type: 'void', episode: params.number, ...body }),
  }),
  route({
    ...onOneEpisode,
    name: 'regradeEpisode',
    path: `${BOARD}/episodes/{number}/regrade`,
    summary: "Replace an episode's score",
    description: 'Both grades stay visible.',
    body: z.strictObject({ score, reason }),
    handle: ({ view, params, body }) => revise(view, { type: 'regrade', episode: params.number, ...body }),
  }),
  route({
    name: 'reviewEpisodes',
    method: 'post',
    path: `${BOARD}/reviews`,
    role: 'operator',
    summary: 'Accept, reject or void many episodes',
    description: 'All or nothing. An episode that is already so is left alone.',
    body: reviewSchema,
    returns: z.object({ sequence: z.int(), changed: z.int().describe('How many were not already so.') }),
    handle({ view, body }) {
      const revisionOf = (episode: number): Revision =>
        body.action === 'accept' ? { type: 'accept', episode } : { type: body.action, episode, reason: body.reason };
      return view.ledger.revise([...new Set(body.episodes)].map(revisionOf));
    },
  }),
];
