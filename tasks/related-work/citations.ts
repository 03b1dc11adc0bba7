export type LibraryEntry = { title: string; link: string; notes: string };

/** `[2]`, `[1, 4]` or `[2-5]`, unless it is already a link. */
const CITATION = /\[(\d{1,4}(?:\s?[,–-]\s?\d{1,4})*)\](?!\()/g;

/** All numbers past the library's end are alike, so a range stops at the first of them. */
function numbersIn(citation: string, { length }: readonly LibraryEntry[]): number[] {
  return citation.split(',').flatMap((part) => {
    const [first, last = first] = part.split(/[–-]/).map((digits) => Math.min(Number(digits), length + 1));
    return Array.from({ length: last - first + 1 }, (_, step) => first + step);
  });
}

/** The distinct library positions that the text cites, in order. A number with no paper cites nothing. */
export function citedIn(text: string, library: readonly LibraryEntry[]): number[] {
  const numbers = [...text.matchAll(CITATION)].flatMap(([, inside]) =>
    numbersIn(inside, library).filter((number) => library[number - 1]),
  );
  return [...new Set(numbers)].sort((a, b) => a - b);
}

export const withLinks = (text: string, library: readonly LibraryEntry[]): string =>
  text.replace(CITATION, (citation, inside: string) => {
    const numbers = numbersIn(inside, library);
    if (numbers.length === 0 || !numbers.every((number) => library[number - 1])) return citation;
    return numbers.map((number) => `[[${number}](${library[number - 1].link})]`).join('');
  });

/**
 * The text once the paper at `position` has left the library: later numbers move down, and a citation of that paper
 * alone becomes `[?]`, for the writer to settle.
 *
 * @example
 * renumbered('[1], [2] and [2-4]', library, 2); // '[1], [?] and [2-3]'
 */
export const renumbered = (text: string, { length }: readonly LibraryEntry[], position: number): string =>
  text.replace(CITATION, (citation, inside: string) => {
    const ranges = inside.split(',').map((part) => part.split(/[–-]/).map(Number));
    // Such as the interval [0, 1], or the year [2020].
    if (ranges.flat().includes(0) || ranges.every(([first]) => first > length)) return citation;
    if (ranges.flat().every((number) => number < position)) return citation;
    const parts = ranges.flatMap(([first, last = first]) => {
      if (first === position && last === position) return [];
      const [from, to] = [first > position ? first - 1 : first, last >= position ? last - 1 : last];
      return from === to ? `${from}` : `${from}${inside.includes('–') ? '–' : '-'}${to}`;
    });
    return `[${parts.join(', ') || '?'}]`;
  });

/** The text, written when the library was `before`, without the papers that have left it since. */
export const renumberedSince = (
  text: string,
  before: readonly LibraryEntry[],
  now: readonly LibraryEntry[],
): string => {
  let [library, mended] = [before, text];
  // Papers join at the end, so those that stayed lead the list, in their old order.
  for (let at = 0; at < library.length; ) {
    if (library[at].title === now[at]?.title) at++;
    else [library, mended] = [library.toSpliced(at, 1), renumbered(mended, library, at + 1)];
  }
  return mended;
};

/** The section in Markdown, followed by the papers that it cites. */
export function withReferences(text: string, library: readonly LibraryEntry[]): string {
  const references = citedIn(text, library).map((number) => {
    const { title, link } = library[number - 1];
    const address = /^https?:\/\/[^\s<>]+$/.test(link) ? ` <${link}>` : '';
    return `[${number}] ${title.replace(/[\\`*_~[\]<]/g, '\\$&')}${address}`;
  });
  return references.length > 0 ? [text.trimEnd(), '## References', ...references].join('\n\n') : text;
}
