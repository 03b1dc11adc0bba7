import { isRatedAt, type LedgerData, parametersAt, scoreAt, typeOf } from '../ledger/columns.ts';
import { fitPublished } from '../rating/published/information-form.ts';
import { observe, unobserve } from '../rating/published/kalman.ts';
import type { Posterior } from '../rating/published/posterior.ts';
import { emptyTallies, makeRoom, tally } from '../rating/published/tallies.ts';

/** Costs are in rough nanoseconds. They choose between methods and bound work, the same way on every machine. */
export const stepCost = ({ agents }: LedgerData): number => agents.length ** 2 + 1_500;
export const refitCost = ({ agents }: LedgerData, sequence: number): number => agents.length ** 3 / 2 + 200 * sequence;

/** The whole board's posterior at `sequence`, indexed as the ledger indexes its agents and workers. */
export function refit(data: LedgerData, sequence: number): Posterior {
  const { columns } = data;
  const tallies = emptyTallies();
  makeRoom(tallies, data.agents.length, data.workers.length);
  for (let number = 1; number <= sequence; number++) {
    if (!isRatedAt(columns, number, sequence)) continue;
    tally(tallies, columns.agent[number], columns.worker[number], scoreAt(columns, number, sequence), 1);
  }
  return fitPublished(tallies, parametersAt(data, sequence));
}

/** Carries the posterior forward through a ledger. */
export class Replay {
  constructor(
    readonly data: LedgerData,
    public sequence: number,
    public posterior: Posterior = refit(data, sequence),
  ) {}

  /** Applies the next entry, and says whether it touched the ratings. */
  step(): boolean {
    const { columns } = this.data;
    const sequence = ++this.sequence;
    if (typeOf(columns, sequence) === 'parameters') {
      this.posterior = fitPublished(this.posterior.tallies, parametersAt(this.data, sequence));
      return true;
    }
    const episode = columns.episode[sequence];
    const [agent, worker] = [columns.agent[episode], columns.worker[episode]];
    const wasRated = isRatedAt(columns, episode, sequence - 1);
    const isRated = isRatedAt(columns, episode, sequence);
    if (wasRated) unobserve(this.posterior, agent, worker, scoreAt(columns, episode, sequence - 1));
    if (isRated) observe(this.posterior, agent, worker, scoreAt(columns, episode, sequence));
    return wasRated || isRated;
  }

  /** The cost of `advanceTo` over a gap of so many entries that ends at `sequence`. */
  static cost(data: LedgerData, gap: number, sequence: number): number {
    return Math.min(gap * stepCost(data), refitCost(data, sequence));
  }

  /** Entry by entry or by one refit, whichever is cheaper. */
  advanceTo(sequence: number): void {
    if ((sequence - this.sequence) * stepCost(this.data) > refitCost(this.data, sequence)) {
      this.posterior = refit(this.data, sequence);
      this.sequence = sequence;
    }
    while (this.sequence < sequence) this.step();
  }
}
