import { randomIndex, seededRandom } from '../random.ts';
import { clamp } from '../vectors.ts';
import { type Baseline, rankSkills } from './baseline.ts';
import { RankRecord } from './rank-record.ts';
import type { Bootstrap } from './result.ts';
import { weightedFitter } from './weighted-fit.ts';
import { BUDGET, rankingCost, refitCost } from './work.ts';

const [FEWEST_DRAWS, USUAL_DRAWS] = [3, 10_000];
const PICK_COST = 22;

export function bootstrap(baseline: Baseline, seed: number, draws: number = affordableDraws(baseline)): Bootstrap {
  const { design, posterior, ranking } = baseline;
  const fitWith = weightedFitter(design, posterior.parameters);
  const random = seededRandom(seed);
  const copies = new Uint8Array(design.score.length);
  const record = new RankRecord(ranking);
  for (let draw = 0; draw < draws; draw++) {
    copies.fill(0);
    for (let pick = 0; pick < copies.length; pick++) copies[randomIndex(random, copies.length)]++;
    const { skills, agentEpisodes } = fitWith(copies);
    record.add(rankSkills(baseline, skills, agentEpisodes));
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
function affordableDraws({ posterior: { tallies } }: Baseline): number {
  // A draw misses a third of the rows and inverts only the diagonal, so it costs about half a refit.
  const cost = tallies.episodes * PICK_COST + refitCost(tallies) / 2 + rankingCost(tallies.agents);
  return clamp(Math.floor((3 * BUDGET) / cost), FEWEST_DRAWS, USUAL_DRAWS);
}
