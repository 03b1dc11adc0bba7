import { NEGATION, normalise } from './clauses.ts';
import type { Wishes } from './wishes.ts';

/** What a sentence says of one amount: a value, a question back, or nothing. */
export type Amount = Wishes | string | undefined;

const COMPANION =
  'wife|husband|partner|spouse|girlfriend|boyfriend|fianc[eé]e?|friend|colleague|son|daughter|kid|child|baby|toddler|mother|father|mum|mom|dad|brother|sister|companion';
const COMPANIONS = 'friends|colleagues|sons|daughters|kids|children|brothers|sisters|parents|family|others';

/** Matches a clause that an amount can have come from. */
export const ABOUT_AMOUNTS = new RegExp(
  `\\d|\\b(${COMPANION}|${COMPANIONS}|me|myself|alone|solo|couple|duo|pair|budget|limit)\\b`,
);

const HOW_MANY = 'How many people are going in all? Say, for example, "3 people".';
const HOW_MUCH = 'What is the budget for the whole trip, in dollars? Say, for example, "$900".';

const isNegated = (text: string): boolean => text.search(NEGATION) >= 0;

/** The clause in which a pattern first matches, or nothing. */
const clauseWith = (sentence: string, pattern: RegExp): string =>
  sentence.split(/[,;]| (?:and|but|so|with) /).find((clause) => pattern.test(clause)) ?? '';

