import { type Design, NO_DAY, NO_TASK } from '../design.ts';
import { grown } from '../grow.ts';
import { fitPublished } from '../published/information-form.ts';
import { admitAgents, moveWorkerPrior, observe, unobserve } from '../published/kalman.ts';
import { addDenseProduct } from '../published/lower-triangle.ts';
import { priorWeight } from '../published/parameters.ts';
import { lowerIndex, type Posterior, type Skills, workerSkills } from '../published/posterior.ts';
import {
  addToWorkerTotal,
  emptyTallies,
  makeRoom,
  meetingsEnd,
  meetingsStart,
  type Tallies,
  tally,
  workerEpisodes,
  workerTotal,
} from '../published/tallies.ts';
import { dot, mean } from '../vectors.ts';
import { BLOCKS } from './layout.ts';
import { earlierEpisodes, type Practice, practiceEffect } from './practice.ts';
import { rateAgents, withIntervals } from './rank-draws.ts';
import { hasChoice, termsOf } from './refit.ts';
import type { CalibratedAgents, CalibratedFit } from './result.ts';

/** Indexed like the fit's design. An agent, worker or task that the fit has not seen takes the next free index. */
export interface Episode {
  agent: number;
  worker: number;
  /** Or `NO_TASK`. */
  task: number;
  score: number;
  day?: number;
}

/**
 * Follows a board between full fits. It holds a fit's SDs and its task, choice and practice effects, takes them off
 * each score, and gives what is left to the paper's Kalman filter. Plain data, so it can cross to a thread.
 */
export interface LiveFilter {
  fit: CalibratedFit;
  practice: Practice | null;
  /** The effect of the average task, which a task that the fit has not seen is taken to have. */
  averageTask: number;
  /** In units of the noise's variance, and given the held effects. */
  posterior: Posterior;
  workers: WorkerSums;
  /** Summed over the episodes, for the average episode's task and practice. */
  heldTotals: HeldTotals;
  /** What the fit says beyond the posterior: its doubt about the held effects, and about the agents' SD. */
  gap: { mean: Float64Array; covariance: Float64Array };
  /** The episodes of each agent and worker in the fit. */
  fitted: { episodes: number; agents: Float64Array; workers: Float64Array };
  /** Episodes added or removed since the fit: in all, by agent, and by agent on the new tasks, of which there are `newTasks`. */
  changes: { episodes: number; agents: Float64Array; onNewTasks: Float64Array; newTasks: number };
  /** Set in a replay, where each agent takes up the gap in step with its episodes. */
  isReplay: boolean;
  /** The agents as they stood when their ranks were last drawn. */
  drawn: CalibratedAgents;
}

type HeldTotals = Record<'task' | 'practice', number>;
type Held = Pick<LiveFilter, 'fit' | 'practice' | 'averageTask'>;

/** A worker's effect is (s − c·m)/d with variance 1/d. These sums, weighted as the fit's are, give the average worker's. */
interface WorkerSums {
  count: number;
  totals: number;
  variances: number;
  meetings: Float64Array;
}

/**
 * A filter that stands where `fit` does. `design` is the one that was fitted. Costs O(episodes + agents³).
 *
 * @example
 * const filter = startFilter(fit, design);
 * addEpisode(filter, { agent: 0, worker: design.workers.length, task: 2, score: 85 });
 * const { mu, sigma } = agentRatings(filter);
 */
export function startFilter(fit: CalibratedFit, design: Design): LiveFilter {
  const { agents, workers, agent, worker, task, score, day } = design;
  const { ratios, tasks } = fit.held;
  const ofTasks = task.reduce((total, index) => total + tasks[taskLevel(fit, index)], 0);
  const held = {
    fit,
    practice: termsOf(design, ratios).practice,
    averageTask: hasChoice(ratios) ? ofTasks / task.length : 0,
  };
  const state = stateAfter(held, (count) => {
    for (let row = 0; row < score.length; row++) {
      count({ agent: agent[row], worker: worker[row], task: task[row], score: score[row], day: day?.[row] });
    }
  });
  const { tallies } = state.posterior;

  const filter: LiveFilter = {
    ...held,
    ...state,
    gap: { mean: new Float64Array(agents.length), covariance: new Float64Array(agents.length ** 2) },
    fitted: {
      episodes: score.length,
      agents: tallies.agentEpisodes.slice(0, agents.length),
      workers: new Float64Array(workers.length).map((_, j) => workerEpisodes(tallies, j)),
    },
    isReplay: false,
    drawn: fit.agents,
  };
  const { mu } = agentRatings(filter);
  const covariance = agentCovariance(filter);
  filter.gap = {
    mean: fit.agents.mu.map((value, i) => value - mu[i]),
    covariance: fit.covariance.map((value, at) => value - covariance[at]),
  };
  return filter;
}

