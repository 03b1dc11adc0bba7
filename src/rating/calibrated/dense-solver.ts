import { factorWithRidge } from '../cholesky.ts';
import { dot, mean, sum } from '../vectors.ts';
import { type Equations, Precision, type Solver } from './equations.ts';
import { type Block, type Choice, INTERCEPT, type Layout, PRACTICE_AT, part, sumByPosition } from './layout.ts';

/** For each absorbed level, its column c of C: the core positions where that is not 0, ascending, and its values. */
interface Columns {
  starts: Int32Array;
  position: Int32Array;
  value: Float64Array;
}

/** Exact, at a cost cubic in the size of the core. */
export function denseSolver(layout: Layout): Solver {
  const { coreSize, blocks, choices } = layout;
  const columnsFor = absorbedColumns(layout, coreSize);
  const products = choices.map(sharesProduct);

  return (ratios) => {
    const precision = new Precision(layout, ratios);
    const columns = columnsFor(precision);
    const matrix = corePrecision(precision, columns, coreSize);
    for (const [k, choice] of choices.entries()) addChoicePrior(matrix, precision, choice, products[k]);
    const factor = factorWithRidge(matrix, coreSize);
    const covariance = factor.inverse();
    const diagonal = inverseDiagonal(precision, columns, covariance);
    const solve: Equations['solve'] = (b) => precision.solve(b, (reduced) => factor.solve(reduced));
    return {
      solve,
      freedom: () => {
        const freedom = Float64Array.from(blocks, (block) =>
          block.size > 0 ? block.size - sum(part(diagonal, block)) / ratios[block.index] : 0,
        );
        // A level's variance about its prior mean follows from the coefficients' rows of C C⁻¹ = I.
        for (const [k, { levels, coefficients }] of choices.entries()) {
          const ofPriorMeans = dot(products[k], blockOf(covariance, coreSize, coefficients));
          freedom[levels.index] += ofPriorMeans / ratios[levels.index] - 2 * freedom[coefficients.index];
        }
        return freedom.map((value) => Math.max(0, value));
      },
      variances: () => lessBlockMeans(layout, diagonal, solve),
      agentCovariance: () => centred(blockOf(covariance, coreSize, blocks[0]), blocks[0].size),
    };
  };
}

/** `Equations.agentCovariance` if the core's effects after the first `size` were known, and the choice terms are. */
export function conditionalAgentCovariance(precision: Precision, size: number): Float64Array {
  const [agents] = precision.layout.blocks;
  const matrix = corePrecision(precision, absorbedColumns(precision.layout, size)(precision), size);
  return centred(blockOf(factorWithRidge(matrix, size).inverse(), size, agents), agents.size);
}

/** The columns' first `size` positions. Only those of the choice coefficients change with the ratios. */
function absorbedColumns(layout: Layout, size: number): (precision: Precision) => Columns {
  const { episodes, absorbed, agentAt, keptAt, rowStarts, practice, choices } = layout;
  const choice = choices.find(({ levels, coefficients }) => levels === absorbed && coefficients.start < size);
  const starts = new Int32Array(absorbed.size + 1);
  const position = new Int32Array(2 * episodes + (1 + practice.length) * absorbed.size + (choice?.agent.length ?? 0));
  const value = new Float64Array(position.length);
  const sums = new Float64Array(size);
  const lastLevel = new Int32Array(size).fill(-1);
  let end = 0;
  const add = (level: number, at: number, amount: number): void => {
    if (at >= size) return;
    if (lastLevel[at] !== level) position[end++] = at;
    lastLevel[at] = level;
    sums[at] += amount;
  };
  for (let level = 0; level < absorbed.size; level++) {
    for (let row = rowStarts[level]; row < rowStarts[level + 1]; row++) {
      add(level, INTERCEPT, 1);
      for (let k = 0; k < practice.length; k++) add(level, PRACTICE_AT + k, practice[k][row]);
      add(level, agentAt[row], 1);
      add(level, keptAt[row], 1);
    }
    position.subarray(starts[level], end).sort();
    for (let a = starts[level]; a < end; a++) {
      value[a] = sums[position[a]];
      sums[position[a]] = 0;
    }
    if (choice) {
      for (let at = choice.starts[level]; at < choice.starts[level + 1]; at++) {
        position[end++] = choice.coefficients.start + choice.agent[at];
      }
    }
    starts[level + 1] = end;
  }

  return ({ ratios }) => {
    for (let level = 0; choice && level < absorbed.size; level++) {
      const offset = starts[level + 1] - choice.starts[level + 1];
      for (let at = choice.starts[level]; at < choice.starts[level + 1]; at++) {
        value[offset + at] = -choice.share[at] / ratios[absorbed.index];
      }
    }
    return { starts, position, value };
  };
}

