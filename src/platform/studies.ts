import { sqlStudyStore } from '../../db/study-store.ts';
import { participantRoutes } from '../http/routes/studies/participants.ts';
import { studyRoutes } from '../http/routes/studies/studies.ts';
import { submissionRoutes } from '../http/routes/studies/submissions.ts';
import { workerRoutes } from '../http/routes/studies/worker.ts';
import type { LiveTasks } from '../study/live-tasks.ts';
import { StudyQueue } from '../study/queue/queue.ts';
import type { StudyContext } from '../study/studies/context.ts';
import type { Feature, Log } from './feature.ts';
import type { Installation } from './installation.ts';
import type { TaskBankFeature } from './task-bank.ts';

export interface StudiesFeature extends Feature {
  queue: StudyQueue;
}

export function openStudies(
  installation: Installation,
  bank: TaskBankFeature,
  live: LiveTasks,
  log: Log,
): StudiesFeature {
  const { database, boards, files, host } = installation;
  const { tasks, occupations, grader, checkUpload } = bank;
  const context: StudyContext = {
    store: sqlStudyStore(database),
    boards,
    files,
    host,
    tasks,
    occupations,
    grader,
    checkUpload,
    live,
    logFailure: (err) => log.error({ err }, 'study work failed'),
  };
  const queue = new StudyQueue(context);
  return {
    queue,
    routes: {
      Studies: [...studyRoutes(context), ...participantRoutes(context), ...submissionRoutes(context)],
      'Taking part in a study': workerRoutes(context),
    },
    start: async () => queue.start(),
    stop: () => queue.stop(),
  };
}
