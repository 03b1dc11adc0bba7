import type { CalibratedFit } from '../calibrated/fit.ts';
import { BLOCKS, layOut, part } from '../calibrated/layout.ts';
import { agentMeans, solveEffects, termsOf } from '../calibrated/refit.ts';
import type { Canonical } from '../canonical.ts';
import type { Ranking } from '../ranking.ts';
import { indexes } from '../vectors.ts';
import { type Refitter, rankSkills } from './refitter.ts';

/** Laying out an episode, and some twenty passes of conjugate gradients over it. The choice terms double that. */
const [FIXED_COST, EPISODE_COST] = [100_000, 250];
/** A rank needs fewer digits than a fit. */
const TOLERANCE = 1e-6;

/**
 * Refits of the calibrated model with its SDs held. Every effect is solved for again, choice and practice included.
 * Each σ is the fit's, corrected for the number of episodes that the agent is left with.
 */
export function calibratedRefitter({ design, agentPlace }: Canonical, fit: CalibratedFit, k: number): Refitter {
  const { ratios } = fit.held;
  const terms = termsOf(design, ratios);
  const all = indexes(design.score.length);
  const solve = (rows: Int32Array): { means: Float64Array; episodes: Float64Array } => {
    const layout = layOut(design, terms, rows);
    const means = agentMeans(layout, solveEffects(layout, ratios, TOLERANCE));
    return { means, episodes: part(layout.counts, layout.blocks[BLOCKS.agents]) };
  };

  const whole = solve(all);
  const [mu, sigma] = [fit.agents.mu, fit.agents.sigma].map((values) => {
    const placed = new Float64Array(values.length);
    for (const [agent, place] of agentPlace.entries()) placed[place] = values[agent];
    return placed;
  });
  const varianceAfter = (episodes: number): number =>
    1 / (episodes / fit.episodeSd ** 2 + 1 / (ratios[BLOCKS.agents] * fit.parameters.noiseSd ** 2));
  const rank = (rows: Int32Array): Ranking => {
    const { means, episodes } = solve(rows);
    const skills = {
      mu: mu.map((value, agent) => value + (means[agent] - whole.means[agent])),
      sigma: sigma.map((value, agent) => {
        const [before, after] = [varianceAfter(whole.episodes[agent]), varianceAfter(episodes[agent])];
        // Only the part of the variance that the agent's own episodes explain moves with their number.
        return Math.sqrt(value ** 2 + Math.min(value ** 2, before) * (after / before - 1));
      }),
    };
    return rankSkills(design, k, skills, episodes);
  };

  const cost = (FIXED_COST + EPISODE_COST * all.length) * (terms.choice ? 2 : 1);
  return {
    design,
    ranking: rankSkills(design, k, { mu, sigma }, whole.episodes),
    resampleCost: cost,
    rankResample: (copies) => {
      const rows = new Int32Array(all.length);
      for (let row = 0, end = 0; row < all.length; end += copies[row++]) rows.fill(row, end, end + copies[row]);
      return rank(rows);
    },
    rankWithout: (rows) => {
      const isLeftOut = new Uint8Array(all.length);
      for (const row of rows) isLeftOut[row] = 1;
      return { ranking: rank(all.filter((row) => !isLeftOut[row])), cost };
    },
  };
}
