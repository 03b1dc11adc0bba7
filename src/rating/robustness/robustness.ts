import { type CalibratedFit, fitParameters } from '../calibrated/fit.ts';
import type { CalibratedParameters } from '../calibrated/result.ts';
import { canonical } from '../canonical.ts';
import type { Design, SoloScore } from '../design.ts';
import type { Parameters } from '../published/parameters.ts';
import { rankScores } from '../ranking.ts';
import { type Baseline, fitBaseline } from './baseline.ts';
import { bootstrap } from './bootstrap.ts';
import { kendallTau } from './kendall.ts';
import { leaveOneOut } from './leave-one-out.ts';
import type { Robustness, VarianceShares } from './result.ts';
import { compareWithSolo } from './solo.ts';

export type { Robustness } from './result.ts';

export interface RobustnessOptions {
  /** Of the bootstrap. The default is 10,000, or fewer on a large board; 0 leaves the bootstrap out. */
  draws?: number;
  seed?: number;
  /** The calibrated fit of the same design, to save fitting it again. */
  fit?: CalibratedFit;
}

/** How far the published ranking survives other luck, other workers and other tasks. */
export function assessRobustness(
  source: Design,
  solo: SoloScore[],
  parameters: Parameters,
  { draws, seed = 1, fit }: RobustnessOptions = {},
): Robustness {
  if (draws !== undefined && !(Number.isInteger(draws) && draws >= 0)) {
    throw new RangeError('draws must be a whole number, 0 or more');
  }
  const { design } = canonical(source);
  const baseline = fitBaseline(design, parameters);
  const calibrated = fit?.parameters ?? fitParameters(source);
  const episodes = design.score.length;
  const scoresVary = design.score.some((score) => score !== design.score[0]);
  return {
    episodes,
    ...plainAverages(baseline),
    bootstrap: episodes > 0 && draws !== 0 ? bootstrap(baseline, seed, draws) : null,
    leaveOneWorkerOut: leaveOneOut(baseline, 'worker', seed),
    leaveOneTaskOut: leaveOneOut(baseline, 'task', seed),
    variance: scoresVary ? varianceShares(calibrated) : null,
    solo: compareWithSolo(design, solo, calibrated),
  };
}

function plainAverages({ design, posterior, ranking }: Baseline): Pick<Robustness, 'agents' | 'averageTau'> {
  const { agentEpisodes, agentTotal } = posterior.tallies;
  const averages = design.agents.map((_, agent) => agentTotal[agent] / agentEpisodes[agent]);
  const byAverage = rankScores(design.agents, averages);
  return {
    agents: Array.from(ranking.order, (agent) => ({
      id: design.agents[agent],
      rank: ranking.rank[agent],
      n: agentEpisodes[agent],
      meanScore: averages[agent],
      averageRank: byAverage.rank[agent],
    })),
    averageTau: kendallTau(ranking, byAverage),
  };
}

function varianceShares({ agentSd, workerSd, taskSd, noiseSd }: CalibratedParameters): VarianceShares {
  const share = (sd: number): number => (sd / Math.hypot(agentSd, workerSd, taskSd, noiseSd)) ** 2;
  return { agent: share(agentSd), worker: share(workerSd), task: share(taskSd), noise: share(noiseSd) };
}
