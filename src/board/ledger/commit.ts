import { type Fault, Refusal } from '../../core/errors.ts';
import { isoTime } from '../../core/time.ts';
import { digestOf } from '../episodes/digest.ts';
import type { PostedEpisode } from '../episodes/episode.ts';
import { LIMITS } from '../limits.ts';
import type { TaskTags } from '../task-catalogue.ts';
import { Admissions, type Objection } from './admissions.ts';
import type { Known } from './known.ts';
import type { Post, PostContext, PostsPlan, Receipt } from './posts.ts';
import { OPERATOR_SOURCE, type PrivateEpisode, type Source } from './store.ts';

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
    // Asked once for each agent, since a newcomer is compared with the whole roster.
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
