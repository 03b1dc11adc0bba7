import { z } from 'zod';
import { type Warning, warningSchema } from '../../board/leaderboard/schema.ts';
import { Refusal } from '../../core/errors.ts';
import { detectableGap, powerOf, type StudyShape, workersToDetect } from '../../rating/calibrated/power.ts';
import { type Spread, TYPICAL_SPREAD } from '../../rating/calibrated/result.ts';
import { STUDY_LIMITS } from '../studies/limits.ts';
import type { PlanRequest } from './request.ts';
import type { BoardSpread } from './spread.ts';

const SOURCES = ['stated', 'board', 'typical'] as const;
const SD_NAMES = { noiseSd: 'noise', workerSd: 'workers', taskSd: 'tasks', agentSd: 'agents' } as const;
/** In a smaller study the rating rests on its priors as much as on scores, and the plan's approximations fail. */
const [FEWEST_EPISODES, FEWEST_PER_AGENT] = [30, 5];
/** Multiples of the plan's own gap. */
const NEARBY = [0.5, 0.75, 1, 1.5, 2];

const sizeSchema = z.object({
  gap: z.number().describe('The true gap between two agents, in points.'),
  power: z.number().describe('The chance that the study finds a real gap in favour of the better one.'),
  workers: z.int().describe('How many to recruit.'),
  episodes: z.int().describe('How many they hand in, after drop-out.'),
});

const sourceSchema = z.enum(SOURCES);

export const planSchema = z
  .object({
    ...sizeSchema.shape,
    agents: z.int(),
    tasksPerWorker: z.int(),
    tasks: z.int().nullable().describe('Null if every episode has a new task.'),
    dropOut: z.number(),
    spread: z.object({ noiseSd: z.number(), workerSd: z.number(), taskSd: z.number(), agentSd: z.number() }),
    sources: z
      .object({ noiseSd: sourceSchema, workerSd: sourceSchema, taskSd: sourceSchema, agentSd: sourceSchema })
      .describe('Where each SD of `spread` comes from.'),
    nearby: z.array(sizeSchema).describe('What smaller and larger gaps take, at the wanted power.'),
    message: z.string().describe('The answer in plain words.'),
    assumptions: z.array(z.string()).describe('What it rests on, in plain words.'),
    warnings: z.array(warningSchema),
  })
  .meta({ id: 'StudyPlan' });

export type StudyPlan = z.output<typeof planSchema>;
type Size = z.output<typeof sizeSchema>;

const figure = (value: number): string => value.toLocaleString('en-US', { maximumFractionDigits: 2 });
const counted = (value: number, noun: string): string => `${figure(value)} ${noun}${value === 1 ? '' : 's'}`;
const percent = (share: number): string => `${Math.round(100 * share)}%`;

/**
 * Finds the workers for a gap, the gap for some workers, or the power of both. Each SD is the stated one, else the
 * board's, else a typical one.
 *
 * @example
 * planStudy(planRequestSchema.parse({ gap: 5, agents: 3, tasks: 20 })).workers;
 */
export function planStudy(request: PlanRequest, fitted?: BoardSpread): StudyPlan {
  const { agents, tasks = Number.POSITIVE_INFINITY, dropOut, power } = request;
  const { spread, sources } = chooseSpread({ stated: request, board: fitted?.spread, typical: TYPICAL_SPREAD });
  const tasksPerWorker = Math.min(request.tasksPerWorker, tasks);
  const shape: StudyShape = { agents, tasksPerWorker, tasks, spread };

  const staying = 1 - dropOut;
  // The margin keeps a rounding error, as in 21 / 0.7, from costing a worker.
  const toRecruit = (finishers: number): number => Math.ceil(finishers / staying - 1e-9);
  const fewest = Math.ceil(Math.max(FEWEST_EPISODES, FEWEST_PER_AGENT * agents) / tasksPerWorker);
  if (request.workers !== undefined && request.workers < toRecruit(fewest)) {
    const message = `must be at least ${toRecruit(fewest)}, since a smaller study has too few episodes to plan for`;
    throw Refusal.of('invalid', [{ field: 'workers', message }]);
  }
  const sizeFor = (gap: number, workers = toRecruit(workersToDetect(shape, gap, power, fewest))): Size => ({
    gap,
    power: powerOf(shape, workers * staying, gap),
    workers,
    episodes: Math.round(workers * staying * tasksPerWorker),
  });

  const gap = request.gap ?? detectableGap(shape, (request.workers as number) * staying, power);
  const nearbyGaps = new Set(NEARBY.map((times) => (times === 1 ? gap : Number((times * gap).toPrecision(2)))));
  const size = sizeFor(gap, request.workers);
  const design = { agents, tasksPerWorker, tasks: request.tasks ?? null, dropOut, spread, sources };
  return {
    ...size,
    ...design,
    nearby: [...nearbyGaps].filter((other) => other <= 100).map((other) => sizeFor(other)),
    message: messageFor(request, size),
    assumptions: [designInWords(design), ...spreadInWords(design, request.board)],
    warnings: [...(fitted?.warnings ?? []), ...warningsFor(request, size)],
  };
}

