import { NO_TASK } from '../design.ts';
import { type Random, randomIndex, seededRandom } from '../random.ts';
import { groupRows, rowsOf } from '../row-groups.ts';
import { indexes } from '../vectors.ts';
import { RankRecord } from './rank-record.ts';
import { BUDGET, type Refitter, rankingCost } from './refitter.ts';
import type { LeaveOneOut } from './result.ts';

/** Leaves out each worker or task in a seeded random order, until all are tried or the budget is spent. */
export function leaveOneOut(
  refitter: Refitter,
  unit: 'worker' | 'task',
  seed: number,
  budget: number = BUDGET,
): LeaveOneOut | null {
  const { design, ranking } = refitter;
  const column = design[unit];
  const total = design[`${unit}s`].length;
  const named = indexes(column.length).filter((row) => column[row] !== NO_TASK);
  const leavesNothing = total === 1 && named.length === column.length;
  if (total === 0 || leavesNothing) return null;

  const groups = groupRows(named, column, total);
  const record = new RankRecord(ranking);
  let spent = 0;
  for (const level of shuffled(total, seededRandom(seed))) {
    if (spent >= budget) break;
    const refit = refitter.rankWithout(rowsOf(groups, level));
    record.add(refit.ranking);
    spent += refit.cost + rankingCost(design.agents.length);
  }

  return {
    tried: record.trials,
    total,
    leaderHolds: record.leaderHeld / record.trials,
    orderHolds: record.orderHeld / record.trials,
    meanTau: record.meanTau,
    lowestTau: record.lowestTau,
    agents: Array.from(ranking.order, (agent) => ({
      id: design.agents[agent],
      best: record.best[agent],
      worst: record.worst[agent],
    })),
  };
}

function shuffled(length: number, random: Random): Int32Array {
  const order = indexes(length);
  for (let last = length - 1; last > 0; last--) {
    const pick = randomIndex(random, last + 1);
    [order[last], order[pick]] = [order[pick], order[last]];
  }
  return order;
}
