import { Refusal } from '../../core/errors.ts';
import { type Needs, timeNow } from '../studies/context.ts';
import type { Assignment, Participant, Upload } from '../studies/store.ts';
import { atTask } from './situation.ts';
import { handIn } from './steps.ts';

const LOG_NAME = 'event_log.jsonl';

/** The path of the worker's seat in the live workspace. */
export async function openWorkspace(
  context: Needs<'store' | 'tasks' | 'live' | 'host'>,
  holder: Participant,
  position: number,
): Promise<string> {
  const { assignment, agent } = await atTask(context, holder, position, async (open, _records, { study }) => {
    const { live, hosted } = study.definition.agents.find(({ id }) => id === open.agent) ?? {};
    return { assignment: open, agent: live ?? hosted };
  });
  const { id, version, live } = await context.tasks.get(assignment.task, assignment.taskVersion);
  const task = assignment.isHosted ? { id, version } : live;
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
export async function collectSession(context: Needs<'store' | 'files' | 'live' | 'host'>, id: string): Promise<void> {
  const assignment = await context.store.assignments.get(id);
  if (!assignment?.isLive || assignment.satisfaction !== undefined) return;
  const { hasEnded, ratings } = await context.live.status(id);
  if (!hasEnded || assignment.isVoid) return;
  const rated = ratings && { satisfaction: ratings.collaboration, remark: ratings.comment };
  const work = assignment.isHosted && assignment.state === 'open' ? await hostedWork(context, id) : {};
  if (!work) return;

  const isKept = await context.store.write(assignment.study, async (records) => {
    const current = await records.assignments.get(id);
    if (!current || current.state === 'skipped' || current.state === 'abandoned') return false;
    if (current.isVoid) return true;
    if (current.state === 'open') await handIn(context, records, { ...current, ...work, ...rated });
    else if (rated) await records.assignments.save({ ...current, ...rated });
    return true;
  });
  // The worker withdrew or skipped meanwhile, and their files were erased before these were added.
  if (!isKept && assignment.isHosted) await context.files.release(id);
}

/** Makes a session's files and log the assignment's own, as if they had been uploaded. Nothing, if it has been erased. */
async function hostedWork(
  { live, files }: Needs<'live' | 'files'>,
  id: string,
): Promise<Pick<Assignment, 'uploads' | 'effort' | 'release' | 'problem'> | undefined> {
  const work = await live.work(id);
  if (!work) return undefined;
  const { log, delivered, ...facts } = work;
  // An empty file, such as `__init__.py`, cannot be uploaded either, and would send the work to the operator.
  const deliverables = delivered
    .filter(({ size }) => size > 0)
    .map((file): Upload => ({ ...file, kind: 'deliverable' }));
  if (
    !(await files.share(
      id,
      deliverables.map(({ hash }) => hash),
    ))
  )
    return undefined;
  const stored = await files.put(
    id,
    log.map((event) => Buffer.from(`${JSON.stringify(event)}\n`)),
  );
  return { ...facts, uploads: [...deliverables, { ...stored, name: LOG_NAME, kind: 'log' }] };
}
