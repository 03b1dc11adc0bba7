import { z } from 'zod';
import { type Fault, Refusal } from '../../core/errors.ts';
import type { Host } from '../../core/host.ts';
import { isoTime } from '../../core/time.ts';
import { digestOf } from '../episodes/digest.ts';
import type { PostedEpisode } from '../episodes/episode.ts';
import { LIMITS } from '../limits.ts';
import type { TaskCatalogue, TaskTags } from '../task-catalogue.ts';
import { Admissions, type Objection } from './agents.ts';
import type { BoardState } from './board-state.ts';
import type { LedgerEvent } from './entry.ts';
import { tombstoneOf } from './revisions.ts';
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

type Faults = Record<Objection['kind'], Fault[]>;

const PSEUDONYM_PREFIX = 'w-';

/** Its costly columns are worked out when the store reads them, by which time a thread is sealing the lines. */
class PostedRow implements PrivateEpisode {
  #digest: string | undefined;

  constructor(
    readonly number: number,
    readonly source: Source,
    readonly posted: PostedEpisode,
  ) {}

  get id(): string {
    return this.posted.id;
  }

  /** Of what was posted, so a retry is a duplicate whatever tags its task has gained. */
  get digest(): string {
    this.#digest ??= digestOf(this.posted);
    return this.#digest;
  }

  get completedAt(): string | null {
    return this.posted.completedAt ?? null;
  }

  get metadata(): string | null {
    return this.posted.metadata ? JSON.stringify(this.posted.metadata) : null;
  }
}

/** Turns posts into the entries and private rows of one commit. */
export class Commit {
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
    // Asked once for each agent, since a newcomer is compared with the whole agents.
    const objections = new Map<string, Objection | undefined>();

    const receipts = episodes.map((episode, index): Receipt['episodes'][number] => {
      const { id, agent, worker } = episode;
      const earlier = known.episodes.get(id);
      if (earlier) {
        const { number, digest } = earlier;
        if (digest !== undefined && digest !== digestOf(episode)) {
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
      if (!objections.has(agent)) objections.set(agent, admissions.objectionToEpisode(agent, source));
      const objection = objections.get(agent);
      if (objection) faults[objection.kind].push({ index, field: 'agent', message: objection.message });
      const number = this.#record(source, episode, known);
      return { id, number, status: source === OPERATOR_SOURCE ? 'counted' : 'pending' };
    });

    const pending = source === OPERATOR_SOURCE ? 0 : known.pending + this.plan.episodes.length - before.episodes;
    const refusal = refusalOf(faults, pending);
    if (refusal) this.#takeBack(before, known);
    else [this.#admissions, known.pending] = [admissions, pending];
    this.plan.outcomes.push(refusal ?? receipts);
  }

  /** Gives the episode's number. */
  #record(source: Source, episode: PostedEpisode, known: Known): number {
    const { id, agent, worker, task, score, occupation, sector, completedAt, effort } = episode;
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
    const row = new PostedRow(this.#head + count, source, episode);
    this.plan.episodes.push(row);
    known.episodes.set(id, row);
    return row.number;
  }

  #takeBack(before: { episodes: number; workers: number }, known: Known): void {
    this.plan.events.length = before.episodes;
    for (const { id } of this.plan.episodes.splice(before.episodes)) known.episodes.delete(id);
    for (const { id } of this.plan.workers.splice(before.workers)) known.newcomers.delete(id);
  }

  #isPseudonym(id: string): boolean {
    return id.startsWith(PSEUDONYM_PREFIX) && this.#context.state.workers.find(id) !== undefined;
  }

  #pseudonymOf(source: Source, id: string, known: Known): string {
    let pseudonym = known.pseudonyms.get(id) ?? known.newcomers.get(id);
    if (pseudonym) return pseudonym;
    do pseudonym = PSEUDONYM_PREFIX + this.#context.host.randomHex(5);
    while (this.#newPseudonyms.has(pseudonym) || this.#isPseudonym(pseudonym));
    this.#newPseudonyms.add(pseudonym);
    known.newcomers.set(id, pseudonym);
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
