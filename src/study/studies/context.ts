import type { LimitFunction } from 'p-limit';
import type { Boards } from '../../board/boards.ts';
import type { Runner } from '../../board/leaderboard/jobs/index.ts';
import { Refusal } from '../../core/errors.ts';
import type { Host } from '../../core/host.ts';
import { isoTime } from '../../core/time.ts';
import type { Evidence } from '../../evidence/evidence.ts';
import type { FileStore } from '../../files/store.ts';
import type { LiveTasks } from '../../live/study-tasks.ts';
import type { Occupations } from '../../occupations/occupations.ts';
import type { EpisodeQueue } from '../../queue/episode-queue.ts';
import type { NamedFile } from '../../task-bank/documents/named-file.ts';
import type { Grader } from '../../task-bank/grading/grader.ts';
import type { Task } from '../../task-bank/task.ts';
import type { TaskBank } from '../../task-bank/task-bank.ts';
import type { Reader, Readers, Study, StudyStore } from './store.ts';

/** The dependencies of studies. A function takes only those that it uses: see `Needs`. */
export interface StudyContext {
  store: StudyStore;
  boards: Boards;
  files: FileStore;
  evidence: Pick<Evidence, 'attachWork' | 'store'>;
  tasks: TaskBank;
  occupations: Occupations;
  grader: Grader;
  live: LiveTasks;
  queue: Pick<EpisodeQueue, 'runNow'>;
  host: Host;
  runner: Runner;
  /** By study: the requests for a task that wait on this node. */
  assignmentQueues: Map<string, LimitFunction>;
  /** Refuses a stored file that unpacks to too much, or to names outside its folder. */
  checkUpload(file: NamedFile): Promise<void>;
  /** Runs the task's check on a folder of stored files. Resolves to a score from 0 to 100, or to why there is none. */
  runCheck(task: Task, folder: NamedFile[], signal: AbortSignal): Promise<{ score: number } | { problem: string }>;
  /** For a failure that no request is waiting for. */
  logFailure(error: unknown): void;
}

/** The slice of the context that a function uses. */
export type Needs<Name extends keyof StudyContext> = Pick<StudyContext, Name>;

export const timeNow = ({ host }: Needs<'host'>): string => isoTime(host.now());

export async function findStudy({ studies }: Readers, id: string): Promise<Study> {
  const study = await studies.get(id);
  if (!study) throw new Refusal('not-found', `There is no study "${id}".`);
  return study;
}

export async function findIn<Item extends { study: string }>(
  items: Reader<Item>,
  study: string,
  noun: string,
  id: string,
): Promise<Item> {
  const item = await items.get(id);
  if (item?.study !== study) throw new Refusal('not-found', `There is no ${noun} "${id}" in the study "${study}".`);
  return item;
}
