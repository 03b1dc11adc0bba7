import { z } from 'zod';
import { groupOf, OCCUPATION_GROUPS } from '../../occupations/groups.ts';
import { QUEUE_STATES } from '../../queue/work.ts';
import type { Needs } from '../studies/context.ts';
import { PARTICIPANT_STATES } from '../studies/store.ts';
import { tasksOf } from '../studies/study-tasks.ts';
import { countWhere, isCounted, type Snapshot, type Work } from './snapshot.ts';
import { meanOf } from './statistics.ts';

const tallySchema = z.object({
  assigned: z.int(),
  open: z.int(),
  submitted: z.int(),
  skipped: z.int(),
  abandoned: z.int().describe('Left open on finishing, or untouched for 48 hours.'),
  counted: z.int().describe('Episodes that count on the board.'),
  meanScore: z.number().nullable(),
});

export const progressSchema = z
  .object({
    workers: z.record(z.enum(PARTICIPANT_STATES), z.int()),
    submissions: z.record(z.enum(QUEUE_STATES), z.int()),
    undelivered: z.int().describe('Counted episodes whose files were all blank, and scored 0.'),
    judges: z.array(z.string()).describe('Those of the process that answers.'),
    agents: z.array(z.object({ id: z.string(), ...tallySchema.shape, meanSatisfaction: z.number().nullable() })),
    tasks: z.array(z.object({ id: z.string(), title: z.string(), ...tallySchema.shape })),
    groups: z.array(
      z.object({ code: z.string(), title: z.string(), workers: z.int(), tasks: z.int(), counted: z.int() }),
    ),
    skips: z.array(z.object({ agent: z.string(), task: z.string(), reason: z.string() })),
  })
  .meta({ id: 'StudyProgress' });

export const workerSchema = z
  .object({
    id: z.string(),
    name: z.string().describe('From the invitation, or the id in the open link.'),
    state: z.enum(PARTICIPANT_STATES),
    pseudonym: z.string().optional(),
    occupation: z.string().optional(),
    occupationTitle: z.string().optional(),
    consents: z.array(z.object({ version: z.string(), at: z.string() })),
    exclusion: z.string().optional(),
    ...tallySchema.shape,
  })
  .meta({ id: 'StudyWorker' });

export type StudyProgress = z.output<typeof progressSchema>;
export type StudyWorker = z.output<typeof workerSchema>;

export function tallyOf(work: Work[]): z.output<typeof tallySchema> {
  const scores = work.filter(isCounted).flatMap(({ episode }) => episode?.score ?? []);
  return {
    assigned: work.length,
    ...byState(work, ['open', 'submitted', 'skipped', 'abandoned']),
    counted: scores.length,
    meanScore: meanOf(scores),
  };
}

function byState<State extends string>(items: { state: string }[], states: readonly State[]): Record<State, number> {
  const counts = states.map((wanted) => [wanted, countWhere(items, ({ state }) => state === wanted)]);
  return Object.fromEntries(counts);
}

export async function reportProgress(
  context: Needs<'tasks' | 'grader'>,
  { study, workers, included }: Snapshot,
): Promise<StudyProgress> {
  const work = included.flatMap((worker) => worker.work);
  const tasks = await tasksOf(context, study.definition);
  const workByTask = new Map<string, Work[]>(tasks.map(({ id }) => [id, []]));
  for (const one of work) workByTask.get(one.task)?.push(one);

  const groups = [...OCCUPATION_GROUPS].map(([code, title]) => {
    const isIn = (occupation?: string): boolean => groupOf(occupation ?? '') === code;
    return {
      code,
      title,
      workers: countWhere(included, ({ occupation }) => isIn(occupation)),
      tasks: countWhere(tasks, ({ occupations }) => occupations.some(isIn)),
      counted: countWhere(work, (one) => isCounted(one) && isIn(one.occupation)),
    };
  });
  const submissions = workers.flatMap((worker) => worker.work.flatMap(({ submission }) => submission ?? []));
  return {
    workers: byState(workers, PARTICIPANT_STATES),
    submissions: byState(submissions, QUEUE_STATES),
    undelivered: countWhere(work, (one) => isCounted(one) && one.submission?.grade?.by === 'undelivered'),
    judges: context.grader.judges,
    agents: study.definition.agents.map(({ id }) => {
      const own = work.filter(({ agent }) => agent === id);
      return { id, ...tallyOf(own), meanSatisfaction: meanOf(own.flatMap(({ satisfaction }) => satisfaction ?? [])) };
    }),
    tasks: tasks.map(({ id, title }) => ({ id, title, ...tallyOf(workByTask.get(id) ?? []) })),
    groups: groups.filter((group) => group.workers + group.tasks + group.counted > 0),
    skips: work.flatMap(({ state, agent, task, remark = '' }) =>
      state === 'skipped' ? { agent, task, reason: remark } : [],
    ),
  };
}

/** By name. Those who withdrew have none, and are left out. */
export async function listWorkers(
  { occupations }: Needs<'occupations'>,
  { workers }: Snapshot,
): Promise<StudyWorker[]> {
  const titles = new Map<string | undefined, string>();
  for (const { occupation } of workers)
    if (occupation && !titles.has(occupation)) titles.set(occupation, await occupations.titleOf(occupation));
  const named = workers.flatMap(({ id, name, state, pseudonym, occupation, consents, exclusion, work }) => {
    if (name === undefined) return [];
    const occupationTitle = titles.get(occupation);
    return { id, name, state, pseudonym, occupation, occupationTitle, consents, exclusion, ...tallyOf(work) };
  });
  return named.sort((a, b) => a.name.localeCompare(b.name, 'en'));
}
