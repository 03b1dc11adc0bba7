import type { PostedEpisode } from '../episodes/episode.ts';
import { tombstoneOf } from './erasure.ts';
import type { PostContext } from './posts.ts';
import type { Source } from './store.ts';

/** Smaller posts are not held up to fill the directory. */
const FILLS_DIRECTORY = 5_000;

/** What one source has posted before, as far as this commit needs it, and what it adds. */
export interface Known {
  episodes: Map<string, { number: number | null; digest?: string }>;
  pseudonyms: ReadonlyMap<string, string>;
  /** The pseudonyms that this commit gives. */
  newcomers: Map<string, string>;
  pending: number;
}

export async function lookUp(context: PostContext, source: Source, episodes: PostedEpisode[]): Promise<Known> {
  const { board, state, store } = context;
  const ids = episodes.map(({ id }) => id);
  const known: Known = {
    episodes: new Map((await store.episodesById(board, source, ids)).map((episode) => [episode.id, episode])),
    pseudonyms: await pseudonymsIn(context, source, episodes),
    newcomers: new Map(),
    pending: state.pendingFrom(source),
  };
  if (state.hasErasures) {
    const idByTombstone = new Map(ids.map((id) => [tombstoneOf(board, source, id), id]));
    for (const tombstone of await store.tombstones(board, [...idByTombstone.keys()])) {
      known.episodes.set(idByTombstone.get(tombstone) as string, { number: null });
    }
  }
  return known;
}

async function pseudonymsIn(
  { board, state, store }: PostContext,
  source: Source,
  episodes: PostedEpisode[],
): Promise<Known['pseudonyms']> {
  // As many as would be looked up anyway, so that a run of batches soon needs neither.
  if (episodes.length >= FILLS_DIRECTORY)
    await state.directory.catchUp(episodes.length, (pseudonyms) => store.workersByPseudonym(board, pseudonyms));
  const directory = state.directory.of(source);
  if (directory) return directory;
  const workers = await store.workersById(
    board,
    source,
    episodes.flatMap(({ worker }) => worker ?? []),
  );
  return new Map(workers.map(({ id, pseudonym }) => [id, pseudonym]));
}
