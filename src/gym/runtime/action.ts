import { z } from 'zod';
import type { Parameters } from './workspace.ts';

export const LIMITS = { messageLength: 20_000, actionLength: 200_000, judgedLength: 20_000, pendingRequests: 20 };

/** An action that the environment defines, as opposed to messages and requests. Logs give it the type `task`. */
export interface EnvironmentAction {
  type: 'task';
  name: string;
  args: Record<string, string | number | string[]>;
  /** The `revision` that its author saw. The action is refused if it would overwrite a later change. */
  basedOn?: number;
}

export type Action =
  | EnvironmentAction
  | { type: 'finish' }
  | { type: 'message'; text: string }
  | { type: 'wait' }
  | { type: 'request'; id: string; action: EnvironmentAction }
  | { type: 'accept'; id: string }
  | { type: 'reject'; id: string }
  /** A user stops the turn that an agent is in. Agents that have no turns take no notice. */
  | { type: 'interrupt' }
  | { type: 'sleep' }
  | { type: 'wake' };

/** What was submitted in place of an action. It costs a step, like any failure. */
export interface Unreadable {
  type: 'unreadable';
  text: string;
}

const id = z.string().min(1).max(100);

const environmentAction = z.object({
  type: z.literal('task'),
  name: id,
  args: z.record(z.string(), z.union([z.string(), z.number(), z.array(z.string())])),
  basedOn: z.int().nonnegative().optional(),
});

export const actionSchema: z.ZodType<Action> = z.discriminatedUnion('type', [
  environmentAction,
  z.object({ type: z.literal('message'), text: z.string() }),
  z.object({ type: z.literal('request'), id, action: environmentAction }),
  z.object({ type: z.enum(['accept', 'reject']), id }),
  z.object({ type: z.enum(['finish', 'wait', 'interrupt', 'sleep', 'wake']) }),
]);

/** An environment's action, as it is described to members. */
export interface ActionOffer {
  name: string;
  description: string;
  scope: 'shared' | 'private';
  parameters: Parameters;
  unlisted?: boolean;
}

export const EDIT = 'EDITOR_UPDATE';

export const isCollaboration = ({ type }: Action | Unreadable): boolean =>
  type !== 'task' && type !== 'finish' && type !== 'unreadable';

const isText = (value: unknown): boolean => typeof value === 'string';

const FITS = { text: isText, verbatim: isText, number: Number.isFinite, list: Array.isArray };

export function signatureOf({ name, parameters }: Pick<ActionOffer, 'name' | 'parameters'>): string {
  const shown = { text: '<text>', verbatim: '<text>', number: '<number>', list: '<JSON list of strings>' };
  return `${name}(${Object.entries(parameters)
    .map(([parameter, type]) => `${parameter}=${shown[type]}`)
    .join(', ')})`;
}

/** Why the action is not one of those on offer. */
export function actionFault(
  { name, args }: EnvironmentAction,
  offers: readonly Pick<ActionOffer, 'name' | 'parameters'>[],
): string | undefined {
  const offer = offers.find((candidate) => candidate.name === name);
  if (!offer) return `There is no action ${name}.`;
  const declared = Object.entries(offer.parameters);
  const fits = declared.length === Object.keys(args).length && declared.every(([key, type]) => FITS[type](args[key]));
  return fits ? undefined : `The arguments do not fit ${signatureOf(offer)}.`;
}
