import { groupOf } from '../../occupations/groups.ts';
import type { TaskSummary } from '../../task-bank/task.ts';
import type { Needs } from '../studies/context.ts';
import type { StudyAgent } from '../studies/definition.ts';
import { tasksMetOnBoard } from '../studies/standing-board.ts';
import { type Assignment, MATCHES } from '../studies/store.ts';
import { boardOf } from '../studies/study-board.ts';
import { canTake, tasksOf } from '../studies/study-tasks.ts';
import type { Situation } from './situation.ts';

export interface Match {
  task: TaskSummary;
  match: Assignment['match'];
  /** Which of the task's occupations matched. */
  occupation?: string;
}

/** What a worker's next assignment is chosen from. */
export interface Offer {
  /** All equally close to their occupation. */
  matches: Match[];
  agents: StudyAgent[];
}

/** The tasks that are closest to an occupation: its own, else a related one's, else its group's, else those for anyone. */
function closestTasks(tasks: TaskSummary[], own: string, related: string[]): Match[] {
  const matches = tasks.flatMap((task): Match[] => {
    const candidates = [
      ['exact', task.occupations.find((code) => code === own)],
      ['related', task.occupations.find((code) => related.includes(code))],
      ['group', task.occupations.find((code) => groupOf(code) === groupOf(own))],
    ] as const;
    const [match, occupation] = candidates.find(([, code]) => code) ?? [];
    if (match) return [{ task, match, occupation }];
    return task.occupations.length === 0 ? [{ task, match: 'anyone' }] : [];
  });
  const closest = MATCHES.find((kind) => matches.some(({ match }) => match === kind));
  return matches.filter(({ match }) => match === closest);
}

/** From the whole task bank, or only from the tasks in `among`. */
export async function offerFor(
  context: Needs<'store' | 'boards' | 'tasks' | 'occupations'>,
  { study, worker, assignments }: Situation,
  among?: TaskSummary[],
): Promise<Offer> {
  if (study.isClosed || !worker.occupation) return { matches: [], agents: [] };
  const { state } = (await boardOf(context, study.id)).ledger;
  const active = study.definition.agents.filter(({ id }) => !state.agents.get(id)?.retired);
  // A skip keeps the agent, or it would be a way to draw another.
  const last = assignments.at(-1);
  const kept = last?.state === 'skipped' ? active.find(({ id }) => id === last.agent) : undefined;
  const agents = kept ? [kept] : active;

  const seen = new Set([
    ...assignments.map(({ task }) => task),
    ...(await tasksMetOnBoard(context.store, study, worker)),
  ]);
  const tasks = (await tasksOf(context, study.definition, among)).filter(
    (task) => !seen.has(task.id) && agents.some((agent) => canTake(agent, task)),
  );
  return {
    matches: closestTasks(tasks, worker.occupation, await context.occupations.related(worker.occupation)),
    agents,
  };
}
