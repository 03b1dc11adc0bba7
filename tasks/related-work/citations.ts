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
