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

export const workspaceText = ({ observation }: Pick<View, 'observation'>): string =>
  Object.entries(observation)
    .map(([name, value]) => `<${name}>\n${plain(value)}\n</${name}>`)
    .join('\n');

export const chatText = ({ chat }: View): string => chat.map(({ from, text }) => `${from}: ${text}`).join('\n');

export const teamText = ({ name: own, team }: Briefing): string =>
  team.map(({ name, kind }) => `${name} (${name === own ? 'you' : kind})`).join(', ');

export const actionsText = ({ actions }: Briefing): string =>
  [
    'Write one action exactly in this form, with the parameters in this order. Values need no quotes and may span lines.',
    ...actions.map((offer) => `${signatureOf(offer)}: ${offer.description}`),
  ].join('\n');
