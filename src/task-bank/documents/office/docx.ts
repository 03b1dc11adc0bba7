import { joined, labelled, lines, type Span, tableRow, writeSpans } from '../notation.ts';
import { type Colour, colourOf, hiddenMarks, WHITE } from '../visibility.ts';
import { paperOf, shadedBy } from './colours.ts';
import { writeDrawing } from './drawings.ts';
import { writeEquation } from './equations.ts';
import { numeral } from './numerals.ts';
import type { OfficePart } from './package.ts';
import { inFont } from './symbols.ts';
import { inherited, WordNumbering, WordStyles } from './word-styles.ts';
import { child, childrenOf, type Element, find, findAll, indexBy, isOn, isTrue, NONE, valueAt } from './xml.ts';

const CHANGES = new Map(
  Object.entries({ ins: 'inserted', del: 'deleted', moveTo: 'moved here', moveFrom: 'moved away' }),
);
/** Index entries, bookmarks and the like, which show nothing. */
const SILENT_FIELD = /^(XE|TC|TA|RD|SET|ASK|PRIVATE|ADVANCE|ADDIN|HYPERLINK|)$/;
/** What was saved for these is true of one page only. */
const PAGE_FIELDS = new Map(Object.entries({ PAGE: '[page number]', NUMPAGES: '[number of pages]' }));
const PAGES: Record<string, string> = { default: '', first: ' of the first page', even: ' of even pages' };
const HIGHLIGHTS = new Map(Object.entries({ white: WHITE, black: [0, 0, 0] }));
const WIDEST_TABLE = 64;

/** What an element takes from those around it. */
interface Context {
  part: OfficePart;
  marks: string[];
  link?: string;
  /** The styles of the paragraph, nearest first. */
  styles: Element[];
  /** Behind the text, if it is known. */
  background?: Colour;
}

/** A complex field: an instruction, and then the result that a reader sees. Fields nest, and may span paragraphs. */
interface Field {
  instruction: string;
  form: Element;
  isInResult: boolean;
  hasResult: boolean;
}

export const readDocx = (document: OfficePart): string => new WordReader(document).read();

