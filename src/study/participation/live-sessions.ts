import { Refusal } from '../../core/errors.ts';
import { type Needs, timeNow } from '../studies/context.ts';
import type { Participant } from '../studies/store.ts';
import { atTask } from './situation.ts';
import { handIn } from './steps.ts';

/** The path of the worker's seat in the live workspace. */
export async function openWorkspace(
  context: Needs<'store' | 'tasks' | 'live' | 'host'>,
  holder: Participant,
  position: number,
): Promise<string> {
  const { assignment, agent } = await atTask(context, holder, position, async (open, _records, { study }) => ({
    assignment: open,
    agent: study.definition.agents.find(({ id }) => id === open.agent)?.live,
  }));
  const { live: task } = await context.tasks.get(assignment.task, assignment.taskVersion);
  if (!task || !agent) throw new Refusal('conflict', 'This task is done on your own computer.');

  const path = await context.live.open({ assignment: assignment.id, task, agent, returnTo: '/study' });
  await atTask(context, holder, position, (open, { assignments }) =>
    assignments.save({ ...open, activeAt: timeNow(context) }),
  );
  return path;
}

/**
 * Hands in an assignment whose live session has ended, and copies the worker's rating of it. The queue calls this when
 * the session ends and when it is rated. So do the worker's own requests, which may arrive first. It calls no judge.
 */
export async function collectSession(context: Needs<'store' | 'live' | 'host'>, id: string): Promise<void> {
  const assignment = await context.store.assignments.get(id);
  if (!assignment?.isLive || assignment.satisfaction !== undefined) return;
  const { hasEnded, satisfaction } = await context.live.status(id);
  if (!hasEnded) return;

  await context.store.write(assignment.study, async (records) => {
    const current = await records.assignments.get(id);
    if (!current || current.isVoid) return;
    if (current.state === 'open') await handIn(context, records, { ...current, satisfaction });
    else if (satisfaction !== undefined) await records.assignments.save({ ...current, satisfaction });
  });
}
