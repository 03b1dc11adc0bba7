/* How every reader writes what plain text lacks. The judges' prompt explains it, so a change here changes its version. */

/** A stretch of text in one style. */
export interface Span {
  text: string;
  script?: 'super' | 'sub';
  isBold?: boolean;
  isItalic?: boolean;
  /** Labels such as `hidden` or `struck out`, outermost first. */
  marks?: string[];
  link?: string;
}

/** Drops what is blank, and joins the rest. */
export const joined = (separator: string, pieces: (string | false | undefined)[]): string =>
  pieces.filter((piece) => piece && piece.trim() !== '').join(separator);

export const lines = (pieces: (string | false | undefined)[]): string => joined('\n', pieces);

/** Writes `[label: text]`, or nothing if the text is blank. */
export const labelled = (label: string, text = ''): string => (text.trim() ? `[${label}: ${text.trim()}]` : '');

export const tableRow = (cells: string[]): string =>
  `| ${cells.map((cell) => cell.trim().replaceAll('|', '\\|').replace(/\n+/g, '<br>')).join(' | ')} |`;

/** In brackets, unless it is one number or one letter. */
export const grouped = (text: string): string => (/^(\d+(\.\d+)?|\p{L})$/u.test(text) ? text : `(${text})`);

/** Programs split text at any point, so neighbours of one style are joined before they are marked. */
export function writeSpans(spans: Span[]): string {
  const merged: Span[] = [];
  for (const span of spans.filter(({ text }) => text !== '')) {
    const last = merged.at(-1);
    if (last && styleKey(last) === styleKey(span)) last.text += span.text;
    else merged.push({ ...span });
  }
  return merged.map((span, at) => writeSpan(span, merged[at + 1]?.text ?? '')).join('');
}

const styleKey = ({ script, isBold, isItalic, marks = [], link }: Span): string =>
  [script, !isBold, !isItalic, link, ...marks].join();

function writeSpan({ text, script, isBold, isItalic, marks = [], link }: Span, following: string): string {
  let core = text.trim();
  if (core === '') return text;
  const [before, after] = [text.slice(0, text.indexOf(core)), text.slice(text.trimEnd().length)];
  if (script) {
    const runsOn = /^([\p{L}\d]|[.,]\d)/u.test(after + following);
    core = (script === 'super' ? '^' : '_') + (runsOn ? `(${core})` : grouped(core));
  } else {
    const stars = '*'.repeat((isBold ? 2 : 0) + (isItalic ? 1 : 0));
    core = stars + core + stars;
  }
  if (link && link !== text.trim()) core = `[${core}](${link})`;
  return before + marks.reduceRight((inner, mark) => labelled(mark, inner), core) + after;
}
