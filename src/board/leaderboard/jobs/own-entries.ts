import { rateOneAgent } from '../../../rating/published/one-agent.ts';
import { tally } from '../../../rating/published/tallies.ts';
import { type LedgerData, parametersAt } from '../../ledger/columns.ts';
import { changeAt, talliesAt, touchesRatings } from '../replay.ts';
import type { Standing } from './history.ts';

const BUDGET = 8e9;

export interface OwnEntries {
  /** The agent's standing after each of its entries, and the change that the entry made to its ranked score. */
  entries: { after: Standing; effect: number }[];
  /** How many entries of any agent touched the ratings. */
  touches: number;
}

/**
 * Solves the paper's model only around one agent's own entries, which is far cheaper than a replay when there are many
 * agents. Null if the agent has too many entries.
 */
export function traceOwnEntries(data: LedgerData, until: number, agent: number, since: number): OwnEntries | null {
  if (costOf(data, agent, since, until) > BUDGET) return null;
  const tallies = talliesAt(data, since);
  const solve = (sequence: number): Standing => {
    const parameters = parametersAt(data, sequence);
    const { mu, sigma } = rateOneAgent(tallies, parameters, agent);
    return {
      sequence,
      rank: null,
      mu,
      sigma,
      conservative: mu - parameters.k * sigma,
      n: tallies.agentEpisodes[agent],
    };
  };

  const trace: OwnEntries = { entries: [], touches: 0 };
  for (let sequence = since + 1; sequence <= until; sequence++) {
    if (touchesRatings(data.columns, sequence)) trace.touches++;
    const change = changeAt(data.columns, sequence);
    if (!change) continue;

    const before = change.agent === agent && solve(sequence - 1);
    if (change.out !== undefined) tally(tallies, change.agent, change.worker, change.out, -1);
    if (change.in !== undefined) tally(tallies, change.agent, change.worker, change.in, 1);
    if (!before) continue;
    const after = solve(sequence);
    trace.entries.push({ after, effect: after.conservative - before.conservative });
  }
  return trace;
}

/** Two solves for each of the agent's entries, of some thirty passes over the episodes so far. */
function costOf({ columns }: LedgerData, agent: number, since: number, until: number): number {
  let cost = 0;
  for (let sequence = since + 1; sequence <= until; sequence++) {
    if (changeAt(columns, sequence)?.agent === agent) cost += 240 * sequence;
  }
  return cost;
}
