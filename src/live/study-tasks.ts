import { sha256 } from '../core/hash.ts';
import type { LiveTask, LiveTasks } from '../study/live-tasks.ts';
import type { Live } from './live.ts';
import { summaryOf } from './results.ts';
import type { NewLiveSession } from './schema.ts';

const idOf = (reference: string): string => sha256(`study ${reference}`).slice(0, 24);

const planOf = (task: LiveTask, agent: string): NewLiveSession => ({ task: task.environment, case: task.case, agent });

export const studyTasks = (live: Live): LiveTasks => ({
  check: (task, agent) => live.catalog.check(planOf(task, agent)),

  async open({ reference, task, agent, returnTo }) {
    await live.catalog.check(planOf(task, agent));
    await live.add(idOf(reference), { ...planOf(task, agent), returnTo });
    return live.issueSeat(idOf(reference), 'user');
  },

  async outcome(reference) {
    const session = await live.results.settle(idOf(reference));
    if (!session?.result) return { state: 'playing' };
    const { score, problem } = summaryOf(session);
    if (score === null) return { state: 'unscored', reason: String(problem) };
    return { state: 'scored', score, effort: session.result.effort, satisfaction: session.ratings?.collaboration };
  },

  erase: (reference) => live.erase(idOf(reference)),
});
