import { create, type Font } from 'fontkit';
import { LRUCache } from 'lru-cache';

const WEIGHTS = { regular: 420, bold: 660 };

export interface TextStyle {
  size: number;
  weight: keyof typeof WEIGHTS;
  color: string;
  /** Longer text loses its middle to an ellipsis. The end stays, since it often tells two versions apart. */
  maxWidth?: number;
}

export interface TextLine {
  width: number;
  /** The SVG of the line, whose baseline starts at this point. */
  at(x: number, y: number): string;
}

interface Glyph {
  outline: string;
  /** In ems. */
  advance: number;
  unitsPerEm: number;
}

/** Turns text into outlines, so that a picture needs no font on the machine, and the width of each line is known. */
export class SvgText {
  readonly #fonts: Record<TextStyle['weight'], Font[]>;
  /** Most lines recur from picture to picture, and laying them out is most of the main thread's work. */
  readonly #laidOut = new LRUCache<string, Glyph[]>({ max: 200 });

  constructor(files: Uint8Array[]) {
    const fonts = files.map((file) => create(file) as Font);
    const inWeight = (wght: number): Font[] => fonts.map((font) => font.getVariation({ wght }));
    this.#fonts = { regular: inWeight(WEIGHTS.regular), bold: inWeight(WEIGHTS.bold) };
  }

  /** The first text whose letters are all in the font, or else the last. Symbols that it lacks, such as emoji, do not count. */
  firstReadable(...texts: string[]): string {
    const isReadable = (text: string): boolean =>
      text
        .normalize('NFKC')
        .match(/[\p{L}\p{N}]/gu)
        ?.every((letter) => this.#fontFor(letter, 'regular')) ?? false;
    return texts.find(isReadable) ?? texts[texts.length - 1];
  }

  line(text: string, { size, weight, color, maxWidth = Number.POSITIVE_INFINITY }: TextStyle): TextLine {
    const widthOf = (glyphs: Glyph[]): number => size * glyphs.reduce((sum, { advance }) => sum + advance, 0);
    const glyphs = this.#glyphsOf(text, weight);
    if (widthOf(glyphs) > maxWidth) {
      const ellipsis = this.#glyphsOf('…', weight);
      const end: Glyph[] = [];
      while (widthOf([...glyphs.slice(-1), ...end]) < maxWidth / 3) end.unshift(...glyphs.splice(-1));
      const room = maxWidth - widthOf([...ellipsis, ...end]);
      while (glyphs.length > 0 && (widthOf(glyphs) > room || !glyphs.at(-1)?.outline)) glyphs.pop();
      glyphs.push(...ellipsis, ...end);
    }
    const paths = glyphs.map(({ outline, unitsPerEm }, index) => {
      const [left, scale] = [widthOf(glyphs.slice(0, index)), size / unitsPerEm];
      return outline && `<path transform="translate(${left}) scale(${scale} ${-scale})" d="${outline}"/>`;
    });
    return {
      width: widthOf(glyphs),
      at: (x, y) => `<g fill="${color}" transform="translate(${x} ${y})">${paths.join('')}</g>`,
    };
  }

  #fontFor(character: string, weight: TextStyle['weight']): Font | undefined {
    return this.#fonts[weight].find((font) => font.hasGlyphForCodePoint(character.codePointAt(0) as number));
  }

  #glyphsOf(text: string, weight: TextStyle['weight']): Glyph[] {
    const key = `${weight} ${text}`;
    const glyphs = this.#laidOut.get(key) ?? this.#layOut(text, weight);
    this.#laidOut.set(key, glyphs);
    return [...glyphs];
  }

  /** Neighbours from one file are laid out together, which kerns them. */
  #layOut(text: string, weight: TextStyle['weight']): Glyph[] {
    const drawable = [...text.normalize('NFKC')].filter((character) => this.#fontFor(character, weight));
    const runs: { font: Font; text: string }[] = [];
    for (const character of drawable.join('').replace(/ +/g, ' ').trim()) {
      const [font, last] = [this.#fontFor(character, weight) as Font, runs.at(-1)];
      if (last?.font === font) last.text += character;
      else runs.push({ font, text: character });
    }
    return runs.flatMap(({ font, text }) => {
      const { unitsPerEm } = font;
      const { glyphs, positions } = font.layout(text);
      return glyphs.map(({ path }, at) => ({
        outline: path.toSVG(),
        advance: positions[at].xAdvance / unitsPerEm,
        unitsPerEm,
      }));
    });
  }
}
