import { z } from 'zod';
import type { Refusal } from '../../core/errors.ts';
import type { Host } from '../../core/host.ts';
import type { PostedEpisode } from '../episodes/episode.ts';
import type { TaskCatalogue, TaskTags } from '../task-catalogue.ts';
import type { BoardState } from './board-state.ts';
import { Commit } from './commit.ts';
import type { LedgerEvent } from './entry.ts';
import { type Known, lookUp } from './known.ts';
import type { LedgerStore, PrivateEpisode, PrivateWorker, Source } from './store.ts';

export interface Post {
  source: Source;
  episodes: PostedEpisode[];
}

export const receiptSchema = z
  .object({
    sequence: z.int(),
    episodes: z.array(
      z.object({
        id: z.string(),
        number: z.int().nullable().describe("Null only for a duplicate whose worker's identity has been erased."),
        status: z.enum(['counted', 'pending', 'duplicate']),
      }),
    ),
  })
  .meta({ id: 'Receipt' });

export type Receipt = z.output<typeof receiptSchema>;

export interface PostContext {
  board: string;
  state: BoardState;
  store: LedgerStore;
  host: Host;
  /** Gives an episode the occupation and sector that it lacks. */
  catalogue(): TaskCatalogue | undefined;
}

export interface PostsPlan {
  events: LedgerEvent[];
  episodes: PrivateEpisode[];
  workers: PrivateWorker[];
  /** One for each post. */
  outcomes: (Receipt['episodes'] | Refusal)[];
}

/** Plans one commit for several posts. Each is all or nothing, and sees the ones before it. */
export async function planPosts(context: PostContext, posts: Post[]): Promise<PostsPlan> {
  const commit = new Commit(context, await tagsFor(context, episodesIn(posts)));
  const knownBySource = new Map<Source, Known>();
  for (const source of new Set(posts.map((post) => post.source))) {
    const own = posts.filter((post) => post.source === source);
    knownBySource.set(source, await lookUp(context, source, episodesIn(own)));
  }
  for (const post of posts) commit.add(post, knownBySource.get(post.source) as Known);
  return commit.plan;
}

/** Many times faster than `flatMap`. */
const episodesIn = (posts: Post[]): PostedEpisode[] =>
  ([] as PostedEpisode[]).concat(...posts.map(({ episodes }) => episodes));

/** At most one query for the whole commit. */
async function tagsFor(context: PostContext, episodes: PostedEpisode[]): Promise<Map<string, TaskTags> | undefined> {
  const tasks = new Set<string>();
  for (const { task, occupation, sector } of episodes) if (task && !(occupation && sector)) tasks.add(task);
  return tasks.size > 0 ? context.catalogue()?.tagsOf([...tasks]) : undefined;
}