/**
 * A filter under the same fit that has seen no episode. Given the board's episodes and corrections, in any order,
 * it ends at the fit's own figures, and then follows `filter`. Pass `past` to begin after those episodes, at the
 * cost of one factorisation in place of an update for each.
 *
 * @example
 * const replay = startReplay(filter);
 * const history = episodes.map((episode) => (addEpisode(replay, episode), agentRatings(replay).mu[0]));
 */
export function startReplay(filter: LiveFilter, past: Iterable<Episode> = []): LiveFilter {
  const state = stateAfter(filter, (count) => {
    for (const episode of past) count(episode);
  });
  return { ...filter, ...state, isReplay: true };
}

function stateAfter(
  held: Held,
  forEachEpisode: (count: (episode: Episode) => void) => void,
): Pick<LiveFilter, 'posterior' | 'workers' | 'heldTotals' | 'changes'> {
  const { fit } = held;
  const { ratios } = fit.held;
  const heldTotals = { task: 0, practice: 0 };
  const tallies = emptyTallies();
  makeRoom(tallies, fit.agents.mu.length, 0);
  forEachEpisode((episode) => {
    makeRoom(tallies, episode.agent + 1, episode.worker + 1);
    tally(tallies, episode.agent, episode.worker, takeOffHeld(held, episode, heldTotals, 1), 1);
  });
  for (let j = 0; j < tallies.workers; j++)
    addToWorkerTotal(tallies, j, choiceEffect(fit, tallies, j) / ratios[BLOCKS.workers]);

  const parameters = { mu0: 0, sigma0: Math.sqrt(ratios[BLOCKS.workers]), beta: 1, k: 0 };
  const posterior = fitPublished(tallies, parameters, 1 / ratios[BLOCKS.agents]);
  const workers = { count: 0, totals: 0, variances: 0, meetings: new Float64Array(tallies.agents) };
  for (let j = 0; j < tallies.workers; j++) countWorker(workers, fit, posterior, j, 1);
  return {
    posterior,
    workers,
    heldTotals,
    changes: {
      episodes: 0,
      agents: new Float64Array(tallies.agents),
      onNewTasks: new Float64Array(tallies.agents),
      newTasks: 0,
    },
  };
}

/** A Kalman measurement update: O(agents²), however many workers and tasks there are. */
export const addEpisode = (filter: LiveFilter, episode: Episode): void => update(filter, episode, 1);

/** The same update in reverse, for an episode in the fit or added since. A regrade is a removal and an addition. */
export const removeEpisode = (filter: LiveFilter, episode: Episode): void => update(filter, episode, -1);

/** Makes room for so many agents. Those that are new have the prior. */
export function admitToFilter({ posterior, workers, changes }: LiveFilter, agents: number): void {
  if (agents <= posterior.tallies.agents) return;
  admitAgents(posterior, agents);
  workers.meetings = grown(workers.meetings, agents);
  changes.agents = grown(changes.agents, agents);
  changes.onNewTasks = grown(changes.onNewTasks, agents);
}

function update(filter: LiveFilter, episode: Episode, sign: 1 | -1): void {
  const { agent, worker, task } = episode;
  const { fit, posterior, workers, changes } = filter;
  const { tallies } = posterior;
  admitToFilter(filter, agent + 1);
  makeRoom(tallies, 0, worker + 1);

  const before = choiceEffect(fit, tallies, worker);
  countWorker(workers, fit, posterior, worker, -1);
  const measure = sign > 0 ? observe : unobserve;
  measure(posterior, agent, worker, takeOffHeld(filter, episode, filter.heldTotals, sign));
  // The episode has changed the worker's shares, and so what their choices say of them.
  const after = choiceEffect(fit, tallies, worker);
  if (after !== before) moveWorkerPrior(posterior, worker, after - before);
  countWorker(workers, fit, posterior, worker, 1);

  changes.episodes++;
  changes.agents[agent]++;
  if (taskLevel(fit, task) >= 0) return;
  changes.onNewTasks[agent]++;
  changes.newTasks = Math.max(changes.newTasks, 1, task + 1 - fit.tasks.mu.length);
}

