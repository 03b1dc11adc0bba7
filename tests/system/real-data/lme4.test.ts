import { describe, expect, it } from 'vitest';
import { designOf } from '../../../scripts/design-of.ts';
import { fitCalibrated } from '../../../src/rating/calibrated/fit.ts';
import { dataFolder } from '../../support/prerequisites.ts';
import { realEpisodes, referenceJson } from '../../support/real-data.ts';

const realDesign = (name) => designOf(realEpisodes(`${name}.csv`));

describe.skipIf(!dataFolder)('the calibrated model on real data', () => {
  it.each(['checkmate/episodes', 'halie/crossword', 'insteval/episodes'])("matches lme4's REML fit of %s", (name) => {
    const design = realDesign(name);
    const { intercept, sd, agents } = referenceJson(`${name}.lme4.json`);
    const fit = fitCalibrated(design, { assignment: 'random', prior: false });

    const expectedSds = { agentSd: sd.agent, workerSd: sd.worker, taskSd: sd.task, noiseSd: sd.residual };
    for (const [field, expected] of Object.entries(expectedSds)) {
      expect(Math.abs(fit.parameters[field] - expected), field).toBeLessThan(Math.max(0.01 * expected, 0.05));
    }
    expect(Math.abs(fit.parameters.intercept - intercept)).toBeLessThan(0.05);
    const errors = design.agents.map((id, i) => Math.abs(fit.agents.mu[i] - fit.parameters.intercept - agents[id]));
    expect(Math.max(...errors)).toBeLessThan(0.05);
  });

  it('gives finite, wide intervals where every worker appears once, which lme4 refuses', () => {
    const { agents, caveats } = fitCalibrated(realDesign('halie/qa-quizzes'));
    for (const [agent, low] of agents.low.entries()) {
      expect(agents.high[agent] - low).toBeGreaterThan(6);
      expect(agents.high[agent] - low).toBeLessThan(20);
    }
    expect(caveats.map(({ code }) => code)).toContain('unrepeated-workers');
  });
});
