import { needsRefit } from '../../rating/calibrated/filter.ts';
import type { CalibratedFit } from '../../rating/calibrated/fit.ts';
import { type Dated, type LedgerData, parametersAt } from '../ledger/columns.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Runner } from './jobs/index.ts';
import { type FollowedFit, followTo, readFollowed } from './ledger-fit.ts';
import { stepCost } from './replay.ts';
import type { Side } from './schema.ts';
import { termsFor, vendorEpisodes } from './selection.ts';
import { type Standings, standingsOf } from './standings.ts';

/** The calibrated ratings of a whole board at one sequence. */
export interface PresentFit {
  sequence: number;
  standings(of: Side): Standings;
  /** The full fit that they rest on. It is of an earlier sequence unless they are settled. */
  fullFit: Dated<CalibratedFit>;
}

/** The most filter work to do between two other requests. */
const INLINE_COST = 2e7;

/** A board's present calibrated ratings: the last full fit, and a Kalman update for each episode since. */
export class LiveFit {
  readonly #ledger: Ledger;
  readonly #runner: Runner;
  #followed: FollowedFit | undefined;
  #present: PresentFit | undefined;
  #fitting: Promise<void> | undefined;

  constructor(ledger: Ledger, runner: Runner) {
    this.#ledger = ledger;
    this.#runner = runner;
  }

  get #data(): LedgerData {
    return this.#ledger.state.data;
  }

  /** The ratings at `sequence`, or later if the board has moved on. It waits for a full fit only if the filter asks. */
  async at(sequence: number): Promise<PresentFit> {
    for (;;) {
      if (this.#present && this.#present.sequence >= sequence) return this.#present;
      const followed = this.#followed;
      if (followed && this.#follow(followed, sequence)) this.#present = this.#read(followed);
      else await this.#fit();
    }
  }

  /** False if the filter cannot stand in for a full fit at `sequence`. */
  #follow(followed: FollowedFit, sequence: number): boolean {
    const data = this.#data;
    if (sequence <= followed.fittedAt) return true;
    if ((sequence - followed.sequence) * stepCost(data) > INLINE_COST || followed.tallies.episodes === 0) return false;
    if (termsFor(data, sequence, vendorEpisodes(data, sequence)).assignment !== followed.assignment) return false;
    followTo(followed, data, sequence);
    return !needsRefit(followed.filter);
  }

  #read(followed: FollowedFit): PresentFit {
    const { sequence, fittedAt, filter } = followed;
    const [fitted, { k }] = [readFollowed(followed, this.#data), parametersAt(this.#data, sequence)];
    const sides = { agents: standingsOf(fitted, 'agents', k), workers: standingsOf(fitted, 'workers', k) };
    return { sequence, standings: (of) => sides[of], fullFit: { sequence: fittedAt, value: filter.fit } };
  }

  /** Fits the board as it is now, or joins the fit that is under way. */
  #fit(): Promise<void> {
    const start = this.#followed?.filter.fit.held.ratios;
    this.#fitting ??= this.#runner('followFit', [this.#data, this.#ledger.state.head.sequence, { start }])
      .then((followed) => {
        this.#followed = followed;
        this.#present = this.#read(followed);
      })
      .finally(() => {
        this.#fitting = undefined;
      });
    return this.#fitting;
  }
}
