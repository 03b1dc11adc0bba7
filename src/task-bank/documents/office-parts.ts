import type { Entries } from './archive.ts';
import { type Element, findAll, textOf, xmlAt } from './office-xml.ts';

const CHART = /\/charts\/chart[^/]*\.xml$/;
const SIDE_TEXT =
  /^word\/(header|footer|comments)\d*\.xml$|\/diagrams\/data\d*\.xml$|^xl\/(drawings\/|comments).*\.xml$/;

/** The text that Word, Excel and PowerPoint keep outside the body: charts, diagrams, headers and comments. */
export function sideTexts(entries: Entries): string[] {
  return [...entries.keys()].flatMap((path) => {
    if (!CHART.test(path) && !SIDE_TEXT.test(path)) return [];
    const text = (CHART.test(path) ? describeChart : textOf)(xmlAt(entries, path));
    return text ? `[${path}]\n${text}` : [];
  });
}

export const pictures = (entries: Entries): [string, Uint8Array][] =>
  [...entries].filter(([path]) => path.includes('/media/'));

function describeChart(chart: Element): string {
  const kinds = findAll(chart, 'plotArea').flatMap(({ children }) => children.map(({ tag }) => tag));
  const series = findAll(chart, 'ser').map(({ children }) => children.map(describeData).filter(Boolean).join('; '));
  return [
    `Chart: ${kinds.filter((kind) => kind.endsWith('Chart')).join(', ')}`,
    ...findAll(chart, 'title').map((title) => `Title: ${textOf(title)}`),
    ...series.map((line) => `Series: ${line}`),
  ].join('\n');
}

/** The cells that a series draws on, and the values that were saved with it. */
function describeData(data: Element): string {
  const values = [...findAll(data, 'f'), ...findAll(data, 'v')].map(({ text }) => text);
  return values.length > 0 ? `${data.tag} ${values.join(', ')}` : '';
}
