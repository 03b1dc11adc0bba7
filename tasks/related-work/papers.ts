export type Paper = { title: string; link: string; abstract: string };

export const RESULTS = 10;

/** Gives the best matches first: one more than are shown, since the paper being written is left out. */
export type PaperSearch = (query: string, signal: AbortSignal) => Promise<Paper[]>;

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

export const sameTitle = (a: string, b: string): boolean => {
  const key = (title: string): string => title.toLowerCase().replace(/[^\p{L}\d]/gu, '');
  return key(a) === key(b);
};
