import { signatureOf } from '../runtime/action.ts';
import type { Json } from '../runtime/json.ts';
import type { Briefing, View } from '../runtime/member.ts';

/** Text stays as it is, since tables and code read badly once escaped. */
function plain(value: Json | undefined): string {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return value.map(plain).join('\n\n');
  if (typeof value !== 'object' || value === null) return String(value);
  return Object.entries(value)
    .map(([key, part]) => `${key}: ${plain(part)}`)
    .join('\n');
}

const isNested = (value: Json | undefined): value is Json & object => typeof value === 'object' && value !== null;

/** Plain text cannot show what belongs to what, so a value with one list or object inside another is sent as JSON. */
export const legible = (value: Json | undefined): Json | undefined =>
  isNested(value) && Object.values(value).some(isNested) ? JSON.stringify(value) : value;

const isRow = (value: Json | undefined): boolean =>
  isNested(value) && !Array.isArray(value) && !Object.values(value).some(isNested);

const isRows = (value: Json | undefined): boolean => Array.isArray(value) && value.every(isRow);

/** Flat records, such as a library, or a heading and then such records, such as a search. Each reads as a paragraph. */
function isListing(value: Json | undefined): boolean {
  if (!isNested(value) || Array.isArray(value)) return isRows(value);
  const parts = Object.values(value);
  return parts.length > 1 && isRows(parts.at(-1)) && !parts.slice(0, -1).some(isNested);
}

export const workspaceText = ({ observation }: Pick<View, 'observation'>): string =>
  Object.entries(observation)
    .map(([name, value]) => `<${name}>\n${plain(isListing(value) ? value : legible(value))}\n</${name}>`)
    .join('\n');

export const chatText = ({ chat }: View): string => chat.map(({ from, text }) => `${from}: ${text}`).join('\n');

export const teamText = ({ name: own, team }: Briefing): string =>
  team.map(({ name, kind }) => `${name} (${name === own ? 'you' : kind})`).join(', ');

export const actionsText = ({ actions }: Briefing): string =>
  [
    'Write one action exactly in this form, with the parameters in this order. Values need no quotes and may span lines.',
    ...actions.filter(({ unlisted }) => !unlisted).map((offer) => `${signatureOf(offer)}: ${offer.description}`),
  ].join('\n');
