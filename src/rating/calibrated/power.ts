import { expectedNoiseVariance, withNoisePrior } from './noise.ts';
import { normalCdf, Z_95 } from './normal.ts';
import type { Spread } from './result.ts';

/*
 * The power of a study: the chance that the calibrated model finds a real gap in favour of the better of two agents.
 * docs/reference/planning.md derives it, and compares it with simulated studies.
 */

/** A study that gives each worker the least assigned tasks, and draws each episode's agent at random. */
export interface StudyShape {
  agents: number;
  /** At most `tasks`, since a worker never repeats one. */
  tasksPerWorker: number;
  /** Infinity if every episode has a task of its own. */
  tasks: number;
  spread: Spread;
}

/** Gauss–Hermite quadrature: points of a standard normal distribution, with their weights. */
const NORMAL_POINTS = [
  [-2.85697, 0.011257],
  [-1.355626, 0.222076],
  [0, 0.533334],
  [1.355626, 0.222076],
  [2.85697, 0.011257],
];
/** Values of the agents' SD, in standard errors, and the share of an observed gap that the posterior keeps at each. */
const GRID = Array.from({ length: 65 }, (_, step) => {
  const sd = Math.exp(step / 4 - 4);
  return { sd, logSd: Math.log(sd), kept: sd ** 2 / (1 + sd ** 2), logVariance: Math.log1p(sd ** 2) };
});

/**
 * @example
 * const spread = { agentSd: 5, workerSd: 10, taskSd: 12, noiseSd: 16 };
 * powerOf({ agents: 2, tasksPerWorker: 5, tasks: 20, spread }, 80, 5); // about 0.79
 */
export const powerOf = (shape: StudyShape, workers: number, gap: number): number => powerCurve(shape, workers)(gap);

/** The fewest workers, and at least `fewest`, who detect the gap with this power. */
export function workersToDetect(shape: StudyShape, gap: number, power: number, fewest: number): number {
  const isEnough = (workers: number): boolean => workers >= fewest && powerOf(shape, workers, gap) >= power;
  return leastWhere(isEnough, 1);
}

/** The smallest gap that these workers detect with this power, in whole tenths of a point. */
export function detectableGap(shape: StudyShape, workers: number, power: number): number {
  const powerAt = powerCurve(shape, workers);
  return leastWhere((tenths) => powerAt(tenths / 10) >= power, 1) / 10;
}

function powerCurve(shape: StudyShape, workers: number): (gap: number) => number {
  const { agents, tasksPerWorker, spread } = shape;
  const episodes = workers * tasksPerWorker;
  const perTask = Math.max(1, episodes / shape.tasks);
  // Drawing agents by lot leaves their counts uneven, which costs nearly one episode of each.
  const error = Math.sqrt(episodeVariance(spread, tasksPerWorker, perTask) / ((episodes - agents + 1) / agents));

  // The model learns the noise from the scores, so its interval is Student's, and is wider on average.
  const noise = apparentNoiseVariance(spread, tasksPerWorker, perTask);
  const degrees = episodes - agents;
  const believed = expectedNoiseVariance(withNoisePrior({ sumOfSquares: noise * degrees, degrees }, episodes));
  const widening = Math.sqrt(believed / noise) * (1 - 1 / (4 * degrees));

  const thresholds = NORMAL_POINTS.map(([point, weight]) => {
    const others = (1 + (spread.agentSd / error) ** 2) * chiSquaredAt(point, agents - 2);
    return { weight, z: widening * criticalZ(agents, others, error / Math.sqrt(noise)) };
  });
  return (gap) => {
    const expected = gap / (Math.SQRT2 * error);
    const chanceOver = (z: number): number => normalCdf((expected - z) / Math.sqrt(1 + z ** 2 / (2 * degrees)));
    return thresholds.reduce((total, { weight, z }) => total + weight * chanceOver(z), 0);
  };
}

/**
 * The variance with which one episode measures its agent: the noise, and what the other episodes leave unknown of its
 * worker and its task. Each of those two is learnt through the doubt about the other, so they are solved together.
 */
function episodeVariance({ workerSd, taskSd, noiseSd }: Spread, perWorker: number, perTask: number): number {
  const noise = noiseSd ** 2;
  const unknown = (sd: number, episodes: number, doubt: number): number =>
    1 / (1 / sd ** 2 + (episodes - 1) / (noise + doubt));
  let [worker, task] = [workerSd ** 2, taskSd ** 2];
  for (let round = 0; round < 30; round++) {
    worker = unknown(workerSd, perWorker, task);
    task = unknown(taskSd, perTask, worker);
  }
  return noise + worker + task;
}

/** Workers or tasks that appear once cannot be told from noise, and the model then splits their total evenly. */
function apparentNoiseVariance({ workerSd, taskSd, noiseSd }: Spread, perWorker: number, perTask: number): number {
  const alike = [noiseSd, ...(perWorker === 1 ? [workerSd] : []), ...(perTask === 1 ? [taskSd] : [])];
  return alike.reduce((total, sd) => total + sd ** 2, 0) / alike.length;
}

/**
 * How many standard errors the observed gap must reach to be called real. It is more than 1.96, because the prior
 * draws agents together, and the more so when the other agents look alike. `others` is their sum of squares in
 * standard errors, and `errorOverNoise` puts the prior of `mixOverAgentRatio` on that scale.
 */
function criticalZ(agents: number, others: number, errorOverNoise: number): number {
  const isReal = (z: number): boolean => {
    let total = 0;
    let sum = 0;
    let sumOfSquares = 0;
    for (const { sd, logSd, kept, logVariance } of GRID) {
      const deviance = (agents - 1) * logVariance + (z ** 2 + others) * (1 - kept);
      const density = Math.exp(2 * logSd - sd * errorOverNoise - deviance / 2);
      total += density;
      sum += density * kept;
      sumOfSquares += density * kept ** 2;
    }
    // Doubt over the share adds to the variance of the gap.
    const share = sum / total;
    return share * z > Z_95 * Math.sqrt(share + (sumOfSquares / total - share ** 2) * z ** 2);
  };
  return leastWhere((thousandths) => isReal(thousandths / 1000), 2500) / 1000;
}

/** The χ² value as likely to be exceeded as this standard normal one, by Wilson and Hilferty's approximation. */
function chiSquaredAt(normal: number, degrees: number): number {
  if (degrees === 0) return 0;
  const variance = 2 / (9 * degrees);
  return degrees * Math.max(0, 1 - variance + normal * Math.sqrt(variance)) ** 3;
}

/** The least positive integer that passes a test which all larger ones pass too. */
function leastWhere(passes: (value: number) => boolean, guess: number): number {
  let [low, high] = [0, guess];
  while (!passes(high)) {
    if (high > Number.MAX_SAFE_INTEGER / 2) return Number.POSITIVE_INFINITY;
    [low, high] = [high, 2 * high];
  }
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (passes(middle)) high = middle;
    else low = middle;
  }
  return high;
}
