import { Cholesky } from '../cholesky.ts';
import type { Design } from '../design.ts';
import { fitAgentSkills, fitPublished } from '../published/information-form.ts';
import { type Parameters, priorWeight } from '../published/parameters.ts';
import { agentSkills, type Posterior, type Skills, workerSurplus } from '../published/posterior.ts';
import { meetingsEnd, meetingsStart, type Tallies, tally, tallyDesign, workerEpisodes } from '../published/tallies.ts';
import { addScaled } from '../vectors.ts';
import { type Refitter, rankSkills } from './refitter.ts';

const TALLY_COST = 20;

/** Exact refits of the paper's model. The design must be canonical. */
export function publishedRefitter(design: Design, parameters: Parameters): Refitter {
  const posterior = fitPublished(tallyDesign(design), parameters);
  const { tallies } = posterior;
  const fitWith = weightedFitter(design, parameters);
  const costOfRefit = refitCost(tallies);
  const count = (rows: Int32Array, sign: 1 | -1): void => {
    for (const row of rows) tally(tallies, design.agent[row], design.worker[row], design.score[row], sign);
  };
  return {
    design,
    ranking: rankSkills(design, parameters.k, agentSkills(posterior), tallies.agentEpisodes),
    // A draw misses a third of the rows and inverts only the diagonal, so it costs about half a refit.
    resampleCost: costOfRefit / 2,
    rankResample: (copies) => {
      const { skills, agentEpisodes } = fitWith(copies);
      return rankSkills(design, parameters.k, skills, agentEpisodes);
    },
    rankWithout: (rows) => {
      const costOfDowndate = downdateCost(posterior, design, rows);
      const refits = costOfRefit <= costOfDowndate;
      if (refits) count(rows, -1);
      const skills = refits ? fitAgentSkills(tallies, parameters) : skillsWithout(posterior, design, rows);
      const ranking = rankSkills(design, parameters.k, skills, tallies.agentEpisodes);
      count(rows, 1);
      return { ranking, cost: Math.min(costOfDowndate, costOfRefit) + 2 * rows.length * TALLY_COST };
    },
  };
}

const agentsMet = (tallies: Tallies, worker: number): number =>
  (meetingsEnd(tallies, worker) - meetingsStart(tallies, worker)) / 2;

/** Building the agents' precision from the tallies, and inverting it. */
function refitCost(tallies: Tallies): number {
  let cost = 2000 + tallies.agents ** 3 / 4 + 4 * tallies.agents ** 2;
  for (let worker = 0; worker < tallies.workers; worker++) cost += 12 + agentsMet(tallies, worker) ** 2;
  return cost;
}

/** Taking back one episode changed the covariance by −gain·gainᵀ/variance. */
interface Correction {
  gain: Float64Array;
  variance: number;
}

/**
 * The agents' exact ratings without the given rows, which are taken out of `posterior.tallies` on the way.
 * These are the Kalman filter's downdates, but the corrections stay a list and the covariance is never written,
 * so a few rows cost O(agents) each and not O(agents²).
 */
export function skillsWithout(posterior: Posterior, design: Design, rows: Int32Array): Skills {
  const { parameters, tallies, covariance, stride } = posterior;
  const { agents, meetings } = tallies;
  const mean = posterior.mean.slice(0, agents);
  const variances = mean.map((_, agent) => covariance[agent * stride + agent]);
  const covarianceWith = (agent: number): Float64Array => covariance.subarray(agent * stride, agent * stride + agents);
  const corrections: Correction[] = [];

  for (const row of rows) {
    const [agent, worker, score] = [design.agent[row], design.worker[row], design.score[row]];
    tally(tallies, agent, worker, score, -1);
    const [start, end] = [meetingsStart(tallies, worker), meetingsEnd(tallies, worker)];
    const d = priorWeight(parameters) + workerEpisodes(tallies, worker);
    /** x·values, where the episode observed x = eᵢ − c/d. */
    const observed = (values: Float64Array): number => {
      let shared = 0;
      for (let at = start; at < end; at += 2) shared += meetings[at + 1] * values[meetings[at]];
      return values[agent] - shared / d;
    };

    const gain = covarianceWith(agent).slice();
    for (let at = start; at < end; at += 2) {
      if (meetings[at + 1] > 0) addScaled(gain, -meetings[at + 1] / d, covarianceWith(meetings[at]));
    }
    for (const earlier of corrections) addScaled(gain, -observed(earlier.gain) / earlier.variance, earlier.gain);

    const variance = observed(gain) - (1 + 1 / d);
    const innovation = score - 2 * parameters.mu0 - workerSurplus(parameters, tallies, worker) / d - observed(mean);
    addScaled(mean, innovation / variance, gain);
    for (let i = 0; i < agents; i++) variances[i] -= (gain[i] * gain[i]) / variance;
    corrections.push({ gain, variance });
  }
  return {
    mu: mean.map((value) => parameters.mu0 + value),
    sigma: variances.map((variance) => parameters.beta * Math.sqrt(variance)),
  };
}

