import { Reviewer } from '../../src/gym/folder/reviewer.ts';
import type { Action } from '../../src/gym/runtime/action.ts';
import type { Member } from '../../src/gym/runtime/member.ts';

/** How often it asks for files that do not come, before it gives up. */
const REMINDERS = 2;

const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu));

/** The place of the fact that shares most words with the message's questions, or else of the first. */
function bestAnswer(facts: string[], message: string): number {
  const asked = wordsOf(
    message
      .split(/(?<=[.!?])\s/)
      .filter((sentence) => sentence.endsWith('?'))
      .join(' '),
  );
  const shared = facts.map((fact) => [...wordsOf(fact)].filter((word) => asked.has(word)).length);
  return shared.indexOf(Math.max(...shared));
}

/**
 * A user that needs no model, and so cannot judge the work. Each time that it is addressed it tells one fact of its brief.
 * When all are told and there are files, it finishes.
 */
export function scriptedUser(): Member {
  return {
    async play(seat) {
      const { name, hidden } = seat.briefing;
      const reviewer = new Reviewer(seat);
      // In a session that resumes, it has told some already.
      const told = seat.view().chat.flatMap(({ from, text }, at) => (from === name && at > 0 ? text : []));
      // A heading tells nothing by itself.
      const untold = hidden.filter((fact) => !told.includes(fact) && !fact.endsWith(':'));
      let reminders = 0;

      function reply(): Action {
        const { chat, pending } = seat.view();
        const request = pending.find(({ requester }) => requester !== name);
        if (request) return { type: 'accept', id: request.id };
        if (untold.length > 0)
          return { type: 'message', text: untold.splice(bestAnswer(untold, chat.at(-1)?.text ?? ''), 1)[0] };
        if (reviewer.delivered.length > 0 || reminders++ === REMINDERS) return { type: 'finish' };
        return {
          type: 'message',
          text: 'That is all I know. Please decide the rest, and put the files in the folder.',
        };
      }

      for await (const notification of seat.notifications)
        await seat.submit(reviewer.isAddressed(notification) ? reply() : { type: 'wait' });
    },
  };
}
