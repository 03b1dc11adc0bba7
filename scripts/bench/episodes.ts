import { seededRandom } from '../../src/rating/random.ts';
import { type Shape, syntheticBoard } from '../synthetic-board.ts';

export interface SyntheticEpisode {
  agent: string;
  worker: string;
  task: string;
  score: number;
}

/** Looks up the rows of a synthetic board, the same for every run. The ids are those that traffic.lua posts to. */
export function syntheticEpisodes(shape: Shape): (row: number) => SyntheticEpisode {
  const { design } = syntheticBoard(shape, seededRandom(1));
  const [agents, workers, tasks] = (['agent', 'worker', 'task'] as const).map((kind) =>
    design[`${kind}s`].map((_, index) => `${kind}-${index}`),
  );
  return (row) => ({
    agent: agents[design.agent[row]],
    worker: workers[design.worker[row]],
    task: tasks[design.task[row]],
    score: Math.round(100 * design.score[row]) / 100,
  });
}
