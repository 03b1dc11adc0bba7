import { joined, labelled, lines, type Span, tableRow, writeSpans } from '../notation.ts';
import { type Colour, HIDDEN_BY, hiddenMarks } from '../visibility.ts';
import { type CellLookup, writeChart } from './charts.ts';
import type { SlideCanvas } from './colours.ts';
import { writeEquation } from './equations.ts';
import { numeral } from './numerals.ts';
import type { OfficePart } from './package.ts';
import { inFont } from './symbols.ts';
import { child, childrenOf, type Element, find, findAll, indexBy, isTrue, NONE } from './xml.ts';

/** What the format that holds a drawing adds to it. */
export interface Host {
  part: OfficePart;
  /** Word's text boxes hold Word's paragraphs. */
  readTextBox?(content: Element): string;
  /** A workbook's charts draw on its cells. */
  lookUp?: CellLookup;
  /** The list styles that a slide's placeholder inherits, nearest first. */
  listStylesOf?(shape: Element): Element[];
  canvas?: SlideCanvas;
}

/** Shapes, pictures, tables, charts and diagrams, which the three formats share (DrawingML, and the older VML). */
export function writeDrawing(element: Element, host: Host): string {
  const { part } = host;
  const { attributes } = element;
  const within = (): string => lines(element.children.map((each) => writeDrawing(each, host)));
  switch (element.tag) {
    case 'sp':
    case 'wsp':
    case 'cxnSp':
    case 'pic':
    case 'grpSp':
    case 'graphicFrame':
    case 'inline':
    case 'anchor': {
      const text = describeShape(element, lines([writeTextOf(element, host), within()]));
      return host.canvas?.isOffSlide(element) ? labelled(HIDDEN_BY.place, text) : text;
    }
    case 'txBody':
      return '';
    case 'txbxContent':
      return labelled('Text box', host.readTextBox?.(element));
    case 'textpath':
      return labelled('WordArt or watermark', attributes.string);
    case 'blip':
    case 'imagedata': {
      const id = attributes['r:embed'] ?? attributes['r:id'] ?? attributes['r:link'];
      return id || element.tag === 'blip' ? `[Picture ${part.attach(id)}]` : '';
    }
    case 'tbl':
      return writeTable(element, host);
    case 'chart':
      return writeChart(part.follow(attributes['r:id']).xml, host.lookUp);
    case 'relIds':
      return writeDiagram(part.follow(attributes['r:dm']));
    case 'oleObj':
    case 'OLEObject':
    case 'oleObject':
      return lines([`[Embedded object ${part.attach(attributes['r:id'])}]`, within()]);
    case 'videoFile':
    case 'audioFile':
    case 'quickTimeFile':
    case 'wavAudioFile':
      return '[Video or sound, not shown]';
    case 'contentPart':
      return '[Handwriting, not shown]';
    case 'control': {
      const { objectType, checked, fmlaLink } = part.follow(attributes['r:id']).xml.attributes;
      return labelled(
        'Form control, not shown',
        joined(', ', [attributes.name ?? 'no name', objectType, checked, fmlaLink]),
      );
    }
    case 'graphicData':
      return within() || '[Drawing, not shown]';
    default:
      return within();
  }
}

function describeShape(shape: Element, content: string): string {
  const properties = [shape, ...shape.children.filter(({ tag }) => tag.startsWith('nv'))];
  const [{ attributes } = NONE] = properties.flatMap(({ children }) =>
    children.filter(({ tag }) => tag === 'cNvPr' || tag === 'docPr'),
  );
  const text = joined(' ', [content || outlineOf(shape), labelled('Alt text', attributes.descr)]);
  // A form control's shape is saved as hidden, since the control is drawn in its place.
  return isTrue(attributes.hidden) && !properties.some((each) => find(each, 'compatExt') !== NONE)
    ? labelled('hidden', text)
    : text;
}

/** Plain boxes and rules are decoration, but an arrow or a free-form drawing may carry meaning. */
function outlineOf(shape: Element): string {
  const look = child(shape, 'spPr');
  if (child(look, 'custGeom') !== NONE) return '[Free-form shape, not shown]';
  const hasHead = findAll(look, 'headEnd', 'tailEnd').some(({ attributes: { type = 'none' } }) => type !== 'none');
  const kind = hasHead ? 'arrow' : (child(look, 'prstGeom').attributes.prst ?? 'rect');
  return /^(rect|roundRect|line)$/.test(kind) ? '' : `[Shape: ${kind}]`;
}

/** The text of a shape or a table's cell. */
const writeTextOf = (holder: Element, host: Host): string =>
  writeParagraphs(child(holder, 'txBody'), host, host.listStylesOf?.(holder), host.canvas?.backgroundOf(holder));

