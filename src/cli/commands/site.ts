import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Site, SiteChanges } from '../../client/index.ts';
import { readBytes, readMarkdownFile } from '../../files/text-file.ts';
import { SITE_DEFAULTS, SITE_LIMITS, SITE_TEXTS, type SiteText } from '../../site/branding.ts';
import { type ServiceOptions, serviceCommand, withClient } from '../connect.ts';
import { count, report, table } from '../output.ts';

type Setting = keyof typeof SITE_DEFAULTS;

/** The logo and the texts are paths. */
interface SetOptions extends ServiceOptions, Partial<Pick<Site, Exclude<Setting, 'logo'>>> {
  logo?: string;
  reset?: Setting[];
}

const SETTINGS = Object.keys(SITE_DEFAULTS) as Setting[];

const flagOf = (setting: Setting): string => setting.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

function parseResets(text: string, earlier: Setting[] = []): Setting[] {
  const named = text.split(',').map((flag) => {
    const setting = SETTINGS.find((one) => flagOf(one) === flag.trim());
    if (!setting) throw new InvalidArgumentError(`The settings are ${SETTINGS.map(flagOf).join(', ')}.`);
    return setting;
  });
  return [...earlier, ...named];
}

function changesIn(options: SetOptions): SiteChanges {
  const changes: SiteChanges = Object.fromEntries(SETTINGS.map((setting) => [setting, options[setting]]));
  if (options.logo !== undefined)
    changes.logo = readBytes(options.logo, { mostBytes: SITE_LIMITS.logoBytes }).toString('base64');
  for (const text of SITE_TEXTS) if (options[text] !== undefined) changes[text] = readMarkdownFile(options[text]);
  for (const setting of options.reset ?? []) {
    if (options[setting] !== undefined) throw new Error(`Give --${flagOf(setting)} or reset it, not both.`);
    changes[setting] = null;
  }
  if (Object.values(changes).every((value) => value === undefined))
    throw new Error('Give a setting to change. Add --help to list them.');
  return changes;
}

function siteText(site: Site): string {
  const { logo, accent, colors } = site;
  const summaryOf = (setting: Setting): string => {
    if (setting === 'logo') return logo?.type ?? 'built in';
    if (setting === 'accent') return `${accent} (${colors.light.accent} on light, ${colors.dark.accent} on dark)`;
    const value = site[setting];
    if (typeof value === 'boolean') return value ? 'yes' : 'no';
    if (SITE_TEXTS.includes(setting as SiteText)) return value ? count(value.length, 'character') : 'none';
    return value;
  };
  return table(SETTINGS, { setting: flagOf, value: summaryOf });
}

export function addSite(program: Command): void {
  const site = program.command('site').description("show and change the site's name, logo, accent colour and texts");

  serviceCommand(site, 'show', "print the site's settings")
    .addOption(new Option('--text <name>', 'print only this text, as Markdown').choices(SITE_TEXTS).conflicts('json'))
    .action(async (options: ServiceOptions & { text?: SiteText }) => {
      const { text } = options;
      const shown = await withClient(options, (client) => client.site());
      if (text) process.stdout.write(`${shown[text]}\n`);
      else report(shown, options, siteText);
    });

  serviceCommand(site, 'set', 'change some settings, and keep the others')
    .option('--name <text>', 'the name in the header, browser tabs, link previews, feeds and badges')
    .option('--logo <file>', `a PNG, JPEG, WebP or SVG image of up to ${SITE_LIMITS.logoBytes / 1024} kB`)
    .addOption(
      new Option('--logo-theme <theme>', 'the background that the logo was drawn for (at first, light)').choices([
        'light',
        'dark',
        'both',
      ]),
    )
    .option('--show-name', 'show the name beside the logo (as at first)')
    .option('--no-show-name', 'show the logo alone, if it spells the name')
    .option('--accent <colour>', 'a hex colour, such as 0a7d5a')
    .option('--introduction <file>', 'Markdown for the front page and the About page')
    .option('--method <file>', 'Markdown for the top of the Method page')
    .option('--rules <file>', 'Markdown for the About and Submit pages, which holds on every board')
    .option('--contact <file>', 'Markdown for the About page')
    .option('--show-paper-results', "show the CollabSkill paper's own results on the Method page")
    .option('--no-show-paper-results', 'leave them out (as at first)')
    .option('--reset <settings>', 'settings to put back to their defaults, such as logo,accent', parseResets)
    .action(async (options: SetOptions) => {
      const changes = changesIn(options);
      report(await withClient(options, (client) => client.updateSite(changes)), options, siteText);
    });
}
