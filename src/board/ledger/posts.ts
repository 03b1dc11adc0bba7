import { z } from 'zod';
import { type Fault, Refusal } from '../../core/errors.ts';
import type { Host } from '../../core/host.ts';
import { DAY, isoTime } from '../../core/time.ts';
import { digestOf } from '../episodes/digest.ts';
import { detailsOf, type PostedEpisode } from '../episodes/episode.ts';
import { LIMITS } from '../limits.ts';
import type { TaskCatalogue, TaskTags } from '../task-catalogue.ts';
import { AgentChecker, type AgentFault } from './agents.ts';
import type { BoardState } from './board-state.ts';
import type { LedgerEvent } from './entry.ts';
import { tombstoneOf } from './revisions.ts';
import { type LedgerStore, OPERATOR_SOURCE, type PrivateEpisode, type PrivateWorker, type Source } from './store.ts';
import { suiteFault } from './suite.ts';

export interface Post {
  source: Source;
  episodes: PostedEpisode[];
  /** For work that was under way when its agent was retired. */
  allowsRetired?: boolean;
  /** The trial that the service scored them in. It checked whose the agent is when the trial began. */
  trial?: string;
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
  catalogue: TaskCatalogue | undefined;
}

interface PostsPlan {
  events: LedgerEvent[];
  episodes: PrivateEpisode[];
  workers: PrivateWorker[];
  /** One for each post. */
  outcomes: (Receipt['episodes'] | Refusal)[];
}

/** What one source has posted, as far as a commit needs it: from the store, and then from the commit's own posts. */
interface SourceHistory {
  /** By posted id. An erased episode has neither number nor digest. */
  episodes: Map<string, { number: number | null; digest?: string }>;
  /** By the worker's posted id. */
  pseudonyms: Map<string, string>;
  /** Episodes that await review. */
  pending: number;
}

/** An episode that is not a duplicate. The digest is of what was posted, before its task's tags are added. */
interface NewEpisode {
  episode: PostedEpisode;
  number: number;
  digest: string;
}

const PSEUDONYM_PREFIX = 'w-';

/** An earlier date is a typing error, or the zero of some clock: 1899, 1904 or 1970. */
const EARLIEST_YEAR = '1990';

/** Plans one commit for several posts. Each is all or nothing, and sees the ones before it. */
export async function planPosts(context: PostContext, posts: Post[]): Promise<PostsPlan> {
  const planner = new PostPlanner(context, await loadTags(context, episodesIn(posts)));
  const histories = new Map<Source, SourceHistory>();
  const sharedPseudonyms = context.state.data.simulated ? new Map<string, string>() : undefined;
  for (const source of new Set(posts.map((post) => post.source))) {
    const own = posts.filter((post) => post.source === source);
    histories.set(source, await loadHistory(context, source, episodesIn(own), sharedPseudonyms));
  }
  for (const post of posts) planner.add(post, histories.get(post.source) as SourceHistory);
  return planner.plan;
}

/** Each source has workers of its own, but a simulated user of one name is the same user whoever ran it. */
export const workerSource = ({ data }: BoardState, source: Source): Source =>
  data.simulated ? OPERATOR_SOURCE : source;

const episodesIn = (posts: Post[]): PostedEpisode[] => posts.flatMap(({ episodes }) => episodes);

async function loadTags({ catalogue }: PostContext, episodes: PostedEpisode[]): Promise<Map<string, TaskTags>> {
  const tasks = new Set<string>();
  for (const { task, occupation, sector } of episodes) if (task && !(occupation && sector)) tasks.add(task);
  return catalogue && tasks.size > 0 ? catalogue.tagsOf([...tasks]) : new Map();
}

async function loadHistory(
  { board, state, store }: PostContext,
  source: Source,
  posted: PostedEpisode[],
  pseudonyms = new Map<string, string>(),
): Promise<SourceHistory> {
  const ids = posted.map(({ id }) => id);
  const workerIds = posted.flatMap(({ worker }) => worker ?? []);
  const rows = await store.episodesById(board, source, ids);
  const workers = await store.workersById(board, workerSource(state, source), workerIds);
  const episodes: SourceHistory['episodes'] = new Map(rows.map((row) => [row.id, row]));
  if (state.hasErasures) {
    const idByTombstone = new Map(ids.map((id) => [tombstoneOf(board, source, id), id]));
    for (const tombstone of await store.tombstones(board, [...idByTombstone.keys()])) {
      episodes.set(idByTombstone.get(tombstone) as string, { number: null });
    }
  }
  for (const { id, pseudonym } of workers) pseudonyms.set(id, pseudonym);
  return { episodes, pseudonyms, pending: state.pendingFrom(source) };
}

/** Turns posts into the events and private rows of one commit. */
class PostPlanner {
  readonly plan: PostsPlan = { events: [], episodes: [], workers: [], outcomes: [] };
  readonly #context: PostContext;
  readonly #tags: Map<string, TaskTags>;
  readonly #head: number;
  readonly #today: string;
  /** A day's grace, for a local time that was given without its zone. */
  readonly #latestCompletion: string;
  readonly #newPseudonyms = new Set<string>();
  #agents: AgentChecker;

