import { randomIndex, seededRandom } from '../random.ts';
import { clamp } from '../vectors.ts';
import { RankRecord } from './rank-record.ts';
import { BUDGET, type Refitter, rankingCost } from './refitter.ts';
import type { Bootstrap } from './result.ts';

const [FEWEST_DRAWS, USUAL_DRAWS] = [3, 10_000];
const PICK_COST = 22;

export function bootstrap(refitter: Refitter, seed: number, draws: number = affordableDraws(refitter)): Bootstrap {
  const { design, ranking } = refitter;
  const random = seededRandom(seed);
  const copies = new Uint8Array(design.score.length);
  const record = new RankRecord(ranking);
  for (let draw = 0; draw < draws; draw++) {
    copies.fill(0);
    for (let pick = 0; pick < copies.length; pick++) copies[randomIndex(random, copies.length)]++;
    record.add(refitter.rankResample(copies));
  }
  return {
    draws,
    seed,
    meanTau: record.meanTau,
    agents: Array.from(ranking.order, (agent) => ({
      id: design.agents[agent],
      firstShare: record.firsts[agent] / draws,
      meanRank: record.rankTotal[agent] / draws,
    })),
  };
}

/** Three times the budget of a leave-one-out check, since an error shrinks only with the square root of the draws. */
function affordableDraws({ design, resampleCost }: Refitter): number {
  const cost = design.score.length * PICK_COST + resampleCost + rankingCost(design.agents.length);
  return clamp(Math.floor((3 * BUDGET) / cost), FEWEST_DRAWS, USUAL_DRAWS);
}
