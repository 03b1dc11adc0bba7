const NUMBER_WORDS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');

/** In lower case, with numbers as plain digits and "n't" as "not". */
export const normalise = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/\s+/g, ' ')
    .replace(/\b(?:can'?t|cannot)\b/g, 'can not')
    .replace(/\b(do|does|did|wo|would|should|could|is|are|have)n'?t\b/g, '$1 not')
    .replace(/\bno one\b/g, 'nobody')
    .replace(/\b[a-z]+\b/g, (word) => String(NUMBER_WORDS.indexOf(word) + 1 || word))
    .replace(/(?<=\d),(?=\d{3}\b)/g, '')
    .replace(
      /\b(a|\d{1,3}(?:\.\d)?) (?:thousand dollars|grand(?! [a-z]+(?<! each| max| total)\b))\b/g,
      (_, count) => `$${count === 'a' ? 1 : count}k`,
    )
    .trim();

/** Nobody states a wish at greater length, and the patterns stay quick. */
const SENTENCE_LENGTH = 1000;

/** A short question stays with its answer, as in "Italian? No thanks." */
export const sentencesOf = (message: string): string[] =>
  message
    .replace(/\? (?=(?:no|nope|never|yes)(?: thanks| way| please)?(?:[.!]|$))/gi, ' ')
    .split(/(?<=[.!?])(?<!\b(?:St|Ft|Mt)\.)\s|\n/)
    .map((sentence) => sentence.slice(0, SENTENCE_LENGTH).trim())
    .filter(Boolean);

/** How the speaker feels about what a clause names. `indifferent` takes back an earlier wish. */
export type Stance = 'for' | 'against' | 'indifferent' | 'unclear' | 'unstated';

export interface Clause {
  /** As it was typed. */
  quote: string;
  text: string;
  stance: Stance;
}

export const NEGATION =
  /\b(no|not|non|nope|never|neither|nor|nobody|none|nothing|without|avoid\w*|exclud\w*|except|skip|hates?|dislikes?|detests?|allerg\w+|(?:sick|tired) of|afraid|scared|terrified|refuses?|remove|delete|omit|lose|pass on|drop|cancel|stop|ditch|replace|swap|rid of|less|fewer|too (?:much|many)|away from|is out|(?:leave|take|cut|rule) out|rather than|instead of|other than|apart from)\b/g;
const INDIFFERENCE =
  /\b(not mind|never ?mind|not care|not matter|no (?:problem|need|preference)|not (?:need|have to)|no longer need|forget|scratch|(?:is|are) (?:fine|ok|okay))\b/;
const HEDGE =
  /\b(if|unless|whether|why|not sure|not only|used to|last (?:time|thing)|hardly|least|enough|over|than|out|off|miss|beats|bad|change|different|else|no matter|there(?:'s| is| are) no|you (?:did|have) not|not see)\b/;
const LIKING =
  /\b(wants?|likes?|loves?|prefer\w*|rather|please|yes|try\w*|interest\w*|includ\w*|enjoy\w*|fancy|crav\w+|add|more|needs?|requir\w+|must|book|let'?s|(?:can|could|shall) (?:we|you|i)|(?:we|i)(?:'ll| will| can)|(?:how|what) about|open to|make it|switch to|would be (?:nice|great|good|lovely))\b/;

/** What may stand between a liking and its object. */
const LEAD_IN =
  /\b(to|in|of|on|stay(?:ing)?|'d|would|really|eat\w*|din(?:e|ing)|hav(?:e|ing)|get|use|travel|experienc\w+|explor\w+|tast\w+|sampl\w+|local|authentic|variety|1)\b/g;

/** Words that ask for nothing by themselves. */
const FILLER =
  /\b((?:throughout|during|in|for) the (?:trip|itinerary)|(?:very|so) much|specifically|especially|a|an|the|some|any|and|or|also|too|both|either|just|only|so|then|well|oh|actually|instead|after all|sorry|wait|no|yes|ok|okay|hi|hello|hey|please|thanks?|you|pls|great|good|perfect|fine|nice|lovely|looks?|sounds|that's|that|is|all|it|i|we|me|us|go|ahead|by|take|for|food|cuisines?|restaurants?|meals?|rooms?|place|on second thoughts?|changed my mind|have nothing to add|nothing else|write|plan)\b|[^\p{L}\d]/gu;

export const isFiller = (text: string): boolean => text.replace(FILLER, '') === '';

/** `topicAt` is where the clause first names something that can be wished for, or -1. */
function stanceOf(text: string, topicAt: number): Stance {
  const negations = text.replace(INDIFFERENCE, '').match(NEGATION)?.length ?? 0;
  if (HEDGE.test(text.replace(NEGATION, (word) => (/^not?$/.test(word) ? word : ''))) || negations > 1)
    return 'unclear';
  if (INDIFFERENCE.test(text)) return negations > 0 ? 'unclear' : 'indifferent';
  // "Italian is not for me" refuses Italian, and "Italian with no garlic" does not.
  const isAboutOther =
    topicAt >= 0 &&
    text.search(NEGATION) > topicAt &&
    !/\b(?:is|are) (?:not|out)\b|\bno(?: thanks| way)?\W*$/.test(text);
  if (negations > 0) return isAboutOther ? 'unclear' : 'against';
  if (!LIKING.test(text)) return 'unstated';
  // There are too many ways to refuse to list them, as in "let's forgo flying". So an unknown word there is a doubt.
  const lead = text.slice(0, Math.max(topicAt, 0)).split(LIKING).at(-1) as string;
  return isFiller(lead.replace(LEAD_IN, '')) ? 'for' : 'unstated';
}

const BREAK =
  /((?<!\d),|,(?!\d{3})|[;:()]| [-–—] |\b(?:(?<!(?:anything|everything|all) )but|and|or|so|because|though)\b|(?=\b(?:rather than|instead of|except|nor)\b))/i;

/**
 * Splits a sentence so that each part has one stance. `kinds` has a pattern for each kind of thing that can be wished for.
 *
 * @example
 * clausesOf('Mexican please, but no Italian or French', [/mexican|italian|french/]); // for, against, against
 */
export function clausesOf(sentence: string, kinds: RegExp[]): Clause[] {
  const topics = new RegExp(kinds.map(({ source }) => source).join('|'), 'g');
  const hasTopic = (text: string): boolean => normalise(text).search(topics) >= 0;
  const pieces = sentence.replace(/(\brather \w+) than\b/i, '$1 instead of').split(BREAK);
  const parts: { quote: string; joint: string }[] = [];
  for (let at = 0; at < pieces.length; at += 2) {
    const [quote, joint] = [pieces[at].trim(), (pieces[at - 1] ?? '').toLowerCase()];
    // "Mexican not Italian" is two wishes, and "Italian is not for me" is one.
    const turn = [...quote.matchAll(/ (?=(?:no|not|without|over) )/gi)].find(
      ({ index }) => hasTopic(quote.slice(0, index)) && hasTopic(quote.slice(index)),
    )?.index;
    if (quote) parts.push({ quote: quote.slice(0, turn), joint });
    if (turn) parts.push({ quote: quote.slice(turn + 1), joint: '' });
  }

  const clauses: Clause[] = [];
  for (const [at, { quote, joint }] of parts.entries()) {
    const text = normalise(quote)
      .replace(/\b(?:anything|everything|all) but\b|^over\b/, 'not')
      .replace(/^no (?=(?:we|i|let'?s|actually)\b)/, '')
      .replace(/\bcan not wait\b/, 'want')
      .replace(/\b(\w+)[- ]free\b/, 'no $1');
    const before = clauses.at(-1);
    let stance = stanceOf(text, text.search(topics));
    const isBare = hasTopic(text) && isFiller(text.replace(topics, ''));
    if (isBare && stance === 'unstated') stance = 'for';
    const goesOn = before && stance === 'for' && (joint === 'or' || (isBare && !/\b(we|i|instead|yes)\b/.test(text)));
    if (
      goesOn &&
      before.stance !== 'for' &&
      before.stance !== 'unstated' &&
      !/^\W*(no|nope)\W*$|\d/.test(before.text)
    ) {
      // "No Italian, French or Thai" is one list. "No Italian, Mexican please" may or may not be.
      const isSameKind = kinds.some((kind) => kind.test(before.text) && kind.test(text));
      const isListed = joint === 'or' || (isSameKind && parts.slice(at).some((part) => part.joint === 'or'));
      stance = isListed ? before.stance : 'unclear';
    }
    // "Italian, no thanks" and "we could fly, but I'd rather not" take back what came before.
    if (before && /^(?:(?:i|we)(?:'d| would) rather not|no thanks|no way|not really|not)\W*$/.test(text))
      before.stance = 'unclear';
    const isRetort = /^(but|though)$/.test(joint) && stance === 'against' && !hasTopic(text) && !/\d/.test(text);
    if (before && (isRetort || /^(?:no,? wait|wait,? no|actually,? no)\W*$/.test(text))) before.stance = 'unclear';
    clauses.push({ quote: quote.replace(/[.!?]{1,9}$/, ''), text, stance });
  }
  return clauses;
}
