import { Refusal } from '../core/errors.ts';
import { sha256 } from '../core/hash.ts';
import { checkRevision, revisionOf } from '../core/revision.ts';
import { accentColors } from './accent.ts';
import { LOGO_TOO_LARGE, SITE_DEFAULTS, SITE_LIMITS, SITE_TEXTS } from './branding.ts';
import type { MarkdownOptions } from './markdown.ts';
import type { SiteChanges, SiteDescription } from './schema.ts';

/** Only what the operator has set. */
export type StoredSettings = Partial<Pick<SiteDescription, keyof typeof SITE_DEFAULTS>>;

export interface SiteStore {
  settings(): Promise<StoredSettings>;
  logo(): Promise<Uint8Array<ArrayBuffer> | undefined>;
  /** In one transaction. A `logo` replaces the stored file, and null removes it. */
  update(change: (settings: StoredSettings) => StoredSettings, logo?: Uint8Array | null): Promise<StoredSettings>;
}

export interface Logo {
  hash: string;
  type: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/**
 * The site's name, logo, accent and texts: one set for the installation.
 *
 * @example
 * const { name, colors } = await siteSettings.get();
 * const css = accentCss(colors);
 */
export class SiteSettings {
  readonly #store: SiteStore;
  #last: SiteDescription | undefined;

  constructor(store: SiteStore) {
    this.#store = store;
  }

  /** It reads the store each time, since another process may have changed the settings. */
  async get(): Promise<SiteDescription> {
    const stored = await this.#store.settings();
    if (this.#last?.revision === revisionOf(stored)) return this.#last;
    this.#last = await describe(stored);
    return this.#last;
  }

  async logo(): Promise<Logo | undefined> {
    const [{ logo }, bytes] = await Promise.all([this.get(), this.#store.logo()]);
    // The two reads can fall on either side of a change.
    return logo && bytes && sha256(bytes) === logo.hash ? { ...logo, bytes } : undefined;
  }

  async update({ basedOn, ...changes }: SiteChanges): Promise<SiteDescription> {
    const { apply, logoBytes } = await planChanges(changes);
    const stored = await this.#store.update((settings) => {
      checkRevision('the site’s settings', settings, basedOn);
      return apply(settings);
    }, logoBytes);
    return describe(stored);
  }

  /** What `update` would give, with nothing saved. */
  async preview({ basedOn: _, ...changes }: SiteChanges): Promise<SiteDescription> {
    const { apply } = await planChanges(changes);
    return describe(apply(await this.#store.settings()));
  }
}

async function planChanges({ logo: base64, ...changes }: Omit<SiteChanges, 'basedOn'>): Promise<{
  apply(settings: StoredSettings): StoredSettings;
  logoBytes: Uint8Array | null | undefined;
}> {
  for (const name of SITE_TEXTS) {
    const text = changes[name];
    if (text) (await import('./markdown.ts')).checkRenderedSize(name, text);
  }
  const logoBytes = typeof base64 === 'string' ? Buffer.from(base64, 'base64') : base64;
  const logo = logoBytes && (await describeLogo(logoBytes));
  const given = Object.entries({ ...changes, logo }).filter(([, value]) => value !== undefined);
  return {
    logoBytes,
    apply: (settings) =>
      Object.fromEntries(
        Object.entries({ ...settings, ...Object.fromEntries(given) }).filter(
          ([, value]) => value !== null && value !== '',
        ),
      ),
  };
}

async function describeLogo(bytes: Uint8Array): Promise<SiteDescription['logo']> {
  if (bytes.length > SITE_LIMITS.logoBytes) throw Refusal.of('invalid', [{ field: 'logo', message: LOGO_TOO_LARGE }]);
  const { logoTypeOf } = await import('./logo.ts');
  const type = await logoTypeOf(bytes);
  if (!type) throw Refusal.of('invalid', [{ field: 'logo', message: 'must be a PNG, JPEG, WebP or SVG image' }]);
  return { hash: sha256(bytes), type };
}

async function describe(stored: StoredSettings): Promise<SiteDescription> {
  const settings = { ...SITE_DEFAULTS, ...stored };
  // The parser loads only when there is text, so that commands start quickly.
  const render = async (text: string, options: MarkdownOptions): Promise<string> =>
    text && (await import('./markdown.ts')).renderMarkdown(text, options);
  // The introduction and the method follow their page's title. The other two follow a heading of their own.
  const html = {
    introduction: await render(settings.introduction, { title: 'Introduction', topHeading: 2 }),
    method: await render(settings.method, { title: 'Method', topHeading: 2 }),
    rules: await render(settings.rules, { title: 'Rules', topHeading: 3 }),
    contact: await render(settings.contact, { title: 'Contact', topHeading: 3, breaks: true }),
  };
  return { ...settings, colors: accentColors(settings.accent), html, revision: revisionOf(stored) };
}
