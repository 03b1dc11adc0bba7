import {
  useMode as addMode,
  clampChroma,
  formatHex,
  modeLrgb,
  modeOklch,
  modeRgb,
  type Oklch,
  wcagContrast,
} from 'culori/fn';
import type { AccentColors, ThemeName } from './branding.ts';

addMode(modeRgb);
addMode(modeLrgb);
const toOklch = addMode(modeOklch);

interface Theme {
  /** The backgrounds in the site's theme.css. */
  surfaces: string[];
  onAccent: string;
  /** Which way lightness moves to stand out from the surfaces. */
  direction: 1 | -1;
  textContrast: number;
  wash: { lightness: number; mostChroma: number };
  faded: { lightness: number; mostChroma: number };
}

const THEMES: Record<ThemeName, Theme> = {
  light: {
    surfaces: ['#f8f8f6', '#ffffff', '#efefec', '#fcf2dc', '#e1f3e8', '#fdeae8'],
    onAccent: '#ffffff',
    direction: -1,
    textContrast: 4.5,
    wash: { lightness: 0.952, mostChroma: 0.02 },
    faded: { lightness: 0.8, mostChroma: 0.075 },
  },
  dark: {
    surfaces: ['#0e1116', '#161a22', '#1f2530', '#2c2412', '#132b1e', '#371917'],
    onAccent: '#0e1116',
    direction: 1,
    // WCAG's 4.5 is hard to read on a dark page.
    textContrast: 6.5,
    wash: { lightness: 0.265, mostChroma: 0.045 },
    faded: { lightness: 0.44, mostChroma: 0.085 },
  },
};

/** What WCAG AA asks of neighbouring parts of a graphic. */
const GRAPHIC_CONTRAST = 3;
const LIGHTNESS_STEP = 0.004;

/** `#rrggbb` in lower case, from three or six hexadecimal digits with or without `#`. */
export function parseHexColor(text: string): string | undefined {
  const digits = /^#?([0-9a-f]{3}|[0-9a-f]{6})$/i.exec(text.trim())?.[1].toLowerCase();
  return digits && `#${digits.length === 3 ? digits.replace(/./g, '$&$&') : digits}`;
}

/**
 * Colours of the accent's hue that meet WCAG AA in each theme. An accent that is readable already is kept as it is.
 *
 * @example
 * accentColors('#ffee88').light.accent; // a dark yellow
 */
export const accentColors = (accent: string): Record<ThemeName, AccentColors> => ({
  light: colorsIn(THEMES.light, accent),
  dark: colorsIn(THEMES.dark, accent),
});

function colorsIn(theme: Theme, chosen: string): AccentColors {
  const { surfaces, onAccent, direction, textContrast } = theme;
  const base = toOklch(chosen) as Oklch;
  const tint = ({ lightness, mostChroma }: Theme['wash']): Oklch => ({
    ...base,
    l: lightness,
    c: Math.min(base.c, mostChroma),
  });
  const wash = hexOf(tint(theme.wash));
  const accent = withContrast(base, [...surfaces, wash], textContrast, direction);
  const faded = withContrast(tint(theme.faded), [accent], GRAPHIC_CONTRAST, -direction);
  return { accent, onAccent, wash, faded };
}

/** Changes the lightness as little as it can. The test is on the rounded colour, since that is what is shown. */
function withContrast(color: Oklch, against: string[], ratio: number, direction: number): string {
  for (let l = color.l; ; l += direction * LIGHTNESS_STEP) {
    const hex = hexOf({ ...color, l });
    if (against.every((other) => wcagContrast(hex, other) >= ratio)) return hex;
    if (l < -LIGHTNESS_STEP || l > 1 + LIGHTNESS_STEP) return hex;
  }
}

/** A colour that no screen can show loses chroma, and keeps its hue. */
const hexOf = (color: Oklch): string => formatHex(clampChroma(color, 'oklch'));
