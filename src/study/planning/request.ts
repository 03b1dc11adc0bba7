import { z } from 'zod';
import { boardId } from '../../board/ledger/board.ts';
import { STUDY_LIMITS } from '../studies/limits.ts';

/* The values are coerced, since they arrive as text in a URL. */

function between(low: number, high: number, message = `must be a number from ${low} to ${high}`): z.ZodCoercedNumber {
  return z.coerce.number(message).min(low, message).max(high, message);
}

function whole(low: number, high: number): z.ZodCoercedNumber {
  const message = `must be a whole number from ${low} to ${high}`;
  return between(low, high, message).int(message);
}

const share = (low: number, high: number): z.ZodCoercedNumber =>
  between(low, high, `must be from ${100 * low}% to ${100 * high}% (a share of ${low} to ${high})`);

export const planRequestSchema = z
  .strictObject({
    gap: between(0.1, 100).optional().describe('The true gap between two agents, in points.'),
    workers: whole(1, 1_000_000).optional().describe('How many workers are recruited.'),
    power: share(0.5, 0.99).default(0.8).describe('The wanted chance of detecting the gap.'),
    agents: whole(2, STUDY_LIMITS.agents).default(2),
    tasksPerWorker: whole(1, STUDY_LIMITS.quota).default(5),
    tasks: whole(1, STUDY_LIMITS.tasks).optional().describe('Default: a new task for every episode.'),
    dropOut: share(0, 0.9).default(0).describe('The share of recruited workers who hand in nothing.'),
    board: boardId.optional().describe('A board whose fitted SDs stand in for those that are not stated.'),
    noiseSd: between(1, 100).optional().describe("The SD of an episode's noise, in points."),
    workerSd: between(0, 100).optional().describe('The SD between workers.'),
    taskSd: between(0, 100).optional().describe('The SD between tasks.'),
    agentSd: between(0, 100).optional().describe('The SD between agents. It matters only with more than two.'),
  })
  .refine(({ gap, workers }) => gap !== undefined || workers !== undefined, {
    path: ['gap'],
    message: 'is required, unless the number of workers is given',
  });

export type PlanRequest = z.output<typeof planRequestSchema>;