/** The lower triangle of C's first `size` rows, less c cᵀ/d for each absorbed level. `addChoicePrior` completes it. */
function corePrecision(
  { layout, diagonal }: Precision,
  { starts, position, value }: Columns,
  size: number,
): Float64Array {
  const { episodes, absorbed, kept, agentAt, keptAt, counts, practice } = layout;
  const matrix = new Float64Array(size * size);
  for (let at = 0; at < size; at++) matrix[at * size + INTERCEPT] = counts[at];
  for (const [k, column] of practice.entries()) {
    const sums = sumByPosition(layout, column);
    matrix[(PRACTICE_AT + k) * size + INTERCEPT] = sums[INTERCEPT];
    for (let at = PRACTICE_AT + k; at < size; at++) matrix[at * size + PRACTICE_AT + k] = sums[at];
  }
  for (let at = 0; at < size; at++) matrix[at * size + at] = diagonal[at];
  if (kept.start < size) for (let row = 0; row < episodes; row++) matrix[keptAt[row] * size + agentAt[row]]++;
  for (let level = 0; level < absorbed.size; level++) {
    const start = starts[level];
    for (let a = start; a < starts[level + 1]; a++) {
      const row = position[a] * size;
      const share = value[a] / diagonal[absorbed.start + level];
      for (let b = start; b <= a; b++) matrix[row + position[b]] -= share * value[b];
    }
  }
  return matrix;
}

/** SᵀS, where S holds the shares. */
function sharesProduct({ levels, coefficients: { size }, starts, agent, share }: Choice): Float64Array {
  const product = new Float64Array(size * size);
  for (let level = 0; level < levels.size; level++) {
    for (let a = starts[level]; a < starts[level + 1]; a++) {
      for (let b = starts[level]; b < starts[level + 1]; b++)
        product[agent[a] * size + agent[b]] += share[a] * share[b];
    }
  }
  return product;
}

function addChoicePrior(
  matrix: Float64Array,
  { layout, ratios }: Precision,
  choice: Choice,
  product: Float64Array,
): void {
  const { levels, coefficients, starts, agent, share } = choice;
  const { start, size } = coefficients;
  const weight = 1 / ratios[levels.index];
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) matrix[(start + i) * layout.coreSize + start + j] += weight * product[i * size + j];
  }
  if (levels === layout.absorbed) return;
  for (let level = 0; level < levels.size; level++) {
    for (let at = starts[level]; at < starts[level + 1]; at++) {
      matrix[(start + agent[at]) * layout.coreSize + levels.start + level] -= weight * share[at];
    }
  }
}

/** An absorbed level's variance is 1/d + cᵀΣc/d². */
function inverseDiagonal(
  { layout: { absorbed, coreSize }, diagonal }: Precision,
  { starts, position, value }: Columns,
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
      for (let b = start; b < a; b++) below += value[b] * covariance[row + position[b]];
      spread += value[a] * (2 * below + value[a] * covariance[row + position[a]]);
    }
    result[at] = 1 / diagonal[at] + spread / diagonal[at] ** 2;
  }
  return result;
}

function lessBlockMeans({ kept, absorbed }: Layout, diagonal: Float64Array, solve: Equations['solve']): Float64Array {
  const variances = diagonal.slice();
  for (const block of [kept, absorbed]) {
    const weights = new Float64Array(diagonal.length);
    part(weights, block).fill(1 / block.size);
    const withMean = part(solve(weights), block);
    const ofMean = mean(withMean);
    for (let level = 0; level < block.size; level++) variances[block.start + level] += ofMean - 2 * withMean[level];
  }
  return variances;
}

function blockOf(matrix: Float64Array, stride: number, block: Block): Float64Array {
  const result = new Float64Array(block.size ** 2);
  for (let i = 0; i < block.size; i++)
    result.set(part(matrix.subarray((block.start + i) * stride), block), i * block.size);
  return result;
}

/** Centres a symmetric matrix by row and by column, in place. */
export function centred(matrix: Float64Array, size: number): Float64Array {
  const rowMeans = Float64Array.from({ length: size }, (_, i) => mean(matrix.subarray(i * size, (i + 1) * size)));
  const grandMean = mean(rowMeans);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; j++) matrix[i * size + j] += grandMean - (rowMeans[i] + rowMeans[j]);
  }
  return matrix;
}
