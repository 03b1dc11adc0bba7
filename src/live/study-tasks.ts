import type { Effort } from '../board/episodes/episode.ts';
import { sha256 } from '../core/hash.ts';
import type { WorkEvidence } from '../evidence/session-evidence.ts';
import type { Live } from './live.ts';
import type { FolderWork, GivenScore } from './results.ts';
import type { Ratings } from './schema.ts';
import type { SessionPlan } from './store.ts';

/** A study's task that is played in the live workspace: a case of an environment, or a bank's task in a shared folder. */
export type LiveTask = { environment: string; case: number } | { id: string; version: number };

/** What a study needs of the live workspace. An assignment has at most one session. */
export interface LiveTasks {
  /** Refuses a task, or an agent of the workspace, that this service cannot run. */
  check(task: LiveTask, agent: string): Promise<void>;
  /** The path of the person's seat, token included. */
  open(request: { assignment: string; task: LiveTask; agent: string; returnTo: string }): Promise<string>;
  /** Only reads. */
  status(assignment: string): Promise<{ hasEnded: boolean; ratings?: Ratings }>;
  /** What a session in a shared folder ended with. Nothing, if it has been erased. It calls no judge. */
  work(assignment: string): Promise<FolderWork | undefined>;
  /** Scores a session that has ended, which may call a judge. It throws if there is no score. */
  score(assignment: string, signal: AbortSignal): Promise<{ score: number; effort: Effort; isBlank: boolean }>;
  /** In place of `score`, for work that the study has graded itself. Nothing, if the session has been erased. */
  giveScore(assignment: string, given: GivenScore, signal: AbortSignal): Promise<Effort | undefined>;
  /** Nothing, if the session has been erased. */
  evidence(assignment: string): Promise<WorkEvidence | undefined>;
  /** Ends the session, and erases its log and files. */
  erase(assignment: string): Promise<void>;
}

const sessionOf = (assignment: string): string => sha256(`study ${assignment}`).slice(0, 24);

async function checkedPlan({ catalog }: Live, task: LiveTask, agent: string): Promise<SessionPlan> {
  const plan =
    'environment' in task
      ? { task: task.environment, case: task.case, agent }
      : await catalog.inFolder({ task: task.id, agent }, task.version);
  await catalog.check(plan);
  return plan;
}

export const studyTasks = (live: Live): LiveTasks => ({
  check: async (task, agent) => void (await checkedPlan(live, task, agent)),

  async open({ assignment, task, agent, returnTo }) {
    await live.add(sessionOf(assignment), { ...(await checkedPlan(live, task, agent)), assignment, returnTo });
    return live.issueSeat(sessionOf(assignment), 'user');
  },

  async status(assignment) {
    const session = await live.results.ended(sessionOf(assignment));
    return { hasEnded: session !== undefined, ratings: session?.ratings };
  },

  work: (assignment) => live.results.folderWork(sessionOf(assignment)),

  score: (assignment, signal) => live.results.score(sessionOf(assignment), signal),

  giveScore: (assignment, given, signal) => live.results.giveScore(sessionOf(assignment), given, signal),

  evidence: (assignment) => live.results.evidence(sessionOf(assignment)),

  erase: (assignment) => live.erase(sessionOf(assignment)),
});