export function writeParagraphs(body: Element, host: Host, listStyles: Element[] = [], background?: Colour): string {
  const counts: { scheme: string; count: number }[] = [];
  const paragraphs = childrenOf(body, 'p').map((paragraph) => {
    const own = child(paragraph, 'pPr');
    const depth = Math.min(8, Math.max(0, Number(own.attributes.lvl) || 0));
    const levels = [
      own,
      ...[child(body, 'lstStyle'), ...listStyles].map((style) => child(style, `lvl${depth + 1}pPr`)),
    ];
    const text = writeSpans(paragraph.children.map((run) => spanOf(run, child(own, 'defRPr'), host, background)));
    if (text.trim() === '') return '';
    const bullet = levels
      .flatMap(({ children }) => children)
      .find(({ tag }) => /^bu(None|AutoNum|Char|Blip)$/.test(tag));
    const { type = '', startAt = '1' } = bullet?.attributes ?? {};
    // A list goes on past deeper items, and starts again after anything else.
    const scheme = `${type} ${startAt}`;
    const count = counts[depth]?.scheme === scheme ? counts[depth].count + 1 : Number(startAt);
    counts.length = depth;
    counts[depth] = { scheme, count };
    const label =
      !bullet || bullet.tag === 'buNone' ? '' : bullet.tag === 'buAutoNum' ? `${autoNumber(type, count)} ` : '- ';
    return '  '.repeat(depth) + label + text;
  });
  return lines(paragraphs);
}

const NUMERALS: Record<string, string> = {
  alphaLc: 'lowerLetter',
  alphaUc: 'upperLetter',
  romanLc: 'lowerRoman',
  romanUc: 'upperRoman',
};

/** A scheme names the numerals and then the punctuation, as `alphaLcParenR` does for "a)". */
function autoNumber(scheme: string, count: number): string {
  const number = numeral(count, NUMERALS[scheme.slice(0, 7)]);
  if (scheme.endsWith('ParenBoth')) return `(${number})`;
  return number + (scheme.endsWith('ParenR') ? ')' : scheme.endsWith('Plain') ? '' : '.');
}

function spanOf(run: Element, defaults: Element, { part, canvas }: Host, background?: Colour): Span {
  if (run.tag === 'br') return { text: '\n' };
  if (run.tag === 'm') return { text: run.children.map(writeEquation).join('') };
  const properties = child(run, 'rPr');
  const { baseline = '0', strike = 'noStrike', b, i, sz } = { ...defaults.attributes, ...properties.attributes };
  const raised = Number.parseFloat(baseline);
  const signFont = child(properties, 'sym').attributes.typeface;
  const text = child(run, 't').text.replace(/[\uf020-\uf0ff]/g, (sign) => inFont(sign, signFont));
  const fill = [properties, defaults].flatMap(({ children }) => children).find(({ tag }) => tag.endsWith('Fill'));
  // Each of these shows the letters in a colour of its own.
  const standsOut = findAll(properties, 'highlight', 'hlinkClick', 'ln', 'outerShdw', 'glow').length > 0;
  const colour = fill?.tag === 'solidFill' && !standsOut ? canvas?.colourIn(fill) : undefined;
  const unseen = hiddenMarks({ colour, background, points: Number(sz) / 100 });
  return {
    text: inFont(text, child(properties, 'latin').attributes.typeface),
    script: raised > 0 ? 'super' : raised < 0 ? 'sub' : undefined,
    isBold: isTrue(b),
    isItalic: isTrue(i),
    marks: strike === 'noStrike' ? unseen : [...unseen, 'struck out'],
    link: part.addressOf(child(properties, 'hlinkClick').attributes['r:id']),
  };
}

function writeTable(table: Element, host: Host): string {
  const writeCell = (cell: Element): string => {
    if (isTrue(cell.attributes.hMerge)) return '[merged left]';
    return isTrue(cell.attributes.vMerge) ? '[merged up]' : writeTextOf(cell, host);
  };
  return lines(childrenOf(table, 'tr').map((row) => tableRow(childrenOf(row, 'tc').map(writeCell))));
}

/** SmartArt, as the outline that its author typed. */
function writeDiagram(part: OfficePart): string {
  const points = indexBy(childrenOf(child(part.xml, 'ptLst'), 'pt'), 'modelId');
  const below = new Map<string | undefined, (string | undefined)[]>();
  const links = childrenOf(child(part.xml, 'cxnLst'), 'cxn').map(({ attributes }) => attributes);
  for (const { type = 'parOf', srcId, destId } of links.sort((a, b) => Number(a.srcOrd) - Number(b.srcOrd)))
    if (type === 'parOf') below.set(srcId, [...(below.get(srcId) ?? []), destId]);
  // Each point is taken once, from the root down. Those that nothing leads to come last.
  const take = (id: string | undefined, depth: number): string[] => {
    const point = points.get(id);
    if (!point) return [];
    points.delete(id);
    const text = joined(' ', [
      writeParagraphs(child(point, 't'), { part }),
      writeDrawing(find(point, 'blip'), { part }),
    ]);
    const deeper = (below.get(id) ?? []).flatMap((next) => take(next, text ? depth + 1 : depth));
    return [text && `${'  '.repeat(depth)}- ${text}`, ...deeper];
  };
  const roots = [...points].flatMap(([id, { attributes }]) => (attributes.type === 'doc' ? [id] : []));
  const outline = [...roots, ...points.keys()].flatMap((id) => take(id, 0));
  return lines(['[Diagram, as an outline]', ...outline, '[End of diagram]']);
}
