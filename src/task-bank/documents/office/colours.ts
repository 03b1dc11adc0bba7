import { type Box, type Colour, colourOf, overlap, WHITE } from '../visibility.ts';
import type { OfficePart } from './package.ts';
import { child, type Element, findAll, NONE } from './xml.ts';

/* The colours of text and of what lies behind it. Each is undefined where it is not one plain colour that we can tell. */

function themeColour(theme: Element, name = ''): Colour | undefined {
  const [{ attributes } = NONE] = child(theme, 'themeElements', 'clrScheme', name).children;
  return colourOf(attributes.lastClr ?? attributes.val);
}

/** What shows behind Word's text, given the `shd` elements that apply, nearest first, and what lies below them all. */
export function shadedBy(shadings: Element[], below: Colour | undefined): Colour | undefined {
  for (const { attributes } of shadings) {
    const { val: pattern = 'clear', fill = 'auto' } = attributes;
    if (pattern !== 'clear' && pattern !== 'nil') return undefined;
    if (pattern === 'clear' && fill !== 'auto') return colourOf(fill);
  }
  return below;
}

/** A Word document's paper, unless a drawing may lie between it and the text. */
export function paperOf(document: OfficePart): Colour | undefined {
  const isBehindText = ({ attributes: { behindDoc, style = '' }, children }: Element): boolean =>
    behindDoc === '1' || behindDoc === 'true' || /z-index: *-/.test(style) || children.some(isBehindText);
  const parts = [document, ...document.allRelated('header'), ...document.allRelated('footer')];
  const background = child(document.xml, 'background');
  if (background.children.length > 0 || parts.some(({ xml }) => isBehindText(xml))) return undefined;
  return colourOf(background.attributes.color) ?? WHITE;
}

const EXCEL_THEME = 'lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink'.split(' ');
/** The black and white of Excel's old palette. */
const EXCEL_PALETTE: Record<string, string> = { 0: '000000', 1: 'FFFFFF', 8: '000000', 9: 'FFFFFF' };

export function excelColour({ attributes }: Element, theme: Element): Colour | undefined {
  const { rgb, theme: place, indexed = '', tint = '0' } = attributes;
  const colour = place ? themeColour(theme, EXCEL_THEME[Number(place)]) : colourOf(rgb ?? EXCEL_PALETTE[indexed]);
  const share = Number(tint);
  return colour?.map((value) => value + share * (share > 0 ? 255 - value : value));
}

export function excelFill(fill: Element, theme: Element): Colour | undefined {
  const pattern = child(fill, 'patternFill');
  const { patternType = 'none' } = pattern.attributes;
  if (patternType === 'solid') return excelColour(child(pattern, 'fgColor'), theme);
  return patternType === 'none' && child(fill, 'gradientFill') === NONE ? WHITE : undefined;
}

const SHAPES = ['sp', 'pic', 'grpSp', 'graphicFrame', 'cxnSp'];

/** The fill that a shape or a table's cell sets, or takes from its style. */
function fillOf(holder: Element): Element | undefined {
  const own = [...child(holder, 'spPr').children, ...child(holder, 'tcPr').children];
  const fill = own.find(({ tag }) => tag.endsWith('Fill'));
  if (fill) return fill.tag === 'noFill' ? undefined : fill;
  return Number(child(holder, 'style', 'fillRef').attributes.idx) > 0 ? NONE : undefined;
}

/** Nothing for a shape that is turned, or that takes its place from the layout. */
function boxOf(shape: Element): Box | undefined {
  const frame = [shape, child(shape, 'spPr'), child(shape, 'grpSpPr')]
    .map((holder) => child(holder, 'xfrm'))
    .find((each) => each !== NONE);
  if (!frame || Number(frame.attributes.rot)) return undefined;
  const { x, y, cx, cy } = { ...child(frame, 'off').attributes, ...child(frame, 'ext').attributes };
  const box: Box = [Number(x), Number(y), Number(x) + Number(cx), Number(y) + Number(cy)];
  return box.some(Number.isNaN) ? undefined : box;
}

/** Where a slide's shapes lie, and on what. */
export class SlideCanvas {
  readonly #size: Element;
  readonly #theme: Element;
  /** From the roles that shapes name, such as `bg1`, to the theme's colours. */
  readonly #roles: Element;
  /** The slide, its layout and its master. */
  readonly #layers: Element[];
  /** Those outside groups, whose places are measured on the slide. */
  readonly #shapes: Set<Element>;
  /** The places of the shapes that may hide the slide's background. */
  readonly #painted: (Box | undefined)[];

  constructor(presentation: OfficePart, slide: OfficePart, layout: OfficePart, master: OfficePart) {
    this.#size = child(presentation.xml, 'sldSz');
    this.#theme = master.related('theme').xml;
    const overrides = [slide, layout].flatMap(({ xml }) => findAll(child(xml, 'clrMapOvr'), 'overrideClrMapping'));
    this.#roles = overrides[0] ?? child(master.xml, 'clrMap');
    this.#layers = [slide, layout, master].map(({ xml }) => child(xml, 'cSld'));
    const shapes = this.#layers.map((layer) => findAll(layer, ...SHAPES));
    this.#shapes = new Set(shapes[0]);
    this.#painted = shapes
      .flat()
      .filter((shape) => shape.tag !== 'sp' || fillOf(shape))
      .map(boxOf);
  }

  isOffSlide(shape: Element): boolean {
    const box = this.#shapes.has(shape) && boxOf(shape);
    const { cx, cy } = this.#size.attributes;
    return !!box && !!cx && !overlap(box, [0, 0, Number(cx), Number(cy)]);
  }

  /** The colour within a `solidFill` or a `bgRef`, unless it is lightened, darkened or seen through. */
  colourIn({ children: [{ tag, attributes, children } = NONE] }: Element): Colour | undefined {
    const { val = '' } = attributes;
    if (children.length > 0) return undefined;
    if (tag === 'schemeClr') return themeColour(this.#theme, this.#roles.attributes[val] ?? val);
    return tag === 'srgbClr' ? colourOf(val) : undefined;
  }

  /** What lies behind the text of a shape or a table's cell. */
  backgroundOf(holder: Element): Colour | undefined {
    const fill = fillOf(holder);
    if (fill) return fill.tag === 'solidFill' ? this.colourIn(fill) : undefined;
    const box = boxOf(holder);
    if (!this.#shapes.has(holder) || this.#painted.some((other) => !box || !other || overlap(box, other)))
      return undefined;
    const [background] = this.#layers.flatMap((layer) => child(layer, 'bg').children);
    if (!background) return WHITE;
    if (background.tag === 'bgPr') return this.colourIn(child(background, 'solidFill'));
    const styles = child(this.#theme, 'themeElements', 'fmtScheme', 'bgFillStyleLst').children;
    const style = styles[Number(background.attributes.idx) - 1001] ?? NONE;
    return style.tag === 'solidFill' && style.children[0]?.children.length === 0
      ? this.colourIn(background)
      : undefined;
  }
}