type Design = Pick<StudyPlan, 'agents' | 'tasksPerWorker' | 'tasks' | 'dropOut' | 'spread' | 'sources'>;

function chooseSpread(
  offered: Record<(typeof SOURCES)[number], Partial<Spread> | undefined>,
): Pick<Design, 'spread' | 'sources'> {
  const names = Object.keys(SD_NAMES) as (keyof Spread)[];
  const sources = Object.fromEntries(
    names.map((name) => [name, SOURCES.find((source) => offered[source]?.[name] !== undefined)]),
  ) as Design['sources'];
  const spread = Object.fromEntries(names.map((name) => [name, offered[sources[name]]?.[name]])) as Spread;
  return { spread, sources };
}

function messageFor(request: PlanRequest, { gap, power, workers, episodes }: Size): string {
  const [study, points] = [`${counted(workers, 'worker')} and ${counted(episodes, 'episode')}`, counted(gap, 'point')];
  if (request.workers === undefined)
    return `It takes ${study} to detect a gap of ${points} between two agents, with ${percent(request.power)} power.`;
  if (request.gap === undefined)
    return `${study} can detect a gap of ${points} between two agents, with ${percent(request.power)} power.`;
  const chance = power > 0.99 ? 'over 99%' : power < 0.01 ? 'under 1%' : percent(power);
  return `${study} have ${chance} power to detect a gap of ${points} between two agents.`;
}

function designInWords({ agents, tasksPerWorker, tasks, dropOut }: Design): string {
  const pool = tasks === null ? ', and no task is used twice' : `, from a set of ${figure(tasks)}`;
  const leavers = dropOut > 0 ? ` It allows for ${percent(dropOut)} of workers handing in nothing.` : '';
  return `The plan is for ${agents} agents, paired at random. Each worker does ${counted(tasksPerWorker, 'task')}${pool}.${leavers}`;
}

function spreadInWords({ agents, spread, sources }: Design, board?: string): string[] {
  const names = (Object.keys(SD_NAMES) as (keyof Spread)[]).filter((name) => name !== 'agentSd' || agents > 2);
  const sentences = {
    stated: (sds: string) => `Stated SDs: ${sds}.`,
    board: (sds: string) => `SDs fitted to the board "${board}": ${sds}.`,
    typical: (sds: string) => `Typical SDs, which are assumed and not measured: ${sds}. Yours may differ.`,
  };
  return SOURCES.flatMap((source) => {
    const own = names.filter((name) => sources[name] === source);
    const sds = own.map((name) => `${SD_NAMES[name]} ${Number(spread[name].toFixed(1))}`);
    return sds.length > 0 ? sentences[source](sds.join(', ')) : [];
  });
}

function warningsFor({ tasks, tasksPerWorker }: PlanRequest, { workers }: Size): Warning[] {
  const warnings: Warning[] = [];
  if (tasks !== undefined && tasks < tasksPerWorker) {
    const message = `A worker never repeats a task, so each can do only ${tasks}, and not ${tasksPerWorker}.`;
    warnings.push({ code: 'few-tasks', message });
  }
  if (workers > STUDY_LIMITS.participants) {
    const message = `One study holds at most ${figure(STUDY_LIMITS.participants)} workers. Give each more tasks, compare fewer agents, or plan for a larger gap.`;
    warnings.push({ code: 'too-many-workers', message });
  }
  return warnings;
}
