import { Refusal } from '../../core/errors.ts';
import { findStudy, type Needs } from '../studies/context.ts';
import type { Assignment, Participant, Readers, Records, Study } from '../studies/store.ts';
import { askedAt } from '../studies/surveys.ts';
import { hasConsented } from './enrolment.ts';

export type Stage = 'consent' | 'occupation' | 'before' | 'between' | 'task' | 'after' | 'done' | 'excluded' | 'closed';

/** Where one worker stands. Nothing but their own records goes into it. */
export interface Situation {
  study: Study;
  worker: Participant;
  /** Oldest first. */
  assignments: Assignment[];
  open?: Assignment;
  submitted: number;
  stage: Stage;
}

export const assignmentId = (participant: string, position: number): string => `${participant}-${position}`;

export const assignmentIds = ({ id, assigned }: Participant): string[] =>
  Array.from({ length: assigned }, (_, at) => assignmentId(id, at + 1));

export async function situationOf(records: Readers, id: string): Promise<Situation> {
  const worker = await records.participants.get(id);
  if (!worker || worker.state === 'withdrawn')
    throw new Refusal('unauthenticated', 'You have withdrawn from this study.');
  const study = await findStudy(records, worker.study);
  const assignments = (await records.assignments.where('participant', id)).sort((a, b) => a.position - b.position);
  const open = assignments.find(({ state }) => state === 'open');
  const submitted = assignments.filter(({ state }) => state === 'submitted').length;
  const facts = { study, worker, assignments, open, submitted };
  return { ...facts, stage: stageOf(facts) };
}

function stageOf({ study, worker, open, submitted }: Omit<Situation, 'stage'>): Stage {
  const { survey, quota } = study.definition;
  if (worker.state === 'excluded') return 'excluded';
  if (worker.state === 'finished') return 'done';
  if (worker.state === 'invited' && study.isClosed) return 'closed';
  if (!hasConsented(study, worker)) return 'consent';
  if (!worker.occupation) return 'occupation';
  if (open) return 'task';
  if (worker.hasStopped || submitted >= quota) return 'after';
  return !worker.answers.before && worker.assigned === 0 && askedAt(survey, 'before').length > 0 ? 'before' : 'between';
}

export const movedOn = (): Refusal =>
  new Refusal('conflict', 'You have already gone past that step, perhaps in another tab.');

/** Changes a worker's records, if they are still at one of `stages`. */
export function atStage<T>(
  { store }: Needs<'store'>,
  { id, study }: Pick<Participant, 'id' | 'study'>,
  stages: Stage[],
  change: (situation: Situation, records: Records) => Promise<T>,
): Promise<T> {
  return store.write(study, async (records) => {
    const situation = await situationOf(records, id);
    if (stages.includes(situation.stage)) return change(situation, records);
    if (situation.stage === 'consent' && situation.worker.consents.length > 0)
      throw new Refusal('conflict', 'The consent form has changed. Agree to the new one to carry on with your work.');
    if (situation.stage === 'excluded') throw new Refusal('conflict', 'The organisers have ended your part.');
    throw movedOn();
  });
}

/** The same for the task that the worker has open. Nobody else's can be named. */
export function atTask<T>(
  context: Needs<'store'>,
  worker: Participant,
  position: number,
  change: (assignment: Assignment, records: Records, situation: Situation) => Promise<T>,
): Promise<T> {
  return atStage(context, worker, ['task'], (situation, records) => {
    if (situation.open?.position !== position) throw movedOn();
    return change(situation.open, records, situation);
  });
}

export const openTask = (context: Needs<'store'>, worker: Participant, position: number): Promise<Assignment> =>
  atTask(context, worker, position, async (assignment) => assignment);
