import { meetingsEnd, meetingsStart, type Tallies } from '../published/tallies.ts';

/*
 * Work is counted, never timed, so that every machine gives the same answer.
 * The unit is about one multiply-add of a plain loop.
 */

/** For each leave-one-out check. */
export const BUDGET = 5e8;

export const TALLY_COST = 20;

export const agentsMet = (tallies: Tallies, worker: number): number =>
  (meetingsEnd(tallies, worker) - meetingsStart(tallies, worker)) / 2;

/** Sorting the agents, and comparing the order with the baseline's. */
export const rankingCost = (agents: number): number => 1500 + 12 * agents * Math.log2(2 * agents);

/** Building the agents' precision from the tallies, and inverting it. */
export function refitCost(tallies: Tallies): number {
  let cost = 2000 + tallies.agents ** 3 / 4 + 4 * tallies.agents ** 2;
  for (let worker = 0; worker < tallies.workers; worker++) cost += 12 + agentsMet(tallies, worker) ** 2;
  return cost;
}
