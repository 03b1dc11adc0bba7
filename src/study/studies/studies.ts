import { z } from 'zod';
import { OPERATOR_SOURCE } from '../../board/ledger/store.ts';
import { Refusal } from '../../core/errors.ts';
import { checkRevision, revisionOf } from '../../core/revision.ts';
import { findStudy, type Needs, timeNow } from './context.ts';
import { type StudyDefinition, studyDefinitionSchema } from './definition.ts';
import type { Records, Study } from './store.ts';
import { boardOf } from './study-board.ts';
import { checkTasks } from './study-tasks.ts';
import type { SurveyQuestion } from './surveys.ts';

export const studySchema = z
  .object({
    definition: studyDefinitionSchema,
    revision: z.string().describe('Changes with the definition.'),
    closed: z.boolean().describe('It gives out no more tasks. Those under way can be finished.'),
    published: z.boolean().describe('Its board is public.'),
    hasOpenLink: z.boolean(),
    createdAt: z.string(),
  })
  .meta({ id: 'Study' });

export const studyStatusSchema = z.strictObject(studySchema.pick({ closed: true, published: true }).shape).partial();

export type StudyView = z.output<typeof studySchema>;
export type StudyStatus = z.output<typeof studyStatusSchema>;

const refuse = (field: string, message: string): Refusal => Refusal.of('conflict', [{ field, message }]);

export async function describeStudy(context: Needs<'boards'>, study: Study): Promise<StudyView> {
  const { id, definition, isClosed, tokenHash, createdAt } = study;
  const published = (await boardOf(context, id)).settings.visibility === 'public';
  const revision = revisionOf(definition);
  return { definition, revision, closed: isClosed, published, hasOpenLink: tokenHash !== null, createdAt };
}

export async function createStudy(
  context: Needs<'store' | 'boards' | 'tasks' | 'live' | 'host'>,
  definition: StudyDefinition,
): Promise<Study> {
  const { id, title, consent } = definition;
  const taken = refuse('id', `there is already a study "${id}"`);
  if (await context.store.studies.get(id)) throw taken;
  await checkTasks(context, definition);

  // An empty private board will do, so a creation that was cut short can be repeated.
  await context.boards.createIfAbsent({ id, title, visibility: 'private', assignment: 'random' });
  const { settings, ledger } = await boardOf(context, id);
  if (settings.visibility === 'public' || ledger.state.rated > 0)
    throw refuse('id', `the board "${id}" is in use, and a study needs its own`);
  // Informative pairing counts as random: it reads only what the board has seen, and nobody picks their own agent.
  if (!isMixed(definition))
    await ledger.change({ assignment: 'random', reason: 'A study assigns the agents on this board.' });
  await describeOnBoard(context, definition);

  const study = { id, definition, consents: [consent], tokenHash: null, isClosed: false, createdAt: timeNow(context) };
  await context.store.write(id, async ({ studies }) => {
    if (await studies.get(id)) throw taken;
    await studies.save(study);
  });
  return study;
}

export async function updateStudy(
  context: Needs<'store' | 'boards' | 'tasks' | 'live'>,
  id: string,
  definition: StudyDefinition,
  basedOn?: string,
): Promise<Study> {
  if (definition.id !== id) throw refuse('id', `cannot change from "${id}"`);
  await checkTasks(context, definition, (await findStudy(context.store, id)).definition.tasks);
  // A dry run before the board changes, so that a refusal changes nothing.
  await context.store.write(id, (records) => revised(records, definition, basedOn));
  await describeOnBoard(context, definition);
  return context.store.write(id, async (records) => {
    const study = await revised(records, definition, basedOn);
    await records.studies.save(study);
    return study;
  });
}

/** Refuses a change that would alter the meaning of what workers have already agreed to, answered or done. */
async function revised(records: Records, definition: StudyDefinition, basedOn?: string): Promise<Study> {
  const { id, consent, agents, survey } = definition;
  const study = await findStudy(records, id);
  checkRevision('the study', study.definition, basedOn);
  const participants = await records.participants.where('study', id);

  const agreed = new Set(participants.flatMap(({ consents }) => consents.map(({ version }) => version)));
  const others = study.consents.filter(({ version }) => version !== consent.version);
  const earlier = study.consents.find(({ version }) => version === consent.version);
  if (agreed.has(consent.version) && earlier?.text !== consent.text)
    throw refuse('consent.version', 'must change with the text, since workers have agreed to this version');

  const assignments = await records.assignments.where('study', id);
  const isRescored = (definition.scoring ?? 'rubric') !== (study.definition.scoring ?? 'rubric');
  if (isRescored && assignments.some(({ state }) => state === 'submitted'))
    throw refuse('scoring', 'cannot change once work has been handed in, since all of it is scored in one way');

  for (const { agent, isLive, isHosted = false } of assignments) {
    const kept = agents.find((other) => other.id === agent);
    if (!kept || Boolean(kept.live ?? kept.hosted) !== isLive || Boolean(kept.hosted) !== isHosted)
      throw refuse(
        'agents',
        `"${agent}" has been assigned, so it must stay, and run where it did. To stop assigning it, retire it on the board`,
      );
  }

  const answered = new Set(participants.flatMap(({ answers }) => Object.keys({ ...answers.before, ...answers.after })));
  const optionsOf = (question?: SurveyQuestion): string =>
    JSON.stringify(question && [question.scale, question.choices]);
  for (const question of study.definition.survey) {
    if (answered.has(question.id) && optionsOf(question) !== optionsOf(survey.find((kept) => kept.id === question.id)))
      throw refuse('survey', `"${question.id}" has been answered, so it must stay, with the same options`);
  }
  return { ...study, definition, consents: [...others, consent] };
}

/** Live agents and others share no task, and a scorer's marks are not on a rubric's scale. */
const isMixed = ({ agents }: StudyDefinition): boolean => new Set(agents.map(({ live }) => Boolean(live))).size > 1;

async function describeOnBoard(context: Needs<'boards'>, definition: StudyDefinition): Promise<void> {
  const { id, title, agents } = definition;
  const { ledger } = await boardOf(context, id);
  for (const { id: agent, name = agent, model = null, version = null } of agents)
    await ledger.describeAgent(OPERATOR_SOURCE, agent, { name, model, version });
  await ledger.change({ title });
  if (isMixed(definition))
    await ledger.change({ assignment: 'chosen', reason: 'Live agents and others get different tasks.' });
}

export async function setStatus(
  context: Needs<'store' | 'boards'>,
  id: string,
  { closed, published }: StudyStatus,
): Promise<Study> {
  await findStudy(context.store, id);
  const { ledger } = await boardOf(context, id);
  const study = await context.store.write(id, async (records) => {
    const current = await findStudy(records, id);
    const changed = { ...current, isClosed: closed ?? current.isClosed };
    await records.studies.save(changed);
    return changed;
  });
  // A closed study's board was left out of the upgrade.
  if (closed === false) await ledger.upgrade('running');
  if (published !== undefined) await ledger.change({ visibility: published ? 'public' : 'private' });
  return study;
}
