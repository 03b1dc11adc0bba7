import fc from 'fast-check';
import { inv } from 'mathjs';
import { describe, expect, it } from 'vitest';
import { average, simulateStudy } from '../../scripts/pairing/simulate-study.ts';
import { rank } from '../../src/index.ts';
import { chooseAgent } from '../../src/rating/pairing/choose-agent.ts';
import { informationGains } from '../../src/rating/pairing/information.ts';
import { seededRandom } from '../../src/rating/random.ts';

const AGENTS = ['A', 'B', 'C', 'D'];
const [WORKERS, TASKS] = [
  ['w', 'x', 'y'],
  ['s', 't'],
];
const SPREAD = { agentSd: 4, workerSd: 9, taskSd: 7, noiseSd: 12 };

/** The mean variance of the differences between agents, from a dense inverse. */
function uncertainty(history) {
  const effects = ['intercept', ...AGENTS, ...WORKERS, ...TASKS];
  const sds = [1e4, ...AGENTS.map(() => 4), ...WORKERS.map(() => 9), ...TASKS.map(() => 7)];
  const rows = history.map((episode) => ['intercept', ...Object.values(episode)]);
  const together = (a, b) => rows.filter((row) => row.includes(a) && row.includes(b)).length;
  const covariance = inv(
    effects.map((a, i) => effects.map((b) => together(a, b) + (a === b ? (12 / sds[i]) ** 2 : 0))),
  );
  const pairs = [
    [1, 2],
    [1, 3],
    [1, 4],
    [2, 3],
    [2, 4],
    [3, 4],
  ];
  return pairs.reduce((sum, [a, b]) => sum + covariance[a][a] + covariance[b][b] - 2 * covariance[a][b], 0) / 6;
}

describe('pairing', () => {
  it('knows what an episode would teach, as a dense inverse before and after it does', () => {
    const episode = fc.record({
      agent: fc.constantFrom(...AGENTS),
      worker: fc.constantFrom(...WORKERS),
      task: fc.constantFrom(...TASKS),
    });
    const property = fc.property(fc.array(episode, { minLength: 1, maxLength: 15 }), episode, (history, next) => {
      const gain = informationGains(AGENTS, next, history, SPREAD)[AGENTS.indexOf(next.agent)];
      expect(gain).toBeCloseTo(uncertainty(history) - uncertainty([...history, next]), 6);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it('is uniform when random, whatever has gone before', () => {
    const [random, history] = [seededRandom(1), Array(50).fill({ agent: 'A', worker: 'w', task: 't' })];
    const drawn = Array.from({ length: 4000 }, () =>
      chooseAgent({ pairing: 'random', agents: AGENTS, worker: 'w', task: 't', history }, random),
    );
    // Four standard deviations.
    for (const agent of AGENTS) expect(Math.abs(drawn.filter((one) => one === agent).length - 1000)).toBeLessThan(110);
  });

  it('connects six agents with the first five workers who come back', () => {
    const agents = [...'ABCDEF'];
    for (let seed = 1; seed <= 20; seed++) {
      const [random, history] = [seededRandom(seed), []];
      for (const [at, worker] of [...'pqrstuvwxyz', ...'pqrst'].entries()) {
        const next = { worker, task: `task-${at % 7}` };
        history.push({ ...next, agent: chooseAgent({ pairing: 'informative', agents, history, ...next }, random) });
      }
      const { entries, warnings } = rank(history.map((episode) => ({ ...episode, score: 50 })));
      expect(entries).toHaveLength(6);
      expect(warnings.map(({ code }) => code)).not.toContain('disconnected');
    }
  });

  it('leaves less doubt than random pairing does, in simulation', () => {
    const varianceOf = (pairing) =>
      average([1, 2, 3, 4].flatMap((seed) => simulateStudy(pairing, [150], seed))).variance;
    expect(varianceOf('informative')).toBeLessThan(0.92 * varianceOf('random'));
  });
});
