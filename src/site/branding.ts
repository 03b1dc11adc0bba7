/* What the server and the browser both know of the site's settings. */

/** What each setting is until the operator sets it. */
export const SITE_DEFAULTS = {
  name: 'CollabSkill',
  logo: null,
  logoTheme: 'light',
  showName: true,
  accent: '#2457c5',
  introduction: '',
  method: '',
  rules: '',
  contact: '',
  showPaperResults: false,
} as const;

/** Lengths are in characters. */
export const SITE_LIMITS = {
  name: 60,
  logoBytes: 512 * 1024,
  introduction: 2_000,
  method: 20_000,
  rules: 20_000,
  contact: 2_000,
} as const;

export const LOGO_TOO_LARGE = `is larger than ${SITE_LIMITS.logoBytes / 1024} kB`;

export const SITE_TEXTS = ['introduction', 'method', 'rules', 'contact'] as const;
export type SiteText = (typeof SITE_TEXTS)[number];

/** The colours of one theme that follow from the accent, each as `#rrggbb`. */
export interface AccentColors {
  /** For links, buttons, focus rings and bars. */
  accent: string;
  /** For text on `accent`. */
  onAccent: string;
  /** A tinted background. */
  wash: string;
  /** The paler part of a bar. */
  faded: string;
}

export type ThemeName = 'light' | 'dark';

/** One theme's colours as the custom properties that the site's styles use. */
export const accentProperties = ({ accent, onAccent, wash, faded }: AccentColors): string =>
  `--accent:${accent};--on-accent:${onAccent};--accent-wash:${wash};--faded:${faded}`;

/** A style sheet that follows the visitor's theme. It must come after the site's own. */
export const accentCss = ({ light, dark }: Record<ThemeName, AccentColors>): string =>
  `:root{${accentProperties(light)}}@media (prefers-color-scheme:dark){:root{${accentProperties(dark)}}}`;

/** What the server writes into every page, so that the first drawing is already the operator's. */
export interface Branding {
  name: string;
  /** Its address, or null for the built-in logo. */
  logo: string | null;
  logoTheme: ThemeName | 'both';
  showName: boolean;
  /** As HTML. */
  introduction: string;
  hasContact: boolean;
}
