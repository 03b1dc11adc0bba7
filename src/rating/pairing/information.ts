import type { Spread } from '../calibrated/result.ts';
import { conjugateGradients, type LinearMap } from '../conjugate-gradients.ts';
import { IdIndex } from '../id-index.ts';
import { dot, mean } from '../vectors.ts';

/** An episode that has been assigned. Its information does not depend on its score, so it counts before it is graded. */
export interface AssignedEpisode {
  agent: string;
  worker: string;
  task: string;
}

const INTERCEPT = 0;
const TOLERANCE = 1e-6;
/** Prior precisions, relative to the noise's. The bounds keep the equations solvable. */
const [FLAT, PINNED] = [1e-6, 1e4];

/**
 * For each agent, how far one more episode with this worker on this task would lower the mean variance of the
 * differences between agents, in units of the noise variance. The model is `intercept + agent + worker + task + noise`.
 */
export function informationGains(
  agents: string[],
  next: Omit<AssignedEpisode, 'agent'>,
  history: AssignedEpisode[],
  spread: Spread,
): number[] {
  const effects = new IdIndex();
  const prior: number[] = [];
  const indexOf = (kind: keyof AssignedEpisode, id: string): number => {
    const index = effects.intern(`${kind} ${id}`);
    prior[index] = Math.min(PINNED, (spread.noiseSd / spread[`${kind}Sd`]) ** 2);
    return index;
  };
  prior[effects.intern('intercept')] = FLAT;
  const own = agents.map((agent) => indexOf('agent', agent));
  const shared = [INTERCEPT, indexOf('worker', next.worker), indexOf('task', next.task)];
  const rows = history.flatMap(({ agent, worker, task }) => [
    indexOf('agent', agent),
    indexOf('worker', worker),
    indexOf('task', task),
  ]);
  const timesCovariance = solver(Float64Array.from(prior), Int32Array.from(rows));

  // A Kalman update by the episode x lowers the covariance Σ by Σx (Σx)ᵀ / (1 + xᵀΣx).
  return own.map((agent) => {
    const x = new Float64Array(prior.length);
    for (const effect of [agent, ...shared]) x[effect] = 1;
    const gain = timesCovariance(x);
    const onAgents = Float64Array.from(own, (index) => gain[index]);
    const centre = mean(onAgents);
    const centred = onAgents.map((value) => value - centre);
    return (2 * dot(centred, centred)) / (own.length - 1) / (1 + dot(x, gain));
  });
}

/** Solves with the posterior precision. `rows` holds each episode's agent, worker and task in turn. */
function solver(prior: Float64Array, rows: Int32Array): (x: Float64Array) => Float64Array {
  const diagonal = prior.slice();
  diagonal[INTERCEPT] += rows.length / 3;
  for (const effect of rows) diagonal[effect]++;

  const multiply: LinearMap = (x, result) => {
    for (let i = 0; i < x.length; i++) result[i] = prior[i] * x[i];
    for (let at = 0; at < rows.length; at += 3) {
      const fitted = x[INTERCEPT] + x[rows[at]] + x[rows[at + 1]] + x[rows[at + 2]];
      result[INTERCEPT] += fitted;
      for (let k = at; k < at + 3; k++) result[rows[k]] += fitted;
    }
  };
  const precondition: LinearMap = (x, result) => {
    for (let i = 0; i < x.length; i++) result[i] = x[i] / diagonal[i];
  };
  return (x) => conjugateGradients(multiply, precondition, x, TOLERANCE);
}
