import { Refusal } from '../../core/errors.ts';
import { type StudyContext, timeNow } from '../studies/context.ts';
import type { Participant } from '../studies/store.ts';
import { atTask } from './situation.ts';
import { handIn } from './steps.ts';

const SOONEST_LOOK_MS = 30_000;

/** The path of the worker's seat in the live workspace. */
export async function openWorkspace(context: StudyContext, holder: Participant, position: number): Promise<string> {
  const { assignment, agent } = await atTask(context, holder, position, async (open, _records, { study }) => ({
    assignment: open,
    agent: study.definition.agents.find(({ id }) => id === open.agent)?.live,
  }));
  const { live: task } = await context.tasks.get(assignment.task, assignment.taskVersion);
  if (!task || !agent) throw new Refusal('conflict', 'This task is done on your own computer.');

  const path = await context.live.open({ reference: assignment.id, task, agent, returnTo: '/study' });
  await atTask(context, holder, position, (open, { assignments }) =>
    assignments.save({ ...open, activeAt: timeNow(context), dueAt: context.host.now() + SOONEST_LOOK_MS }),
  );
  return path;
}

/**
 * Hands in an assignment whose live session is over, and takes the worker's rating of it, which can come later.
 * The queue asks too, in case the worker never comes back.
 */
export async function collectSession(context: StudyContext, id: string): Promise<void> {
  const watched = await context.store.assignments.get(id);
  if (watched?.dueAt == null) return;
  // Between the end and the score, which brings the effort, it is for the queue alone to ask the scorer again.
  const outcome = watched.state === 'open' || watched.effort ? await context.live.outcome(id) : undefined;
  const satisfaction = outcome?.state === 'scored' ? outcome.satisfaction : undefined;

  await context.store.write(watched.study, async (records) => {
    const current = await records.assignments.get(id);
    if (current?.dueAt == null) return;
    // The longer a session has been left, the less often it is looked at.
    const now = context.host.now();
    const wait = Math.max(SOONEST_LOOK_MS, Math.round((now - Date.parse(current.activeAt)) / 4));
    const assignment = { ...current, satisfaction, dueAt: satisfaction === undefined ? now + wait : null };
    const hasEnded = current.state === 'open' && outcome?.state !== 'playing';
    await (hasEnded ? handIn(context, records, assignment) : records.assignments.save(assignment));
  });
}
