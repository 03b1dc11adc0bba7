import { ABOUT_AMOUNTS, amountsIn } from './amounts.ts';
import { type Clause, clausesOf, isFiller, normalise, type Stance, sentencesOf } from './clauses.ts';
import type { HouseRule, Mode, Wishes } from './wishes.ts';

export interface Understanding {
  wishes: Wishes;
  /** Whether the message held a wish, even one that was known already. */
  hasWish: boolean;
  /** What it cannot do, and the questions that it asks rather than guess. */
  doubts: string[];
  /** The clauses that it made nothing of, as they were typed. */
  unread: string[];
}

/** Something that can be wished for. */
interface Topic {
  words: RegExp;
  /** Two plain ways to say it, offered when the stance is unclear. */
  choices: [string, string];
  /** The stance to take when the clause states none. */
  assumed?(text: string): Stance;
  apply(stance: Stance, wishes: Wishes, text: string): Wishes | undefined;
}

const toggled = <Item>(items: Item[] = [], item: Item, isIn: boolean): Item[] | undefined => {
  const result = isIn ? [...new Set([...items, item])] : items.filter((other) => other !== item);
  return result.length > 0 ? result : undefined;
};

const cuisine = (name: string): Topic => ({
  words: new RegExp(`\\b${name.toLowerCase()}\\b`),
  choices: [`${name} please`, `no ${name}`],
  apply: (stance, { cuisines, avoidedCuisines }, text) => ({
    // "Italian is fine" does not take back a wish for it.
    cuisines:
      /\b(fine|ok|okay|mind)\b(?<!never ?mind)/.test(text) && stance === 'indifferent'
        ? cuisines
        : toggled(cuisines, name, stance === 'for'),
    avoidedCuisines: toggled(avoidedCuisines, name, stance === 'against'),
  }),
});

const transport = (mode: Mode, words: RegExp, verb: string): Topic => ({
  words,
  choices: [`we want to ${verb}`, `we do not want to ${verb}`],
  apply: (stance, wishes, text) =>
    // One mode serves the whole trip, and "a later flight" is no wish to fly.
    /\b(back|home|return|1 way|later|earlier|morning|evening|early|late|long|rental)\b/.test(text)
      ? undefined
      : {
          mode: stance === 'for' ? mode : wishes.mode === mode ? undefined : wishes.mode,
          avoidedModes: toggled(wishes.avoidedModes, mode, stance === 'against'),
        },
});

const STAYS_HOME = /\b(?:stay\w*|leav\w+|left)\b.*\b(?:home|behind)\b/;

/** "The kids are at grandma's" and "we need a pet sitter" name those who may well not be coming. */
const ELSEWHERE = /\b(?:(?:is|are|be|stay\w*) (?:at|with)(?! (?:us|me|home)\b)|\w*sitters?|kennels?|break from|died)\b/;

const houseRule = (rule: HouseRule, words: RegExp): Topic => ({
  words,
  choices: [`${rule} must be allowed`, `no ${rule}`],
  assumed: (text) =>
    rule !== 'smoking' || /\b(allow|permit|friendly|areas?|(i|we) smoke)/.test(text) ? 'for' : 'unclear',
  apply(stance, { houseRules }, text) {
    if (stance === 'against' && /\b(leave|home|behind|allow\w*|ban\w*)\b/.test(text)) return undefined;
    if (stance === 'for' && ELSEWHERE.test(text)) return undefined;
    const isAllowed = /\brestrict/.test(text) || (stance === 'for' && !STAYS_HOME.test(text));
    // "My wife doesn't smoke" leaves open whether someone else does.
    const isSmokeFree = (stance === 'against' && !isAllowed && !/\bnot smoke\b/.test(text)) || undefined;
    return { houseRules: toggled(houseRules, rule, isAllowed), ...(rule === 'smoking' && { isSmokeFree }) };
  },
});

const room = (type: NonNullable<Wishes['roomType']>, words: RegExp, name: string): Topic => ({
  words,
  choices: [`${name} please`, type === 'shared room' ? 'no shared room' : 'any room will do'],
  assumed: () => (type === 'shared room' ? 'unclear' : 'for'),
  apply(stance, { roomType }, text) {
    // "We want to share a room" may mean with each other.
    if (stance === 'for') return /\bshar(e|ing)\b/.test(text) ? undefined : { roomType: type };
    if (type !== 'shared room')
      return roomType === type || stance === 'indifferent' ? { roomType: undefined } : undefined;
    if (stance === 'indifferent') return { roomType: undefined };
    return { roomType: roomType && roomType !== type ? roomType : 'not shared room' };
  },
});

const CUISINES =
  'American,Chinese,French,Indian,Italian,Mediterranean,Mexican,Greek,Japanese,Korean,Spanish,Thai,Vietnamese,BBQ,Pizza,Seafood,Sushi,Fast Food';

const FOOD = CUISINES.split(',').map(cuisine);

const TRANSPORT = [
  transport('flight', /\b(?:flights?|fly|flying|air|airlines?|(?:air|aero)?planes?)\b(?![- ]con)/, 'fly'),
  transport('self-driving', /\b(?:(?:self-)?driv(?:e|es|ing)|car|road trip)\b/, 'drive'),
  transport('taxi', /\b(?:taxis?|cabs?)\b/, 'go by taxi'),
];

