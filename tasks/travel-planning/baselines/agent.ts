import { type Action, EDIT, type EnvironmentAction } from '../../../src/gym/runtime/action.ts';
import { formatAction } from '../../../src/gym/runtime/action-string.ts';
import type { Member, Seat, View } from '../../../src/gym/runtime/member.ts';
import { parseRequest, type TripRequest } from '../request.ts';
import type { SearchWindows } from '../searches.ts';
import { type Draft, planTrip } from './planner.ts';
import { understand, type Wishes } from './understand.ts';

/** Searching stops in time to leave these for writing and talking. */
const STEPS_KEPT = 4;

const OPENING = 'How many people are going, what is the budget, and how many cities would you like to see?';
const FOLLOW_UP = 'Is there anything else about lodging, transport or food?';
const UNCLEAR =
  'I can plan a request such as "a 3-day trip from Ashby to Brill starting on 2030-05-01". What is yours?';

/**
 * A rule-based baseline. With a user it asks, drafts and revises; alone it drafts and finishes. The planner is the
 * same either way, and knows only what the searches return and what the chat says.
 */
export function baselineAgent(): Member {
  const found = new Map<string, readonly unknown[]>();
  let wishes: Wishes = {};

  async function rowsFor(action: EnvironmentAction, seat: Seat): Promise<readonly unknown[]> {
    const key = formatAction(action);
    if (!found.has(key) && seat.view().stepsLeft > STEPS_KEPT && (await seat.submit(action)).ok) {
      const window = /DISTANCE|TAXI/.test(action.name) ? 'distance_matrix_output' : 'search_output';
      found.set(key, (seat.view().private as SearchWindows)[window].rows ?? []);
    }
    return found.get(key) ?? [];
  }

  async function write(request: TripRequest, seat: Seat): Promise<Draft & { isNew: boolean }> {
    const research = planTrip(request, wishes);
    let step = research.next();
    while (!step.done) step = research.next(await rowsFor(step.value, seat));
    const { shared, revision } = seat.view();
    const { text } = step.value;
    const edit: Action = { type: 'task', name: EDIT, args: { text }, basedOn: revision };
    return { ...step.value, isNew: shared[seat.briefing.editor] !== text && (await seat.submit(edit)).ok };
  }

  function reportOn({ cost, isNew }: Draft & { isNew: boolean }, { pending }: View): string {
    const verb = pending.length > 0 ? 'proposed a change to' : 'updated';
    const over = cost > (wishes.budget ?? cost) ? ', which is over the budget, but I found nothing cheaper' : '';
    return `${isNew ? `I have ${verb} the plan` : 'The plan stays as it is'}. It costs $${cost}${over}. ${FOLLOW_UP}`;
  }

  return {
    async play(seat) {
      const { name, team, query } = seat.briefing;
      const users = team.filter(({ kind }) => kind === 'user').map(({ name }) => name);
      const saidIn = (lines: View['chat']): string[] =>
        lines.filter(({ from }) => users.includes(from)).map(({ text }) => text);
      // Not 0 in a session that resumes.
      const { chat } = seat.view();
      let answered = saidIn(chat.slice(0, chat.findLastIndex(({ from }) => from === name) + 1)).length;

      for await (const { view } of seat.notifications) {
        const said = users.length > 0 ? saidIn(view.chat) : [query];
        if (said.length === answered) {
          await seat.submit({ type: 'wait' });
          continue;
        }
        const request = said.map(parseRequest).findLast(Boolean);
        wishes = understand(said.join('\n'));
        if (users.length === 0) {
          if (request) await write(request, seat);
          await seat.submit({ type: 'finish' });
          return;
        }
        const text = !request ? UNCLEAR : answered === 0 ? OPENING : reportOn(await write(request, seat), seat.view());
        if ((await seat.submit({ type: 'message', text })).ok) answered = said.length;
      }
    },
    records: () => ({ scratchpad: { ...wishes } }),
  };
}
