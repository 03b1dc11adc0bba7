import { compareAgents } from '../../src/rating/calibrated/compare.ts';
import { fitCalibrated, fitParameters } from '../../src/rating/calibrated/fit.ts';
import type { Spread } from '../../src/rating/calibrated/result.ts';
import { DesignBuilder } from '../../src/rating/design.ts';
import { chooseAgent, EPISODES_TO_FIT, type PairingQuestion } from '../../src/rating/pairing/choose-agent.ts';
import type { AssignedEpisode } from '../../src/rating/pairing/information.ts';
import { randomIndex, randomNormal, seededRandom } from '../../src/rating/random.ts';
import { TRUTH } from '../synthetic-board.ts';

/** The paper's study: 5 agents, 165 tasks, and about 4.15 tasks a worker. */
const [AGENTS, TASKS] = [5, 165];
const TASKS_A_WORKER = [1, 2, 3, 4, 4, 4, 5, 5, 5, 5, 5, 5, 5];

/** Means over the pairs of agents. */
export interface Uncertainty {
  /** What the calibrated model claims. */
  variance: number;
  /** Against the skills that made the scores. */
  squaredError: number;
}

/** One synthetic study, measured at each size. A seed gives both pairings the same workers, tasks, skills and noise. */
export function simulateStudy(pairing: PairingQuestion['pairing'], sizes: number[], seed: number): Uncertainty[] {
  const [world, dice] = [seededRandom(seed), seededRandom(-seed)];
  const agents = Array.from({ length: AGENTS }, (_, index) => `synthetic-agent-${index + 1}`);
  const skills = new Map(agents.map((agent) => [agent, TRUTH.agentSd * randomNormal(world)]));
  const ease = Array.from({ length: TASKS }, () => TRUTH.taskSd * randomNormal(world));
  const skillOf = (agent: string): number => skills.get(agent) as number;
  const builder = new DesignBuilder();
  const history: AssignedEpisode[] = [];
  const results: Uncertainty[] = [];
  let spread: Spread | undefined;

  for (let person = 0; results.length < sizes.length; person++) {
    const [worker, ability] = [`worker-${person}`, TRUTH.workerSd * randomNormal(world)];
    for (let left = TASKS_A_WORKER[randomIndex(world, TASKS_A_WORKER.length)]; left > 0; left--) {
      const taskIndex = randomIndex(world, TASKS);
      const task = `task-${taskIndex}`;
      const agent = chooseAgent({ pairing, agents, worker, task, history, spread }, dice);
      const expected = TRUTH.intercept + skillOf(agent) + ability + ease[taskIndex];
      builder.add(agent, worker, task, expected + TRUTH.noiseSd * randomNormal(world));
      const size = history.push({ agent, worker, task });
      if (pairing === 'informative' && size % EPISODES_TO_FIT === 0) spread = fitParameters(builder.build());
      if (sizes.includes(size)) results.push(measure(builder, skillOf));
    }
  }
  return results;
}

function measure(builder: DesignBuilder, skillOf: (agent: string) => number): Uncertainty {
  const design = builder.build();
  const fit = fitCalibrated(design);
  const pairs = design.agents.flatMap((first, a) =>
    design.agents.slice(0, a).map((second, b) => {
      const { difference, sd } = compareAgents(fit, a, b);
      return { variance: sd ** 2, squaredError: (difference - (skillOf(first) - skillOf(second))) ** 2 };
    }),
  );
  return average(pairs);
}

export function average(all: Uncertainty[]): Uncertainty {
  const meanOf = (key: keyof Uncertainty): number => all.reduce((total, one) => total + one[key], 0) / all.length;
  return { variance: meanOf('variance'), squaredError: meanOf('squaredError') };
}
