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

/** The bars of the built-in logo, on a square of 32. */
export const LOGO_BARS = {
  solid: 'M7 8h13v4H7zM7 14h10v4H7zM7 20h6v4H7z',
  faded: 'M20 8h5v4h-5zM17 14h5v4h-5zM13 20h6v4h-6z',
};

/** The built-in logo as the address of a browser tab's icon, which cannot take its colours from the page. */
export const builtInIcon = ({ accent, onAccent }: AccentColors): string =>
  `data:image/svg+xml,${encodeURIComponent(
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32" fill="${onAccent}"><rect width="32" height="32" rx="7" fill="${accent}"/><path d="${LOGO_BARS.solid}"/><path opacity=".45" d="${LOGO_BARS.faded}"/></svg>`,
  )}`;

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