const LODGING = [
  houseRule('smoking', /\bsmok(?:e|es|ers?|ing)\b/),
  houseRule('parties', /\b(?:parties|(?:throw|host|have) a party)\b/),
  houseRule('children under 10', /\b(?:child|children|kids?|baby|toddlers?)\b/),
  houseRule('visitors', /\bvisitors?\b/),
  houseRule('pets', /\b(?:pets?|(?<!hot )dogs?|cats?|puppy)\b/),
  room(
    'entire room',
    /\b(?:entire|whole) (?:room|home|house|place|apartment|flat)s?\b|\b(?:place|house|flat) to ourselves\b/,
    'a whole place',
  ),
  room(
    'private room',
    /\b(?:private(?! (?:tour|guide|beach|pool|bath\w*|car|driver|jet))|own rooms?)\b/,
    'a private room',
  ),
  room('shared room', /\b(?:shar(?:e|ed|ing)|dorms?|dormitory|hostels?)\b/, 'a shared room'),
];

const TOPICS = [...FOOD, ...TRANSPORT, ...LODGING];
const KINDS = [FOOD, TRANSPORT, LODGING].map((kind) => new RegExp(kind.map(({ words }) => words.source).join('|')));

const LIMITS: [RegExp, string][] = [
  [/\b(undo|revert)\b/, 'I cannot undo, but you can change a wish, or restore an earlier plan under History.'],
  [
    /\b(?:days?|weeks?) (?:later|earlier|longer|shorter)\b/,
    'To move the trip or change its length, give me the new date or the number of days.',
  ],
  [
    /\b(trains?|bus|buses|ferry|public transport\w*)\b/,
    'I cannot plan trains, buses or ferries: only flights, driving and taxis.',
  ],
  [
    /\b(vegan|vegetarians?|gluten|halal|kosher|lactose|nuts?|peanuts?)\b/,
    'I cannot check diets: the tables list only cuisines.',
  ],
  [/\b(cheap\w*|expensive|luxur\w+|nicer|fancier)\b/, 'I always take the cheapest that fits your wishes.'],
  [
    /\b(day \d|(first|second|last|every) (day|night)|breakfast|lunch|dinner)\b/,
    'I cannot choose for one day or meal, but you can edit that line, and I will keep it.',
  ],
];

/** It is answered as a repeated wish is, with the trip and what it costs. */
const ASKS_COST =
  /^(?:how much (?:is|does|will) (?:it|that|this|the (?:trip|plan))|what(?:'s| is) the (?:total|cost|price))(?: cost| be| now)?\W*$/;

/** Applies a clause's wishes, and tells whether it named anything. */
function readClause({ quote, text, stance }: Clause, result: Understanding): boolean {
  if (/\bany (room|lodging) (will do|is fine)/.test(text)) {
    Object.assign(result, { hasWish: true, wishes: { ...result.wishes, roomType: undefined } });
    return true;
  }
  if (ASKS_COST.test(text)) {
    result.hasWish = true;
    return true;
  }
  const topics = TOPICS.filter(({ words }) => words.test(text));
  // "Swap the Italian for Mexican" is against one and for the other.
  const isMixed = topics.length > 1 && stance !== 'for' && stance !== 'unstated';
  for (const topic of topics) {
    const taken = isMixed ? 'unclear' : stance === 'unstated' ? (topic.assumed?.(text) ?? 'unclear') : stance;
    const change = taken === 'unclear' ? undefined : topic.apply(taken, result.wishes, text);
    if (change) Object.assign(result, { hasWish: true, wishes: { ...result.wishes, ...change } });
    else result.doubts.push(`I am not sure of "${quote}". Do you mean "${topic.choices.join('" or "')}"?`);
  }
  const limits = LIMITS.filter(([words]) => words.test(text));
  result.doubts.push(...limits.map(([, reason]) => reason));
  return topics.length + limits.length > 0;
}

/**
 * Reads wishes from a message, by keywords and the stance of their clause. A later wish overrides an earlier one.
 * Where the stance is unclear it changes nothing, and asks.
 *
 * @example
 * understand('Me and my wife, and no Italian please').wishes; // { people: 2, avoidedCuisines: ['Italian'] }
 */
export function understand(message: string, known: Wishes = {}): Understanding {
  const result: Understanding = { wishes: known, hasWish: false, doubts: [], unread: [] };
  for (const sentence of sentencesOf(message)) {
    const amounts = amountsIn(normalise(sentence), result.wishes);
    for (const amount of amounts) {
      if (typeof amount === 'string') result.doubts.push(amount);
      else Object.assign(result, { hasWish: true, wishes: { ...result.wishes, ...amount } });
    }
    for (const clause of clausesOf(sentence, KINDS)) {
      const isAmount = amounts.length > 0 && ABOUT_AMOUNTS.test(clause.text);
      if (!readClause(clause, result) && !isAmount && !isFiller(clause.text)) result.unread.push(clause.quote);
    }
  }
  const stated = Object.entries(result.wishes).filter(([, value]) => value !== undefined);
  return { ...result, wishes: Object.fromEntries(stated), doubts: [...new Set(result.doubts)] };
}
