import { fitPublished } from '../../rating/published/information-form.ts';
import { observe, unobserve } from '../../rating/published/kalman.ts';
import type { Posterior } from '../../rating/published/posterior.ts';
import { emptyTallies, makeRoom, type Tallies, tally } from '../../rating/published/tallies.ts';
import { type Columns, isRatedAt, type LedgerData, parametersAt, scoreAt, typeOf } from '../ledger/columns.ts';

/** Costs are in rough multiply-adds. They choose between methods and bound work, the same way on every machine. */
export const stepCost = ({ agents }: LedgerData): number => agents.length ** 2 + 1_500;
export const refitCost = ({ agents }: LedgerData, sequence: number): number => agents.length ** 3 / 2 + 200 * sequence;

/** The whole board at `sequence`, indexed as the ledger indexes its agents and workers. */
export function talliesAt({ columns, agents, workers }: LedgerData, sequence: number): Tallies {
  const tallies = emptyTallies();
  makeRoom(tallies, agents.length, workers.length);
  for (let number = 1; number <= sequence; number++) {
    if (!isRatedAt(columns, number, sequence)) continue;
    tally(tallies, columns.agent[number], columns.worker[number], scoreAt(columns, number, sequence), 1);
  }
  return tallies;
}

const refit = (data: LedgerData, sequence: number): Posterior =>
  fitPublished(talliesAt(data, sequence), parametersAt(data, sequence));

/** What an entry does to the rated scores. A regrade takes one out and puts one in. */
export interface Change {
  agent: number;
  worker: number;
  out: number | undefined;
  in: number | undefined;
}

export function changeAt(columns: Columns, sequence: number): Change | undefined {
  const episode = columns.episode[sequence];
  const [wasRated, isRated] = [isRatedAt(columns, episode, sequence - 1), isRatedAt(columns, episode, sequence)];
  if (!wasRated && !isRated) return undefined;
  return {
    agent: columns.agent[episode],
    worker: columns.worker[episode],
    out: wasRated ? scoreAt(columns, episode, sequence - 1) : undefined,
    in: isRated ? scoreAt(columns, episode, sequence) : undefined,
  };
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
    const sequence = ++this.sequence;
    if (typeOf(this.data.columns, sequence) === 'parameters') {
      this.posterior = fitPublished(this.posterior.tallies, parametersAt(this.data, sequence));
      return true;
    }
    const change = changeAt(this.data.columns, sequence);
    if (change?.out !== undefined) unobserve(this.posterior, change.agent, change.worker, change.out);
    if (change?.in !== undefined) observe(this.posterior, change.agent, change.worker, change.in);
    return change !== undefined;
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
