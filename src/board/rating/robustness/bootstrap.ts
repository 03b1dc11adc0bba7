import type { Design } from '../design.ts';
import { emptyTallies, makeRoom, type Tallies, tally } from '../published/tallies.ts';
import { type Random, randomIndex, seededRandom } from '../random.ts';
import { clamp } from '../vectors.ts';
import { type Baseline, rankRefit } from './baseline.ts';
import { RankRecord } from './rank-record.ts';
import type { Bootstrap } from './result.ts';
import { BUDGET, rankingCost, refitCost, TALLY_COST } from './work.ts';

const [FEWEST_DRAWS, USUAL_DRAWS] = [5, 10_000];

export function bootstrap(baseline: Baseline, seed: number, draws: number = affordableDraws(baseline)): Bootstrap {
  const { design, ranking } = baseline;
  const random = seededRandom(seed);
  const record = new RankRecord(ranking);
  for (let draw = 0; draw < draws; draw++) record.add(rankRefit(baseline, resample(design, random)));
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

/** Twice the budget of the other checks, since an error shrinks only with the square root of the draws. */
function affordableDraws({ posterior: { tallies } }: Baseline): number {
  const cost = tallies.episodes * TALLY_COST + refitCost(tallies) + rankingCost(tallies.agents);
  return clamp(Math.floor((2 * BUDGET) / cost), FEWEST_DRAWS, USUAL_DRAWS);
}

function resample({ agents, workers, agent, worker, score }: Design, random: Random): Tallies {
  // Counting first lets the rows be read in order, a worker at a time.
  const times = new Uint16Array(score.length);
  for (let pick = 0; pick < times.length; pick++) times[randomIndex(random, times.length)]++;
  const tallies = emptyTallies();
  makeRoom(tallies, agents.length, workers.length);
  for (let row = 0; row < times.length; row++) {
    for (let copy = 0; copy < times[row]; copy++) tally(tallies, agent[row], worker[row], score[row], 1);
  }
  return tallies;
}
