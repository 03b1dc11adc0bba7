import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Site, SiteChanges } from '../../../../src/client/index.ts';
import { brandingOf } from '../../../../src/http/pages.ts';
import {
  accentCss,
  accentProperties,
  type Branding,
  builtInIcon,
  LOGO_TOO_LARGE,
  SITE_DEFAULTS,
  SITE_LIMITS,
  SITE_TEXTS,
  type SiteText as TextName,
  type ThemeName,
} from '../../../../src/site/branding.ts';
import { client } from '../../api.ts';
import { showBranding } from '../../branding.ts';
import { Brand } from '../../components/brand.tsx';
import { Discard, Entry, FilePicker } from '../../components/form.tsx';
import { Loaded } from '../../components/loaded.tsx';
import { Outcome } from '../../components/notices.tsx';
import { SiteText } from '../../components/site-text.tsx';
import { explain, FieldError } from '../../errors.ts';
import { count } from '../../format.ts';
import { useAction } from '../../use-action.ts';
import { type Edit, useEdit } from '../../use-edit.ts';
import { useKeptFiles } from '../../use-kept.ts';
import { useLoad } from '../../use-load.ts';
import './site-tab.css';

/** `logo` is the file's hash, or '' for none. The file itself is kept apart until it is saved. */
type Settings = Pick<Site, Exclude<keyof typeof SITE_DEFAULTS, 'logo'>> & { logo: string };

const PREVIEW_DELAY_MS = 250;

const TEXTS: Record<TextName, { label: string; hint: string }> = {
  introduction: {
    label: 'Introduction',
    hint: 'What this site is. Its first lines are on the front page, and all of it is on the About page.',
  },
  method: {
    label: 'Method',
    hint: 'How you collect and score episodes. It comes before the explanation of the rating on the Method page.',
  },
  rules: {
    label: 'Rules',
    hint: 'What holds on every board. It is on the About and Submit pages, before any rules that a board adds.',
  },
  contact: { label: 'Contact', hint: 'It is on the About page, and the footer links to it.' },
};

const LOGO_THEMES: Record<Site['logoTheme'], string> = {
  light: 'A light background',
  dark: 'A dark background',
  both: 'Either background',
};

const settingsOf = ({ logo, colors, html, revision, ...settings }: Site): Settings => ({
  ...settings,
  logo: logo?.hash ?? '',
});

/** The fields that differ, but for the logo. One that was emptied goes back to its default. */
const changesBetween = (before: Settings, after: Settings): SiteChanges =>
  Object.fromEntries(
    Object.entries(after)
      .filter(([field, value]) => field !== 'logo' && value !== before[field as keyof Settings])
      .map(([field, value]) => [field, typeof value === 'string' && value.trim() === '' ? null : value]),
  );

const base64Of = async (file: Blob): Promise<string> =>
  btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(''));

/** Gives this page what the server gives each page that is loaded from now on. */
function showSaved(site: Site): void {
  const branding = brandingOf(site);
  showBranding(branding);
  document.getElementById('accent')?.replaceChildren(accentCss(site.colors));
  document.querySelector('link[rel=icon]')?.setAttribute('href', branding.logo ?? builtInIcon(site.colors.light));
}

export function SiteTab(): JSX.Element {
  const load = useLoad(() => client.site(), []);
  return <Loaded load={load}>{(site) => <SiteForm loaded={site} />}</Loaded>;
}

