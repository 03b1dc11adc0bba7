import { rateOneAgent } from '../../../rating/published/one-agent.ts';
import { agentSigma } from '../../../rating/published/posterior.ts';
import { type Tallies, tally } from '../../../rating/published/tallies.ts';
import { type LedgerData, parametersAt, typeOf } from '../../ledger/columns.ts';
import { changeAt, Replay, talliesAt } from '../replay.ts';
import { agentRanks } from '../standings.ts';

const POINTS = 120;

export interface Standing {
  sequence: number;
  /** Null where only this agent was solved for. */
  rank: number | null;
  mu: number;
  sigma: number;
  conservative: number;
  n: number;
}

/** One agent's ratings over a span of the ledger. An entry's effect is the change that it made to the agent's ranked score. */
export interface Trace {
  first: Standing;
  last: Standing;
  points: Standing[];
  /** The entries whose effects are known, and those effects. */
  sequences: number[];
  effects: number[];
  /** How many entries touched the ratings. */
  touches: number;
}

/** Replays every entry, at the cost of a Kalman update each. */
export function traceEveryEntry(data: LedgerData, agent: number, since: number, until: number): Trace {
  const replay = new Replay(data, since);
  const standing = (withRank: boolean): Standing => {
    const { posterior, sequence } = replay;
    const [mu, sigma] = [posterior.parameters.mu0 + posterior.mean[agent], agentSigma(posterior, agent)];
    const rank = withRank ? agentRanks(posterior, data.agents)[agent] : null;
    return {
      sequence,
      rank,
      mu,
      sigma,
      conservative: mu - posterior.parameters.k * sigma,
      n: posterior.tallies.agentEpisodes[agent],
    };
  };

  const trace = startAt(standing(true));
  const spacing = Math.ceil((until - since) / POINTS);
  while (replay.sequence < until) {
    const hasTouched = replay.step();
    const isPoint = (until - replay.sequence) % spacing === 0;
    const now = standing(isPoint);
    if (hasTouched) recordEffect(trace, now, trace.last);
    if (isPoint) trace.points.push(now);
    trace.last = now;
  }
  return { ...trace, touches: trace.effects.length };
}

/** The cost of `traceOwnEntries`: two solves for each of them, of some thirty passes over the episodes so far. */
export function ownEntriesCost({ columns }: LedgerData, agent: number, since: number, until: number): number {
  let cost = 0;
  for (let sequence = since + 1; sequence <= until; sequence++) {
    if (changeAt(columns, sequence)?.agent === agent) cost += 240 * sequence;
  }
  return cost;
}

/** Solves only around the agent's own entries. That is far cheaper with many agents. Other entries' effects are known only as a sum. */
export function traceOwnEntries(data: LedgerData, agent: number, since: number, until: number): Trace {
  const tallies = talliesAt(data, since);
  const trace = startAt(solve(data, tallies, agent, since));
  for (let sequence = since + 1; sequence <= until; sequence++) {
    const change = changeAt(data.columns, sequence);
    if (change || typeOf(data.columns, sequence) === 'parameters') trace.touches++;
    if (!change) continue;

    const before = change.agent === agent && solve(data, tallies, agent, sequence - 1);
    if (change.out !== undefined) tally(tallies, change.agent, change.worker, change.out, -1);
    if (change.in !== undefined) tally(tallies, change.agent, change.worker, change.in, 1);
    if (!before) continue;
    const after = solve(data, tallies, agent, sequence);
    recordEffect(trace, after, before);
    trace.points.push(after);
  }
  return { ...trace, last: solve(data, tallies, agent, until) };
}

/** Only the two ends of a span. */
export function traceEnds(data: LedgerData, agent: number, since: number, until: number): Trace {
  const [first, last] = [since, until].map((sequence) => solve(data, talliesAt(data, sequence), agent, sequence));
  return { ...startAt(first), last };
}

function solve(data: LedgerData, tallies: Tallies, agent: number, sequence: number): Standing {
  const parameters = parametersAt(data, sequence);
  const { mu, sigma } = rateOneAgent(tallies, parameters, agent);
  return { sequence, rank: null, mu, sigma, conservative: mu - parameters.k * sigma, n: tallies.agentEpisodes[agent] };
}

export const startAt = (first: Standing): Trace => ({
  first,
  last: first,
  points: [first],
  sequences: [],
  effects: [],
  touches: 0,
});

function recordEffect(trace: Trace, after: Standing, before: Standing): void {
  trace.sequences.push(after.sequence);
  trace.effects.push(after.conservative - before.conservative);
}
