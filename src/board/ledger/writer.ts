import { Refusal } from '../../core/errors.ts';
import { isoTime } from '../../core/time.ts';
import { LIMITS } from '../limits.ts';
import type { BoardState } from './board-state.ts';
import { timeToRecord } from './columns.ts';
import type { LedgerEvent } from './entry.ts';
import { chainEvents } from './entry.ts';
import { type Follower, lostEntries } from './follower.ts';
import { type Post, type PostContext, planPosts, type Receipt } from './posts.ts';
import type { PrivateRows } from './store.ts';

interface Plan extends PrivateRows {
  events: LedgerEvent[];
}

/** Decides what to append, or throws a refusal. It runs again if another process appends first. */
type Planner<P extends Plan = Plan> = (state: BoardState) => P | Promise<P>;

interface WaitingPost extends Post {
  resolve(receipt: Receipt): void;
  reject(error: unknown): void;
}

interface Group {
  posts: WaitingPost[];
  episodes: number;
}

/**
 * A post takes a few turns of the event loop to get from its socket to here. Waiting that long lets
 * the ones just behind share the commit, and on an idle server it costs microseconds.
 */
const GATHERING_TURNS = 4;

/** Appends to one board, one commit at a time. Nothing is acknowledged before it is durable. */
export class Writer {
  readonly #follower: Follower;
  readonly #context: PostContext;
  #lastTask: Promise<unknown> = Promise.resolve();
  #group: Group | undefined;

  constructor(follower: Follower, context: PostContext) {
    this.#follower = follower;
    this.#context = context;
  }

  /** Resolves to the head's sequence after the write. */
  async write(planner: Planner): Promise<number> {
    return (await this.#enqueue(() => this.#commit(planner))).sequence;
  }

  /** Group commit: posts that arrive together share a transaction, and each is accepted or refused on its own. */
  post(post: Post): Promise<Receipt> {
    return new Promise((resolve, reject) => {
      if (!this.#group || this.#group.episodes >= LIMITS.batchEpisodes) this.#group = this.#openGroup();
      this.#group.posts.push({ ...post, resolve, reject });
      this.#group.episodes += post.episodes.length;
    });
  }

  /** Resolves when the writes under way are over. */
  async settled(): Promise<void> {
    await this.#lastTask;
  }

  #openGroup(): Group {
    const group: Group = { posts: [], episodes: 0 };
    const { host } = this.#follower;
    this.#enqueue(async () => {
      for (let turn = 0; turn < GATHERING_TURNS; turn++) await host.nextTurn();
      if (this.#group === group) this.#group = undefined;
      const { plan, sequence } = await this.#commit(() => planPosts(this.#context, group.posts));
      for (const [index, outcome] of plan.outcomes.entries()) {
        if (outcome instanceof Refusal) group.posts[index].reject(outcome);
        else group.posts[index].resolve({ sequence, episodes: outcome });
      }
    }).catch((error) => {
      for (const post of group.posts) post.reject(error);
    });
    return group;
  }

  #enqueue<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#lastTask.then(task);
    this.#lastTask = result.catch(() => {});
    return result;
  }

  async #commit<P extends Plan>(planner: Planner<P>): Promise<{ plan: P; sequence: number }> {
    const { board, store, host, state } = this.#follower;
    // A failed append means that another writer succeeded, so the board as a whole always advances.
    for (;;) {
      const known = state.head.sequence;
      const stored = (await store.board(board))?.head ?? 0;
      if (stored < known) throw lostEntries(board);
      await this.#follower.catchUpTo(stored);
      const { head } = state;
      const plan = await planner(state);
      if (plan.events.length === 0) return { plan, sequence: state.head.sequence };

      const recordedAt = isoTime(timeToRecord(state.columns, head.sequence, host.now()));
      const { entries, lines } = chainEvents(head, plan.events, recordedAt);
      if (await store.append(board, head.sequence, lines, plan)) {
        this.#follower.apply(entries, lines);
        return { plan, sequence: head.sequence + lines.length };
      }
    }
  }
}
