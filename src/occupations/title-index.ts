import SearchableMap from 'minisearch/SearchableMap';
import { EVERYDAY_TITLES } from './everyday-titles.ts';
import type { OccupationEntry } from './release.ts';

interface Title {
  code: string;
  length: number;
  /** How surely someone who gives this title is in this occupation. */
  weight: number;
}

const WEIGHTS = { everyday: 1.5, official: 1.25, reported: 1.1, alternate: 1 };
/** The weight of an inexact match. */
const [PREFIX, MISSPELT] = [0.7, 0.8];
const MOST_WORDS = 12;
/** As a share of the best score. */
const WEAKEST_SHOWN = 0.4;

const FILLERS = new Set(['and', 'of', 'the', 'in', 'at', 'for', 'or', 'a', 'an', 'occupation']);
const SENIORITY = new Set(['senior', 'sr', 'junior', 'jr', 'freelance', 'trainee', 'intern', 'i', 'ii', 'iii']);
const ABBREVIATIONS = new Map([
  ['acct', 'accountant'],
  ['asst', 'assistant'],
  ['dr', 'doctor'],
  ['eng', 'engineer'],
  ['engr', 'engineer'],
  ['mgmt', 'management'],
  ['mgr', 'manager'],
  ['ops', 'operation'],
  ['rep', 'representative'],
  ['supv', 'supervisor'],
]);

function wordsOf(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .toLowerCase()
    // "Architects, Except Landscape and Naval" must not match a search for "landscape".
    .replace(/ except .*/, '')
    .replace(/[\p{M}.'’]/gu, '');
  return (plain.match(/[\p{L}\d]+/gu) ?? [])
    .map((word) => ABBREVIATIONS.get(word) ?? singular(word))
    .filter((word) => !FILLERS.has(word));
}

const singular = (word: string): string =>
  word.length > 3 ? word.replace(/ies$/, 'y').replace(/(?<=ss|ch|sh)es$|(?<!s)s$/, '') : word;

/** O*NET writes "CFO (Chief Financial Officer)" for two titles. */
const spellingsOf = (title: string): string[] => title.split(/[()]/);

const sortedLetters = (word: string): string => [...word].sort().join('');

/** Finds occupations by the single title of theirs that is most like what was typed. */
export class TitleIndex {
  readonly #words: SearchableMap<Title[]>;
  #size = 0;

  constructor(entries: OccupationEntry[]) {
    const words = new Map<string, Title[]>();
    const add = (code: string, texts: string[], weight: number): void => {
      for (const text of texts.flatMap(spellingsOf)) {
        const own = new Set(wordsOf(text));
        const title = { code, length: own.size, weight };
        for (const word of own) words.get(word)?.push(title) ?? words.set(word, [title]);
        this.#size++;
      }
    };
    for (const { code, title, reportedTitles, alternateTitles } of entries) {
      add(code, EVERYDAY_TITLES[code] ?? [], WEIGHTS.everyday);
      add(code, [title], WEIGHTS.official);
      add(code, reportedTitles, WEIGHTS.reported);
      add(code, alternateTitles, WEIGHTS.alternate);
    }
    this.#words = SearchableMap.from(words);
  }

  /** Codes, best first. */
  search(text: string): string[] {
    const typed = [...new Set(wordsOf(text))].slice(0, MOST_WORDS);
    const telling = typed.filter((word) => !SENIORITY.has(word));
    const scores = new Map<string, { best: number; support: number }>();
    for (const [{ code, weight }, likeness] of this.#likenesses(telling.length > 0 ? telling : typed)) {
      const { best = 0, support = 0 } = scores.get(code) ?? {};
      scores.set(code, { best: Math.max(best, likeness * weight), support: support + likeness ** 2 * weight });
    }
    // Of two occupations that share a title, the one with more titles like it is the likelier.
    const ranked = [...scores]
      .map(([code, { best, support }]) => ({ code, score: best * (1 + 0.06 * Math.log1p(support)) }))
      .sort((a, b) => b.score - a.score || (a.code < b.code ? -1 : 1));
    return ranked.filter(({ score }) => score >= WEAKEST_SHOWN * ranked[0].score).map(({ code }) => code);
  }

  /** From 0 to 1: how much of the query a title holds, rare words counting for more, and how little else. */
  #likenesses(words: string[]): [Title, number][] {
    const found = new Map<Title, { rarity: number; words: number }>();
    let whole = 0;
    for (const word of words) {
      const matches = this.#titlesWith(word);
      const rarity = matches.size > 0 ? Math.log(1 + this.#size / matches.size) : 0;
      whole += rarity;
      for (const [title, closeness] of matches) {
        const sum = found.get(title) ?? { rarity: 0, words: 0 };
        found.set(title, { rarity: sum.rarity + rarity * closeness, words: sum.words + 1 });
      }
    }
    return [...found].map(([title, { rarity, words }]) => [
      title,
      (rarity / whole) * (0.55 + 0.45 * Math.min(1, words / title.length)),
    ]);
  }

  #titlesWith(typed: string): Map<Title, number> {
    const matches = new Map<Title, number>();
    const add = (titles: Title[], closeness: number): void => {
      for (const title of titles) matches.set(title, Math.max(closeness, matches.get(title) ?? 0));
    };
    const exact = this.#words.get(typed);
    add(exact ?? [], 1);
    if (typed.length >= 3) for (const titles of this.#words.atPrefix(typed).values()) add(titles, PREFIX);
    if (exact || typed.length < 4) return matches;
    for (const [word, [titles, edits]] of this.#words.fuzzyGet(typed, 2)) {
      // Two letters that changed places count as two edits, but are one typo.
      const slips = sortedLetters(word) === sortedLetters(typed) ? 1 : edits;
      if (slips === 1 || typed.length >= 7) add(titles, MISSPELT ** slips);
    }
    return matches;
  }
}
