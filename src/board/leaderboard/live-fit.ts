import { Buffer } from 'node:buffer';
import { Refusal } from '../../core/errors.ts';
import { needsRefit } from '../../rating/calibrated/drift.ts';
import type { CalibratedFit } from '../../rating/calibrated/fit.ts';
import { decodeFit, encodeFit } from '../../rating/calibrated/snapshot.ts';
import { type Dated, type LedgerData, parametersAt } from '../ledger/columns.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Runner } from './jobs/index.ts';
import { type FollowedFit, followTo, readFollowed } from './ledger-fit.ts';
import { stepCost } from './replay.ts';
import type { Side } from './schema.ts';
import { termsFor, vendorEpisodes } from './selection.ts';
import { type Standings, standingsOf } from './standings.ts';

/** One side of a whole board, by the calibrated model. */
export interface PresentFit extends Dated<Standings> {
  /** The full fit that the standings rest on. It is of an earlier sequence unless they are settled. */
  fullFit: Dated<CalibratedFit>;
}

/** The most filter work to do between two other requests. */
const INLINE_COST = 2e7;
/** A board is fitted again once it has been quiet for this long, or for as long as its last fit took. */
const QUIET_MS = 500;
/** A busy board is fitted again after this much growth, which is well before a read would have to wait. */
const GROWTH_BEFORE_FIT = 0.01;
/** After a fit fails, readers get that failure for this long. The board tries again by itself, ever more seldom. */
const [RETRY_MS, LONGEST_RETRY_MS] = [30_000, 3_600_000];
/** A smaller board is fitted about as quickly as its snapshot would load. */
const FEWEST_TO_SAVE = 1_000;

/** A board's present calibrated ratings: the last full fit, and a Kalman update for each episode since. */
export class LiveFit {
  /** Rises with each full fit, since that can change the answer for a sequence. */
  revision = 0;
  readonly #ledger: Ledger;
  readonly #runner: Runner;
  #followed: FollowedFit | undefined;
  #present: Partial<Record<Side, PresentFit>> = {};
  #fitting: Promise<void> | undefined;
  #failure: { error: unknown; at: number } | undefined;
  #quietMs = QUIET_MS;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isClosed = false;

  constructor(ledger: Ledger, runner: Runner) {
    this.#ledger = ledger;
    this.#runner = runner;
    ledger.onChange(() => this.#settleWhenQuiet());
  }

  get #data(): LedgerData {
    return this.#ledger.state.data;
  }

  /** The standings at `sequence`, or later if the board has moved on. It waits for a full fit only if the filter asks. */
  async at(sequence: number, of: Side): Promise<PresentFit> {
    for (;;) {
      const [present, followed] = [this.#present[of], this.#followed];
      if (present && present.sequence >= sequence) return present;
      if (!followed || !this.#advance(followed, sequence)) await this.#fit();
      else if (followed.sequence < sequence) await this.#ledger.host.nextTurn();
      else this.#present[of] = this.#read(followed, of);
    }
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  /** Takes the filter some way towards `sequence`. False if it can no longer stand in for a full fit. */
  #advance(followed: FollowedFit, sequence: number): boolean {
    const data = this.#data;
    const { fitted, changes } = followed.filter;
    if (sequence > followed.sequence) {
      if (fitted.episodes === 0 || needsRefit(followed.filter)) return false;
      followTo(followed, data, Math.min(sequence, followed.sequence + Math.ceil(INLINE_COST / stepCost(data))));
    }
    const { assignment } = termsFor(data, followed.sequence, vendorEpisodes(data, followed.sequence));
    if (assignment !== followed.assignment || needsRefit(followed.filter)) return false;
    if (changes.episodes > GROWTH_BEFORE_FIT * fitted.episodes) setTimeout(() => this.#fitInBackground());
    return true;
  }

  #read(followed: FollowedFit, of: Side): PresentFit {
    const { sequence, fittedAt, filter } = followed;
    const value = standingsOf(readFollowed(followed, this.#data, of), of, parametersAt(this.#data, sequence).k);
    if (!value.settled) this.#settleWhenQuiet();
    return { sequence, value, fullFit: { sequence: fittedAt, value: filter.fit } };
  }

  /** Only a board that has been read is kept settled. */
  #settleWhenQuiet(): void {
    if (!this.#followed || this.#isClosed) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fitInBackground(), this.#quietMs);
    // Node's timers would keep a command from ending.
    this.#timer.unref?.();
  }

  /** A failure is kept, and reaches the first reader who needs the fit. */
  #fitInBackground(): void {
    const { head } = this.#ledger.state;
    if (!this.#isClosed && this.#followed?.fittedAt !== head.sequence) this.#fit().catch(() => {});
  }

  /** Starts a fit, or joins the one under way. */
  #fit(): Promise<void> {
    const { host, state } = this.#ledger;
    const startedAt = host.now();
    if (this.#failure && startedAt < this.#failure.at + RETRY_MS) return Promise.reject(this.#failure.error);
    this.#fitting ??= this.#restoreOrFit().then(
      (followed) => {
        [this.#followed, this.#present, this.#fitting] = [followed, {}, undefined];
        this.revision++;
        this.#quietMs = Math.max(QUIET_MS, host.now() - startedAt);
        if (followed.fittedAt < state.head.sequence) this.#settleWhenQuiet();
      },
      (error) => {
        [this.#failure, this.#fitting] = [{ error, at: host.now() }, undefined];
        this.#quietMs = Math.min(LONGEST_RETRY_MS, 2 * Math.max(RETRY_MS, this.#quietMs));
        if (!(error instanceof Refusal)) this.#settleWhenQuiet();
        throw error;
      },
    );
    return this.#fitting;
  }

  async #restoreOrFit(): Promise<FollowedFit> {
    const restored = this.#followed ? undefined : await this.#restore().catch(() => undefined);
    if (restored) return restored;
    const { state, snapshots } = this.#ledger;
    const { head } = state;
    const start = this.#followed?.filter.fit.held.ratios;
    const followed = await this.#runner('followFit', [this.#data, head.sequence, { start }]);
    if (followed.tallies.episodes >= FEWEST_TO_SAVE && !this.#isClosed)
      snapshots.save('fit', { head }, { fit: encodeFit(followed.filter.fit) });
    return followed;
  }

  async #restore(): Promise<FollowedFit | undefined> {
    const saved = await this.#ledger.snapshots.load('fit');
    const fit = saved && decodeFit(Buffer.concat(saved.parts.get('fit') ?? []));
    if (!fit) return undefined;
    const { sequence } = saved.summary.head;
    await this.#ledger.catchUpTo(sequence);
    return this.#runner('followFit', [this.#data, sequence, { fit }]);
  }
}
