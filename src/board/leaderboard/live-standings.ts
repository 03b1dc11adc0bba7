import { agentSkills } from '../../rating/published/posterior.ts';
import { type Dated, type LedgerData, typeOf } from '../ledger/columns.ts';
import type { Runner } from './jobs/index.ts';
import { Replay, refitCost, stepCost } from './replay.ts';
import { type Standings, skillStandings } from './standings.ts';

/** The most work to do between two other requests. Anything larger goes to the runner. */
const INLINE_COST = 2e7;

/** The default leaderboard: a Kalman update for each new episode, and a refit for anything else. */
export class LiveStandings {
  readonly #data: LedgerData;
  readonly #runner: Runner;
  #replay: Replay | undefined;
  #latest: Dated<Promise<Dated<Standings>>> | undefined;

  constructor(data: LedgerData, runner: Runner) {
    this.#data = data;
    this.#runner = runner;
  }

  /** The standings at `sequence`, or later if a later one has been asked for. */
  at(sequence: number): Promise<Dated<Standings>> {
    if (this.#latest && this.#latest.sequence >= sequence) return this.#latest.value;
    const advance = (): Promise<Dated<Standings>> => this.#advanceTo(sequence);
    const latest = { sequence, value: this.#latest?.value.then(advance, advance) ?? advance() };
    latest.value.catch(() => {
      if (this.#latest === latest) this.#latest = undefined;
    });
    this.#latest = latest;
    return latest.value;
  }

  async #advanceTo(sequence: number): Promise<Dated<Standings>> {
    const data = this.#data;
    if (this.#replay && this.#canStep(this.#replay.sequence, sequence)) {
      while (this.#replay.sequence < sequence) this.#replay.step();
    } else if (refitCost(data, sequence) <= INLINE_COST) {
      this.#replay = new Replay(data, sequence);
    } else {
      this.#replay = new Replay(data, sequence, await this.#runner('refit', [data, sequence]));
    }
    const { posterior } = this.#replay;
    const standings = skillStandings(agentSkills(posterior), posterior.parameters, posterior.tallies, data, 'agents');
    return { sequence: this.#replay.sequence, value: standings };
  }

  /** Taking an episode back would leave rounding error behind. A refit leaves the board as if it was never posted. */
  #canStep(after: number, until: number): boolean {
    if ((until - after) * stepCost(this.#data) > INLINE_COST) return false;
    for (let sequence = after + 1; sequence <= until; sequence++) {
      if (['void', 'regrade', 'parameters'].includes(typeOf(this.#data.columns, sequence))) return false;
    }
    return true;
  }
}
