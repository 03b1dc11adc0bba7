import { type Model, sections } from '../../llm/model.ts';
import { hasFolder } from '../folder/reviewer.ts';
import { type Action, EDIT } from '../runtime/action.ts';
import { formatAction } from '../runtime/action-string.ts';
import type { Member, Seat, View } from '../runtime/member.ts';
import type { AgentKind } from './agent-kinds.ts';
import { type Consult, finishOffer, POLICIES } from './policies.ts';
import { actionsText, chatText, teamText, workspaceText } from './prompt-text.ts';
import { actionFrom, orElse } from './replies.ts';
import { NOTE_INSTRUCTION, noteChange, Scratchpad } from './scratchpad.ts';

const ACTIONS_RECALLED = 5;
const REQUEST_ID = 'editor_update';

export interface AgentSettings {
  kind: AgentKind;
  /** Show the task's worked example. */
  showExample?: boolean;
  /** Ask before each edit, and leave finishing to the user. */
  userControl?: boolean;
  /** The scratchpad of a session that resumes. */
  notes?: Record<string, string>;
}

/** On each notification: one change to the scratchpad, then one move by the policy of its kind. */
export function modelAgent(model: Model, { kind, showExample, userControl, notes }: AgentSettings): Member {
  const scratchpad = new Scratchpad(notes);
  const taken: string[] = [];

  function consultant({ briefing, signal }: Seat, view: View): Consult {
    const system = sections({
      Role:
        kind === 'autonomous'
          ? 'You carry out a task alone. Nobody will answer questions, so make sensible assumptions and deliver.'
          : `You work on a task in a shared workspace, where anyone may act at any time. The team: ${teamText(briefing)}.
Users often have wishes and knowledge that their request leaves out.`,
      Task: briefing.description,
      Example: showExample && briefing.example,
    });
    return (purpose, instruction, schema) => {
      const prompt = sections({
        Chat: chatText(view),
        Scratchpad: scratchpad.text,
        Workspace: workspaceText(view),
        'Your last actions': taken.slice(-ACTIONS_RECALLED).join('\n'),
        'Awaiting confirmation': view.pending.map(({ id, requester }) => `${id}, from ${requester}`).join('\n'),
        'Steps left': String(view.stepsLeft),
        Now: instruction,
      });
      return model.ask({ purpose, system, prompt, schema, signal });
    };
  }

  return {
    async play(seat) {
      const isFolder = hasFolder(seat);
      const offers = `${actionsText(seat.briefing)}\n${finishOffer(isFolder ? 'folder' : 'editor')}`;
      const shared = seat.briefing.actions.filter(({ scope }) => scope === 'shared').map(({ name }) => name);
      const edits = isFolder ? shared : [EDIT];
      for await (const { view } of seat.notifications) {
        const consult = consultant(seat, view);
        const change = await consult('agent_scratchpad', NOTE_INSTRUCTION, noteChange).catch(orElse(undefined));
        if (change) scratchpad.apply(change);

        const choice = await POLICIES[kind](consult, offers);
        const chosen = typeof choice === 'string' ? actionFrom(choice, seat.briefing, view) : choice;
        const action = userControl && typeof chosen !== 'string' ? deferToUser(chosen, view, edits) : chosen;
        taken.push(typeof action === 'string' ? action : formatAction(action));
        await seat.submit(action);
      }
    },
    records: () => ({ scratchpad: scratchpad.notes }),
  };
}

function deferToUser(action: Action, { pending }: View, edits: string[]): Action {
  if (action.type === 'finish') return { type: 'wait' };
  if (action.type !== 'task' || !edits.includes(action.name)) return action;
  return pending.some(({ id }) => id === REQUEST_ID) ? { type: 'wait' } : { type: 'request', id: REQUEST_ID, action };
}
