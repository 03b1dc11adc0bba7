import { type Design, NO_TASK } from '../design.ts';
import type { Caveat } from './result.ts';

const FEW_EPISODES = 30;

export function caveatsFor({ agents, workers, tasks, task, score }: Design, approximate: boolean): Caveat[] {
  const episodes = score.length;
  if (episodes === 0) return [{ code: 'no-episodes', message: 'There are no episodes, so nothing can be estimated.' }];
  const withTask = task.reduce((count, index) => count + Number(index !== NO_TASK), 0);

  const candidates: [applies: boolean, code: string, message: string][] = [
    [
      episodes < FEW_EPISODES,
      'few-episodes',
      `With fewer than ${FEW_EPISODES} episodes, the intervals rest on assumptions as much as on scores.`,
    ],
    [
      episodes > 1 && score.every((value) => value === score[0]),
      'no-variation',
      'Every episode has the same score, so nothing tells agents or workers apart.',
    ],
    [agents.length === 1, 'one-agent', 'There is only one agent, so its first place says nothing.'],
    [workers.length === 1, 'one-worker', 'One worker did every episode, so the results may not hold for anyone else.'],
    [
      episodes > 1 && workers.length === episodes,
      'unrepeated-workers',
      'Every worker appears once, so skill cannot be told from luck. Agents can be compared only if workers were assigned to them at random, and the ratings of workers mean little.',
    ],
    [
      withTask === 0,
      'no-tasks',
      'No episode names its task, so an agent that was given easier tasks looks better than it is.',
    ],
    [
      withTask > 0 && withTask < episodes,
      'missing-tasks',
      'Some episodes name no task. They are treated as if they shared one.',
    ],
    [
      withTask === episodes && tasks.length === 1,
      'one-task',
      'Every episode is on the same task, so the results may not hold for any other.',
    ],
    [
      withTask > 1 && tasks.length === withTask,
      'unrepeated-tasks',
      'Every task appears once, so difficulty cannot be told from luck.',
    ],
    [
      approximate,
      'approximate',
      'On a board this large, the standard deviations and the uncertainty of each rating are close approximations.',
    ],
  ];
  return candidates.filter(([applies]) => applies).map(([, code, message]) => ({ code, message }));
}
