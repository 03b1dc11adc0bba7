import { agentRatings, type LiveFilter } from './filter.ts';
import { BLOCKS } from './layout.ts';

const [MOST_GROWTH, MOST_DRIFT] = [0.02, 0.15];
/** On a smaller board a few episodes can move the SDs themselves, and a fit is quick. */
const FEWEST_EPISODES = 1000;
/** An agent with fewer episodes is provisional, and is not worth waiting for. */
const ESTABLISHED_EPISODES = 30;

/**
 * Whether an established agent may be more than 0.15 σ from where a full fit would put it, so that a reader should
 * wait for one. It costs about as much as an update.
 */
export function needsRefit(filter: LiveFilter): boolean {
  const { fitted, changes, posterior } = filter;
  if (changes.episodes === 0) return false;
  if (fitted.episodes < FEWEST_EPISODES || changes.episodes > MOST_GROWTH * fitted.episodes) return true;
  return agentRatings(filter).mu.some(
    (mu, agent) =>
      posterior.tallies.agentEpisodes[agent] >= ESTABLISHED_EPISODES && !(drift(filter, agent, mu) < MOST_DRIFT),
  );
}

/** A high estimate, in σ, of how far an agent is from a full fit. Its factors were set by simulation. */
function drift({ fit, fitted, gap, changes }: LiveFilter, agent: number, mu: number): number {
  if (agent >= fitted.agents.length) return Infinity;
  const sigma = fit.agents.sigma[agent];
  // The filter cannot follow the share of an agent's variance that comes from the held effects.
  const heldShare = Math.abs(gap.covariance[agent * (gap.mean.length + 1)]) / sigma ** 2 + 0.02;
  const byChance = 2.5 * Math.sqrt((heldShare * changes.agents[agent]) / fitted.agents[agent]);
  const byMoving = (Math.sqrt(heldShare) * Math.abs(mu - fit.agents.mu[agent])) / sigma / 2;
  // The filter credits a new task's effect to its agents, whereas a fit lets it move the average task.
  const root = Math.sqrt(changes.newTasks);
  const credited = changes.onNewTasks[agent] / fitted.agents[agent] / (root || 1);
  const taskSd = Math.sqrt(fit.held.ratios[BLOCKS.tasks]) * fit.parameters.noiseSd;
  const byNewTasks = (2 * taskSd * Math.max(credited, root / fit.held.tasks.length)) / sigma;
  return Math.hypot(byChance, byMoving, byNewTasks);
}
