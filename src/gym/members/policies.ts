import { z } from 'zod';
import type { Action } from '../runtime/action.ts';
import type { AgentKind } from './agent-kinds.ts';
import { orElse } from './replies.ts';

/** Asks the model about the present situation. */
export type Consult = <Answer>(purpose: string, instruction: string, schema: z.ZodType<Answer>) => Promise<Answer>;

/** How an agent chooses its next move: an action, or an action string. */
type Policy = (consult: Consult, taskActions: string) => Promise<Action | string>;

export const finishOffer = (holder: 'editor' | 'folder'): string =>
  `FINISH(): End the session. Whatever the ${holder} holds is delivered, so fill it first.`;

const TEAM_ACTIONS = `SEND_TEAMMATE_MESSAGE(message=<text>): Write to your teammates.
WAIT_TEAMMATE_CONTINUE(): Do nothing until a teammate acts. Use it while a question of yours is unanswered.`;

// Prompts and schemas ask for a justification, since Claude may refuse a request for its reasoning or thoughts.
const CHOOSE_MOVE = `Decide what kind of move serves the team best now.
- message: a teammate knows something that you need, has asked you something, or should review a result.
- act: you know enough to move the work forward yourself, or it is done and agreed.
- wait: a teammate owes you an answer or is at work, and nothing useful can be done meanwhile.
People have little time. Ask one or two specific things at once, never repeat an open question, and settle early who
does what.

Three cases:
1. The request leaves out the budget, and you have not asked. That is a message: guessing would waste your searches.
2. You asked about the budget and no reply has come. That is a wait, unless some search is needed whatever the reply.
3. The user has just said that the draft misses a requirement. That is an act: mend the draft, and report afterwards.

Reply in JSON: {"justification": one sentence, "move": "message" | "act" | "wait"}.`;

const WRITE_MESSAGE = `You have decided to write to your teammates. Be brief and specific.
Reply in JSON: {"message": the text}.`;

const APOLOGY: Action = { type: 'message', text: 'Sorry, I lost my thread. What should I do next?' };

const actionChoice = z.object({ justification: z.string(), action: z.string() });
const moveChoice = z.object({ justification: z.string(), move: z.enum(['message', 'act', 'wait']) });
export const messageChoice = z.object({ message: z.string().refine((text) => text.trim() !== '', 'is empty') });

async function chooseAction(consult: Consult, ...offers: string[]): Promise<string> {
  const instruction = `Choose your next action.\n${offers.join('\n')}
Reply in JSON: {"justification": one sentence, "action": the action}.`;
  return (await consult('agent_action', instruction, actionChoice)).action;
}

async function planThenAct(consult: Consult, taskActions: string): Promise<Action | string> {
  const { move } = await consult('agent_move', CHOOSE_MOVE, moveChoice);
  if (move === 'wait') return { type: 'wait' };
  if (move === 'act') return chooseAction(consult, taskActions);
  return { type: 'message', text: (await consult('agent_message', WRITE_MESSAGE, messageChoice)).message };
}

export const POLICIES: Record<AgentKind, Policy> = {
  // With nobody to wait for, a failure must be an action, which is refused and so prompts another try.
  autonomous: (consult, taskActions) => chooseAction(consult, taskActions).catch(orElse('(no usable reply)')),
  collaborative: (consult, taskActions) =>
    chooseAction(consult, taskActions, TEAM_ACTIONS).catch(orElse<Action>({ type: 'wait' })),
  'situational-planning': (consult, taskActions) => planThenAct(consult, taskActions).catch(orElse(APOLOGY)),
};
