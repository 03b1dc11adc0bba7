import { NO_TASK } from '../design.ts';
import { tally } from '../published/tallies.ts';
import { type Random, randomIndex, seededRandom } from '../random.ts';
import type { Ranking } from '../ranking.ts';
import { groupRows, rowsOf } from '../row-groups.ts';
import { indexes } from '../vectors.ts';
import { type Baseline, rankRefit, rankSkills } from './baseline.ts';
import { downdateCost, skillsWithout } from './downdate.ts';
import { RankRecord } from './rank-record.ts';
import type { LeaveOneOut } from './result.ts';
import { BUDGET, rankingCost, refitCost, TALLY_COST } from './work.ts';

/** Leaves out each worker or task in a seeded random order, until all are tried or the budget is spent. */
export function leaveOneOut(
  baseline: Baseline,
  unit: 'worker' | 'task',
  seed: number,
  budget: number = BUDGET,
): LeaveOneOut | null {
  const { design, posterior, ranking } = baseline;
  const column = design[unit];
  const total = design[`${unit}s`].length;
  const named = indexes(column.length).filter((row) => column[row] !== NO_TASK);
  const leavesNothing = total === 1 && named.length === column.length;
  if (total === 0 || leavesNothing) return null;

  const groups = groupRows(named, column, total);
  const record = new RankRecord(ranking);
  const costOfRefit = refitCost(posterior.tallies);
  let spent = 0;
  for (const level of shuffled(total, seededRandom(seed))) {
    if (spent >= budget) break;
    const rows = rowsOf(groups, level);
    const costOfDowndate = downdateCost(posterior, design, rows);
    record.add(costOfDowndate < costOfRefit ? rankByDowndate(baseline, rows) : rankByRefit(baseline, rows));
    count(baseline, rows, 1);
    spent += Math.min(costOfDowndate, costOfRefit) + 2 * rows.length * TALLY_COST + rankingCost(design.agents.length);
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

/* Either way of ranking leaves the rows out of the baseline's tallies, for the caller to count in again. */

function rankByDowndate(baseline: Baseline, rows: Int32Array): Ranking {
  const { design, posterior } = baseline;
  return rankSkills(baseline, skillsWithout(posterior, design, rows), posterior.tallies.agentEpisodes);
}

function rankByRefit(baseline: Baseline, rows: Int32Array): Ranking {
  count(baseline, rows, -1);
  return rankRefit(baseline, baseline.posterior.tallies);
}

function count({ design, posterior }: Baseline, rows: Int32Array, sign: 1 | -1): void {
  for (const row of rows) tally(posterior.tallies, design.agent[row], design.worker[row], design.score[row], sign);
}

function shuffled(length: number, random: Random): Int32Array {
  const order = indexes(length);
  for (let last = length - 1; last > 0; last--) {
    const pick = randomIndex(random, last + 1);
    [order[last], order[pick]] = [order[pick], order[last]];
  }
  return order;
}