/** The index of a task in `held.tasks`, or −1 if the fit has not seen it. */
function taskLevel({ tasks, held }: CalibratedFit, task: number): number {
  const named = tasks.mu.length;
  if (task === NO_TASK) return held.tasks.length > named ? named : -1;
  return task < named ? task : -1;
}

/** The score less its held effects, which are counted in `totals`. Practice counts only the episodes in the fit. */
function takeOffHeld(
  { fit, practice, averageTask }: Held,
  { worker, task, score, day = NO_DAY }: Episode,
  totals: HeldTotals,
  sign: 1 | -1,
): number {
  const { held } = fit;
  const level = taskLevel(fit, task);
  const ofTask = level >= 0 ? held.tasks[level] : averageTask;
  const ofPractice = practice ? practiceEffect(practice, held.practice, earlierEpisodes(practice, worker, day)) : 0;
  totals.task += sign * ofTask;
  totals.practice += sign * ofPractice;
  return score - held.intercept - ofTask - ofPractice;
}

function choiceEffect({ held: { workerChoice } }: CalibratedFit, tallies: Tallies, worker: number): number {
  if (workerChoice.length === 0) return 0;
  const { meetings } = tallies;
  let total = 0;
  for (let at = meetingsStart(tallies, worker), end = meetingsEnd(tallies, worker); at < end; at += 2) {
    if (meetings[at] < workerChoice.length) total += meetings[at + 1] * workerChoice[meetings[at]];
  }
  return total / (workerEpisodes(tallies, worker) || 1);
}

function countWorker(
  sums: WorkerSums,
  fit: CalibratedFit,
  { parameters, tallies }: Posterior,
  worker: number,
  sign: 1 | -1,
): void {
  const episodes = workerEpisodes(tallies, worker);
  const weight = hasChoice(fit.held.ratios) ? episodes : Math.min(1, episodes);
  const { meetings } = tallies;
  const share = (sign * weight) / (priorWeight(parameters) + episodes);
  sums.count += sign * weight;
  sums.variances += share * weight;
  sums.totals += share * workerTotal(tallies, worker);
  for (let at = meetingsStart(tallies, worker), end = meetingsEnd(tallies, worker); at < end; at += 2) {
    sums.meetings[meetings[at]] += share * meetings[at + 1];
  }
}

/** The average worker's effect: its mean, its variance, and its covariance with each agent. */
function averageWorker({ posterior, workers }: LiveFilter): {
  mean: number;
  variance: number;
  withAgents: Float64Array;
} {
  const { agents } = posterior.tallies;
  const count = Math.max(1, workers.count);
  const weights = workers.meetings.subarray(0, agents).map((value) => -value / count);
  const withAgents = new Float64Array(agents);
  addDenseProduct(withAgents, posterior.covariance, posterior.stride, weights, agents);
  return {
    mean: workers.totals / count + dot(weights, posterior.mean),
    variance: workers.variances / count ** 2 + dot(weights, withAgents),
    withAgents,
  };
}

/** The intercept, the average task and the average episode's practice. Unweighted, the tasks' effects average 0. */
function heldAverage({ fit: { held }, heldTotals, posterior }: LiveFilter): number {
  const total = heldTotals.practice + (hasChoice(held.ratios) ? heldTotals.task : 0);
  return held.intercept + total / (posterior.tallies.episodes || 1);
}

/** How much of the gap in means applies to an agent. */
function gapShare({ fitted, posterior, isReplay }: LiveFilter, agent: number): number {
  if (agent >= fitted.agents.length) return 0;
  return isReplay ? Math.min(1, posterior.tallies.agentEpisodes[agent] / fitted.agents[agent]) : 1;
}

