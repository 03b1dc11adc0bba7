import { Cholesky } from '../cholesky.ts';
import { mean } from '../vectors.ts';
import { diagonalOf, type Ratios, type Solver, solveThroughCore } from './equations.ts';
import { INTERCEPT, type Layout, part } from './layout.ts';

/** For each absorbed level, its vector c: the core positions it shares rows with, ascending, and how many rows. */
interface Meetings {
  starts: Int32Array;
  position: Int32Array;
  count: Float64Array;
}

/** Exact, at a cost cubic in the size of the core. */
export function denseSolver(layout: Layout): Solver {
  const meetings = meetingsOf(layout);
  return (ratios) => {
    const diagonal = diagonalOf(layout, ratios);
    const factor = new Cholesky(corePrecision(layout, meetings, diagonal), layout.coreSize);
    const covariance = factor.inverse();
    return {
      solve: (b) => solveThroughCore(layout, diagonal, b, (reduced) => factor.solve(reduced)),
      variances: () => lessFactorMeans(layout, ratios, inverseDiagonal(layout, meetings, diagonal, covariance)),
      agentCovariance: () => agentCovariance(layout, covariance),
    };
  };
}

function meetingsOf({ episodes, absorbed, coreSize, agentAt, keptAt, rowStarts }: Layout): Meetings {
  const starts = new Int32Array(absorbed.size + 1);
  const position = new Int32Array(2 * episodes + absorbed.size);
  const count = new Float64Array(position.length);
  const seen = new Int32Array(coreSize);
  let end = 0;
  const meet = (at: number): void => {
    if (seen[at]++ === 0) position[end++] = at;
  };
  for (let level = 0; level < absorbed.size; level++) {
    for (let row = rowStarts[level]; row < rowStarts[level + 1]; row++) {
      meet(INTERCEPT);
      meet(agentAt[row]);
      meet(keptAt[row]);
    }
    position.subarray(starts[level], end).sort();
    for (let a = starts[level]; a < end; a++) {
      count[a] = seen[position[a]];
      seen[position[a]] = 0;
    }
    starts[level + 1] = end;
  }
  return { starts, position, count };
}

/** The lower triangle of the core's block of C, less c cᵀ/d for each absorbed level. */
function corePrecision(layout: Layout, { starts, position, count }: Meetings, diagonal: Float64Array): Float64Array {
  const { episodes, absorbed, coreSize, agentAt, keptAt, counts } = layout;
  const precision = new Float64Array(coreSize * coreSize);
  for (let at = 0; at < coreSize; at++) {
    precision[at * coreSize + INTERCEPT] = counts[at];
    precision[at * coreSize + at] = diagonal[at];
  }
  for (let row = 0; row < episodes; row++) precision[keptAt[row] * coreSize + agentAt[row]]++;
  for (let level = 0; level < absorbed.size; level++) {
    const start = starts[level];
    for (let a = start; a < starts[level + 1]; a++) {
      const row = position[a] * coreSize;
      const share = count[a] / diagonal[absorbed.start + level];
      for (let b = start; b <= a; b++) precision[row + position[b]] -= share * count[b];
    }
  }
  return precision;
}

/** An absorbed level's variance is 1/d + cᵀΣc/d². */
function inverseDiagonal(
  { absorbed, coreSize }: Layout,
  { starts, position, count }: Meetings,
  diagonal: Float64Array,
  covariance: Float64Array,
): Float64Array {
  const result = new Float64Array(diagonal.length);
  for (let at = 0; at < coreSize; at++) result[at] = covariance[at * coreSize + at];
  for (let level = 0, at = absorbed.start; level < absorbed.size; level++, at++) {
    const start = starts[level];
    let spread = 0;
    for (let a = start; a < starts[level + 1]; a++) {
      const row = position[a] * coreSize;
      let below = 0;
      for (let b = start; b < a; b++) below += count[b] * covariance[row + position[b]];
      spread += count[a] * (2 * below + count[a] * covariance[row + position[a]]);
    }
    result[at] = 1 / diagonal[at] + spread / diagonal[at] ** 2;
  }
  return result;
}

function lessFactorMeans({ factors }: Layout, ratios: Ratios, variances: Float64Array): Float64Array {
  for (const [k, { start, size }] of factors.entries()) {
    for (let at = start; at < start + size; at++) variances[at] = Math.max(0, variances[at] - ratios[k] / size);
  }
  return variances;
}

/** The agents' block, centred by row and by column. */
function agentCovariance({ factors: [agents], coreSize }: Layout, covariance: Float64Array): Float64Array {
  const { start, size } = agents;
  const rows = Array.from({ length: size }, (_, i) => part(covariance.subarray((start + i) * coreSize), agents));
  const rowMeans = Float64Array.from(rows, mean);
  const grandMean = mean(rowMeans);
  const result = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; j++) result[i * size + j] = rows[i][j] - (rowMeans[i] + rowMeans[j]) + grandMean;
  }
  return result;
}
