import { createReadStream } from 'node:fs';
import { type Command, InvalidArgumentError } from 'commander';
import { ApiError } from '../../client/index.ts';
import { parseOrRefuse, Refusal } from '../../core/errors.ts';
import { checkFile } from '../../files/text-file.ts';
import type { StudyPlan } from '../../study/planning/plan.ts';
import type { PlanRequest } from '../../study/planning/request.ts';
import { type ServiceOptions, serviceCommand, withClient } from '../connect.ts';
import { parseNumber, parseWhole } from '../options.ts';
import { count, report, table, tell } from '../output.ts';

type Asked = Partial<PlanRequest>;

/** 80%, 80 and 0.8 are the same. */
function parseShare(text: string): number {
  const value = parseNumber(text.replace(/%$/, ''));
  return text.endsWith('%') || value >= 1 ? value / 100 : value;
}

export function addPlanCommand(studies: Command): void {
  serviceCommand(
    studies,
    'plan [file]',
    'say how many workers and episodes it takes to detect a gap between two agents',
  )
    .option('--gap <points>', 'the true gap to detect, on the scale of 0 to 100', parseNumber)
    .option('--workers <number>', 'find the gap that this many can detect, or with --gap, their power', parseWhole)
    .option('--power <percent>', 'the wanted chance of detecting the gap (default: 80%)', parseShare)
    .option('--agents <number>', "how many agents (default: the study file's, or 2)", parseWhole)
    .option(
      '--tasks-per-worker <number>',
      "episodes from each worker (default: the study file's quota, or 5)",
      parseWhole,
    )
    .option('--tasks <number>', "how many tasks (default: the study file's, or a new one for each episode)", parseWhole)
    .option('--drop-out <percent>', 'the share of workers who hand in nothing (default: 0%)', parseShare)
    .option('--board <id>', 'take the SDs from this board; only this needs --db or --url')
    .option('--noise-sd <points>', "the SD of an episode's noise (default: the board's, or 16)", parseNumber)
    .option('--worker-sd <points>', "the SD between workers (default: the board's, or 10)", parseNumber)
    .option('--task-sd <points>', "the SD between tasks (default: the board's, or 12)", parseNumber)
    .option('--agent-sd <points>', "the SD between agents, for more than two (default: the board's, or 5)", parseNumber)
    .action(async (path: string | undefined, { db, url, json, ...flags }: ServiceOptions & Asked) => {
      if (flags.gap === undefined && flags.workers === undefined)
        throw new InvalidArgumentError('give --gap, --workers or both, as in "collabskill studies plan --gap 5"');
      const asked = { ...(path !== undefined && (await designIn(path))), ...flags };
      const plan = await planFor(asked, { db, url }).catch(nameTheFlag);
      report(plan, { json }, planText);
      if (!json) for (const { message } of plan.warnings) tell(`warning: ${message}`);
    });
}

async function designIn(path: string): Promise<Asked> {
  checkFile(path);
  const { readStudyFile } = await import('../../study/studies/study-file.ts');
  const { agents, quota, tasks } = await readStudyFile(createReadStream(path));
  return { agents: agents.length, tasksPerWorker: quota, tasks: tasks && new Set(tasks).size };
}

/** Without a board there is nothing to look up, so no database is opened. */
async function planFor(asked: Asked, service: ServiceOptions): Promise<StudyPlan> {
  const request = parseOrRefuse((await import('../../study/planning/request.ts')).planRequestSchema, asked);
  if (request.board !== undefined) return withClient(service, (client) => client.studies.plan(request));
  return (await import('../../study/planning/plan.ts')).planStudy(request);
}

function nameTheFlag(error: unknown): never {
  const [fault] = error instanceof Refusal ? error.faults : error instanceof ApiError ? error.problem.errors : [];
  if (!fault?.field) throw error;
  const flag = fault.field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  throw new InvalidArgumentError(`--${flag} ${fault.message}`);
}

function planText({ message, assumptions, nearby }: StudyPlan): string {
  const sizes = table(nearby, {
    gap: ({ gap }) => gap,
    workers: ({ workers }) => count(workers),
    episodes: ({ episodes }) => count(episodes),
    power: ({ power }) => `${Math.min(99, Math.round(100 * power))}%`,
  });
  return [message, sizes, assumptions.join('\n')].join('\n\n');
}
