import { factorWithRidge } from '../cholesky.ts';
import type { LinearMap } from '../conjugate-gradients.ts';
import { addScaled, dot, sum } from '../vectors.ts';
import type { Precision } from './equations.ts';
import { INTERCEPT, part } from './layout.ts';

/** With this many agents for each of a few kept levels, an agent often meets only one of them. */
const [AGENTS_PER_LEVEL, MOST_LEVELS] = [10, 40];

/** A rough inverse of the core's precision, which `multiply` applies. It sets the speed of a solve, not the answer. */
export function preconditioner(precision: Precision, multiply: LinearMap): LinearMap {
  const { kept, blocks } = precision.layout;
  const byDiagonal = diagonalPreconditioner(precision);
  if (kept.size < 2 || kept.size > Math.min(MOST_LEVELS, blocks[0].size / AGENTS_PER_LEVEL)) return byDiagonal;
  const addCorrection = nestingCorrection(precision, multiply);
  return (residual, result) => {
    byDiagonal(residual, result);
    addCorrection(residual, result);
  };
}

/**
 * The inverse of the diagonal, with two repairs where that serves worst. An agent is paired with its choice
 * coefficient, from which the data may hardly tell it. And raising a whole block while lowering the intercept changes
 * no fitted value, so only the prior resists.
 */
function diagonalPreconditioner({ layout, ratios, diagonal }: Precision): LinearMap {
  const { absorbed, kept, coreSize, counts, blocks, choices } = layout;
  const [agents] = blocks;
  const own = diagonal.slice(0, coreSize);
  const paired = new Float64Array(agents.size);
  for (let at = absorbed.start; at < diagonal.length; at++) own[INTERCEPT] -= counts[at] ** 2 / diagonal[at];
  for (const { levels, coefficients, starts, agent, share } of choices) {
    for (let level = 0; level < levels.size; level++) {
      const [episodes, d] = [counts[levels.start + level], diagonal[levels.start + level]];
      for (let at = starts[level]; at < starts[level + 1]; at++) {
        const weight = share[at] ** 2 / ratios[levels.index];
        own[coefficients.start + agent[at]] += levels === absorbed ? (weight * episodes) / d : weight;
        if (levels !== absorbed) continue;
        paired[agent[at]] += (weight * episodes) / d;
        own[agents.start + agent[at]] -= (share[at] * episodes) ** 2 / d;
      }
    }
  }
  const partner = choices.find(({ levels }) => levels === absorbed)?.coefficients;
  const shifts = [
    [agents],
    [kept],
    ...choices.map(({ levels, coefficients }) => (levels === kept ? [coefficients, kept] : [coefficients])),
  ];

  return (residual, result) => {
    for (let at = 0; at < coreSize; at++) result[at] = residual[at] / own[at];
    for (let i = 0; partner && i < agents.size; i++) {
      const [a, c] = [agents.start + i, partner.start + i];
      const determinant = own[a] * own[c] - paired[i] ** 2;
      result[a] = (own[c] * residual[a] - paired[i] * residual[c]) / determinant;
      result[c] = (own[a] * residual[c] - paired[i] * residual[a]) / determinant;
    }
    for (const raised of shifts) {
      const push = raised.reduce((total, block) => total + sum(part(residual, block)), -residual[INTERCEPT]);
      const shift = (push * ratios[raised[0].index]) / raised[0].size;
      for (const { start, size } of raised) for (let at = start; at < start + size; at++) result[at] += shift;
      result[INTERCEPT] -= shift;
    }
  };
}

/** Raising a kept level and lowering the agents that meet it changes little. This solves exactly along those directions. */
function nestingCorrection({ layout, diagonal }: Precision, multiply: LinearMap): LinearMap {
  const { kept, coreSize, episodes, agentAt, keptAt } = layout;
  const directions = Array.from({ length: kept.size }, (_, level) =>
    new Float64Array(coreSize).fill(1, kept.start + level, kept.start + level + 1),
  );
  for (let row = 0; row < episodes; row++)
    directions[keptAt[row] - kept.start][agentAt[row]] -= 1 / diagonal[agentAt[row]];
  const matrix = new Float64Array(kept.size ** 2);
  const product = new Float64Array(coreSize);
  for (const [k, direction] of directions.entries()) {
    multiply(direction, product);
    for (let l = 0; l <= k; l++) matrix[k * kept.size + l] = dot(directions[l], product);
  }
  const factor = factorWithRidge(matrix, kept.size);
  return (residual, result) => {
    const lengths = factor.solve(Float64Array.from(directions, (direction) => dot(direction, residual)));
    for (const [k, direction] of directions.entries()) addScaled(result, lengths[k], direction);
  };
}
