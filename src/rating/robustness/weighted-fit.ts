import { Cholesky } from '../cholesky.ts';
import type { Design } from '../design.ts';
import { type Parameters, priorWeight } from '../published/parameters.ts';
import type { Skills } from '../published/posterior.ts';

export interface WeightedFit {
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
