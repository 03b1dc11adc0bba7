import { createRequire } from 'node:module';
import { expect } from 'vitest';

// The single-file build loads ten times faster.
const math = createRequire(import.meta.url)('mathjs/lib/browser/math.js');

/** The Kalman filter as a textbook has it, over one dense state of all agents and workers. It shares no code with ours. */
export function textbookFilter(episodes, { mu0 = 0, sigma0 = 1, beta = 1 } = {}) {
  const names = [...new Set(episodes.flatMap(({ agent, worker }) => [`agents ${agent}`, `workers ${worker}`]))];
  let mean = names.map(() => [mu0]);
  let covariance = names.map((_, i) => names.map((_, j) => (i === j ? sigma0 ** 2 : 0)));
  for (const { agent, worker, score } of episodes) {
    const h = [names.map((name) => Number(name === `agents ${agent}` || name === `workers ${worker}`))];
    const ph = math.multiply(covariance, math.transpose(h));
    const gain = math.divide(ph, math.multiply(h, ph)[0][0] + beta ** 2);
    mean = math.add(mean, math.multiply(gain, score - math.multiply(h, mean)[0][0]));
    covariance = math.subtract(covariance, math.multiply(gain, math.multiply(h, covariance)));
  }

  const side = (of) =>
    Object.fromEntries(
      names.flatMap((name, i) =>
        name.startsWith(`${of} `)
          ? [[name.slice(of.length + 1), { mu: mean[i][0], sigma: Math.sqrt(covariance[i][i]) }]]
          : [],
      ),
    );
  const differenceSd = (a, b) => {
    const [i, j] = [a, b].map((agent) => names.indexOf(`agents ${agent}`));
    return Math.sqrt(covariance[i][i] + covariance[j][j] - 2 * covariance[i][j]);
  };
  return { agents: side('agents'), workers: side('workers'), differenceSd };
}

/** The leaderboard has exactly the expected ids, each within `tolerance` of its μ and σ. */
export function expectRatings({ entries }, expected, tolerance = 1e-8) {
  expect(entries.map(({ id }) => id).sort()).toEqual(Object.keys(expected).sort());
  const isClose = ({ id, mu, sigma }) =>
    Math.abs(mu - expected[id].mu) < tolerance && Math.abs(sigma - expected[id].sigma) < tolerance;
  expect(
    entries.filter((entry) => !isClose(entry)).map((entry) => ({ ...entry, expected: expected[entry.id] })),
  ).toEqual([]);
}

/** `{ A: [mean, variance] }`, as worked out on paper. */
export const onPaper = (ratings) =>
  Object.fromEntries(Object.entries(ratings).map(([id, [mu, variance]]) => [id, { mu, sigma: Math.sqrt(variance) }]));
