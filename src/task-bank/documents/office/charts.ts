import { joined, labelled, lines } from '../notation.ts';
import { formatNumber } from './number-formats.ts';
import { child, childrenOf, type Element, find, findAll, indexBy, isTrue, NONE, valueAt } from './xml.ts';

/** A series' values by their position. A position that is absent is a gap. */
export type Points = Map<number, string>;

/** The cells that a reference such as `Sales!$B$2:$B$4` covers, if the workbook has them. */
export type CellLookup = (reference: string) => Points | undefined;

/** The columns of a series, with the word for each. */
const ROLES = new Map(
  Object.entries({ cat: 'categories', xVal: 'x', val: 'values', yVal: 'y', bubbleSize: 'sizes', size: 'sizes' }),
);
const AXES = new Map(
  Object.entries({ catAx: 'Category', dateAx: 'Date', valAx: 'Value', serAx: 'Series', axis: 'An' }),
);

interface Column {
  role: string;
  reference: string;
  points: Points;
}

/** A chart as its data: the classic kinds (ECMA-376, part 1, 21.2), and newer ones such as waterfalls. */
export function writeChart(space: Element, lookUp?: CellLookup): string {
  if (space === NONE) return '[Chart that is not in the file, and is not shown]';
  const is1904 = isTrue(valueAt(space, 'date1904'));
  const columnOf = (source: Element): Column => {
    const reference = find(source, 'f').text;
    const role = ROLES.get(source.attributes.type ?? source.tag) ?? 'values';
    return { role, reference, points: lookUp?.(reference) ?? savedPoints(source, is1904) };
  };
  const textOf = (holder: Element): string =>
    findAll(holder, 'p')
      .map((line) =>
        findAll(line, 't')
          .map(({ text }) => text)
          .join(''),
      )
      .join(' ')
      .trim() ||
    [...columnOf(holder).points.values()].join(' ') ||
    find(holder, 'v').text;
  const data = indexBy(findAll(child(space, 'chartData'), 'data'), 'id');

  const writeSeries = (series: Element): string => {
    const sources = data.get(valueAt(series, 'dataId')) ?? series;
    const columns = sources.children.filter(({ tag }) => ROLES.has(tag) || tag.endsWith('Dim')).map(columnOf);
    const origins = columns.map(({ role, reference }) => reference && `${role} ${reference}`);
    return lines([
      joined('; ', [`Series: ${textOf(child(series, 'tx')) || '(no name)'}`, ...origins]),
      writePoints(columns),
      ...childrenOf(series, 'trendline').map((line) => `Trend line: ${valueAt(line, 'trendlineType')}`),
      child(series, 'errBars') !== NONE && 'It has error bars, which are not shown',
      labelled('Labels', joined('; ', findAll(child(series, 'dLbls'), 'rich', 'datalabelsRange').map(textOf))),
    ]);
  };

  const chart = child(space, 'chart');
  const plot = child(chart, 'plotArea');
  const groups = plot.children.filter(({ tag }) => /Chart$|^plotAreaRegion$/.test(tag));
  const title = textOf(child(chart, 'title'));
  return lines([
    `[Chart: ${groups.map(kindOf).join(', ')}]`,
    title && `Title: ${title}`,
    ...plot.children
      .filter(({ tag }) => AXES.has(tag))
      .map((axis) => {
        const [least, most] = ['min', 'max'].map((end) => valueAt(axis, 'scaling', end));
        const facts = joined(', ', [
          textOf(child(axis, 'title')),
          least && `from ${least}`,
          most && `to ${most}`,
          valueAt(axis, 'scaling', 'logBase') && 'logarithmic',
        ]);
        return facts && `${AXES.get(axis.tag)} axis: ${facts}`;
      }),
    child(chart, 'legend') !== NONE && 'It has a legend',
    ...groups
      .flatMap(({ children }) => children.filter(({ tag }) => tag === 'ser' || tag === 'series'))
      .map(writeSeries),
    child(space, 'userShapes') !== NONE && 'Shapes are drawn on it, which are not shown',
    '[End of chart]',
  ]);
}

function kindOf(group: Element): string {
  const kind = valueAt(group, 'barDir') === 'col' ? 'column' : group.tag.replace(/Chart$/, '');
  const grouping = valueAt(group, 'grouping');
  return child(group, 'series').attributes.layoutId ?? joined(' ', [grouping !== 'standard' && grouping, kind]);
}

/** The copy of the data that is saved with the chart. Categories may have several levels, the innermost first. */
function savedPoints(source: Element, is1904: boolean): Points {
  const points: Points = new Map();
  const levels = findAll(source, 'lvl');
  for (const level of levels.length > 0 ? levels : [source]) {
    const shared = level.attributes.formatCode ?? find(level, 'formatCode').text;
    for (const point of findAll(level, 'pt')) {
      const [at, saved] = [Number(point.attributes.idx), (childrenOf(point, 'v')[0] ?? point).text];
      const format = point.attributes.formatCode ?? shared;
      const isNumber = format !== '' && saved.trim() !== '' && Number.isFinite(Number(saved));
      const shown = isNumber ? formatNumber(Number(saved), format, is1904) : saved;
      if (shown !== '') points.set(at, joined(' / ', [shown, points.get(at)]));
    }
  }
  return points;
}

/** Pairs each value with its own category, by position, so that a gap shifts nothing. */
function writePoints(columns: Column[]): string {
  const isLabel = ({ role }: Column): boolean => role === 'categories' || role === 'x';
  const labels = columns.find(isLabel)?.points;
  const values = columns.filter((column) => !isLabel(column));
  const positions = [...new Set(columns.flatMap(({ points }) => [...points.keys()]))].sort((a, b) => a - b);
  if (positions.length === 0) return 'Its values are not in the file';
  return positions
    .map((at, place) => {
      const skipped = at - (positions[place - 1] ?? -1) - 1;
      const label = labels?.get(at) ?? `point ${at + 1}`;
      const shown = values.map(({ points }) => points.get(at) ?? '(empty)').join(', size ');
      return `${skipped > 0 ? `(${skipped} empty) | ` : ''}${label}: ${shown}`;
    })
    .join(' | ');
}
