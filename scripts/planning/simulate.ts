import { rank } from '../../src/index.ts';
import type { StudyShape } from '../../src/rating/calibrated/power.ts';
import { chooseAgent, type PairingQuestion, pick } from '../../src/rating/pairing/choose-agent.ts';
import type { AssignedEpisode } from '../../src/rating/pairing/information.ts';
import { type Random, randomNormal, seededRandom } from '../../src/rating/random.ts';

/* Synthetic studies, played out episode by episode and rated by `rank`. Nothing here uses the planner's formulas. */

export interface SimulatedStudy extends StudyShape {
  workers: number;
  /** How much better the first agent is than the second. */
  gap: number;
  pairing?: PairingQuestion['pairing'];
}

/** The share of studies in which the 95% interval of the first agent's lead over the second is above 0. */
export function simulatedPower(study: SimulatedStudy, studies: number, seed: number): number {
  const random = seededRandom(seed);
  let detected = 0;
  for (let done = 0; done < studies; done++) {
    const { pairs = [] } = rank(playStudy(study, random), { assignment: 'random', pairs: true });
    const pair = pairs.find(({ a, b }) => [a, b].sort().join() === 'agent-0,agent-1');
    if (pair && (pair.a === 'agent-0' ? 1 : -1) * pair.difference > 1.96 * pair.sd) detected++;
  }
  return detected / studies;
}

function playStudy(study: SimulatedStudy, random: Random): (AssignedEpisode & { score: number })[] {
  const { workers, tasksPerWorker, gap, spread, pairing = 'random' } = study;
  const draw = (sd: number): number => sd * randomNormal(random);
  // The midpoint of two agents varies less than one agent does.
  const midpoint = draw(spread.agentSd / Math.SQRT2);
  const skills = [midpoint + gap / 2, midpoint - gap / 2];
  while (skills.length < study.agents) skills.push(draw(spread.agentSd));
  const agents = skills.map((_, at) => `agent-${at}`);
  const tasks = Array.from({ length: Math.min(study.tasks, workers * tasksPerWorker) }, (_, at) => ({
    id: `task-${at}`,
    ease: draw(spread.taskSd),
    uses: 0,
  }));

  const history: ReturnType<typeof playStudy> = [];
  for (let person = 0; person < workers; person++) {
    const [worker, ability] = [`worker-${person}`, draw(spread.workerSd)];
    let unseen = tasks;
    for (let done = 0; done < tasksPerWorker; done++) {
      const fewest = Math.min(...unseen.map(({ uses }) => uses));
      const task = pick(
        unseen.filter(({ uses }) => uses === fewest),
        random,
      );
      task.uses++;
      unseen = unseen.filter((other) => other !== task);
      const agent = chooseAgent({ pairing, agents, worker, task: task.id, history, spread }, random);
      const score = 50 + skills[agents.indexOf(agent)] + ability + task.ease + draw(spread.noiseSd);
      history.push({ agent, worker, task: task.id, score: Math.min(100, Math.max(0, score)) });
    }
  }
  return history;
}
