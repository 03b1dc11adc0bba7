import { z } from 'zod';
import { isParagraphs, label, parsedText } from '../board/episodes/fields.ts';
import { basedOn } from '../core/revision.ts';
import { parseHexColor } from './accent.ts';
import { LOGO_TOO_LARGE, SITE_LIMITS, type SiteText } from './branding.ts';

const longerThan = (limit: number): string => `is longer than ${limit.toLocaleString('en')} characters`;

const markdown = (text: SiteText): z.ZodType<string, string> =>
  z
    .string()
    .overwrite((typed) => typed.replace(/\r\n?/g, '\n').trim())
    .max(SITE_LIMITS[text], { error: longerThan(SITE_LIMITS[text]), abort: true })
    .refine(isParagraphs, 'holds a control character');

const logoTheme = z
  .enum(['light', 'dark', 'both'])
  .describe('The theme that the logo was drawn for. In the other theme it gets a background of its own.');
const showName = z.boolean().describe('Whether the name stands beside the logo. Turn it off if the logo spells it.');
const showPaperResults = z.boolean().describe("Whether the method page shows the CollabSkill paper's results table.");

/** A field left out keeps its value, and null resets it. */
export const siteChangesSchema = z.strictObject({
  name: label.max(SITE_LIMITS.name, longerThan(SITE_LIMITS.name)).nullish(),
  logo: z
    .string()
    .max(4 * Math.ceil(SITE_LIMITS.logoBytes / 3), { error: LOGO_TOO_LARGE, abort: true })
    .check(z.base64('must be a file in base64'))
    .nullish()
    .describe('A PNG, JPEG, WebP or SVG file, in base64.'),
  logoTheme: logoTheme.nullish(),
  showName: showName.nullish(),
  accent: parsedText(parseHexColor, 'a hex colour such as #2457c5').nullish(),
  introduction: markdown('introduction').nullish(),
  method: markdown('method').nullish(),
  rules: markdown('rules').nullish(),
  contact: markdown('contact').nullish(),
  showPaperResults: showPaperResults.nullish(),
  basedOn,
});
export type SiteChanges = z.output<typeof siteChangesSchema>;

const texts = z.object({ introduction: z.string(), method: z.string(), rules: z.string(), contact: z.string() });

const colors = z
  .object({ accent: z.string(), onAccent: z.string(), wash: z.string(), faded: z.string() })
  .meta({ id: 'AccentColors' });

export const siteSchema = z
  .object({
    name: z.string(),
    logo: z
      .object({ hash: z.string().describe('The SHA-256 of the file.'), type: z.string().describe('Its media type.') })
      .nullable(),
    logoTheme,
    showName,
    accent: z.string(),
    ...texts.shape,
    showPaperResults,
    colors: z
      .object({ light: colors, dark: colors })
      .describe('Derived from the accent, to be readable in each theme.'),
    html: texts.describe('The four Markdown texts, rendered.'),
    revision: z.string(),
  })
  .meta({ id: 'Site' });

/** The settings with their defaults filled in, and what follows from them. */
export type SiteDescription = z.output<typeof siteSchema>;
