import { type Design, NO_TASK } from './design.ts';
import { groupRows, rowsOf } from './row-groups.ts';
import { indexes } from './vectors.ts';

export interface Canonical {
  design: Design;
  /** Where each of the source's agents, workers and tasks went. */
  agentPlace: Int32Array;
  workerPlace: Int32Array;
  taskPlace: Int32Array;
}

const REFINEMENTS = 3;

/**
 * The same episodes in an order that owes nothing to how they arrived or to what workers and tasks are called,
 * so that seeded draws fall the same way for a file and for a ledger of pseudonyms.
 * Agents go by id, workers and tasks by a fingerprint of what they did, and rows by worker.
 * Scores are measured from `origin`: with the lowest score as origin, adding a constant to all changes no order.
 */
export function canonical(source: Design, origin = 0): Canonical {
  const { agents, workers, tasks, day } = source;
  const agentOrder = indexes(agents.length).sort((a, b) => (agents[a] < agents[b] ? -1 : 1));
  const agentPlace = placesIn(agentOrder);
  const agent = source.agent.map((index) => agentPlace[index]);

  const [workerOrder, taskOrder] = fingerprintOrders({ ...source, agent }, origin);
  const [workerPlace, taskPlace] = [placesIn(workerOrder), placesIn(taskOrder)];
  const worker = source.worker.map((index) => workerPlace[index]);
  const task = source.task.map((index) => (index === NO_TASK ? NO_TASK : taskPlace[index]));

  const byWorker = groupRows(indexes(worker.length), worker, workers.length);
  const compareRows = (a: number, b: number): number =>
    agent[a] - agent[b] || task[a] - task[b] || source.score[a] - source.score[b] || (day ? day[a] - day[b] : 0);
  for (let index = 0; index < workers.length; index++) rowsOf(byWorker, index).sort(compareRows);

  const { rows } = byWorker;
  const design: Design = {
    agents: Array.from(agentOrder, (index) => agents[index]),
    workers: Array.from(workerOrder, (index) => workers[index]),
    tasks: Array.from(taskOrder, (index) => tasks[index]),
    agent: rows.map((row) => agent[row]),
    worker: rows.map((row) => worker[row]),
    task: rows.map((row) => task[row]),
    score: source.score.map((_, place) => source.score[rows[place]]),
    ...(day && { day: rows.map((row) => day[row]) }),
  };
  return { design, agentPlace, workerPlace, taskPlace };
}

/** Colour refinement: a fingerprint sums hashes of its episodes, which take in the last round's fingerprints. */
function fingerprintOrders(
  { workers, tasks, agent, worker, task, score, day }: Design,
  origin: number,
): [Int32Array, Int32Array] {
  const outcomes = agent.map((index, row) => hash(hash(1, index), Math.round((score[row] - origin) * 1e6)));
  if (day) for (let row = 0; row < day.length; row++) outcomes[row] = hash(outcomes[row], day[row]);
  const ofWorkers = [new Int32Array(workers.length)];
  const ofTasks = [new Int32Array(tasks.length)];
  for (let round = 0; round < REFINEMENTS; round++) {
    const [lastOfWorker, lastOfTask] = [ofWorkers[round], ofTasks[round]];
    const [ofWorker, ofTask] = [new Int32Array(workers.length), new Int32Array(tasks.length)];
    for (let row = 0; row < score.length; row++) {
      const hasTask = task[row] !== NO_TASK;
      const print = hash(hash(outcomes[row], lastOfWorker[worker[row]]), hasTask ? lastOfTask[task[row]] : -1);
      ofWorker[worker[row]] += print;
      if (hasTask) ofTask[task[row]] += print;
    }
    ofWorkers.push(ofWorker);
    ofTasks.push(ofTask);
  }
  return [orderByPrints(ofWorkers), orderByPrints(ofTasks)];
}

/** Among 100,000 workers two 32-bit fingerprints are likely to collide, so the round before breaks ties. */
function orderByPrints(rounds: Int32Array[]): Int32Array {
  const [before, last] = rounds.slice(-2);
  return indexes(last.length).sort((a, b) => last[a] - last[b] || before[a] - before[b]);
}

function hash(state: number, value: number): number {
  let bits = Math.imul(state, 0x9e3779b1) ^ value;
  bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return bits ^ (bits >>> 15);
}

function placesIn(order: Int32Array): Int32Array {
  const places = new Int32Array(order.length);
  for (let place = 0; place < order.length; place++) places[order[place]] = place;
  return places;
}