class WordReader {
  readonly #document: OfficePart;
  readonly #styles: WordStyles;
  readonly #numbering: WordNumbering;
  readonly #paper: Colour | undefined;
  #fields: Field[] = [];
  /** The labels of the notes and comments that the text has referred to so far, by their ids. */
  readonly #cited = {
    footnote: new Map<string, string>(),
    endnote: new Map<string, string>(),
    comment: new Map<string, string>(),
  };

  constructor(document: OfficePart) {
    this.#document = document;
    this.#paper = paperOf(document);
    this.#styles = new WordStyles(document.related('styles').xml);
    this.#numbering = new WordNumbering(document.related('numbering').xml, this.#styles);
  }

  read(): string {
    const body = this.#story(this.#document.xml, this.#document);
    return lines([
      body,
      ...this.#headers(),
      ...this.#notes('footnote'),
      ...this.#notes('endnote'),
      ...this.#comments(),
    ]);
  }

  /** The body, a header, a note or a text box. Each has its own fields. */
  #story(element: Element, part: OfficePart): string {
    const outer = this.#fields;
    this.#fields = [];
    const background = element.tag === 'txbxContent' ? undefined : this.#paper;
    const text = this.#blocks(element, { part, marks: [], styles: [], background });
    // A field that is never closed has taken what follows it for its instruction.
    const unclosed = this.#fields.filter(({ isInResult }) => !isInResult);
    this.#fields = outer;
    return lines([text, ...unclosed.map(({ instruction }) => labelled('field that is not closed', instruction))]);
  }

  #headers(): Set<string> {
    const hasEvenPages = isOn(child(this.#document.related('settings').xml, 'evenAndOddHeaders'));
    const sections = findAll(this.#document.xml, 'sectPr');
    const isUsed = { first: sections.some((section) => isOn(child(section, 'titlePg'))), even: hasEvenPages };
    const references = sections.flatMap(({ children }) => children.filter(({ tag }) => tag.endsWith('erReference')));
    return new Set(
      references.map(({ tag, attributes: { type = 'default', 'r:id': id } }) => {
        const part = this.#document.follow(id);
        const label = (tag === 'headerReference' ? 'Header' : 'Footer') + (PAGES[type] ?? '');
        const isHidden = (type === 'first' || type === 'even') && !isUsed[type];
        return labelled(isHidden ? `${label}, hidden` : label, this.#story(part.xml, part));
      }),
    );
  }

  #notes(kind: 'footnote' | 'endnote'): string[] {
    const part = this.#document.related(`${kind}s`);
    const notes = indexBy(childrenOf(part.xml, kind), 'id');
    return [...this.#cited[kind]].map(([id, label]) => labelled(label, this.#story(notes.get(id) ?? NONE, part)));
  }

  #comments(): string[] {
    const part = this.#document.related('comments');
    const threads = indexBy(this.#document.related('commentsExtended').xml.children, 'paraId');
    const comments = childrenOf(part.xml, 'comment');
    const keyOf = (comment: Element): string => findAll(comment, 'p').at(-1)?.attributes.paraId ?? '';
    const labels = new Map(comments.map((comment) => [keyOf(comment), this.#cite('comment', comment)]));
    return comments.map((comment) => {
      const { paraIdParent, done } = threads.get(keyOf(comment))?.attributes ?? {};
      const facts = [paraIdParent && `a reply to ${labels.get(paraIdParent)}`, isTrue(done) && 'resolved'];
      return labelled(joined(', ', [this.#cite('comment', comment), ...facts]), this.#story(comment, part));
    });
  }

  /** Notes are numbered in the order in which they are cited, whatever their ids. */
  #cite(kind: 'footnote' | 'endnote' | 'comment', { attributes: { id = '' } }: Element): string {
    const cited = this.#cited[kind];
    const label = cited.get(id) ?? `${kind} ${numeral(cited.size + 1, kind === 'endnote' ? 'lowerRoman' : 'decimal')}`;
    cited.set(id, label);
    return label;
  }

  #blocks(parent: Element, context: Context): string {
    return lines(
      parent.children.map((element) => {
        if (element.tag === 'p') return this.#paragraph(element, context);
        if (element.tag === 'tr') return this.#row(element, context);
        if (element.tag === 'tbl') return this.#table(element, context);
        if (element.tag === 'altChunk') return `[Embedded text ${context.part.attach(element.attributes['r:id'])}]`;
        if (/^(r|oMath|oMathPara)$/.test(element.tag)) return writeSpans(this.#spans(element, context));
        return isProperties(element) ? '' : this.#blocks(element, within(element, context));
      }),
    );
  }

  #table(table: Element, context: Context): string {
    // Which cells a table's style shades is not worked out.
    const shadings = this.#styles.chain(valueAt(table, 'tblPr', 'tblStyle')).flatMap((style) => findAll(style, 'shd'));
    const background = shadedBy([child(table, 'tblPr', 'shd')], shadings.length > 0 ? undefined : context.background);
    return lines(['[Table]', this.#blocks(table, { ...context, background }), '[End of table]']);
  }

  /** Every row has a cell for each column of the grid, so that values stay under their headings. */
  #row(row: Element, context: Context): string {
    const properties = child(row, 'trPr');
    const repeated = (text: string, count: number): string[] =>
      Array(Math.max(0, Math.min(count || 0, WIDEST_TABLE))).fill(text);
    const cells = findAll(row, 'tc').flatMap((cell) => {
      const format = child(cell, 'tcPr');
      const continues = (tag: string): boolean => child(format, tag) !== NONE && valueAt(format, tag) !== 'restart';
      const merged = continues('vMerge') ? '[merged up]' : continues('hMerge') && '[merged left]';
      const background = shadedBy([child(format, 'shd'), child(row, 'tblPrEx', 'shd')], context.background);
      const text = joined(' ', [merged, this.#blocks(cell, { ...context, background })]);
      return [text, ...repeated('[merged left]', Number(valueAt(format, 'gridSpan')) - 1)];
    });
    const [before, after] = ['gridBefore', 'gridAfter'].map((tag) => repeated('', Number(valueAt(properties, tag))));
    const marks = [...changesOf(properties), isOn(child(properties, 'hidden')) && 'hidden'];
    return joined(' ', [tableRow([...before, ...cells, ...after]), labelled('row', joined(', ', marks))]);
  }

  #paragraph(paragraph: Element, context: Context): string {
    const sources = this.#styles.of(paragraph);
    const styles = sources.slice(1);
    // A paragraph whose own mark is deleted or hidden takes no number from those that follow.
    const mark = child(paragraph, 'pPr');
    const isGone =
      findAll(child(mark, 'rPr'), 'del', 'moveFrom').length > 0 || isOn(inherited([mark, ...styles], 'rPr', 'vanish'));
    const label = isGone ? '' : this.#numbering.next(sources);
    const background = shadedBy([inherited(sources, 'pPr', 'shd')], context.background);
    const text = writeSpans(
      paragraph.children.flatMap((each) => this.#spans(each, { ...context, styles, background })),
    );
    const heading = headingLevel(sources);
    if (text.trim() === '') return /[\p{L}\d]/u.test(label) ? label.trimEnd() : '';
    return (heading ? `${'#'.repeat(heading)} ${label.trimStart()}` : label) + text;
  }

  #spans(element: Element, context: Context): Span[] {
    const { marks } = context;
    if (element.tag === 'r') return this.#run(element, context);
    if (element.tag === 'oMath' || element.tag === 'oMathPara') return [{ text: writeEquation(element), marks }];
    if (isProperties(element)) return [];
    const inner = within(element, context);
    const spans = element.children.flatMap((each) => this.#spans(each, inner));
    if (element.tag !== 'fldSimple') return spans;
    const { instr: instruction = '' } = element.attributes;
    const hasResult = spans.some(({ text }) => text !== '') && !PAGE_FIELDS.has(fieldName(instruction));
    return hasResult ? spans : [{ text: withoutResult({ instruction, form: NONE }), marks }];
  }

  #run(run: Element, context: Context): Span[] {
    const own = [run, ...this.#styles.chain(valueAt(run, 'rPr', 'rStyle'))];
    const property = (tag: string): Element => inherited([...own, ...context.styles], 'rPr', tag);
    const looks = {
      hidden: isOn(property('vanish')),
      'struck out': isOn(property('strike')) || isOn(property('dstrike')),
      highlighted: (valueAt(run, 'rPr', 'highlight') ?? 'none') !== 'none',
      underlined: (valueAt(run, 'rPr', 'u') ?? 'none') !== 'none' && !context.link,
    };
    const highlight = property('highlight').attributes.val ?? 'none';
    const unseen = hiddenMarks({
      colour: colourOf(property('color').attributes.val),
      background: highlight === 'none' ? shadedBy([property('shd')], context.background) : HIGHLIGHTS.get(highlight),
      points: Number(property('sz').attributes.val) / 2,
    });
    const alignment = property('vertAlign').attributes.val;
    const style: Omit<Span, 'text'> = {
      script: alignment === 'superscript' ? 'super' : alignment === 'subscript' ? 'sub' : undefined,
      // A heading's own weight is no emphasis.
      isBold: isOn(inherited(own, 'rPr', 'b')),
      isItalic: isOn(inherited(own, 'rPr', 'i')),
    };
    const marks = [...context.marks, ...Object.entries(looks).flatMap(([mark, applies]) => (applies ? mark : []))];
    return run.children.map((element) => {
      const isText = element.tag === 't' || element.tag === 'delText';
      const text = this.#throughFields(
        isText ? inFont(element.text, property('rFonts').attributes.ascii) : this.#runContent(element, context),
      );
      const link = context.link ?? this.#fields.map(({ instruction }) => linkOf(instruction)).find(Boolean);
      return isText || text.length === 1 ? { ...style, marks: [...unseen, ...marks], text, link } : { text, marks };
    });
  }

  /** Text within a field's instruction is part of the instruction, and is not seen. */
  #throughFields(text: string): string {
    if (text === '') return text;
    const unfinished = this.#fields.findLast(({ isInResult }) => !isInResult);
    if (unfinished) unfinished.instruction += text;
    const isPageNumber =
      PAGE_FIELDS.has(fieldName(this.#fields.at(-1)?.instruction ?? '')) && /^[\divxlc -]+$/i.test(text);
    if (unfinished || isPageNumber) return '';
    for (const field of this.#fields) field.hasResult = true;
    return text;
  }

  #runContent(element: Element, context: Context): string {
    const { tag, attributes } = element;
    switch (tag) {
      case 'tab':
      case 'ptab':
        return '\t';
      case 'br':
      case 'cr':
        return '\n';
      case 'noBreakHyphen':
        return '-';
      case 'sym':
      case 'symEx':
        return inFont(String.fromCodePoint(Number.parseInt(attributes.char ?? '', 16) || 0xfffd), attributes.font);
      case 'pgNum':
        return '[page number]';
      case 'instrText':
      case 'delInstrText':
        return this.#fields.some(({ isInResult }) => !isInResult) ? element.text : '';
      case 'fldChar':
        return this.#fieldBoundary(element);
      case 'footnoteReference':
        return `[${this.#cite('footnote', element)}]`;
      case 'endnoteReference':
        return `[${this.#cite('endnote', element)}]`;
      case 'commentReference':
        return `[${this.#cite('comment', element)}]`;
      case 'ruby': {
        const [base, guide] = ['rubyBase', 'rt'].map((side) => writeSpans(this.#spans(child(element, side), context)));
        return `${base}(${guide})`;
      }
      case 'drawing':
      case 'pict':
      case 'object':
      case 'contentPart': {
        const { part } = context;
        const text = writeDrawing(element, { part, readTextBox: (content) => this.#story(content, part) });
        return text || (find(element, 'rect').attributes.hr ? '---' : '[Drawing, not shown]');
      }
      default:
        return '';
    }
  }

  #fieldBoundary(boundary: Element): string {
    const { fldCharType } = boundary.attributes;
    const field = this.#fields.at(-1);
    if (fldCharType === 'begin')
      this.#fields.push({ instruction: '', form: child(boundary, 'ffData'), isInResult: false, hasResult: false });
    else if (field && fldCharType === 'separate') field.isInResult = true;
    else if (field) {
      this.#fields.pop();
      if (!field.hasResult) return withoutResult(field);
    }
    return '';
  }
}

const isProperties = ({ tag }: Element): boolean => /Pr(Ex)?$/.test(tag);

const changesOf = ({ children }: Element): string[] => children.flatMap(({ tag }) => CHANGES.get(tag) ?? []);

/** What a tracked change, a link or a content control passes on to its text. */
function within(element: Element, context: Context): Context {
  const { tag, attributes } = element;
  const mark = isOn(child(element, 'sdtPr', 'showingPlcHdr')) ? 'placeholder, not filled in' : CHANGES.get(tag);
  const link = tag === 'hyperlink' ? context.part.addressOf(attributes['r:id']) : linkOf(attributes.instr ?? '');
  return { ...context, marks: mark ? [...context.marks, mark] : context.marks, link: link ?? context.link };
}

function headingLevel(sources: Element[]): number {
  const outline = inherited(sources, 'pPr', 'outlineLvl').attributes.val;
  if (outline !== undefined) return /^[0-8]$/.test(outline) ? Number(outline) + 1 : 0;
  const name = valueAt(sources[1] ?? NONE, 'name') ?? valueAt(sources[0], 'pPr', 'pStyle') ?? '';
  return /^title$/i.test(name) ? 1 : Number(/^heading ?(\d)$/i.exec(name)?.[1] ?? 0);
}

const fieldName = (instruction: string): string => instruction.trim().split(/\s/, 1)[0].toUpperCase();

const linkOf = (instruction: string): string | undefined =>
  /^\s*HYPERLINK\s+"?([^"\\\s][^"]*)/i.exec(instruction)?.[1].trim();

/** What stands for a field that has no saved result. */
function withoutResult({ instruction, form }: Pick<Field, 'instruction' | 'form'>): string {
  const [box, list] = [child(form, 'checkBox'), child(form, 'ddList')];
  if (box !== NONE) return isOn(childrenOf(box, 'checked')[0] ?? child(box, 'default')) ? '☒' : '☐';
  const chosen = childrenOf(list, 'listEntry')[Number(valueAt(list, 'result') ?? valueAt(list, 'default') ?? 0)];
  if (chosen) return chosen.attributes.val ?? '';
  const name = fieldName(instruction);
  return PAGE_FIELDS.get(name) ?? (SILENT_FIELD.test(name) ? '' : labelled('field with no saved result', instruction));
}
