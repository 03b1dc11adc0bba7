import { numeral } from './numerals.ts';
import { inFont } from './symbols.ts';
import { child, childrenOf, type Element, indexBy, isOn, isTrue, NONE, valueAt } from './xml.ts';

export class WordStyles {
  readonly #byId: Map<string | undefined, Element>;
  readonly #defaultId: string | undefined;

  constructor(styles: Element) {
    const all = childrenOf(styles, 'style');
    this.#byId = indexBy(all, 'styleId');
    this.#defaultId = all.find(
      ({ attributes }) => attributes.type === 'paragraph' && isTrue(attributes.default),
    )?.attributes.styleId;
  }

  /** A style, and then those that it is based on. */
  chain(id: string | undefined): Element[] {
    const chain: Element[] = [];
    for (
      let style = id && this.#byId.get(id);
      style && !chain.includes(style);
      style = this.#byId.get(valueAt(style, 'basedOn') ?? '')
    )
      chain.push(style);
    return chain;
  }

  /** The paragraph itself and then its styles. Each holds `pPr` and `rPr`, and the first to set a property decides. */
  of(paragraph: Element): Element[] {
    return [paragraph, ...this.chain(valueAt(paragraph, 'pPr', 'pStyle') ?? this.#defaultId)];
  }
}

/** The property at `path`, from the first of `sources` that has it. */
export const inherited = (sources: Element[], ...path: string[]): Element =>
  sources.map((source) => child(source, ...path)).find((property) => property !== NONE) ?? NONE;

const LEVELS = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/** Counts list items and numbered headings as Word does (ECMA-376, part 1, 17.9). */
export class WordNumbering {
  readonly #styles: WordStyles;
  readonly #lists: Map<string | undefined, Element>;
  readonly #definitions: Map<string | undefined, Element>;
  /** Lists that share a definition share its counters. */
  readonly #counters = new Map<Element, (number | undefined)[]>();
  /** An override restarts its level once, where its list first uses it. */
  readonly #usedOverrides = new Set<Element>();

  constructor(numbering: Element, styles: WordStyles) {
    this.#styles = styles;
    this.#lists = indexBy(childrenOf(numbering, 'num'), 'numId');
    this.#definitions = indexBy(childrenOf(numbering, 'abstractNum'), 'abstractNumId');
  }

  /** Counts the paragraph, and gives its indented number or bullet. `sources` are the paragraph and its styles. */
  next(sources: Element[]): string {
    const list = this.#lists.get(inherited(sources, 'pPr', 'numPr', 'numId').attributes.val ?? '');
    if (!list || list.attributes.numId === '0') return '';
    const definition = this.#definitionOf(list);
    const overrides = indexBy(childrenOf(list, 'lvlOverride'), 'ilvl');
    const defined = indexBy(childrenOf(definition, 'lvl'), 'ilvl');
    const overrideAt = (depth: number): Element => overrides.get(String(depth)) ?? NONE;
    const levels = LEVELS.map((at) => childrenOf(overrideAt(at), 'lvl')[0] ?? defined.get(String(at)) ?? NONE);
    const startAt = (depth: number): number =>
      Number(valueAt(overrideAt(depth), 'startOverride') ?? valueAt(levels[depth], 'start') ?? 0);

    const depth = depthOf(sources, levels);
    if (!levels[depth]) return '';
    const counters = this.#counters.get(definition) ?? [];
    this.#counters.set(definition, counters);
    const restart = child(overrideAt(depth), 'startOverride');
    if (restart !== NONE && !this.#usedOverrides.has(restart)) counters[depth] = undefined;
    this.#usedOverrides.add(restart);
    for (const at of LEVELS) {
      if (at < depth) counters[at] ??= startAt(at);
      else if (at === depth) counters[at] = (counters[at] ?? startAt(at) - 1) + 1;
      else if (depth < Number(valueAt(levels[at], 'lvlRestart') ?? at)) counters[at] = undefined;
    }
    const label = labelOf(
      levels,
      depth,
      LEVELS.map((at) => counters[at] ?? startAt(at)),
    );
    return label && `${'  '.repeat(depth)}${label} `;
  }

  /** A definition may only name a list style, whose own list has the levels. */
  #definitionOf(list: Element): Element {
    const own = (of = NONE): Element | undefined => this.#definitions.get(valueAt(of, 'abstractNumId'));
    const definition = own(list) ?? NONE;
    const style = this.#styles.chain(valueAt(definition, 'numStyleLink'));
    return own(this.#lists.get(inherited(style, 'pPr', 'numPr', 'numId').attributes.val)) ?? definition;
  }
}

function depthOf(sources: Element[], levels: Element[]): number {
  for (const source of sources) {
    const { styleId } = source.attributes;
    const linked = styleId ? levels.findIndex((level) => valueAt(level, 'pStyle') === styleId) : -1;
    const stated = linked >= 0 ? linked : valueAt(source, 'pPr', 'numPr', 'ilvl');
    if (stated !== undefined) return Number(stated);
  }
  return 0;
}

function labelOf(levels: Element[], depth: number, counts: number[]): string {
  const level = levels[depth];
  const pattern = valueAt(level, 'lvlText') ?? '';
  // A bullet matters only if it is a tick, a cross or a box.
  if (valueAt(level, 'numFmt') === 'bullet')
    return inFont(pattern, child(level, 'rPr', 'rFonts').attributes.ascii).match(/[☐☑☒✓✔✗✘]/)?.[0] ?? '-';
  return pattern.replace(/%([1-9])/g, (_, place) => {
    const format = valueAt(levels[place - 1], 'numFmt');
    return numeral(counts[place - 1], isOn(child(level, 'isLgl')) && format !== 'decimalZero' ? 'decimal' : format);
  });
}
