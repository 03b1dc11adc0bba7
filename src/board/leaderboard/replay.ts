import { fitPublished } from '../../rating/published/information-form.ts';
import { observe, unobserve } from '../../rating/published/kalman.ts';
import { agentSigma, type Posterior, type Skills } from '../../rating/published/posterior.ts';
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

export const touchesRatings = (columns: Columns, sequence: number): boolean =>
  typeOf(columns, sequence) === 'parameters' || changeAt(columns, sequence) !== undefined;

/** Indexed as the ledger indexes its agents. */
export interface AgentRatings extends Skills {
  n: Float64Array;
}

export function blankRatings({ agents: { length } }: LedgerData): AgentRatings {
  return { mu: new Float64Array(length), sigma: new Float64Array(length), n: new Float64Array(length) };
}

/** Carries a model's ratings forward through a ledger. */
export interface Replayer {
  /** The last entry applied. */
  readonly sequence: number;
  step(): void;
  /** Fills in the ratings, so that reading them after every entry needs no new arrays. */
  read(into: AgentRatings): void;
}

/** Replays the paper's model. */
export class Replay implements Replayer {
  constructor(
    readonly data: LedgerData,
    public sequence: number,
    public posterior: Posterior = refit(data, sequence),
  ) {}

  step(): void {
    const sequence = ++this.sequence;
    if (typeOf(this.data.columns, sequence) === 'parameters') {
      this.posterior = fitPublished(this.posterior.tallies, parametersAt(this.data, sequence));
      return;
    }
    const change = changeAt(this.data.columns, sequence);
    if (change?.out !== undefined) unobserve(this.posterior, change.agent, change.worker, change.out);
    if (change?.in !== undefined) observe(this.posterior, change.agent, change.worker, change.in);
  }

  read({ mu, sigma, n }: AgentRatings): void {
    const { posterior } = this;
    for (let agent = 0; agent < mu.length; agent++) {
      mu[agent] = posterior.parameters.mu0 + posterior.mean[agent];
      sigma[agent] = agentSigma(posterior, agent);
      n[agent] = posterior.tallies.agentEpisodes[agent];
    }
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