function partyIn(sentence: string, known: Wishes): Amount {
  const total =
    /\b(\d{1,3}) (?:people|persons?|individuals|travell?ers|participants|of us)\b|\b(?:group|party|family) of (\d{1,3})\b|\b(?:we are|we're|we will be|we'll be|(?:trip|it|plan) for) (\d{1,2})(?=$|[,.!]| and| now| in all)/;
  const [, ...counts] = total.exec(sentence) ?? [];
  const isRelative = /\b(?:\d+ (?:more|extra|fewer|less)|another|plus|add|join\w*|\d (?:or|to) \d+ people)\b/;
  const mention = new RegExp(
    `\\b(?:(my|our|an?|the|\\d{1,2}) )?(?:\\w+ )??(${COMPANION}|${COMPANIONS}|adults?)\\b(?!-)`,
    'g',
  );
  const mentions = [...sentence.matchAll(mention)];
  if (counts.length > 0) {
    const clause = clauseWith(sentence, total);
    // "2 of us don't drive" and "2 of us like Thai" say nothing of the party's size.
    const isPart = /\d of us (?!are going|going|will|in\b|now|please)\w/.test(clause);
    if (isPart) return undefined;
    const hasOthers = /(?:people|us) (?:and|with) (?:my |our |an? |\d)/.test(sentence) && mentions.length > 0;
    return isNegated(clause) || isRelative.test(clause) || hasOthers
      ? HOW_MANY
      : { people: Number(counts.find(Boolean)) || undefined };
  }

  const alone = /\b(alone|solo|by myself|on my own|(?:just|only) me(?! and|,? my))\b/;
  if (alone.test(sentence) && (mentions.length === 0 || /\b(just|only) me\b/.test(sentence)))
    return isNegated(clauseWith(sentence, alone)) ? HOW_MANY : { people: 1 };
  if (/\b(?:as|are|we're) a couple\b(?! of)/.test(sentence)) return { people: 2 };
  if (mentions.length === 0) return /\bmore (?:person|people)\b/.test(sentence) ? HOW_MANY : undefined;

  const hasAdults = /\d adults?\b/.test(sentence);
  const hasSpeaker =
    /\b(?:me|myself)(?:,| and| &| \+)|(?:and|&) (?:i|me|myself)\b|(?<!\bwe\b.*)\bwith (?:my|a|\d)/.test(sentence);
  const isChange = /\b(coming|come|join\w*|stay\w* (?:at )?home|dropped out|too|bring\w*)\b/.test(sentence);
  if (!hasAdults && !hasSpeaker) return isChange && !/\bdog|\bcat\b/.test(sentence) ? HOW_MANY : undefined;
  const sizes = mentions.map(([words, , who]) => {
    const count = Number(/\d+/.exec(words)?.[0]);
    return count || (who === 'parents' ? 2 : COMPANIONS.split('|').includes(who) ? Number.NaN : 1);
  });
  const people = sizes.reduce((sum, size) => sum + size, hasAdults ? 0 : 1);
  // "2 adults and children" counts at least the adults.
  if (Number.isNaN(people)) return hasAdults && sizes[0] && !known.people ? { people: sizes[0] } : HOW_MANY;
  const isOff = /\bnot (?:be )?(?:going|coming|travell?ing|with)\b|\bwithout my\b/.test(sentence);
  const contradicts = !hasAdults && people < (known.people ?? 0) && !/\b(just|only|actually|now)\b/.test(sentence);
  return isOff || contradicts ? HOW_MANY : { people };
}

const MONEY =
  /\$ ?(\d{1,12}(?:\.\d\d?)?)(k\b)?|\b(\d{1,12}(?:\.\d\d?)?)(k)? ?(?:\$|dollars|bucks|usd)|\b(?:budget|spend|afford)\b[a-z :']{0,25}?(\d{2,12}|\d(?:\.\d)?(?=k))(k)?\b/g;

function budgetIn(sentence: string): Amount {
  if (
    /\b(no budget|no (?:spending )?limit|(?:forget|never ?mind|ignore) the budget|money is no object)\b/.test(sentence)
  )
    return { budget: undefined, isBudgetEach: undefined };
  if (/[€£]|\d ?(?:euros?|pounds|eur|gbp)\b/.test(sentence)) return HOW_MUCH;
  const amounts = [...sentence.matchAll(MONEY)];
  const last = amounts.at(-1);
  if (!last) return undefined;
  const clause = clauseWith(sentence, new RegExp(MONEY.source));
  const isCeiling = /\b(more than|over|above|exceed\w*|beyond|less than)\b/.test(clause);
  const isUnclear =
    /(?:\b(?:a|per|each)|\/) ?(?:night|day|meal)\b|\b(?:by|another|extra|at least|add|save) \$?\d|\d (?:dollars )?(?:more|less|extra|cheaper|hundred|thousand)\b|\b(?:on|for) (?:the )?(?:food|hotel|lodging|flights?|dinner|lunch)\b|\d[. ]\d{3}\b/.test(
      clause,
    );
  if (isUnclear || (isNegated(clause) && !isCeiling) || (amounts.length > 1 && !/\d (?:to|and) \$/.test(sentence)))
    return HOW_MUCH;
  const amount = Number(last[1] ?? last[3] ?? last[5]) * ((last[2] ?? last[4] ?? last[6]) ? 1000 : 1);
  const isEach = /\b(each|per person|per head|a head|pp)\b/.test(clause);
  return amount > 0 ? { budget: amount, isBudgetEach: isEach || undefined } : HOW_MUCH;
}

function cityCountIn(sentence: string): Amount {
  const count = /\b([1-9]\d?) (?:\w+ )?cit(?:y|ies)/;
  const clause = clauseWith(sentence, count);
  if (!clause) return undefined;
  return isNegated(clause) || /\d (more|extra)/.test(clause)
    ? 'How many cities would you like to see in all?'
    : { cityCount: Number(count.exec(clause)?.[1]) };
}

/**
 * Gives their units to bare numbers, as answers to "How many people are going? What is the budget?"
 *
 * @example withUnits('2, about 1000', {}); // '2 people, $1000'
 */
export function withUnits(message: string, known: Wishes): string {
  const parts = message.split(/(,(?!\d{3}\b)|;| and |[.!](?: |$))/);
  const spelt = parts.map((part, at) => {
    const [, amount] = /^(?:(?:about|around|max|under|up to) )?(\d{1,7}k?)(?: max)?$/.exec(normalise(part)) ?? [];
    if (/\d{3}|k/.test(amount ?? '')) return ` $${amount}`;
    return amount && at === 0 && !known.people ? `${amount} people` : part;
  });
  return spelt.join('');
}

/** The party, the budget and the number of cities in a normalised sentence. */
export function amountsIn(sentence: string, known: Wishes): Amount[] {
  // In "3 people, not 4", the second number is the one being corrected.
  const meant = sentence.replace(/(?<=\d.*)\b(?:not|instead of|rather than) \$?\d+( people| cities)?/g, '');
  return [partyIn(meant, known), budgetIn(meant), cityCountIn(meant)].filter(Boolean);
}
