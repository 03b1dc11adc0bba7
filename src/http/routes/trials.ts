import { z } from 'zod';
import { score } from '../../board/episodes/fields.ts';
import {
  MOST_TRIAL_SESSIONS,
  newTrialSchema,
  suiteSummarySchema,
  trialReportSchema,
  trialSchema,
} from '../../trials/schema.ts';
import type { Trials } from '../../trials/trials.ts';
import { flag, wholeNumber } from '../query.ts';
import { BOARD, Created, route } from '../route.ts';

const TRIAL = `${BOARD}/trials/{trial}` as const;

const trialParams = z.object({ trial: z.string().regex(/^[\da-f]{16}$/, 'must be the id of a trial') });
const sessionParams = trialParams.extend({ position: wholeNumber(1, MOST_TRIAL_SESSIONS) });

export const trialRoutes = (trials: Trials) => [
  route({
    name: 'getSuite',
    method: 'get',
    path: `${BOARD}/suite`,
    role: 'public',
    summary: "The size, limits and quotas of the board's trials",
    returns: suiteSummarySchema,
    handle: ({ view }) => trials.suite(view),
  }),
  route({
    name: 'listTrials',
    method: 'get',
    path: `${BOARD}/trials`,
    role: 'public',
    summary: 'Every trial that has been begun, newest first',
    query: z.strictObject({
      mine: flag.describe("Only the key's own, with its practice runs. An operator's key has them all."),
    }),
    returns: z.object({ trials: z.array(trialSchema) }),
    async handle({ view, query }) {
      view.checkRateLimit();
      // Trials change with no entry in the ledger, so the answer must not be cached by its sequence.
      view.isBehind = true;
      return { trials: await trials.list(view, query) };
    },
  }),
  route({
    name: 'beginTrial',
    keptReply: 'none',
    method: 'post',
    path: `${BOARD}/trials`,
    role: 'vendor',
    summary: "Begin an agent's trial, or go back to it",
    description:
      'An agent id has one trial. Once it has begun, each of its sessions counts, and one that is not finished by the deadline scores 0.',
    body: newTrialSchema,
    returns: trialReportSchema,
    creates: true,
    async handle({ view, body }) {
      const { trial, isNew } = await trials.begin(view, body);
      return isNew ? new Created(trial) : trial;
    },
  }),
  route({
    name: 'getTrial',
    method: 'get',
    path: TRIAL,
    role: 'vendor',
    summary: 'How each session of your own trial stands',
    params: trialParams,
    returns: trialReportSchema,
    handle: ({ view, params }) => trials.report(view, params.trial),
  }),
  route({
    name: 'takeTrialSeat',
    keptReply: 'none',
    method: 'post',
    path: `${TRIAL}/sessions/{position}/seats`,
    role: 'vendor',
    summary: "Get a link to the agent's seat in one of a trial's sessions",
    description:
      'Asking again gives another link to the same session. See docs/reference/live-agents.md for the protocol.',
    params: sessionParams,
    returns: z.object({ link: z.string().nullable().describe('Null if the session is over.') }),
    async handle({ view, params, origin }) {
      const path = await trials.seat(view, params.trial, params.position);
      return { link: path ? origin() + path : null };
    },
  }),
  route({
    name: 'scoreTrialSession',
    keptReply: 'none',
    method: 'put',
    path: `${TRIAL}/sessions/{position}/score`,
    role: 'operator',
    summary: 'Score by hand a session that no judge could score',
    params: sessionParams,
    body: z.strictObject({ score }),
    returns: trialReportSchema,
    handle: ({ view, params, body }) => trials.scoreByHand(view, params.trial, params.position, body.score),
  }),
];
