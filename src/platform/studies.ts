import { sqlStudyStore } from '../../db/study-store.ts';
import type { RouteGroups } from '../http/route.ts';
import { participantRoutes } from '../http/routes/studies/participants.ts';
import { studyRoutes } from '../http/routes/studies/studies.ts';
import { submissionRoutes } from '../http/routes/studies/submissions.ts';
import { workerRoutes } from '../http/routes/studies/worker.ts';
import type { LiveTasks } from '../live/study-tasks.ts';
import { EpisodeQueue, type QueueOptions } from '../queue/episode-queue.ts';
import { submissionSource } from '../study/grading/submissions.ts';
import { cleanUpAfterLeaving, eraseFromStudies } from '../study/participation/departure.ts';
import { collectSession } from '../study/participation/live-sessions.ts';
import type { StudyContext } from '../study/studies/context.ts';
import { feedStandingBoard } from '../study/studies/standing-board.ts';
import type { Installation } from './installation.ts';
import type { TaskBankFeature } from './task-bank.ts';

/** How often standing boards are brought up to date with the studies that feed them. */
const FEED_MS = 10_000;

export interface StudiesFeature {
  routes: RouteGroups;
  /** Takes note that an assignment's live session has ended, or been rated. */
  collectSession(assignment: string): Promise<void>;
}

export function openStudies(
  { database, boards, evidence, files, host, runner }: Installation,
  { tasks, occupations, grader, checkUpload }: TaskBankFeature,
  live: LiveTasks,
  queueOptions: QueueOptions,
): StudiesFeature {
  const { scheduler, onError: logFailure } = queueOptions;
  const store = sqlStudyStore(database);
  const runCheck: StudyContext['runCheck'] = async (task, folder, signal) => {
    const { checkWork } = await import('./shared-folder.ts');
    const work = folder.map(({ name, hash }) => ({ name, read: () => files.read(hash) }));
    const result = await checkWork({ task, read: (hash) => tasks.readFile(hash) }, work, signal);
    return result.kind === 'scored' ? result : { problem: `The task's check failed: ${result.reason}.` };
  };
  const services = {
    store,
    boards,
    evidence,
    files,
    host,
    runner,
    assignmentQueues: new Map(),
    tasks,
    occupations,
    grader,
    checkUpload,
    runCheck,
    live,
    logFailure,
  };
  const context: StudyContext = { ...services, queue: new EpisodeQueue(submissionSource(services), queueOptions) };
  boards.workerErasers.push((worker, board) => eraseFromStudies(context, worker, board));
  evidence.consentIn.study = async (id) => (await store.participants.get(id))?.showsFiles === true;
  scheduler.add({
    concurrency: 1,
    due: (now) => store.due('participants', now),
    run: (id) => cleanUpAfterLeaving(context, id),
  });
  let fedAt = 0;
  scheduler.add({
    concurrency: 1,
    async due(now) {
      if (Math.abs(now - fedAt) < FEED_MS) return [];
      fedAt = now;
      return (await store.allStudies()).flatMap(({ id, definition }) => (definition.feeds ? [id] : []));
    },
    run: (id) => feedStandingBoard(context, id),
  });
  return {
    routes: {
      Studies: [...studyRoutes(context), ...participantRoutes(context), ...submissionRoutes(context)],
      'Taking part in a study': workerRoutes(context),
    },
    collectSession: (assignment) => collectSession(context, assignment),
  };
}