function SiteForm({ loaded }: { loaded: Site }): JSX.Element {
  const [saved, setSaved] = useState(loaded);
  const edit = useEdit('console site', settingsOf(saved));
  const [[logoFile] = [], keepLogoFiles] = useKeptFiles('console site logo');
  const { site: shown, fault } = usePreview(saved, edit.value);
  const pickedLogo = useObjectUrl(logoFile);
  const action = useAction();
  const form = useRef<HTMLFormElement>(null);

  const pickLogo = async (file: File): Promise<string> => {
    if (file.size > SITE_LIMITS.logoBytes) throw new FieldError([{ field: 'logo', message: LOGO_TOO_LARGE }]);
    const { logo } = await client.previewSite({ logo: await base64Of(file) });
    await keepLogoFiles([new File([await file.arrayBuffer()], file.name, { type: logo?.type })]);
    edit.change({ logo: logo?.hash });
    return '';
  };

  const save = async (): Promise<string> => {
    const latest = await client.site();
    setSaved(latest);
    const before = settingsOf(latest);
    await edit.save(before, async (merged) => {
      const changes = { ...changesBetween(before, merged), basedOn: latest.revision };
      if (merged.logo !== before.logo) {
        if (merged.logo && !logoFile) throw new FieldError([{ field: 'logo', message: 'must be chosen again' }]);
        changes.logo = merged.logo ? await base64Of(logoFile) : null;
      }
      const site = await client.updateSite(changes);
      setSaved(site);
      showSaved(site);
    });
    await keepLogoFiles([]);
    return 'Saved. Visitors see it now.';
  };

  const { logo, logoTheme, showName } = edit.value;
  const isLogoSaved = logo === saved.logo?.hash;
  const branding: Branding = {
    ...brandingOf(shown),
    logo: isLogoSaved ? brandingOf(saved).logo : logo ? pickedLogo : null,
    logoTheme,
    showName,
  };

  return (
    <form ref={form} class="site-settings" onSubmit={action.submit(save)}>
      <section class="card panel">
        <h2>Name, logo and colour</h2>
        <div class="with-preview">
          <div>
            <Entry label="Name" hint="It is in the header, browser tabs, link previews, feeds and badges.">
              <input
                name="name"
                value={edit.value.name}
                placeholder={SITE_DEFAULTS.name}
                onInput={({ currentTarget }) => edit.change({ name: currentTarget.value })}
              />
            </Entry>
            <LogoFields
              edit={edit}
              isBusy={action.isBusy}
              onPick={(file) => action.run(() => pickLogo(file), form.current)}
            />
            <AccentField edit={edit} accent={shown.accent} />
          </div>
          <div>
            {(['light', 'dark'] as const).map((theme) => (
              <Sample key={theme} theme={theme} branding={branding} site={shown} />
            ))}
          </div>
        </div>
      </section>

      <section class="card panel">
        <h2>Texts</h2>
        <p class="about">Write them in Markdown. An empty text is left off the site.</p>
        {SITE_TEXTS.map((name) => (
          <TextField key={name} name={name} edit={edit} html={shown.html[name]} />
        ))}
        <Tick name="showPaperResults" edit={edit}>
          Show the CollabSkill paper’s own results on the Method page
        </Tick>
      </section>

      <div class="save-bar">
        <Outcome action={action} />
        {fault && !action.outcome?.isError && <p class="fault">The preview is out of date. {fault}</p>}
        <div class="controls">
          <button type="submit" class="primary" disabled={action.isBusy}>
            Save the site
          </button>
          <Discard edit={edit} onDiscard={() => keepLogoFiles([])} />
        </div>
      </div>
    </form>
  );
}

