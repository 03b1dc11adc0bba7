import type { Effort } from '../board/episodes/episode.ts';
import { sha256 } from '../core/hash.ts';
import type { WorkEvidence } from '../evidence/session-evidence.ts';
import type { Live } from './live.ts';
import type { NewLiveSession } from './schema.ts';

/** A study's task that is played in the live workspace, not on the worker's own machine. */
interface LiveTask {
  /** Such as `travel-planning`. */
  environment: string;
  /** Counted from 0. */
  case: number;
}

/** What a study needs of the live workspace. An assignment has at most one session. */
export interface LiveTasks {
  /** Refuses a task, or a built-in agent of the workspace, that this service cannot run. */
  check(task: LiveTask, agent: string): Promise<void>;
  /** The path of the person's seat, token included. */
  open(request: { assignment: string; task: LiveTask; agent: string; returnTo: string }): Promise<string>;
  /** Only reads. `satisfaction` is from 1 to 5. */
  status(assignment: string): Promise<{ hasEnded: boolean; satisfaction?: number }>;
  /** Scores a session that has ended, which may call a judge. It throws if there is no score. */
  score(assignment: string, signal: AbortSignal): Promise<{ score: number; effort: Effort; isBlank: boolean }>;
  evidence(assignment: string): Promise<WorkEvidence | undefined>;
  /** Ends the session, and erases its log and files. */
  erase(assignment: string): Promise<void>;
}

const sessionOf = (assignment: string): string => sha256(`study ${assignment}`).slice(0, 24);

const planOf = (task: LiveTask, agent: string): NewLiveSession => ({ task: task.environment, case: task.case, agent });

export const studyTasks = (live: Live): LiveTasks => ({
  check: (task, agent) => live.catalog.check(planOf(task, agent)),

  async open({ assignment, task, agent, returnTo }) {
    await live.catalog.check(planOf(task, agent));
    await live.add(sessionOf(assignment), { ...planOf(task, agent), assignment, returnTo });
    return live.issueSeat(sessionOf(assignment), 'user');
  },

  async status(assignment) {
    const session = await live.results.ended(sessionOf(assignment));
    return { hasEnded: session !== undefined, satisfaction: session?.ratings?.collaboration };
  },

  score: (assignment, signal) => live.results.score(sessionOf(assignment), signal),

  evidence: (assignment) => live.results.evidence(sessionOf(assignment)),

  erase: (assignment) => live.erase(sessionOf(assignment)),
});
