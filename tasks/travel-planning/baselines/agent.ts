import { EDIT, type EnvironmentAction } from '../../../src/gym/runtime/action.ts';
import { formatAction } from '../../../src/gym/runtime/action-string.ts';
import type { Member, Seat, View } from '../../../src/gym/runtime/member.ts';
import type { City } from '../data/rows.ts';
import type { TripRequest } from '../request.ts';
import type { SearchWindows } from '../searches.ts';
import { withUnits } from './amounts.ts';
import { normalise } from './clauses.ts';
import { type Draft, planTrip } from './planner.ts';
import { citiesInWords, missingFrom, type TripReading, tripReader } from './read-trip.ts';
import { type Entries, editsTo, entriesOf, revise } from './revise.ts';
import { type Understanding, understand } from './understand.ts';
import { dollars, listOf, totalBudget, type Wishes, wishesInWords } from './wishes.ts';

/** Searching stops in time to leave these for writing and talking. */
const STEPS_KEPT = 4;
/** Of each list in a reply, so that it stays short. */
const ITEMS_NAMED = 5;

const FOLLOW_UP = 'Is there anything else about lodging, transport or food?';
const ABILITIES =
  'I can take the route and dates, the party, the budget, the number of cities, the kind of room, pets, children, smoking, parties, visitors, cuisines, and flying, driving or a taxi. Anything else you can write into the plan, and I will keep it.';

/** The trip and the wishes so far, with what was made of the latest messages. */
type Heard = Understanding & TripReading;

const NOTHING_HEARD: Heard = { trip: {}, wishes: {}, hasWish: false, doubts: [], unread: [], unknown: [] };

function tripInWords({ days, origin, destination, firstDate }: Partial<TripRequest>): string {
  const parts = [days && `${days} days`, origin && `from ${origin}`, destination && `to ${destination}`];
  return [...parts, firstDate && `starting on ${firstDate}`].filter(Boolean).join(' ');
}

function costInWords({ cost }: Draft, wishes: Wishes, edits: Entries): string {
  const budget = totalBudget(wishes) ?? cost;
  const party = wishes.people ? '' : ' for one person';
  const total = `${edits.size > 0 ? 'Apart from your own lines, it' : 'It'} costs ${dollars(cost)}${party}.`;
  return cost > budget
    ? `${total} I cannot meet your budget: that is ${dollars(cost - budget)} over, and the cheapest that I found for your wishes.`
    : total;
}

/**
 * A rule-based baseline. With a user it asks, drafts and revises; alone it drafts and finishes. The planner is the
 * same either way, and knows only the names of the cities, what the searches return and what the chat says.
 */
