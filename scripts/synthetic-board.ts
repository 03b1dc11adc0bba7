import { type Design, selectRows } from '../src/rating/design.ts';
import { type Random, randomIndex, randomNormal } from '../src/rating/random.ts';
import { clamp, indexes } from '../src/rating/vectors.ts';

export interface Shape {
  agents: number;
  episodes: number;
  /** The pools that episodes draw from. A few of each may never be drawn. */
  workers: number;
  tasks: number;
  agentSd?: number;
}

/** Before clipping. After it the mean is near 79 and the SD near 19, and a fifth of the scores are 100. */
export const TRUTH = { intercept: 82, agentSd: 5, workerSd: 10, taskSd: 12, noiseSd: 16 } as const;

/** Synthetic episodes, with the effects that made them, indexed like the design. */
export interface SyntheticBoard {
  design: Design;
  effects: Record<'agents' | 'workers' | 'tasks', number[]>;
}

/** Draws new effects, pairs workers, tasks and agents at random, and clips the scores to 0–100. */
export function syntheticBoard(shape: Shape, random: Random): SyntheticBoard {
  const names = (kind: string, count: number): string[] => Array.from({ length: count }, (_, i) => `${kind}-${i + 1}`);
  const rows = indexes(shape.episodes);
  const pools: Design = {
    agents: names('synthetic-agent', shape.agents),
    workers: names('synthetic-worker', shape.workers),
    tasks: names('synthetic-task', shape.tasks),
    // The first rows make sure that every agent is on the board.
    agent: rows.map((row) => (row < shape.agents ? row : randomIndex(random, shape.agents))),
    worker: rows.map(() => randomIndex(random, shape.workers)),
    task: rows.map(() => randomIndex(random, shape.tasks)),
    score: new Float64Array(rows.length),
  };
  const design = selectRows(pools, rows);

  const draw = (ids: string[], sd: number): number[] => ids.map(() => sd * randomNormal(random));
  const agents = draw(design.agents, shape.agentSd ?? TRUTH.agentSd);
  const workers = draw(design.workers, TRUTH.workerSd);
  const tasks = draw(design.tasks, TRUTH.taskSd);
  for (const row of rows) {
    const expected =
      TRUTH.intercept + agents[design.agent[row]] + workers[design.worker[row]] + tasks[design.task[row]];
    design.score[row] = clamp(expected + TRUTH.noiseSd * randomNormal(random), 0, 100);
  }
  return { design, effects: { agents, workers, tasks } };
}
