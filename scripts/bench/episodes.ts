import { randomIndex, randomNormal, seededRandom } from '../../src/board/rating/random.ts';

export interface Shape {
  agents: number;
  workers: number;
  tasks: number;
}

export interface SyntheticEpisode {
  agent: string;
  worker: string;
  task: string;
  score: number;
}

/** Synthetic episodes with random pairings, the same for every run. */
export function syntheticEpisodes(shape: Shape): () => SyntheticEpisode {
  const random = seededRandom(1);
  const cast = (name: string, count: number, sd: number): (() => { id: string; effect: number }) => {
    const members = Array.from({ length: count }, (_, index) => ({
      id: `${name}-${index}`,
      effect: sd * randomNormal(random),
    }));
    return () => members[randomIndex(random, count)];
  };
  const draws = [cast('agent', shape.agents, 4), cast('worker', shape.workers, 12), cast('task', shape.tasks, 6)];
  return () => {
    const [agent, worker, task] = draws.map((draw) => draw());
    const score = 65 + agent.effect + worker.effect + task.effect + 12 * randomNormal(random);
    return {
      agent: agent.id,
      worker: worker.id,
      task: task.id,
      score: Math.round(100 * Math.min(100, Math.max(0, score))) / 100,
    };
  };
}
