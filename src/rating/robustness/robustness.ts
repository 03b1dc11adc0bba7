import { type CalibratedFit, type CalibratedOptions, fitCalibrated } from '../calibrated/fit.ts';
import type { CalibratedParameters } from '../calibrated/result.ts';
import type { Design, SoloScore } from '../design.ts';
import { type ModelName, modelNamed, PAPER_MODEL } from '../models.ts';
import type { Parameters } from '../published/parameters.ts';
import { rankScores } from '../ranking.ts';
import { bootstrap } from './bootstrap.ts';
import { kendallTau } from './kendall.ts';
import { leaveOneOut } from './leave-one-out.ts';
import type { Refitter } from './refitter.ts';
import type { Robustness, VarianceShares } from './result.ts';
import { compareWithSolo } from './solo.ts';

export type { Robustness } from './result.ts';

export interface RobustnessOptions extends Pick<CalibratedOptions, 'assignment' | 'simulated'> {
  /** Whose ranking is checked. The default is the paper's. The calibrated model reads only `k` of the parameters. */
  model?: ModelName;
  /** Of the bootstrap. The default is 10,000, or fewer on a large board; 0 leaves the bootstrap out. */
  draws?: number;
  seed?: number;
  /** The calibrated fit of the same design, to save fitting it again. */
  fit?: CalibratedFit;
}

/**
 * How far a ranking survives other luck, other workers and other tasks.
 *
 * @example
 * assessRobustness(design, [], PUBLISHED_PARAMETERS, { model: 'calibrated', fit }).bootstrap?.agents[0].firstShare;
 */
export function assessRobustness(
  source: Design,
  solo: SoloScore[],
  parameters: Parameters,
  { model = PAPER_MODEL, draws, seed = 1, fit: given, ...terms }: RobustnessOptions = {},
): Robustness {
  if (draws !== undefined && !(Number.isInteger(draws) && draws >= 0)) {
    throw new RangeError('draws must be a whole number, 0 or more');
  }
  const episodes = source.score.length;
  // With no episodes there are no SDs to hold, and every model ranks alike.
  const { hasChoiceAndPractice, refitter: refitterOf } = modelNamed(episodes > 0 ? model : PAPER_MODEL);
  const rated = hasChoiceAndPractice ? source : { ...source, day: undefined };
  const fit = (hasChoiceAndPractice && given) || fitCalibrated(rated, hasChoiceAndPractice ? terms : {});
  const refitter = refitterOf(rated, parameters, fit);
  const { design } = refitter;
  const scoresVary = design.score.some((score) => score !== design.score[0]);
  return {
    episodes,
    ...plainAverages(refitter),
    bootstrap: episodes > 0 && draws !== 0 ? bootstrap(refitter, seed, draws) : null,
    leaveOneWorkerOut: leaveOneOut(refitter, 'worker', seed),
    leaveOneTaskOut: leaveOneOut(refitter, 'task', seed),
    variance: scoresVary ? varianceShares(fit.parameters) : null,
    solo: compareWithSolo(design, solo, fit.held.ratios),
  };
}

function plainAverages({ design, ranking }: Refitter): Pick<Robustness, 'agents' | 'averageTau'> {
  const [agentEpisodes, agentTotal] = [new Int32Array(design.agents.length), new Float64Array(design.agents.length)];
  for (let row = 0; row < design.score.length; row++) {
    agentEpisodes[design.agent[row]]++;
    agentTotal[design.agent[row]] += design.score[row];
  }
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
