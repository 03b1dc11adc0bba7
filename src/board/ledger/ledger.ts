import { Refusal } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';
import type { Host } from '../../core/host.ts';
import type { TaskCatalogue } from '../task-catalogue.ts';
import { type ProfileChanges, planProfile, planRetirement } from './agents.ts';
import { type BoardChanges, reasonFor, withRating } from './board.ts';
import type { BoardState } from './board-state.ts';
import type { SettledDispute } from './dispute-store.ts';
import type { EventOf } from './entry.ts';
import { Follower } from './follower.ts';
import { type Post, planPosts, type Receipt, workerSource } from './posts.ts';
import { planRelease } from './releases.ts';
import { changesAnything, planErasure, type Revision } from './revisions.ts';
import type { Snapshots } from './snapshots.ts';
import type { LedgerStore, Source } from './store.ts';
import { planSuite } from './suite.ts';
import { planUpgrade, type StudyStatus } from './upgrade.ts';
import { Writer } from './writer.ts';

/** About a millisecond's work, which is the longest that another request waits. */
const EXPORT_LINES = 500;

/** One board's ledger: what can be written to it, and its state. Writes resolve to the sequence that holds them. */
export class Ledger {
  readonly state: BoardState;
  readonly snapshots: Snapshots;
  readonly #follower: Follower;
  readonly #writer: Writer;

  constructor(
    readonly board: string,
    readonly store: LedgerStore,
    readonly host: Host,
    readonly catalogue: TaskCatalogue | undefined,
  ) {
    this.#follower = new Follower(board, store, host);
    this.#writer = new Writer(this.#follower, this);
    this.state = this.#follower.state;
    this.snapshots = this.#follower.snapshots;
  }

  /** Calls `listener` whenever this process learns of new entries. */
  onChange(listener: () => void): void {
    this.#follower.onChange(listener);
  }

  catchUpTo(sequence: number): Promise<void> {
    return this.#follower.catchUpTo(sequence);
  }

  post(post: Post): Promise<Receipt> {
    return this.#writer.post(post);
  }

  /** The answer that `post` would give now. Nothing is written. */
  async dryRun(post: Post): Promise<Receipt> {
    const { sequence } = this.state.head;
    const [outcome] = (await planPosts(this, [post])).outcomes;
    if (outcome instanceof Refusal) throw outcome;
    return { sequence, episodes: outcome };
  }

  /** All or nothing. Each revision names a different episode. */
  async revise(revisions: Revision[]): Promise<{ sequence: number; changed: number }> {
    let events: Revision[] = [];
    const sequence = await this.#writer.write((state) => {
      events = revisions.filter((revision) => changesAnything(state, revision));
      return { events };
    });
    return { sequence, changed: events.length };
  }

  /** Settles a dispute, in one transaction with its revision if it has one. */
  async settleDispute(
    planner: (state: BoardState) => { events: Revision[]; settledDispute: SettledDispute },
  ): Promise<void> {
    await this.#writer.write(async (state) => {
      const plan = planner(state);
      if (plan.events.length === 0) await this.store.disputes.settle(this.board, plan.settledDispute);
      return plan;
    });
  }

  describeAgent(source: Source, id: string, changes: ProfileChanges): Promise<number> {
    return this.#writer.write(({ agents }) => ({ events: planProfile(agents, source, id, changes) }));
  }

  retireAgent(id: string, reason: string): Promise<number> {
    return this.#writer.write(({ agents }) => ({ events: planRetirement(agents, id, reason) }));
  }

  reinstateAgent(id: string): Promise<number> {
    return this.#writer.write(({ agents }) => ({ events: planRetirement(agents, id, undefined) }));
  }

  /** Of a worker id that `source` posted. A simulated board may hold it twice: as the vendor's own, and as shared. */
  async pseudonymsOf(source: Source, id: string): Promise<string[]> {
    const sources = [...new Set([workerSource(this.state, source), source])];
    const workers = await Promise.all(sources.map((under) => this.store.workersById(this.board, under, [id])));
    return workers.flat().map(({ pseudonym }) => pseudonym);
  }

  async eraseWorker(pseudonym: string): Promise<number> {
    const sequence = await this.#writer.write(() => planErasure(this, pseudonym));
    await this.store.scrub();
    return sequence;
  }

  async change({ model, assignment, parameters, reason, ...settings }: BoardChanges): Promise<void> {
    await this.#writer.write(({ rating: before }) => {
      const rating = withRating({ model, assignment, parameters }, before);
      const isUnchanged =
        rating.model === before.model &&
        (assignment ?? before.assignment) === before.assignment &&
        JSON.stringify(rating.parameters) === JSON.stringify(before.parameters);
      return {
        events: isUnchanged
          ? []
          : [{ type: 'parameters', ...rating, reason: reasonFor({ model, parameters, reason }, before) }],
      };
    });
    if (Object.keys(settings).length > 0) await this.store.updateBoard(this.board, settings);
  }

  /** False if it repeats a release that has been made. */
  async release(release: Omit<EventOf<'release'>, 'type'>): Promise<boolean> {
    let events: EventOf<'release'>[] = [];
    await this.#writer.write((state) => {
      events = planRelease(state, { type: 'release', ...release });
      return { events };
    });
    return events.length > 0;
  }

  /** Of several nodes, only the first writes. */
  tieToSuite(suite: string): Promise<number> {
    return this.#writer.write(async () => ({ events: await planSuite(this, suite) }));
  }

  /** Moves a board from before models were recorded to today's default. Of several nodes, only the first writes. */
  upgrade(study: StudyStatus): Promise<number> {
    return this.#writer.write((state) => ({ events: planUpgrade(state, study) }));
  }

  /** The hash of the chain up to `sequence`. */
  async hashAt(sequence: number): Promise<string> {
    const { head } = this.state;
    if (head.hash && sequence === head.sequence) return head.hash;
    return sha256((await this.store.linesAt(this.board, [sequence]))[0]);
  }

  /** The ledger's text up to `sequence`, a page at a time. */
  async *export(sequence: number): AsyncGenerator<string> {
    for (let after = 0; after < sequence; after += EXPORT_LINES) {
      yield `${(await this.store.lines(this.board, after, Math.min(sequence, after + EXPORT_LINES))).join('\n')}\n`;
    }
  }

  /** Resolves when the writes under way are over. */
  async settled(): Promise<void> {
    await this.#writer.settled();
    await this.snapshots.saved();
  }
}
