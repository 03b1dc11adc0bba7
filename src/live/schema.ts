import { z } from 'zod';
import { agentId, label, prose } from '../board/episodes/fields.ts';
import { LIVE_LIMITS } from './limits.ts';

const choiceOfWork = {
  task: label.describe(
    "An environment, such as `travel-planning`, or the id of a bank's task to play in a shared folder.",
  ),
  case: z.int().min(0).optional().describe("From 0. Give this or `request`, except for a bank's task."),
  request: z.string().trim().min(1).max(LIVE_LIMITS.requestLength).optional().describe("The person's own request."),
  agent: agentId.describe('One of the catalogue, or any id for a remote agent.'),
  askFirst: z.boolean().optional().describe("The agent's edits wait for the person to accept them."),
};

export const invitedSessionSchema = z.strictObject(choiceOfWork);

export const newSessionSchema = z.strictObject({
  ...choiceOfWork,
  remote: z.boolean().optional().describe("The agent's seat is taken over HTTP."),
  simulatedUser: z.boolean().optional().describe('A remote agent plays against the simulated user.'),
  worker: label.optional().describe('Who the person is on the board. Private. Default: operator.'),
});

export const startedSchema = z.object({
  id: z.string(),
  person: z.string().optional().describe("The link to the person's seat, token included. It cannot be had again."),
  agent: z.string().optional().describe("The same for a remote agent's seat."),
});

const stars = z.int().min(1, 'must be from 1 to 5').max(5, 'must be from 1 to 5');

export const ratingsSchema = z.strictObject({ outcome: stars, collaboration: stars, comment: prose.optional() });

const preferenceSchema = z.enum(['team', 'autonomous', 'tie']);

export const sessionSchema = z
  .object({
    id: z.string(),
    createdAt: z.string(),
    task: z.string(),
    bankTask: z.string().nullable().describe('The task that is played in a shared folder.'),
    case: z.int().nullable().describe('Null for an own request.'),
    agent: z.string(),
    worker: z.string().nullable().describe('Null in a study, which knows its workers itself.'),
    state: z.enum(['playing', 'unrated', 'unscored', 'scored']),
    score: z.number().nullable().describe('From 0 to 100.'),
    problem: z.string().nullable().describe('Why it has no score, or no episode.'),
    episode: z.object({ board: z.string(), number: z.int().nullable() }).nullable(),
    ratings: ratingsSchema.nullable(),
    preferred: preferenceSchema.nullable().describe('The blind choice.'),
  })
  .meta({ id: 'LiveSession' });

export const seatSchema = sessionSchema.omit({ worker: true }).extend({
  name: z.string().describe("The seat's name in the team."),
  title: z.string(),
  note: z.string().describe('What the task can and cannot reach.'),
  isHosted: z.boolean().describe('The agent runs in a sandbox on this server, in turns that can be interrupted.'),
  canCompare: z.boolean(),
  showsFiles: z.boolean().describe('The person agrees that the operator may show the transcript and the result.'),
  returnTo: z.string().nullable().describe('Where a study carries on.'),
});

export const catalogSchema = z.object({
  tasks: z.array(
    z.object({
      name: z.string(),
      title: z.string(),
      note: z.string(),
      takesRequests: z.boolean().describe("Whether a person's own request can stand in for a case."),
      takesFiles: z.boolean(),
      cases: z.array(z.object({ number: z.int(), query: z.string() })),
      bankTasks: z
        .array(z.object({ id: z.string(), title: z.string() }))
        .optional()
        .describe("The shared folder's, in place of cases."),
      agents: z.array(z.string()),
      problem: z.string().nullable().describe('Why it cannot be played on this service.'),
    }),
  ),
});

export const offerSchema = catalogSchema.extend({
  sessionsLeft: z.int().describe('How many it may still start.'),
  sessions: z
    .array(
      z.object({
        id: z.string(),
        title: z.string(),
        createdAt: z.string(),
        awaitsFiles: z.boolean().describe('It takes files, and has not begun.'),
        files: z.array(z.string()),
      }),
    )
    .describe('Those that it has started and leads back to, newest first.'),
});

export const proofreadingSchema = z.object({
  lines: z.array(z.object({ line: z.int().describe('From 1.'), text: z.string(), problem: z.string() })),
});

export const previewSchema = z.object({
  text: z.string(),
  isCut: z.boolean().describe('The text is longer than this.'),
  sheets: z.array(
    z.object({
      name: z.string(),
      height: z.int(),
      width: z.int(),
      rows: z
        .array(z.array(z.object({ text: z.string(), formula: z.string().optional() }).nullable()))
        .describe('The top left corner.'),
    }),
  ),
  pages: z.array(z.string()).describe('The first pages, as JPEG in base64.'),
  pageCount: z.int().optional(),
  problem: z.string().optional().describe('Why it cannot be read.'),
});

export const newInvitationSchema = z.strictObject({
  worker: label.optional().describe('Who holds it. Private. Default: a name of its own.'),
  task: label
    .optional()
    .describe("The only task that it opens. It opens a bank's task only if it names that, or `shared-folder` for all."),
  agent: agentId.optional().describe('The only agent that it opens.'),
  sessions: z.int().min(1).max(1000).default(1).describe('How many it may start.'),
  days: z.int().min(1).max(365).default(7).describe('How long it lasts.'),
  carriesOn: z
    .boolean()
    .optional()
    .describe("Whether it also leads back to the sessions that this worker's earlier invitations started."),
});

export const invitationSchema = z
  .object({
    id: z.string(),
    worker: z.string(),
    task: z.string().optional(),
    agent: z.string().optional(),
    sessionsLeft: z.int(),
    createdAt: z.string(),
    expiresAt: z.string(),
  })
  .meta({ id: 'LiveInvitation' });

export const actionRequestSchema = z.strictObject({
  action: z.union([z.string(), z.looseObject({ type: z.string() })]).describe('A typed action, or a Co-Gym string.'),
  seen: z.int().min(0).describe('The index of the last event that the sender had read. An edit is merged from there.'),
  retry: z.boolean().optional().describe('An earlier try got no answer. If that one arrived, it is not done twice.'),
  view: z.boolean().optional().describe('Adds `after` to the answer: what `/view` would give.'),
});

export type NewLiveSession = z.output<typeof newSessionSchema>;
export type InvitedSession = z.output<typeof invitedSessionSchema>;
export type StartedSession = z.output<typeof startedSchema>;
export type Ratings = z.output<typeof ratingsSchema>;
export type Preference = z.output<typeof preferenceSchema>;
export type LiveSession = z.output<typeof sessionSchema>;
export type SeatSummary = z.output<typeof seatSchema>;
export type LiveCatalog = z.output<typeof catalogSchema>;
export type InvitationOffer = z.output<typeof offerSchema>;
export type FilePreview = z.output<typeof previewSchema>;
export type NewInvitation = z.input<typeof newInvitationSchema>;
export type Invitation = z.output<typeof invitationSchema>;
export type ActionRequest = z.output<typeof actionRequestSchema>;
