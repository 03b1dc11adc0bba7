import { HOUSE_RULES, type Needs } from '../data/cases.ts';

/** What the agent has been told so far. */
export type Wishes = Partial<Needs>;

const NUMBER_WORDS = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const CUISINES = ['American', 'Chinese', 'French', 'Indian', 'Italian', 'Mediterranean', 'Mexican'];

const RULE_WORDS: Record<(typeof HOUSE_RULES)[number], RegExp> = {
  smoking: /\bsmok/,
  parties: /\bparties/,
  'children under 10': /\b(child|kids?\b)/,
  visitors: /\bvisitor/,
  pets: /\b(pets?|dogs?|cats?)\b/,
};

const REFUSAL = /\b(no|not|non|never|avoid|cannot|exclude|without)\b|n't|rather than/;

/** Reads wishes from a message, by keywords. A later sentence overrides an earlier one. */
export function understand(message: string, known: Wishes = {}): Wishes {
  return message
    .toLowerCase()
    .replace(/\b[a-z]+\b/g, (word) => String(NUMBER_WORDS.indexOf(word) + 1 || word))
    .split(/[.!?]\s|\n/)
    .reduce(
      (wishes, sentence) => {
        const heard = Object.entries(wishesIn(sentence, wishes)).filter(([, value]) => value !== undefined);
        return Object.assign(wishes, Object.fromEntries(heard));
      },
      { ...known },
    );
}

function wishesIn(sentence: string, known: Wishes): Wishes {
  const number = (pattern: RegExp): number | undefined =>
    Number(pattern.exec(sentence)?.[1].replaceAll(',', '')) || undefined;
  const cuisines = CUISINES.filter((cuisine) => sentence.includes(cuisine.toLowerCase()));
  return {
    people:
      number(/\b(\d{1,3}) (?:people|persons?|individuals|adults|travell?ers|participants|of us)/) ??
      number(/(?:group|party) of (\d{1,3})/) ??
      (/\b(companion|couple|duo|pair)\b/.test(sentence) ? 2 : undefined),
    budget: number(/\$(\d[\d,]*)/),
    cityCount: number(/\b(\d{1,2}) (?:\w+ )?cit(?:y|ies)/),
    houseRule: HOUSE_RULES.find((rule) => RULE_WORDS[rule].test(sentence)),
    roomType: roomTypeIn(sentence),
    cuisines: cuisines.length > 0 ? [...new Set([...(known.cuisines ?? []), ...cuisines])] : undefined,
    transport: REFUSAL.test(sentence) ? refusedTransportIn(sentence) : undefined,
  };
}

function roomTypeIn(sentence: string): Needs['roomType'] {
  if (/\b(entire|whole) (room|home|place|apartment|flat)/.test(sentence)) return 'entire room';
  if (/\bprivate\b/.test(sentence)) return 'private room';
  if (/\bshared?\b/.test(sentence)) return REFUSAL.test(sentence) ? 'not shared room' : 'shared room';
  return undefined;
}

function refusedTransportIn(sentence: string): Needs['transport'] {
  if (/\b(flights?|fly|flying|air|airline|planes?)\b/.test(sentence)) return 'no flight';
  return /\bdriv/.test(sentence) ? 'no self-driving' : undefined;
}
