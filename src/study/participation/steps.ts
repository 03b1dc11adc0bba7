import { Refusal } from '../../core/errors.ts';
import { queuedAt } from '../../queue/work.ts';
import { type Needs, timeNow } from '../studies/context.ts';
import { STUDY_LIMITS } from '../studies/limits.ts';
import type { Assignment, Participant, Records } from '../studies/store.ts';
import { type Answers, askedAt, checkAnswers, type SurveyMoment } from '../studies/surveys.ts';
import { checkForBlank } from './completion.ts';
import { withConsent } from './enrolment.ts';
import { offerFor } from './matching.ts';
import { assignmentIds, atStage, atTask, movedOn, openTask, type Situation, situationOf } from './situation.ts';
import { effortIn } from './uploads.ts';

export function consent(context: Needs<'store' | 'host'>, holder: Participant, version: string): Promise<void> {
  return atStage(context, holder, ['consent'], ({ study, worker }, { participants }) =>
    participants.save(withConsent(context, study, worker, version)),
  );
}

/** It can be changed at any stage, also after the study has closed. */
export function chooseShowing({ store }: Needs<'store'>, holder: Participant, showsFiles: boolean): Promise<void> {
  return store.write(holder.study, async (records) => {
    await records.participants.save({ ...(await situationOf(records, holder.id)).worker, showsFiles });
  });
}

/** The occupation can be corrected until the first task is given. */
export function chooseOccupation(context: Needs<'store'>, holder: Participant, occupation: string): Promise<void> {
  return atStage(context, holder, ['occupation', 'before', 'between'], ({ worker }, { participants }) => {
    if (worker.assigned > 0) throw movedOn();
    return participants.save({ ...worker, occupation });
  });
}

/** The closing survey finishes the study. */
export async function answer(
  context: Needs<'store' | 'grader' | 'host'>,
  holder: Participant,
  moment: SurveyMoment,
  given: Answers,
): Promise<void> {
  // The completion code depends on it.
  if (moment === 'after') for (const id of assignmentIds(holder)) await checkForBlank(context, id);
  await atStage(context, holder, [moment], ({ study, worker }, { participants }) => {
    const answers = { ...worker.answers, [moment]: checkAnswers(askedAt(study.definition.survey, moment), given) };
    const ending = moment === 'after' && { state: 'finished' as const, finishedAt: timeNow(context) };
    return participants.save({ ...worker, answers, ...ending });
  });
}

export async function submit(
  context: Needs<'store' | 'files' | 'host'>,
  holder: Participant,
  position: number,
  { satisfaction, comment }: { satisfaction: number; comment?: string },
): Promise<void> {
  const { id, uploads: stored } = await openTask(context, holder, position);
  const hashes = stored.map(({ hash }) => hash);
  if (!(await context.files.share(id, hashes)))
    throw new Refusal('conflict', 'A file did not arrive whole. Remove your files and add them again.');

  await atTask(context, holder, position, (assignment, records) => {
    const [deliverables, logs] = ['deliverable', 'log'].map((wanted) =>
      assignment.uploads.filter(({ kind }) => kind === wanted),
    );
    if (assignment.isLive) throw new Refusal('conflict', 'This task is finished in its workspace.');
    if (deliverables.length === 0) throw new Refusal('invalid', 'Add your finished work first.');
    if (logs.length === 0) throw new Refusal('invalid', 'Add the log of your conversation with the agent first.');
    // A log among the deliverables would tell the judges which agent was used.
    const log = deliverables.find(({ hash }) => logs.some((other) => other.hash === hash));
    if (log) throw new Refusal('invalid', `"${log.name}" is there both as finished work and as the log. Remove one.`);
    return handIn(context, records, { ...assignment, satisfaction, remark: comment, effort: effortIn(logs) });
  });
}

/** Closes the assignment and queues it in one transaction, so that neither can happen without the other. */
export async function handIn(context: Needs<'host'>, records: Records, assignment: Assignment): Promise<void> {
  const { id, study, participant } = assignment;
  await records.assignments.save({ ...assignment, state: 'submitted', endedAt: timeNow(context) });
  await records.submissions.save({ id, study, participant, ...queuedAt(context.host.now()), verdicts: [] });
}

export async function skip(
  context: Needs<'store' | 'files' | 'live' | 'host'>,
  holder: Participant,
  position: number,
  reason: string,
): Promise<void> {
  const skipped = await atTask(context, holder, position, async (assignment, records, { assignments, submitted }) => {
    if (assignments.length - submitted > STUDY_LIMITS.skipsPerWorker)
      throw new Refusal('conflict', `You can skip at most ${STUDY_LIMITS.skipsPerWorker} tasks.`);
    await setAside(context, records, { ...assignment, state: 'skipped', remark: reason });
    return assignment;
  });
  await discardWork(context, skipped);
}

/** A worker may stop short of the quota once they have handed in a task, or if none is left for them. */
export const mayStop = ({ submitted, open }: Situation, hasOffer: boolean): boolean =>
  submitted > 0 || (!open && !hasOffer);

export async function stop(
  context: Needs<'store' | 'boards' | 'files' | 'tasks' | 'occupations' | 'live' | 'host'>,
  holder: Participant,
): Promise<void> {
  const { matches } = await offerFor(context, await situationOf(context.store, holder.id));
  const abandoned = await atStage(context, holder, ['between', 'task'], async (situation, records) => {
    if (!mayStop(situation, matches.length > 0)) throw new Refusal('conflict', 'Hand in a task before you finish.');
    if (situation.open) await setAside(context, records, { ...situation.open, state: 'abandoned' });
    await records.participants.save({ ...situation.worker, hasStopped: true });
    return situation.open;
  });
  if (abandoned) await discardWork(context, abandoned);
}

const setAside = (context: Needs<'host'>, { assignments }: Records, assignment: Assignment): Promise<void> =>
  assignments.save({ ...assignment, uploads: [], endedAt: timeNow(context) });

async function discardWork({ files, live }: Needs<'files' | 'live'>, { id, isLive }: Assignment): Promise<void> {
  if (isLive) await live.erase(id);
  await files.release(id);
}
