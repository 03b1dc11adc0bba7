import { type Fault, Refusal } from '../../core/errors.ts';
import type { TaskSummary } from '../../task-bank/task.ts';
import type { Needs } from './context.ts';
import type { StudyAgent, StudyDefinition } from './definition.ts';
import { isChecked } from './scoring.ts';

/** Hosted agents and those on workers' own computers take the same tasks. */
export const canTake = (agent: StudyAgent, task: TaskSummary): boolean => Boolean(agent.live) === Boolean(task.live);

function objectionTo(task: TaskSummary | undefined, agents: StudyAgent[]): string | undefined {
  if (!task) return 'is not in the task bank';
  if (task.retired) return 'is retired';
  if (task.missingFiles.length > 0) return `lacks its reference file ${task.missingFiles[0]}`;
  if (agents.some((agent) => canTake(agent, task))) return undefined;
  return task.live ? 'is a live task, and no agent is live' : 'is not a live task, and every agent is live';
}

/**
 * The tasks that can be handed out now, of the whole bank or of those given in `among`.
 * One with no occupation suits anyone, so it takes part only if it is named.
 */
export async function tasksOf(
  context: Needs<'tasks'>,
  { tasks, agents }: StudyDefinition,
  among?: TaskSummary[],
): Promise<TaskSummary[]> {
  const named = tasks && new Set(tasks);
  const isWanted = ({ id, occupations }: TaskSummary): boolean => (named ? named.has(id) : occupations.length > 0);
  return (among ?? (await context.tasks.list())).filter((task) => isWanted(task) && !objectionTo(task, agents));
}

/** Refuses a study whose tasks could not be handed out. Tasks that it has had all along may since have been retired. */
export async function checkTasks(
  context: Needs<'tasks' | 'live'>,
  study: StudyDefinition,
  known: string[] = [],
): Promise<void> {
  const bank = new Map((await context.tasks.list()).map((task) => [task.id, task]));
  const faults = (study.tasks ?? []).flatMap((id): Fault[] => {
    const objection = known.includes(id) ? undefined : objectionTo(bank.get(id), study.agents);
    return objection ? [{ field: 'tasks', message: `"${id}" ${objection}` }] : [];
  });
  if (faults.length > 0) throw Refusal.of('invalid', faults);

  const tasks = await tasksOf(context, study);
  if (tasks.length === 0) {
    const message = 'none in the task bank suits this study. For samples, run "collabskill tasks import --samples"';
    throw Refusal.of('invalid', [{ field: 'tasks', message }]);
  }
  for (const task of tasks) {
    for (const agent of study.agents) if (task.live && agent.live) await context.live.check(task.live, agent.live);
  }
  await checkHosting(
    context,
    study,
    tasks.filter(({ live }) => !live),
  );
  if (study.scoring === 'check' && !(await isAnyChecked(context, study, tasks)))
    throw Refusal.of('invalid', [{ field: 'scoring', message: "none of the study's tasks has a check" }]);
}

/** Whether a task fits a shared folder does not depend on the agent, so each task and each agent is tried once. */
async function checkHosting({ live }: Needs<'live'>, { agents }: StudyDefinition, tasks: TaskSummary[]): Promise<void> {
  let untried = tasks;
  for (const [at, { hosted }] of agents.entries()) {
    if (!hosted) continue;
    for (const { id, version } of untried)
      await live.check({ id, version }, hosted).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        throw Refusal.of('invalid', [
          { field: `agents.${at}.hosted`, message: error.faults[0]?.message ?? error.message },
        ]);
      });
    untried = tasks.slice(0, 1);
  }
}

async function isAnyChecked(context: Needs<'tasks'>, study: StudyDefinition, tasks: TaskSummary[]): Promise<boolean> {
  for (const { id } of tasks) if (isChecked(study, await context.tasks.get(id))) return true;
  return false;
}
