import { z } from 'zod';
import { digestOf } from '../episodes/digest.ts';
import type { PostedEpisode } from '../episodes/episode.ts';
import { isoTime } from '../episodes/time.ts';
import type { Host } from '../host.ts';
import { LIMITS } from '../limits.ts';
import { type Fault, Refusal } from '../refusal.ts';
import type { TaskCatalogue, TaskTags } from '../task-catalogue.ts';
import { Admissions } from './admissions.ts';
import type { BoardState } from './board-state.ts';
import type { LedgerEvent } from './entry.ts';
import { tombstoneOf } from './erasure.ts';
import { type LedgerStore, OPERATOR_SOURCE, type PrivateEpisode, type PrivateWorker, type Source } from './store.ts';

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

/** What one source has posted before, as far as this commit needs it, and what it adds. */
interface Known {
  episodes: Map<string, { number: number | null; digest?: string }>;
  pseudonyms: Map<string, string>;
  pending: number;
}

/** Plans one commit for several posts. Each is all or nothing, and sees the ones before it. */
export async function planPosts(context: PostContext, posts: Post[]): Promise<PostsPlan> {
  const commit = new Commit(context, await tagsFor(context, posts));
  const knownBySource = new Map<Source, Known>();
  for (const source of new Set(posts.map((post) => post.source))) {
    const episodes = posts.flatMap((post) => (post.source === source ? post.episodes : []));
    knownBySource.set(source, await lookUp(context, source, episodes));
  }
  for (const post of posts) commit.add(post, knownBySource.get(post.source) as Known);
  return commit.plan;
}

/** At most one query for the whole commit. */
async function tagsFor(context: PostContext, posts: Post[]): Promise<Map<string, TaskTags> | undefined> {
  const tasks = new Set<string>();
  for (const { episodes } of posts)
    for (const { task, occupation, sector } of episodes) if (task && !(occupation && sector)) tasks.add(task);
  return tasks.size > 0 ? context.catalogue()?.tagsOf([...tasks]) : undefined;
}

async function lookUp({ board, state, store }: PostContext, source: Source, episodes: PostedEpisode[]): Promise<Known> {
  const ids = episodes.map(({ id }) => id);
  const workers = await store.workersById(board, source, [...new Set(episodes.flatMap(({ worker }) => worker ?? []))]);
  const known: Known = {
    episodes: new Map((await store.episodesById(board, source, ids)).map((episode) => [episode.id, episode])),
    pseudonyms: new Map(workers.map(({ id, pseudonym }) => [id, pseudonym])),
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

class Commit {
  readonly plan: PostsPlan = { events: [], episodes: [], workers: [], outcomes: [] };
  readonly #context: PostContext;
  readonly #tags: Map<string, TaskTags> | undefined;
  readonly #head: number;
  readonly #today: string;
  readonly #newPseudonyms = new Set<string>();
  #admissions: Admissions;

  constructor(context: PostContext, tags: Map<string, TaskTags> | undefined) {
    this.#tags = tags;
    this.#context = context;
    this.#head = context.state.head.sequence;
    this.#today = isoTime(context.host.now()).slice(0, 10);
    this.#admissions = new Admissions(context.state.agents);
  }

  add(post: Post, known: Known): void {
    const digests = post.episodes.map(digestOf);
    const admissions = this.#admissions.fork();
    const refusal = check(post, digests, known, admissions, this.#context.state);
    if (!refusal) this.#admissions = admissions;
    this.plan.outcomes.push(
      refusal ?? post.episodes.map((episode, index) => this.#record(post.source, episode, digests[index], known)),
    );
  }

  #record(source: Source, episode: PostedEpisode, digest: string, known: Known): Receipt['episodes'][number] {
    const { id, agent, worker, task, score, occupation, sector, completedAt, effort, metadata } = episode;
    const earlier = known.episodes.get(id);
    if (earlier) return { id, number: earlier.number, status: 'duplicate' };

    const vendor = source === OPERATOR_SOURCE ? undefined : source;
    // The digest is of what was posted, so a retry is a duplicate whatever has become of the task.
    const tags = task ? this.#tags?.get(task) : undefined;
    const count = this.plan.events.push({
      type: 'episode',
      agent,
      worker: worker ? this.#pseudonymOf(source, worker, known) : undefined,
      task: task ?? undefined,
      score,
      occupation: occupation ?? tags?.occupation ?? undefined,
      sector: sector ?? tags?.sector ?? undefined,
      date: completedAt?.slice(0, 10) ?? this.#today,
      effort: effort ?? undefined,
      vendor,
    });
    const number = this.#head + count;
    const json = metadata ? JSON.stringify(metadata) : null;
    this.plan.episodes.push({ number, source, id, digest, completedAt: completedAt ?? null, metadata: json });
    known.episodes.set(id, { number, digest });
    if (vendor) known.pending++;
    return { id, number, status: vendor ? 'pending' : 'counted' };
  }

  #pseudonymOf(source: Source, id: string, known: Known): string {
    let pseudonym = known.pseudonyms.get(id);
    if (pseudonym) return pseudonym;
    do pseudonym = `w-${this.#context.host.randomHex(5)}`;
    while (this.#newPseudonyms.has(pseudonym) || this.#context.state.workers.find(pseudonym) !== undefined);
    this.#newPseudonyms.add(pseudonym);
    known.pseudonyms.set(id, pseudonym);
    this.plan.workers.push({ pseudonym, source, id });
    return pseudonym;
  }
}

function check(
  { source, episodes }: Post,
  digests: string[],
  known: Known,
  admissions: Admissions,
  { workers }: BoardState,
): Refusal | undefined {
  const faults: Record<'forbidden' | 'invalid' | 'conflict', Fault[]> = { forbidden: [], invalid: [], conflict: [] };
  const fresh = new Map<string, string>();
  for (const [index, { id, agent, worker }] of episodes.entries()) {
    if (known.episodes.has(id) || fresh.has(id)) {
      const first = known.episodes.get(id)?.digest ?? fresh.get(id) ?? digests[index];
      if (first !== digests[index]) {
        const number = known.episodes.get(id)?.number;
        const message = `"${id}" was already posted with other content${number ? `, as episode ${number}` : ''}`;
        faults.conflict.push({ index, field: 'id', message });
      }
      continue;
    }
    fresh.set(id, digests[index]);
    if (worker && workers.find(worker) !== undefined) {
      const message = `"${worker}" is a pseudonym on this board. Importing a board's own export would count its episodes twice`;
      faults.conflict.push({ index, field: 'worker', message });
    }
    const objection = admissions.objectionToEpisode(agent, source);
    if (objection) faults[objection.kind].push({ index, field: 'agent', message: objection.message });
  }

  for (const kind of ['forbidden', 'invalid', 'conflict'] as const) {
    if (faults[kind].length > 0) return Refusal.of(kind, faults[kind]);
  }
  if (source !== OPERATOR_SOURCE && known.pending + fresh.size > LIMITS.pendingPerVendor) {
    return new Refusal('conflict', `A vendor can have at most ${LIMITS.pendingPerVendor} episodes awaiting review.`);
  }
  return undefined;
}