export function baselineAgent(cities: readonly City[]): Member {
  const readTrip = tripReader(cities);
  const found = new Map<string, readonly unknown[]>();
  let heard = NOTHING_HEARD;
  /** Its last draft that reached the editor, and those that it has proposed since. */
  let bases: Entries[] = [new Map()];

  const requestOf = ({ trip }: Heard): TripRequest | undefined =>
    missingFrom(trip, cities).length === 0 ? (trip as TripRequest) : undefined;

  /** A clause may be just the year of a date, or a date without it. */
  const namesTrip = (clause: string): boolean =>
    /^\d{4}$/.test(clause) || tripInWords(readTrip(`${clause} 2000`, {}).trip) !== '';

  function hear(messages: string[], { trip, wishes }: Heard): Heard {
    return messages.reduce(
      (sum: Heard, said) => {
        // A bare number answers the question that is open: the days, and once the trip is settled, the party or budget.
        const message = !sum.trip.days && /^\d{1,2}\.?$/.test(normalise(said)) ? said.replace(/\W*$/, ' days') : said;
        const isAnswer = requestOf(sum) && tripInWords(readTrip(message, {}).trip) === '';
        const reading = readTrip(message, sum.trip);
        const understood = understand(isAnswer ? withUnits(message, sum.wishes) : message, sum.wishes);
        const isNewTrip = tripInWords(reading.trip) !== tripInWords(sum.trip);
        const isAboutTrip = (quote: string): boolean =>
          (isNewTrip && namesTrip(quote)) || reading.unknown.some((name) => quote.includes(name));
        return {
          trip: reading.trip,
          wishes: understood.wishes,
          hasWish: sum.hasWish || understood.hasWish || isNewTrip,
          doubts: [...sum.doubts, ...understood.doubts],
          unread: [...sum.unread, ...understood.unread.filter((quote) => !isAboutTrip(quote))],
          unknown: [...sum.unknown, ...reading.unknown],
        };
      },
      { ...NOTHING_HEARD, trip, wishes },
    );
  }

  async function rowsFor(action: EnvironmentAction, seat: Seat): Promise<readonly unknown[] | undefined> {
    const key = formatAction(action);
    if (!found.has(key) && seat.view().stepsLeft > STEPS_KEPT && (await seat.submit(action)).ok) {
      const window = /DISTANCE|TAXI/.test(action.name) ? 'distance_matrix_output' : 'search_output';
      found.set(key, (seat.view().private as SearchWindows)[window].rows ?? []);
    }
    return found.get(key);
  }

  async function draftFor(
    request: TripRequest,
    wishes: Wishes,
    edits: Entries,
    seat: Seat,
  ): Promise<Draft & { isCutShort: boolean }> {
    const isCity = cities.some(({ name }) => name === request.destination);
    const research = planTrip({ ...request, mayBeState: request.days > 3 || !isCity }, wishes, edits);
    let isCutShort = false;
    let step = research.next();
    while (!step.done) {
      const rows = await rowsFor(step.value, seat);
      isCutShort ||= !rows;
      step = research.next(rows ?? []);
    }
    return { ...step.value, isCutShort };
  }

  /** The editor's text, and the draft of its own that the text is nearest to. */
  function readEditor(seat: Seat): { text: string; base: Entries; edits: Entries } {
    const text = seat.view().shared[seat.briefing.editor] as string;
    const [nearest] = (text.trim() === '' ? [new Map()] : bases)
      .map((base) => ({ text, base, edits: editsTo(base, text) }))
      .sort((a, b) => a.edits.size - b.edits.size);
    return nearest;
  }

  /** Plans, merges the plan with the person's edits, and reports. */
  async function write(request: TripRequest, seat: Seat): Promise<string[]> {
    const draft = await draftFor(request, heard.wishes, readEditor(seat).edits, seat);
    // The person may have typed during the searches.
    const { text, base, edits } = readEditor(seat);
    if (draft.isCutShort && base.size > 0) return ['I have too few steps left to search, so the plan stays as it is.'];
    const revised = revise(base, text, draft.text);
    let outcome = 'The plan stays as it is.';
    if (revised.text !== text) {
      const basedOn = seat.view().revision;
      const { ok } = await seat.submit({ type: 'task', name: EDIT, args: { text: revised.text }, basedOn });
      if (!ok) return ['I could not change the plan just now. Repeat a wish, and I will try again.'];
      outcome = isProposing(seat) ? 'I have proposed a change to the plan.' : 'I have updated the plan.';
    }
    bases = isProposing(seat) ? [...bases, revised.base] : [revised.base];
    const kept = [...edits.keys()];
    const named = kept.length > ITEMS_NAMED ? `${kept.length} lines` : listOf(kept);
    return [
      outcome,
      costInWords(draft, heard.wishes, edits),
      ...(kept.length > 0 ? [`I kept your changes to ${named}, and have not checked them against your wishes.`] : []),
      ...(draft.isCutShort
        ? ['I ran out of steps to search, so it has gaps.']
        : draft.shortfalls.slice(0, ITEMS_NAMED)),
    ];
  }

  const isProposing = (seat: Seat): boolean =>
    seat.view().pending.some(({ requester }) => requester === seat.briefing.name);

  async function replyTo(before: Heard, seat: Seat): Promise<string> {
    const { trip, wishes, hasWish, doubts, unread, unknown } = heard;
    const request = requestOf(heard);
    const understood = [tripInWords(trip), ...wishesInWords(wishes)].filter(Boolean);
    const quotes = unread.slice(0, ITEMS_NAMED).map((quote) => `"${quote.slice(0, 80)}"`);
    const start = [
      hasWish && understood.length > 0 ? `I understood: ${understood.join('; ')}.` : [],
      unknown.length > 0 ? `I have nothing on ${listOf([...new Set(unknown)].slice(0, ITEMS_NAMED))}.` : [],
      unknown.length > 0 || !trip.origin || !trip.destination ? citiesInWords(cities) : [],
    ].flat();
    const end = [
      ...doubts.slice(0, ITEMS_NAMED),
      // Asking the same again with no word of the answer would leave the person stuck.
      ...((request || !hasWish) && quotes.length > 0 ? [`I could not act on ${listOf(quotes)}.`] : []),
      ...(request && quotes.length > 0 ? [ABILITIES] : []),
    ];
    if (!request) return [...start, ...end, ...missingFrom(trip, cities)].join(' ');

    if (!requestOf(before) && !(wishes.people && wishes.budget)) {
      const isState = cities.some(({ state }) => state === request.destination);
      const questions = [
        wishes.people ? [] : 'How many people are going?',
        wishes.budget ? [] : 'What is the budget?',
        wishes.cityCount || !isState ? [] : 'How many cities would you like to see?',
      ];
      return [...start, ...end, ...questions.flat()].join(' ');
    }
    const needsPlan = readEditor(seat).base.size === 0 && !isProposing(seat);
    const report = hasWish || needsPlan ? await write(request, seat) : ['The plan stays as it is.'];
    return [...start, ...report, ...end, ...(doubts.length > 0 ? [] : [FOLLOW_UP])].join(' ');
  }

  return {
    async play(seat) {
      const { name, team, query } = seat.briefing;
      const users = team.filter(({ kind }) => kind === 'user').map(({ name }) => name);
      const saidIn = (lines: View['chat']): string[] =>
        lines.filter(({ from }) => users.includes(from)).map(({ text }) => text);
      // Not 0 in a session that resumes.
      const { chat } = seat.view();
      const earlier = saidIn(chat.slice(0, chat.findLastIndex(({ from }) => from === name) + 1));
      let answered = earlier.length;
      let before = hear(earlier, NOTHING_HEARD);
      let isResumed = answered > 1;

      for await (const { view } of seat.notifications) {
        const said = users.length > 0 ? saidIn(view.chat) : [query];
        if (said.length === answered) {
          await seat.submit({ type: 'wait' });
          continue;
        }
        heard = hear(said.slice(answered), before);
        if (users.length === 0) {
          const request = requestOf(heard);
          if (request) await write(request, seat);
          await seat.submit({ type: 'finish' });
          return;
        }
        // After a restart it plans the earlier wishes again, to tell its own lines from the person's.
        const earlierRequest = isResumed && requestOf(before);
        if (earlierRequest)
          bases.push(entriesOf((await draftFor(earlierRequest, before.wishes, new Map(), seat)).text));
        isResumed = false;
        const text = await replyTo(before, seat);
        if ((await seat.submit({ type: 'message', text })).ok) [answered, before] = [said.length, heard];
      }
    },
    records: () => ({ scratchpad: { ...heard.wishes } }),
  };
}
