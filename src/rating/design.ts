import { grown } from './grow.ts';
import { IdIndex } from './id-index.ts';

export const NO_TASK = -1;
export const NO_DAY = -(2 ** 31);

/**
 * Who scored what: team episodes as columns of indexes into the id lists.
 * Every listed id has at least one episode. Plain data, so it can cross to a thread.
 */
export interface Design {
  agents: string[];
  workers: string[];
  tasks: string[];
  agent: Int32Array;
  worker: Int32Array;
  /** An index into `tasks`, or `NO_TASK`. */
  task: Int32Array;
  score: Float64Array;
  /** The day of each episode, as whole days since 1970, or `NO_DAY`. Only the practice term reads it. */
  day?: Int32Array;
}

/** An agent's score on a task with no worker. Compared with teams, never rated. */
export interface SoloScore {
  agent: string;
  task: string;
  score: number;
}

export class DesignBuilder {
  readonly #agents = new IdIndex();
  readonly #workers = new IdIndex();
  readonly #tasks = new IdIndex();
  #agent = new Int32Array(0);
  #worker = new Int32Array(0);
  #task = new Int32Array(0);
  #score = new Float64Array(0);
  #day = new Int32Array(0);
  #hasDays = false;
  #length = 0;

  add(agent: string, worker: string, task: string | undefined, score: number, day: number = NO_DAY): void {
    const row = this.#length++;
    if (row === this.#score.length) {
      this.#agent = grown(this.#agent, row + 1);
      this.#worker = grown(this.#worker, row + 1);
      this.#task = grown(this.#task, row + 1);
      this.#score = grown(this.#score, row + 1);
      this.#day = grown(this.#day, row + 1);
    }
    this.#agent[row] = this.#agents.intern(agent);
    this.#worker[row] = this.#workers.intern(worker);
    this.#task[row] = task === undefined ? NO_TASK : this.#tasks.intern(task);
    this.#score[row] = score;
    this.#day[row] = day;
    this.#hasDays ||= day !== NO_DAY;
  }

  build(): Design {
    return {
      agents: this.#agents.ids,
      workers: this.#workers.ids,
      tasks: this.#tasks.ids,
      agent: this.#agent.subarray(0, this.#length),
      worker: this.#worker.subarray(0, this.#length),
      task: this.#task.subarray(0, this.#length),
      score: this.#score.subarray(0, this.#length),
      ...(this.#hasDays && { day: this.#day.subarray(0, this.#length) }),
    };
  }
}

/** The design of the given rows alone, which may repeat. Ids that no row uses are dropped. */
export function selectRows(source: Design, rows: ArrayLike<number>): Design {
  const [agents, agent] = renumber(source.agents, source.agent, rows);
  const [workers, worker] = renumber(source.workers, source.worker, rows);
  const [tasks, task] = renumber(source.tasks, source.task, rows);
  const score = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) score[i] = source.score[rows[i]];
  const { day } = source;
  return {
    agents,
    workers,
    tasks,
    agent,
    worker,
    task,
    score,
    ...(day && { day: agent.map((_, i) => day[rows[i]]) }),
  };
}

function renumber(ids: string[], column: Int32Array, rows: ArrayLike<number>): [string[], Int32Array] {
  const kept: string[] = [];
  const newIndex = new Int32Array(ids.length).fill(-1);
  const selected = new Int32Array(rows.length);
  for (let i = 0; i < rows.length; i++) {
    const old = column[rows[i]];
    if (old !== NO_TASK && newIndex[old] < 0) newIndex[old] = kept.push(ids[old]) - 1;
    selected[i] = old === NO_TASK ? NO_TASK : newIndex[old];
  }
  return [kept, selected];
}
