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

/**
 * The calibrated model as docs/reference/calibrated-model.md states it: every effect in one dense matrix, the shares as centred
 * columns of it, and nothing integrated out. `sdRatios` are in the order agents, workers, tasks, workers' choice,
 * tasks' choice, practice; a term whose ratio is 0 or absent is left out.
 */
export function textbookModel({ agents, workers, tasks, agent, worker, task, score, day }, sdRatios) {
  const range = (length) => [...Array(length).keys()];
  const rows = range(score.length);
  const average = (values) => values.reduce((total, value) => total + value) / values.length;
  const centre = (matrix) =>
    matrix.map((row) => row.map((value, k) => value - average(matrix.map((other) => other[k]))));
  const shareOf = (someRows, i) => average(someRows.map((row) => Number(agent[row] === i)));
  const shares = (ids, column) =>
    ids.map((_, level) =>
      agents.map(
        (_, i) =>
          shareOf(
            rows.filter((row) => column[row] === level),
            i,
          ) - shareOf(rows, i),
      ),
    );
  const [workerShares, taskShares] = [shares(workers, worker), shares(tasks, task)];
  const earlier = rows.map(
    (row) => rows.filter((other) => worker[other] === worker[row] && day?.[other] < day?.[row]).length,
  );
  const unscaled = centre(earlier.map((p) => [p, Math.log(1 + p)]));
  const practice = unscaled.map((row) =>
    row.map((value, k) => value / Math.sqrt(average(unscaled.map((other) => other[k] ** 2)))),
  );

  const pick = (ids, level) => ids.map((_, i) => (level === undefined ? 1 / ids.length : Number(i === level)));
  const none = agents.map(() => 0);
  const byEpisode = sdRatios[3] > 0 || sdRatios[4] > 0;
  const pickOrWeigh = (ids, column, level) =>
    level === undefined && byEpisode
      ? ids.map((_, i) => average(rows.map((row) => Number(column[row] === i))))
      : pick(ids, level);
  const blocks = (i, j, k, ofPractice = [0, 0]) =>
    [
      pick(agents, i),
      pickOrWeigh(workers, worker, j),
      pickOrWeigh(tasks, task, k),
      workerShares[j] ?? none,
      taskShares[k] ?? none,
      ofPractice,
    ].map((block, b) => (sdRatios[b] > 0 ? block : []));
  /** Weights on the effects: the given agent, worker and task, or the average one where none is given. */
  const weights = (...levels) => [1, ...blocks(...levels).flat()];
  const priorSds = blocks().flatMap((block, b) => block.map(() => sdRatios[b]));

  const y = [...score];
  const x = rows.map((row) => weights(agent[row], worker[row], task[row], practice[row]));
  const precision = math.multiply(math.transpose(x), x);
  for (const [i, sd] of priorSds.entries()) precision[i + 1][i + 1] += sd ** -2;
  const covariance = math.inv(precision);
  const effects = math.multiply(covariance, math.multiply(math.transpose(x), y));
  return {
    weights,
    effects,
    mean: (w) => math.dot(w, effects),
    variance: (w) => math.dot(w, math.multiply(covariance, w)),
    squares: math.dot(y, y) - math.dot(y, math.multiply(x, effects)),
    logDeterminant: Math.log(math.det(precision)) + 2 * priorSds.reduce((total, sd) => total + Math.log(sd), 0),
  };
}

/**
 * Agents' means and variances given `episodes`, with a fit's SDs and its task, choice and practice effects held: one
 * dense solve over agents and workers. `fitted` are the episodes of that fit, which set the practice counts.
 */
export function textbookHeldModel({ held, parameters, tasks }, fitted, episodes) {
  const average = (values) => values.reduce((total, value) => total + value) / values.length;
  const ids = (key) => [...new Set(episodes.map((episode) => episode[key]))].sort((a, b) => a - b);
  const [agents, workers] = [ids('agent'), ids('worker')];
  const earlier = ({ worker, day }) => fitted.filter((other) => other.worker === worker && other.day < day).length;
  const standardised = (column, episode) => {
    const values = fitted.map((other) => column(earlier(other)));
    const sd = Math.sqrt(average(values.map((value) => (value - average(values)) ** 2)));
    return (column(earlier(episode)) - average(values)) / sd;
  };
  const choice = (coefficients, some) => average(some.map(({ agent }) => coefficients[agent] ?? 0));
  const byEpisode = held.ratios[3] > 0 || held.ratios[4] > 0;
  const averageTask = byEpisode ? average(fitted.map(({ task }) => held.tasks[task])) : 0;
  const ofTask = ({ task }) => (task in tasks.mu ? held.tasks[task] : averageTask);
  const ofPractice = (episode) =>
    (held.practice[0] ?? 0) * standardised((p) => p, episode) +
    (held.practice[1] ?? 0) * standardised(Math.log1p, episode);
  const episodesOf = (worker) => episodes.filter((other) => other.worker === worker);
  const y = episodes.map(
    (episode) =>
      episode.score -
      held.intercept -
      ofTask(episode) -
      ofPractice(episode) -
      choice(held.workerChoice, episodesOf(episode.worker)),
  );
  const x = episodes.map(({ agent, worker }) => [
    ...agents.map((i) => Number(i === agent)),
    ...workers.map((j) => Number(j === worker)),
  ]);
  const prior = math.diag([...agents.map(() => 1 / held.ratios[0]), ...workers.map(() => 1 / held.ratios[1])]);
  const covariance = math.inv(math.add(math.multiply(math.transpose(x), x), prior));
  const effects = math.multiply(covariance, math.multiply(math.transpose(x), y));
  const weights = agents.map((agent) => [
    ...agents.map((i) => Number(i === agent)),
    ...workers.map((j) => (byEpisode ? episodesOf(j).length / episodes.length : 1 / workers.length)),
  ]);
  const rest =
    held.intercept +
    choice(held.workerChoice, episodes) +
    average(episodes.map((episode) => ofPractice(episode) + (byEpisode ? ofTask(episode) : 0)));
  return {
    mu: weights.map((w) => rest + math.dot(w, effects)),
    variance: weights.map((w) => parameters.noiseSd ** 2 * math.dot(w, math.multiply(covariance, w))),
  };
}

/** Asks for the paper's model by name. */
export const PAPER = { model: 'collabskill' };
