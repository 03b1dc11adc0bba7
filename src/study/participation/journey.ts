import { z } from 'zod';
import { findRanked } from '../../board/leaderboard/standings.ts';
import { forWorker, workerTaskSchema } from '../../task-bank/task.ts';
import type { Needs } from '../studies/context.ts';
import { isChecked } from '../studies/scoring.ts';
import { type Assignment, type Participant, UPLOAD_KINDS } from '../studies/store.ts';
import { boardOf, pseudonymsOf } from '../studies/study-board.ts';
import { askedAt, MOMENTS, questionSchema } from '../studies/surveys.ts';
import { completionOf, OUTCOMES } from './completion.ts';
import { collectSession } from './live-sessions.ts';
import { offerFor } from './matching.ts';
import { assignmentId, type Situation, situationOf } from './situation.ts';
import { mayStop } from './steps.ts';

export const consentSchema = z.object({ version: z.string(), text: z.string() });

const ratingSchema = z.object({
  pseudonym: z.string(),
  mu: z.number(),
  sigma: z.number(),
  conservative: z.number(),
  meanScore: z.number(),
  n: z.int(),
});

const stepSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('consent'), consent: consentSchema, isRenewal: z.boolean() }),
  z.object({ kind: z.literal('occupation') }),
  z.object({ kind: z.literal('survey'), moment: z.enum(MOMENTS), questions: z.array(questionSchema) }),
  z.object({
    kind: z.literal('between'),
    next: z.enum(['ready', 'no-task', 'closed']),
    last: z.enum(['submitted', 'skipped']).optional().describe('How their last task ended.'),
    occupation: z.string(),
    mayStop: z.boolean(),
  }),
  z.object({
    kind: z.literal('task'),
    position: z.int().describe("Names the assignment in the worker's other routes."),
    task: workerTaskSchema,
    agent: z.object({ name: z.string(), setup: z.string().optional() }),
    inWorkspace: z.boolean().describe('It is done in the browser, with nothing to upload.'),
    isChecked: z.boolean().describe("A program scores it, so files' names matter."),
    brief: z.string().optional().describe('What only the user knows, in a study with a hosted agent or a check.'),
    uploads: z.array(z.object({ kind: z.enum(UPLOAD_KINDS), name: z.string(), size: z.int() })),
    mayStop: z.boolean(),
  }),
  z.object({
    kind: z.literal('done'),
    outcome: z.enum(OUTCOMES).describe("Only `completed` earns the study's own code."),
    code: z.string().optional(),
    url: z.string().optional(),
    rating: ratingSchema.optional(),
    ungraded: z.int(),
  }),
  z.object({ kind: z.literal('excluded') }),
  z.object({ kind: z.literal('closed') }),
]);

export const journeySchema = z
  .object({
    worker: z.string().describe('Their random id, which outlasts a replaced link.'),
    title: z.string(),
    quota: z.int(),
    submitted: z.int(),
    showsFiles: z.boolean().describe('They agree that the operator may show their files and logs.'),
    step: stepSchema,
  })
  .meta({ id: 'Journey' });

/** All that a worker is ever shown. It holds no rank, and no score until they have finished. */
export type Journey = z.output<typeof journeySchema>;
type Step = Journey['step'];

export async function journeyOf(
  context: Needs<'store' | 'boards' | 'files' | 'tasks' | 'occupations' | 'live' | 'host'>,
  { id, assigned }: Participant,
): Promise<Journey> {
  await collectSession(context, assignmentId(id, assigned));
  const situation = await situationOf(context.store, id);
  const { title, quota } = situation.study.definition;
  const { showsFiles = false } = situation.worker;
  return {
    worker: id,
    title,
    quota,
    submitted: situation.submitted,
    showsFiles,
    step: await stepOf(context, situation),
  };
}

async function stepOf(
  context: Needs<'store' | 'boards' | 'tasks' | 'occupations'>,
  situation: Situation,
): Promise<Step> {
  const { stage, study, worker } = situation;
  switch (stage) {
    case 'consent':
      return { kind: 'consent', consent: study.definition.consent, isRenewal: worker.consents.length > 0 };
    case 'before':
    case 'after':
      return { kind: 'survey', moment: stage, questions: askedAt(study.definition.survey, stage) };
    case 'between':
      return betweenStep(context, situation);
    case 'task':
      return taskStep(context, situation);
    case 'done':
      return doneStep(context, situation);
    default:
      return { kind: stage };
  }
}

async function betweenStep(context: Needs<'boards' | 'tasks' | 'occupations'>, situation: Situation): Promise<Step> {
  const { study, worker, assignments } = situation;
  const hasOffer = (await offerFor(context, situation)).matches.length > 0;
  const last = assignments.at(-1)?.state;
  return {
    kind: 'between',
    next: study.isClosed ? 'closed' : hasOffer ? 'ready' : 'no-task',
    last: last === 'submitted' || last === 'skipped' ? last : undefined,
    occupation: await context.occupations.titleOf(worker.occupation as string),
    mayStop: mayStop(situation, hasOffer),
  };
}

async function taskStep(context: Needs<'tasks'>, situation: Situation): Promise<Step> {
  const { position, task, taskVersion, agent, uploads, isLive } = situation.open as Assignment;
  const { definition } = situation.study;
  const { name = agent, setup } = definition.agents.find(({ id }) => id === agent) ?? {};
  const content = await context.tasks.get(task, taskVersion);
  // The workspace shows the brief and a check may rely on it, so a worker without it would start behind.
  const hasBrief = isChecked(definition, content) || definition.agents.some(({ hosted }) => hosted);
  return {
    kind: 'task',
    position,
    task: forWorker(content),
    agent: { name, setup },
    inWorkspace: isLive,
    isChecked: isChecked(definition, content),
    brief: hasBrief ? content.userBrief : undefined,
    uploads: uploads.map((upload) => ({ kind: upload.kind, name: upload.name, size: upload.size })),
    mayStop: mayStop(situation, true),
  };
}

async function doneStep(context: Needs<'store' | 'boards'>, { study, worker, assignments }: Situation): Promise<Step> {
  const submissions = await context.store.submissions.where('participant', worker.id);
  const ungraded = submissions.filter(({ state }) => state !== 'recorded').length;
  const work = assignments.map((one) => ({ ...one, submission: submissions.find(({ id }) => id === one.id) }));
  return { kind: 'done', ...completionOf(study.definition, work), rating: await ratingOf(context, worker), ungraded };
}

async function ratingOf(
  context: Needs<'boards'>,
  { id, study }: Participant,
): Promise<z.output<typeof ratingSchema> | undefined> {
  const view = await boardOf(context, study);
  const pseudonym = (await pseudonymsOf(view, [id])).get(id);
  if (!pseudonym) return undefined;
  const standings = (await view.standings({ of: 'workers' })).value;
  const at = findRanked(standings, pseudonym);
  if (at === undefined) return undefined;
  const { mu, sigma, conservative, n, totalScore } = standings;
  return {
    pseudonym,
    mu: mu[at],
    sigma: sigma[at],
    conservative: conservative[at],
    meanScore: totalScore[at] / n[at],
    n: n[at],
  };
}
