import { z } from 'zod';
import { digestOf } from '../episodes/digest.ts';
import type { PostedEpisode } from '../episodes/episode.ts';
import { isoTime } from '../episodes/time.ts';
import type { Host } from '../host.ts';
import { LIMITS } from '../limits.ts';
import { type Fault, Refusal } from '../refusal.ts';
import type { TaskCatalogue, TaskTags } from '../task-catalogue.ts';
import { Admissions, type Objection } from './admissions.ts';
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

type Faults = Record<Objection['kind'], Fault[]>;

const PSEUDONYM_PREFIX = 'w-';

/** Plans one commit for several posts. Each is all or nothing, and sees the ones before it. */
export async function planPosts(context: PostContext, posts: Post[]): Promise<PostsPlan> {
  const commit = new Commit(context, await tagsFor(context, posts));
  const knownBySource = new Map<Source, Known>();
  for (const source of new Set(posts.map((post) => post.source))) {
    const own = posts.filter((post) => post.source === source);
    knownBySource.set(source, await lookUp(context, source, own));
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

async function lookUp({ board, state, store }: PostContext, source: Source, posts: Post[]): Promise<Known> {
  const [ids, workers] = [[] as string[], new Set<string>()];
  for (const { episodes } of posts)
    for (const { id, worker } of episodes) {
      ids.push(id);
      if (worker) workers.add(worker);
    }

  const known: Known = { episodes: new Map(), pseudonyms: new Map(), pending: state.pendingFrom(source) };
  for (const { id, pseudonym } of await store.workersById(board, source, [...workers]))
    known.pseudonyms.set(id, pseudonym);
  for (const episode of await store.episodesById(board, source, ids)) known.episodes.set(episode.id, episode);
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

  /** Records the post as it checks it, in one pass, and takes it back if it is refused. */
  add({ source, episodes }: Post, known: Known): void {
    const before = { episodes: this.plan.episodes.length, workers: this.plan.workers.length };
    const admissions = this.#admissions.fork();
    const faults: Faults = { forbidden: [], invalid: [], conflict: [] };

    const receipts = episodes.map((episode, index): Receipt['episodes'][number] => {
      const { id, agent, worker } = episode;
      const [digest, earlier] = [digestOf(episode), known.episodes.get(id)];
      if (earlier) {
        const { number, digest: first = digest } = earlier;
        if (first !== digest) {
          const where = number && number <= this.#head + before.episodes ? `, as episode ${number}` : '';
          faults.conflict.push({
            index,
            field: 'id',
            message: `"${id}" was already posted with other content${where}`,
          });
        }
        return { id, number, status: 'duplicate' };
      }
      if (worker && this.#isPseudonym(worker)) {
        const message = `"${worker}" is a pseudonym on this board. Importing a board's own export would count its episodes twice`;
        faults.conflict.push({ index, field: 'worker', message });
      }
      const objection = admissions.objectionToEpisode(agent, source);
      if (objection) faults[objection.kind].push({ index, field: 'agent', message: objection.message });
      const number = this.#record(source, episode, digest, known);
      return { id, number, status: source === OPERATOR_SOURCE ? 'counted' : 'pending' };
    });

    const pending = source === OPERATOR_SOURCE ? 0 : known.pending + this.plan.episodes.length - before.episodes;
    const refusal = refusalOf(faults, pending);
    if (refusal) this.#takeBack(before, known);
    else [this.#admissions, known.pending] = [admissions, pending];
    this.plan.outcomes.push(refusal ?? receipts);
  }

  /** Gives the episode's number. */
  #record(source: Source, episode: PostedEpisode, digest: string, known: Known): number {
    const { id, agent, worker, task, score, occupation, sector, completedAt, effort, metadata } = episode;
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
      vendor: source === OPERATOR_SOURCE ? undefined : source,
    });
    const json = metadata ? JSON.stringify(metadata) : null;
    const row = { number: this.#head + count, source, id, digest, completedAt: completedAt ?? null, metadata: json };
    this.plan.episodes.push(row);
    known.episodes.set(id, row);
    return row.number;
  }

  #takeBack(before: { episodes: number; workers: number }, known: Known): void {
    this.plan.events.length = before.episodes;
    for (const { id } of this.plan.episodes.splice(before.episodes)) known.episodes.delete(id);
    for (const { id } of this.plan.workers.splice(before.workers)) known.pseudonyms.delete(id);
  }

  #isPseudonym(id: string): boolean {
    return id.startsWith(PSEUDONYM_PREFIX) && this.#context.state.workers.find(id) !== undefined;
  }

  #pseudonymOf(source: Source, id: string, known: Known): string {
    let pseudonym = known.pseudonyms.get(id);
    if (pseudonym) return pseudonym;
    do pseudonym = PSEUDONYM_PREFIX + this.#context.host.randomHex(5);
    while (this.#newPseudonyms.has(pseudonym) || this.#isPseudonym(pseudonym));
    this.#newPseudonyms.add(pseudonym);
    known.pseudonyms.set(id, pseudonym);
    this.plan.workers.push({ pseudonym, source, id });
    return pseudonym;
  }
}

/** `pending` counts the source's episodes that would await review. */
function refusalOf(faults: Faults, pending: number): Refusal | undefined {
  for (const kind of ['forbidden', 'invalid', 'conflict'] as const) {
    if (faults[kind].length > 0) return Refusal.of(kind, faults[kind]);
  }
  if (pending > LIMITS.pendingPerVendor) {
    return new Refusal('conflict', `A vendor can have at most ${LIMITS.pendingPerVendor} episodes awaiting review.`);
  }
  return undefined;
}