function downdateCost({ tallies }: Posterior, design: Design, rows: Int32Array): number {
  const perRow = (met: number): number =>
    200 + (tallies.agents + 10) * (met + 3) + ((tallies.agents + met + 5) * rows.length) / 2;
  return rows.reduce((cost, row) => cost + perRow(agentsMet(tallies, design.worker[row])), 0);
}

interface WeightedFit {
  skills: Skills;
  agentEpisodes: Float64Array;
}

/** A cell is the run of rows that one worker has with one agent. Worker j owns the cells from `starts[j]`. */
interface Cells {
  ofRow: Int32Array;
  agent: Int32Array;
  starts: Int32Array;
}

/**
 * The published model's information form, with each row counted `copies[row]` times. The design must be canonical:
 * with its rows in order of worker and agent, a fit is one sweep, several times faster than tallying them again.
 */
export function weightedFitter(design: Design, parameters: Parameters): (copies: Uint8Array) => WeightedFit {
  const { ofRow, agent, starts } = cellsOf(design);
  const [size, workers, score] = [design.agents.length, design.workers.length, design.score];
  const { mu0, beta } = parameters;
  const weight = priorWeight(parameters);
  const [counts, surpluses] = [new Float64Array(agent.length), new Float64Array(agent.length)];

  return (copies) => {
    counts.fill(0);
    surpluses.fill(0);
    for (let row = 0; row < score.length; row++) {
      counts[ofRow[row]] += copies[row];
      surpluses[ofRow[row]] += copies[row] * (score[row] - 2 * mu0);
    }

    const precision = new Float64Array(size * size);
    const information = new Float64Array(size);
    const agentEpisodes = new Float64Array(size);
    for (let worker = 0; worker < workers; worker++) {
      const start = starts[worker];
      const end = starts[worker + 1];
      let d = weight;
      let surplus = 0;
      for (let a = start; a < end; a++) {
        d += counts[a];
        surplus += surpluses[a];
      }
      for (let a = start; a < end; a++) {
        if (counts[a] === 0) continue;
        const share = counts[a] / d;
        const row = agent[a] * size;
        agentEpisodes[agent[a]] += counts[a];
        information[agent[a]] += surpluses[a] - share * surplus;
        for (let b = start; b <= a; b++) precision[row + agent[b]] -= share * counts[b];
      }
    }
    for (let i = 0; i < size; i++) precision[i * size + i] += weight + agentEpisodes[i];

    const factor = new Cholesky(precision, size);
    const mu = factor.solve(information).map((value) => mu0 + value);
    const sigma = factor.inverseDiagonal().map((variance) => beta * Math.sqrt(variance));
    return { skills: { mu, sigma }, agentEpisodes };
  };
}

function cellsOf({ workers, agent, worker }: Design): Cells {
  const ofRow = new Int32Array(agent.length);
  const cellAgent = new Int32Array(agent.length);
  const starts = new Int32Array(workers.length + 1);
  let cells = 0;
  for (let row = 0; row < agent.length; row++) {
    if (row === 0 || worker[row] !== worker[row - 1] || agent[row] !== agent[row - 1]) cellAgent[cells++] = agent[row];
    ofRow[row] = cells - 1;
    starts[worker[row] + 1] = cells;
  }
  return { ofRow, agent: cellAgent.subarray(0, cells), starts };
}
