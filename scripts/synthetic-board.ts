import { type Design, NO_DAY, selectRows } from '../src/rating/design.ts';
import { type Random, randomIndex, randomNormal } from '../src/rating/random.ts';
import { clamp, indexes, lessMean } from '../src/rating/vectors.ts';

export interface Shape {
  agents: number;
  episodes: number;
  /** The pools that episodes draw from. A few of each may never be drawn. */
  workers: number;
  tasks: number;
  agentSd?: number;
  /** How the board departs from random pairing, if it does. */
  bias?: keyof typeof BIASES;
}

/** Before clipping. After it the mean is near 79 and the SD near 19, and a fifth of the scores are 100. */
export const TRUTH = { intercept: 82, agentSd: 5, workerSd: 10, taskSd: 12, noiseSd: 16 } as const;

/** Synthetic episodes, with the effects that made them, indexed like the design. */
export interface SyntheticBoard {
  design: Design;
  effects: Record<'agents' | 'workers' | 'tasks', number[]>;
}

/** One episode's indexes into the pools, which a bias may change. */
interface Pairing {
  agent: number;
  worker: number;
  task: number;
  /** Only on a board where workers improve. */
  day?: number;
}

type Effects = SyntheticBoard['effects'];
type Bias = (pairing: Pairing, board: { shape: Shape; pools: Effects; row: number; random: Random }) => void;

const DAYS = 30;
/** Points gained for each unit of log(1 + episodes on earlier days): enough to mislead a model that ignores it. */
const PRACTICE_GAIN = 12;

/** The first agent, with a chance that rises with `appeal`, and otherwise any other. */
const favouring = (appeal: number, { agents }: Shape, random: Random): number =>
  random() < 1 / (1 + (agents - 1) * Math.exp(-2 * appeal)) ? 0 : 1 + randomIndex(random, agents - 1);

const BIASES = {
  'skilled workers prefer an agent': (pairing, { shape, pools, random }) => {
    pairing.agent = favouring(pools.workers[pairing.worker] / TRUTH.workerSd, shape, random);
  },
  'workers improve, and one agent comes later': (pairing, { shape, random }) => {
    pairing.day = randomIndex(random, DAYS);
    pairing.agent = favouring(pairing.day < DAYS / 2 ? -Infinity : 1, shape, random);
  },
  'one agent gets the easy tasks': (pairing, { shape, pools, random }) => {
    pairing.agent = favouring(pools.tasks[pairing.task] / TRUTH.taskSd, shape, random);
  },
  'one episode a worker': (pairing, { row }) => {
    pairing.worker = row;
  },
  // Every other agent has four returning workers of its own. The rest never see a worker twice.
  'returning panels against one-off crowds': (pairing, { shape, row, random }) => {
    pairing.worker = pairing.agent % 2 === 0 ? 4 * pairing.agent + randomIndex(random, 4) : 4 * shape.agents + row;
  },
  // The pool is cut into a slice for each agent, and a tenth of the episodes stray outside their agent's.
  'agents meet different tasks': (pairing, { shape, random }) => {
    if (random() < 0.9) pairing.task = Math.floor(((pairing.agent + random()) * shape.tasks) / shape.agents);
  },
  // The same, but the slices differ in difficulty, as the tasks of different occupations do.
  'agents meet tasks of different difficulty': (pairing, { shape, pools, random }) => {
    const byEase = indexes(shape.tasks).sort((a, b) => pools.tasks[a] - pools.tasks[b]);
    if (random() < 0.9) pairing.task = byEase[Math.floor(((pairing.agent + random()) * shape.tasks) / shape.agents)];
  },
} satisfies Record<string, Bias>;

/** Draws new effects, pairs workers, tasks and agents at random or with a bias, and clips the scores to 0–100. */
export function syntheticBoard(shape: Shape, random: Random): SyntheticBoard {
  const rows = indexes(shape.episodes);
  const draw = (length: number, sd: number): number[] => Array.from({ length }, () => sd * randomNormal(random));
  const pools: Effects = {
    agents: draw(shape.agents, shape.agentSd ?? TRUTH.agentSd),
    workers: draw(shape.workers, TRUTH.workerSd),
    tasks: draw(shape.tasks, TRUTH.taskSd),
  };
  const [agent, worker, task, day] = [rows.slice(), rows.slice(), rows.slice(), rows.slice()];
  for (const row of rows) {
    const pairing: Pairing = {
      agent: randomIndex(random, shape.agents),
      worker: randomIndex(random, shape.workers),
      task: randomIndex(random, shape.tasks),
    };
    if (shape.bias) BIASES[shape.bias](pairing, { shape, pools, row, random });
    // The first rows make sure that every agent is on the board.
    agent[row] = row < shape.agents ? row : pairing.agent;
    [worker[row], task[row], day[row]] = [pairing.worker, pairing.task, pairing.day ?? NO_DAY];
  }

  const isDated = day[0] !== NO_DAY;
  const earlier = isDated ? episodesOnEarlierDays(worker, day, shape.workers) : new Int32Array(rows.length);
  const gains = Float64Array.from(earlier, (p) => PRACTICE_GAIN * Math.log1p(p));
  const score = lessMean(gains).map((gain, row) => {
    const expected = TRUTH.intercept + pools.agents[agent[row]] + pools.workers[worker[row]] + pools.tasks[task[row]];
    return clamp(expected + gain + TRUTH.noiseSd * randomNormal(random), 0, 100);
  });

  const names = (kind: string, count: number): string[] =>
    Array.from({ length: count }, (_, i) => `synthetic-${kind}-${i + 1}`);
  const ids = {
    agents: names('agent', shape.agents),
    workers: names('worker', shape.workers),
    tasks: names('task', shape.tasks),
  };
  const design = selectRows({ ...ids, agent, worker, task, score, ...(isDated && { day }) }, rows);
  const drawn = (side: keyof Effects): number[] => design[side].map((id) => pools[side][Number(id.split('-')[2]) - 1]);
  return { design, effects: { agents: drawn('agents'), workers: drawn('workers'), tasks: drawn('tasks') } };
}

function episodesOnEarlierDays(worker: Int32Array, day: Int32Array, workers: number): Int32Array {
  const counts = new Int32Array(workers * DAYS);
  for (let row = 0; row < day.length; row++) {
    for (let later = day[row] + 1; later < DAYS; later++) counts[worker[row] * DAYS + later]++;
  }
  return day.map((today, row) => counts[worker[row] * DAYS + today]);
}
