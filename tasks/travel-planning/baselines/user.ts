import type { Action } from '../../../src/gym/runtime/action.ts';
import type { Briefing, Member, View } from '../../../src/gym/runtime/member.ts';

/** What a question and a preference must share for the one to draw out the other. */
const TOPICS = [
  /people|person|group|party of|companion|couple|adults|individuals|travell?ers/i,
  /budget|\$|spend/i,
  /\bcit(y|ies)\b/i,
];

/**
 * A rule-based baseline. It answers what it is asked about the party, the budget and the cities. Every other
 * preference comes out one at a time, in reply to the agent. With nothing left to say, it accepts the plan.
 */
export function baselineUser(): Member {
  let untold: string[] | undefined;
  let linesRead: number | undefined;

  function decide(
    { name, team, hidden, editor }: Briefing,
    { chat, pending, shared }: View,
    isNudged: boolean,
  ): Action {
    // In a session that resumes, it goes on from its own last line.
    untold ??= hidden.filter(
      (preference) => !chat.slice(1).some(({ from, text }) => from === name && text.includes(preference)),
    );
    linesRead ??= chat.findLastIndex(({ from }) => from === name) + 1;
    const request = pending.find(({ requester }) => requester !== name);
    if (request) return { type: 'accept', id: request.id };

    const agents = team.filter(({ kind }) => kind === 'agent').map((agent) => agent.name);
    const said = chat
      .slice(linesRead)
      .filter(({ from }) => agents.includes(from))
      .map(({ text }) => text);
    linesRead = chat.length;
    const hasDraft = shared[editor] !== '';
    // An agent that edits usually reports next, so the user speaks first only once the room has gone quiet.
    if (said.length === 0 && !(hasDraft && isNudged)) return { type: 'wait' };

    const questions = said.flatMap((text) => text.split(/(?<=[.?!])\s/)).filter((sentence) => sentence.endsWith('?'));
    const asked = TOPICS.filter((topic) => questions.some((question) => topic.test(question)));
    const answers = untold.filter((preference) => asked.some((topic) => topic.test(preference)));
    const told = answers.length > 0 ? answers : untold.slice(0, 1);
    untold = untold.filter((preference) => !told.includes(preference));
    if (told.length > 0) return { type: 'message', text: told.map((preference) => `${preference}.`).join(' ') };
    return hasDraft ? { type: 'finish' } : { type: 'message', text: 'I have nothing to add. Please write the plan.' };
  }

  return {
    async play(seat) {
      for await (const { view, events } of seat.notifications) {
        const isNudged = events.some(({ type }) => type === 'nudge');
        await seat.submit(decide(seat.briefing, view, isNudged));
      }
    },
  };
}
