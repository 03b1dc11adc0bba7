import { diffArrays } from 'diff';

/** Replaces the characters from `from` up to `to`. */
export interface Edit {
  from: number;
  to: number;
  insert: string;
}

/** Texts that differ by more than this are taken as rewritten, which bounds the time of a comparison. */
const MOST_DIFFERENCES = 1000;

/** Lines and sentences. What parts them is a piece too, so that changes to neighbours do not touch. */
const piecesOf = (text: string): string[] => text.split(/(\n|(?<=[.!?]) )/).filter(Boolean);

/** In order, by their places in `before`. */
export function editsBetween(before: string, after: string): Edit[] {
  const parts = diffArrays(piecesOf(before), piecesOf(after), { maxEditLength: MOST_DIFFERENCES });
  if (!parts) return [{ from: 0, to: before.length, insert: after }];
  const edits: Edit[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    const text = value.join('');
    if (added || removed) {
      if (edits.at(-1)?.to !== at) edits.push({ from: at, to: at, insert: '' });
      const edit = edits[edits.length - 1];
      if (added) edit.insert += text;
      else edit.to += text.length;
    }
    if (!added) at += text.length;
  }
  return edits;
}

/** New text at one place goes in this order: lines above, sentences before, the rest, sentences after, lines below. */
const PLACES = [/^(?!\n).*\n$/s, /^(?![\n ]).* $/s, /^(?![\n ])/, /^ /, /^\n/];
const placeOf = ({ insert }: Edit): number => PLACES.findIndex((pattern) => pattern.test(insert));
const inOrder = (a: Edit, b: Edit): number => a.from - b.from || a.to - b.to || placeOf(a) - placeOf(b);

/** Edits that meet do not clash if one only adds a line or a sentence of its own. */
function clash(one: Edit, other: Edit): boolean {
  const [a, b] = [one, other].sort(inOrder);
  if (a.to !== b.from) return a.to > b.from;
  const [before, after] = [a, b].map(({ from, to, insert }) => (from === to ? insert : ''));
  // One addition that goes on from the other is the same line, further typed.
  const [shorter, longer] = [before.trim(), after.trim()].sort((x, y) => x.length - y.length);
  if (shorter && longer.startsWith(shorter)) return true;
  return !/[\n ]$/.test(before) && !/^[\n ]/.test(after);
}

const same = (a: Edit, b: Edit): boolean => a.from === b.from && a.to === b.to && a.insert === b.insert;

/** Both sides' changes to `base`. Where they changed one line or sentence in different ways, ours stands. */
export function combine(base: string, ours: string, theirs: string): { text: string; leftOut: Edit[] } {
  const mine = editsBetween(base, ours);
  const others = editsBetween(base, theirs).filter((edit) => !mine.some((own) => same(own, edit)));
  const apart = others.filter((edit) => !mine.some((own) => clash(own, edit)));
  let [text, at] = ['', 0];
  for (const { from, to, insert } of [...mine, ...apart].sort(inOrder)) {
    text += base.slice(at, from) + insert;
    at = to;
  }
  return { text: text + base.slice(at), leftOut: others.filter((edit) => !apart.includes(edit)) };
}

/** Nothing, if either side's change would be lost. */
export function merge(base: string, ours: string, theirs: string): string | undefined {
  const { text, leftOut } = combine(base, ours, theirs);
  return leftOut.length === 0 ? text : undefined;
}

/** Loses neither side's words: where both changed a passage, ours stands and theirs is added at the end. */
export function mergeKeepingBoth(base: string, ours: string, theirs: string): string {
  const { text, leftOut } = combine(base, ours, theirs);
  return [text, ...leftOut.map(({ insert }) => insert.trim()).filter(Boolean)].join('\n\n');
}