/** The server renders the texts and derives the colours, so the preview is exactly what saving gives. */
function usePreview(saved: Site, edited: Settings): { site: Site; fault?: string } {
  const [preview, setPreview] = useState<{ site: Site; fault?: string }>({ site: saved });
  const changes = changesBetween(settingsOf(saved), edited);
  useEffect(() => {
    if (Object.keys(changes).length === 0) return setPreview({ site: saved });
    let isWanted = true;
    const timer = setTimeout(() => {
      client.previewSite(changes).then(
        (site) => isWanted && setPreview({ site }),
        (error) => isWanted && setPreview(({ site }) => ({ site, fault: explain(error) })),
      );
    }, PREVIEW_DELAY_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [saved, JSON.stringify(changes)]);
  return preview;
}

function useObjectUrl(file: File | undefined): string | null {
  const url = useMemo(() => (file ? URL.createObjectURL(file) : null), [file]);
  useEffect(() => () => void (url && URL.revokeObjectURL(url)), [url]);
  return url;
}

interface FieldProps {
  edit: Edit<Settings>;
}

function LogoFields({ edit, isBusy, onPick }: FieldProps & { isBusy: boolean; onPick(file: File): void }): JSX.Element {
  const { logo, logoTheme } = edit.value;
  return (
    <>
      <fieldset class="entry">
        <legend>Logo</legend>
        <small>
          A PNG, JPEG, WebP or SVG image of up to {SITE_LIMITS.logoBytes / 1024} kB. It is also the browser tab’s icon.
        </small>
        <div class="controls">
          <FilePicker isBusy={isBusy} onPick={([file]) => onPick(file)}>
            Choose a logo
          </FilePicker>
          {logo && (
            <button type="button" onClick={() => edit.change({ logo: '' })}>
              Remove the logo
            </button>
          )}
        </div>
      </fieldset>
      {logo && (
        <>
          <Entry label="The logo was drawn for" hint="In the other theme it is shown on a patch of that background.">
            <select
              name="logoTheme"
              value={logoTheme}
              onChange={({ currentTarget }) => edit.change({ logoTheme: currentTarget.value as Site['logoTheme'] })}
            >
              {Object.entries(LOGO_THEMES).map(([theme, text]) => (
                <option key={theme} value={theme}>
                  {text}
                </option>
              ))}
            </select>
          </Entry>
          <Tick name="showName" edit={edit}>
            Show the name beside the logo
          </Tick>
        </>
      )}
    </>
  );
}

function AccentField({ edit, accent }: FieldProps & { accent: string }): JSX.Element {
  const onInput = ({ currentTarget }: { currentTarget: HTMLInputElement }): void =>
    edit.change({ accent: currentTarget.value });
  return (
    <div class="accent-field">
      <Entry label="Accent colour" hint="A hex colour. Each theme lightens or darkens it until it is readable.">
        <input name="accent" value={edit.value.accent} placeholder={SITE_DEFAULTS.accent} onInput={onInput} />
      </Entry>
      <input type="color" aria-label="Colour picker" value={accent} onInput={onInput} />
    </div>
  );
}

function TextField({ name, edit, html }: FieldProps & { name: TextName; html: string }): JSX.Element {
  const { label, hint } = TEXTS[name];
  return (
    <div class="with-preview">
      <Entry label={label} hint={`${hint} Up to ${count(SITE_LIMITS[name], 'character')}.`}>
        <textarea
          name={name}
          rows={6}
          value={edit.value[name]}
          onInput={({ currentTarget }) => edit.change({ [name]: currentTarget.value })}
        />
      </Entry>
      {html && (
        <section class="text-preview" aria-label={`Preview of the ${name}`}>
          <SiteText html={html} />
        </section>
      )}
    </div>
  );
}

function Tick(props: FieldProps & { name: 'showName' | 'showPaperResults'; children: string }): JSX.Element {
  const { name, edit, children } = props;
  return (
    <label class="tick">
      <input
        type="checkbox"
        name={name}
        checked={edit.value[name]}
        onChange={({ currentTarget }) => edit.change({ [name]: currentTarget.checked })}
      />
      <span>{children}</span>
    </label>
  );
}

/** The header and each use of the accent, in one theme. */
function Sample({ theme, branding, site }: { theme: ThemeName; branding: Branding; site: Site }): JSX.Element {
  return (
    <figure class={`theme-sample ${theme}`} style={accentProperties(site.colors[theme])}>
      <div class="brand">
        <Brand {...branding} />
      </div>
      <div class="sample-bar">
        <i class="solid" />
        <i class="faded" />
      </div>
      <div class="controls">
        <span class="button primary">A button</span>
        <u>A link</u>
        <span class="tag tie">Tied</span>
      </div>
      <figcaption>Preview of the {theme} theme</figcaption>
    </figure>
  );
}
