import { accentProperties, type ThemeName } from '../../site/branding.ts';
import type { SiteDescription } from '../../site/schema.ts';

/** The files of Inter, the site's font, in the order in which a character is looked for. The build copies them to `assets`. */
export const FONT_FILES = ['latin', 'latin-ext', 'vietnamese', 'greek', 'greek-ext', 'cyrillic', 'cyrillic-ext'].map(
  (script) => `inter-${script}-wght-normal.woff2`,
);

/** The colours of the site's theme.css that do not follow the accent. A test keeps the two alike. */
export const NEUTRAL_COLORS = {
  light: {
    page: '#f8f8f6',
    surface: '#ffffff',
    sunken: '#efefec',
    line: '#e2e2de',
    ink: '#171b24',
    quiet: '#59606e',
    caution: '#7a4b00',
    'caution-wash': '#fcf2dc',
    win: '#9db9f5',
    loss: '#f5c29b',
  },
  dark: {
    page: '#0e1116',
    surface: '#161a22',
    sunken: '#1f2530',
    line: '#282f3b',
    ink: '#e9ecf2',
    quiet: '#9fa8b8',
    caution: '#f0c674',
    'caution-wash': '#2c2412',
    win: '#274b9b',
    loss: '#74411a',
  },
};

/** A logo that was drawn for the other theme gets that theme's background. */
export function themeCss({ colors, logoTheme }: SiteDescription, fixedTheme?: ThemeName): string {
  const rule = (theme: ThemeName): string => {
    const neutral = Object.entries(NEUTRAL_COLORS[theme]).map(([name, color]) => `--${name}:${color};`);
    const logo = logoTheme === 'both' || logoTheme === theme ? 'none' : NEUTRAL_COLORS[logoTheme].surface;
    return `:root{color-scheme:${theme};--behind-logo:${logo};${neutral.join('')}${accentProperties(colors[theme])}}`;
  };
  return fixedTheme ? rule(fixedTheme) : `${rule('light')}\n@media (prefers-color-scheme:dark){${rule('dark')}}`;
}

/** For what board-html.ts draws. */
export const BOARD_CSS = `
* { box-sizing: border-box }
body { margin: 0; color: var(--ink); font: .9375rem/1.5 Inter, system-ui, sans-serif; overflow-wrap: anywhere }
h1, h2, h3 { margin: 0; font-weight: 650; line-height: 1.25 }
p { margin: .6rem 0 }
a { color: var(--accent); text-underline-offset: .18em }
small, .quiet { display: block; color: var(--quiet); font-size: .8125rem; font-weight: 400 }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
.publisher { display: flex; gap: .5rem; align-items: center; margin: 0 0 .3rem; color: var(--accent); font-weight: 650 }
.publisher img { max-width: 9rem; height: 1.75rem; padding: 2px; border-radius: 4px; background: var(--behind-logo); object-fit: contain }
.notice, .verdict { margin: .6rem 0; padding: .55rem .85rem; border-radius: .6rem; background: var(--accent-wash) }
.tag { display: inline-block; padding: 0 .5rem; border-radius: 1rem; font-size: .735rem; font-weight: 560; white-space: nowrap }
.tie { background: var(--accent-wash); color: var(--accent) }
.caution { background: var(--caution-wash); color: var(--caution) }
table { width: 100%; border-collapse: collapse }
td { font-variant-numeric: tabular-nums }
th, td { padding: .6rem; text-align: left }
thead th { color: var(--quiet); font-size: .8rem; font-weight: 560; overflow-wrap: normal }
tbody tr { border-top: 1px solid var(--line) }
.solid { background: var(--accent) }
.faded { background: var(--faded) }
.provisional .solid { background: repeating-linear-gradient(-45deg, var(--accent) 0 5px, var(--faded) 5px 7px) }
.track { display: flex; height: 1.1rem; overflow: hidden; border-radius: 3px; background: var(--sunken) }
.track, .legend i { print-color-adjust: exact }
.legend { color: var(--quiet); font-size: .8125rem }
.legend i { display: inline-block; width: 1rem; height: .55rem; border-radius: 2px }
.legend span { display: inline-block; margin-right: .75rem }
.ranks :is(td, thead th) { width: 1%; white-space: nowrap }
.ranks td { color: var(--quiet) }
.ranks .who { width: 26%; font-weight: 400 }
.ranks .name { font-weight: 600 }
.ranks .bar { width: auto }
.ranks td.score { color: var(--ink); font-weight: 660 }
@media (width < 54rem) {
  .ranks, .ranks tbody { display: grid; grid-template-columns: 100% }
  .ranks thead { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }
  .ranks tbody tr { display: flex; flex-wrap: wrap; gap: 0 .6rem; align-content: center; align-items: baseline; padding: .5rem 0 .5rem 2rem }
  .ranks tbody tr > * { width: auto; padding: 0 }
  .ranks tbody .rank { min-width: 1.4rem; margin-left: -2rem }
  .ranks tbody .who { flex: 1 1 0; min-width: 0 }
  .ranks tbody .bar { flex-basis: 100%; margin: .2rem 0; order: 1 }
  .ranks [data-label] { order: 2; color: var(--ink); font-size: .78rem }
  .ranks [data-label]::before { content: attr(data-label) " "; color: var(--quiet) }
  .track { height: .6rem }
}`;