  constructor(context: PostContext, tags: Map<string, TaskTags>) {
    this.#context = context;
    this.#tags = tags;
    this.#head = context.state.head.sequence;
    this.#today = isoTime(context.host.now()).slice(0, 10);
    this.#latestCompletion = isoTime(context.host.now() + DAY);
    this.#agents = new AgentChecker(context.state.agents);
  }

  /** Checks the whole post, and adds it to the plan only if nothing in it is refused. */
  add(post: Post, history: SourceHistory): void {
    const agents = this.#agents.copy();
    const { receipts, added, faults } = this.#check(post, history, agents);
    const pending = post.source === OPERATOR_SOURCE ? 0 : history.pending + added.length;
    const refusal = refusalOf(faults, pending);
    this.plan.outcomes.push(refusal ?? receipts);
    if (refusal) return;

    this.#agents = agents;
    history.pending = pending;
    for (const episode of added) this.#record(post, episode, history);
  }

  #check(
    { source, episodes, allowsRetired, trial }: Post,
    history: SourceHistory,
    agents: AgentChecker,
  ): { receipts: Receipt['episodes']; added: NewEpisode[]; faults: Faults } {
    const lastNumber = this.#head + this.plan.events.length;
    const added = new Map<string, NewEpisode>();
    const faults: Faults = { forbidden: [], invalid: [], conflict: [] };
    // Each agent is checked once, since a new one is compared with every other.
    const agentFaults = new Map<string, AgentFault | undefined>();

    const receipts = episodes.map((episode, index): Receipt['episodes'][number] => {
      const { id, agent, worker, completedAt } = episode;
      const digest = digestOf(episode);
      const earlier = history.episodes.get(id) ?? added.get(id);
      if (earlier) {
        if (earlier.digest !== undefined && earlier.digest !== digest) {
          const where = added.has(id) ? '' : `, as episode ${earlier.number}`;
          const message = `"${id}" was already posted with other content${where}`;
          faults.conflict.push({ index, field: 'id', message });
        }
        return { id, number: earlier.number, status: 'duplicate' };
      }
      if (worker && this.#isPseudonym(worker)) {
        const message = `"${worker}" is a pseudonym on this board. Importing a board's own export would count its episodes twice`;
        faults.conflict.push({ index, field: 'worker', message });
      }
      if (completedAt && (completedAt < EARLIEST_YEAR || completedAt > this.#latestCompletion)) {
        const when = completedAt < EARLIEST_YEAR ? `before ${EARLIEST_YEAR}` : `in the future: today is ${this.#today}`;
        faults.invalid.push({ index, field: 'completedAt', message: `${completedAt.slice(0, 10)} is ${when}` });
      }
      const unsuited = suiteFault(this.#context.state, source, episode);
      if (unsuited) faults.conflict.push({ index, field: 'suite', message: unsuited });
      if (!trial && !agentFaults.has(agent)) agentFaults.set(agent, agents.checkEpisode(agent, source, allowsRetired));
      const fault = unsuited ? undefined : agentFaults.get(agent);
      if (fault) faults[fault.kind].push({ index, field: 'agent', message: fault.message });

      const number = lastNumber + added.size + 1;
      added.set(id, { episode, number, digest });
      return { id, number, status: source === OPERATOR_SOURCE ? 'counted' : 'pending' };
    });
    return { receipts, added: [...added.values()], faults };
  }

  /** Splits an episode into its public event and its private row. */
  #record({ source, trial }: Post, { episode, number, digest }: NewEpisode, history: SourceHistory): void {
    const { id, agent, worker, task, score, occupation, sector, completedAt, metadata } = episode;
    const tags = task ? this.#tags.get(task) : undefined;
    this.plan.events.push({
      type: 'episode',
      agent,
      worker: worker ? this.#pseudonymOf(source, worker, history) : undefined,
      task: task ?? undefined,
      score,
      occupation: occupation ?? tags?.occupation ?? undefined,
      sector: sector ?? tags?.sector ?? undefined,
      date: completedAt?.slice(0, 10) ?? this.#today,
      ...detailsOf(episode),
      vendor: source === OPERATOR_SOURCE ? undefined : source,
      trial,
    });
    this.plan.episodes.push({
      number,
      source,
      id,
      digest,
      completedAt: completedAt ?? null,
      metadata: metadata ? JSON.stringify(metadata) : null,
    });
    history.episodes.set(id, { number, digest });
  }

  #isPseudonym(id: string): boolean {
    return this.#context.state.workers.find(id) !== undefined;
  }

  #pseudonymOf(source: Source, id: string, { pseudonyms }: SourceHistory): string {
    let pseudonym = pseudonyms.get(id);
    if (pseudonym) return pseudonym;
    do pseudonym = PSEUDONYM_PREFIX + this.#context.host.randomHex(5);
    while (this.#newPseudonyms.has(pseudonym) || this.#isPseudonym(pseudonym));
    this.#newPseudonyms.add(pseudonym);
    pseudonyms.set(id, pseudonym);
    this.plan.workers.push({ pseudonym, source: workerSource(this.#context.state, source), id });
    return pseudonym;
  }
}

type Faults = Record<AgentFault['kind'], Fault[]>;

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
