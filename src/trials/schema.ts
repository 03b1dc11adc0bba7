import { z } from 'zod';
import { agentId } from '../board/episodes/fields.ts';

/** So that reading how a trial stands is one small query. */
export const MOST_TRIAL_SESSIONS = 5_000;

export const newTrialSchema = z.strictObject({
  agent: agentId.describe('It is registered to the vendor if it is new.'),
  practice: z.boolean().optional().describe('Plays the cases that are marked for practice, and records nothing.'),
});

const partSchema = z.object({
  environments: z.array(z.string()),
  cases: z.int(),
  sessions: z.int().describe('Cases × users × repeats.'),
  perVendor: z.int().describe('How many a vendor may begin.'),
});

export const suiteSummarySchema = z
  .object({
    hash: z.string(),
    trial: partSchema,
    practice: partSchema,
    pool: z.int().describe('The cases that trials draw from.'),
    hours: z.number().describe("From a trial's beginning to its deadline."),
    atOnce: z.int().describe('The most sessions of one trial that may be begun and not finished.'),
    maxSteps: z.int(),
    sessionSeconds: z.number().describe('The time in play that one session has.'),
    showTranscripts: z.boolean().describe("Whether a vendor may see the transcripts of its trial's sessions."),
  })
  .meta({ id: 'Suite' });

export const progressSchema = z.object({
  finished: z.int().describe('Sessions that have ended, overdue ones included.'),
  overdue: z.int().describe('Sessions that the deadline ended, which score 0.'),
  scored: z.int(),
  meanScore: z.number().nullable().describe('Of those, before any regrade.'),
});

export const trialSchema = z
  .object({
    id: z.string(),
    board: z.string(),
    agent: z.string(),
    vendor: z.string().nullable().describe('Null if the operator began it for an agent of no vendor.'),
    practice: z.boolean(),
    state: z.enum(['playing', 'scoring', 'complete']),
    beganAt: z.string(),
    deadline: z.string().describe('It moves by the length of any outage of the service.'),
    cases: z.int(),
    casesMetBefore: z.int().describe("Those that were in the vendor's earlier trials."),
    sessions: z.int(),
    ...progressSchema.shape,
  })
  .meta({ id: 'Trial' });

export const trialSessionSchema = z
  .object({
    position: z.int().describe('From 1.'),
    session: z.string().nullable().describe('The id of its live session, once it has one.'),
    state: z
      .enum(['waiting', 'playing', 'scoring', 'unscored', 'scored', 'erased'])
      .describe('`unscored` is tried again by the service, and then waits for the operator.'),
    score: z.number().nullable(),
    overdue: z.boolean(),
    episode: z.int().nullable(),
    problem: z.string().optional().describe('Only for the operator: why it is unscored.'),
  })
  .meta({ id: 'TrialSession' });

export const trialReportSchema = trialSchema.extend({ results: z.array(trialSessionSchema) });

export type NewTrial = z.output<typeof newTrialSchema>;
export type SuiteSummary = z.output<typeof suiteSummarySchema>;
export type TrialProgress = z.output<typeof progressSchema>;
export type Trial = z.output<typeof trialSchema>;
export type TrialSession = z.output<typeof trialSessionSchema>;
export type TrialReport = z.output<typeof trialReportSchema>;