function covarianceReader(
  filter: LiveFilter,
  worker: ReturnType<typeof averageWorker>,
): (i: number, j: number) => number {
  const { fit, gap, posterior } = filter;
  const scale = fit.parameters.noiseSd ** 2;
  const fitted = filter.fitted.agents.length;
  return (i, j) => {
    const own = posterior.covariance[lowerIndex(i, j, posterior.stride)];
    const held = scale * (own + (worker.withAgents[i] + worker.withAgents[j]) + worker.variance);
    if (i >= fitted || j >= fitted) return held;
    // The gap is negative where the agents' SD is probably below its mode. It must never use up a variance.
    const total = held + gap.covariance[i * gap.mean.length + j];
    return i === j ? Math.max(total, Math.min(held, fit.agents.sigma[i] ** 2) / 4) : total;
  };
}

/** Each agent's μ and σ now, at about the cost of one update. `filter.posterior.tallies` counts their episodes. */
export function agentRatings(filter: LiveFilter): Skills {
  const { gap, posterior } = filter;
  const worker = averageWorker(filter);
  const covarianceOf = covarianceReader(filter, worker);
  const rest = heldAverage(filter) + worker.mean;
  const mu = worker.withAgents.map((_, i) => rest + posterior.mean[i] + gapShare(filter, i) * (gap.mean[i] ?? 0));
  return { mu, sigma: mu.map((_, i) => Math.sqrt(covarianceOf(i, i))) };
}

function agentCovariance(filter: LiveFilter): Float64Array {
  const { agents } = filter.posterior.tallies;
  const covarianceOf = covarianceReader(filter, averageWorker(filter));
  const covariance = new Float64Array(agents * agents);
  for (let i = 0; i < agents; i++) {
    for (let j = 0; j <= i; j++) covariance[i * agents + j] = covariance[j * agents + i] = covarianceOf(i, j);
  }
  return covariance;
}

/**
 * The filter's state in the shape of a fit, for pairs, intervals, rank ranges and workers. Its tasks, SDs, caveats
 * and adjustments are the last fit's. So are its workers, with `workers: false`, which saves reading them all.
 */
export function currentFit(filter: LiveFilter, { workers = true } = {}): CalibratedFit {
  const { fit, changes, isReplay } = filter;
  if (changes.episodes === 0 && !isReplay) return fit;
  const covariance = agentCovariance(filter);
  const agents = currentAgents(filter, covariance);
  const padded = (moved: Float64Array | null): Float64Array | null => moved && agents.mu.map((_, i) => moved[i] ?? 0);
  const adjustments = { choice: padded(fit.adjustments.choice), practice: padded(fit.adjustments.practice) };
  return { ...fit, agents, workers: workers ? currentWorkers(filter) : fit.workers, covariance, adjustments };
}

/** A smaller move, in σ, changes a chance of being first by about as much as the draws' own error. */
const MOVE_BEFORE_DRAW = 0.03;

/** Drawing ranks costs as much as a thousand updates, so the last draws serve until an agent has moved. */
function currentAgents(filter: LiveFilter, covariance: Float64Array): CalibratedAgents {
  const { drawn } = filter;
  const { mu, sigma } = agentRatings(filter);
  const moveOf = (i: number): number => Math.hypot(mu[i] - drawn.mu[i], sigma[i] - drawn.sigma[i]) / sigma[i];
  if (mu.every((_, i) => moveOf(i) < MOVE_BEFORE_DRAW)) return { ...drawn, ...withIntervals(mu, sigma) };
  filter.drawn = rateAgents({ mean: mu, covariance }, 1);
  return filter.drawn;
}

function currentWorkers(filter: LiveFilter): Skills {
  const { fit, fitted, posterior } = filter;
  const { tallies } = posterior;
  const rest = heldAverage(filter) + mean(posterior.mean.subarray(0, tallies.agents));
  const weight = priorWeight(posterior.parameters);
  const { mu, sigma } = workerSkills(posterior);
  return {
    mu: mu.map((effect) => rest + effect),
    sigma: sigma.map((own, j) =>
      j < fitted.workers.length
        ? fit.workers.sigma[j] * Math.sqrt((weight + fitted.workers[j]) / (weight + workerEpisodes(tallies, j)))
        : own * fit.parameters.noiseSd,
    ),
  };
}
