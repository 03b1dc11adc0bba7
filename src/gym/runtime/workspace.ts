import type { SessionBytes } from './files.ts';
import type { Json } from './json.ts';

/** Named parts of a workspace, such as an editor or a search window. */
export type Components = { readonly [name: string]: Json };

/** What an action did. Appending to a list keeps the log small, and never conflicts with a teammate's work. */
export interface Changes<State extends Components = Components> {
  set?: Partial<State>;
  append?: {
    [Name in keyof State]?: Extract<State[Name], readonly Json[]> | (Json extends State[Name] ? Json[] : never);
  };
  /** Sets some entries of a component that is an object, and removes those that are null. */
  entries?: { [Name in keyof State]?: { readonly [key: string]: Json } };
}

interface ParameterTypes {
  text: string;
  /** Text of which every character matters, such as a file's. It must be the last parameter. */
  verbatim: string;
  number: number;
  list: string[];
}

/** In the order of the action string. */
export type Parameters = Record<string, keyof ParameterTypes>;

export interface ActionContext<State> {
  /** A shared action sees the shared components, and a private one the actor's own. */
  state: State;
  /** The shared components, which a private action may read too. */
  shared: Components;
  member: string;
  /** Aborted when the session ends. */
  signal: AbortSignal;
  /** The state as it now is, for an action that has waited. */
  current(): State;
  /** Waits its turn among the actions that call it, and gives the state as it then is. The turn lasts until the action ends. */
  takeTurn(): Promise<State>;
  /** The shared components at the action's `basedOn`, if it has one. */
  seen(): Components | undefined;
  /** The shared components as that round left them, if it has ended. Round 0 is the start. */
  afterRound(round: number): Components | undefined;
}

export interface ActionDefinition<State extends Components = Components, Declared extends Parameters = Parameters> {
  description: string;
  parameters: Declared;
  /** For programs only: it is not shown to models. */
  unlisted?: boolean;
  /** To refuse, throw an error: the actor is told its message, and nothing changes. */
  run(
    args: { [Name in keyof Declared]: ParameterTypes[Declared[Name]] },
    context: ActionContext<State>,
  ): Changes<NoInfer<State>> | Promise<Changes<NoInfer<State>>>;
}

/**
 * Infers the types of the arguments from the parameters.
 *
 * @example
 * const ADD_NOTE = defineAction({
 *   description: 'Add a note to the list.',
 *   parameters: { text: 'text' },
 *   run: ({ text }) => ({ append: { notes: [text] } }),
 * });
 */
export const defineAction = <State extends Components, const Declared extends Parameters>(
  action: ActionDefinition<State, Declared>,
): ActionDefinition<State> => action as ActionDefinition<State>;

export interface Subject {
  task: string;
  occupation?: string;
  sector?: string;
}

/** One case, ready to be played. The session holds the state; this gives its start and the ways to change it. */
export interface Workspace<Shared extends Components = Components, Own extends Components = Components> {
  description: string;
  /** The user's opening message. */
  query: string;
  /** What only users know. */
  hidden?: string[];
  /** A short worked example, for agents that are run with one. */
  example?: string;
  /** The bank's task that is played, which its episode then names. */
  subject?: Subject;
  shared: Shared;
  /** The bytes of the shared files, as seats reach them. */
  files?: SessionBytes;
  /** Each member starts with a copy. */
  private?: Own;
  /** By upper-case name. Everyone hears of these. `FINISH` is built in, and `EDITOR_UPDATE` for a text. */
  sharedActions?: Record<string, ActionDefinition<NoInfer<Shared>>>;
  /** On the actor's own components. Nobody else hears of these. */
  privateActions?: Record<string, ActionDefinition<NoInfer<Own>>>;
  /** When a session resumes from its log, this is shown each private change, to rebuild what it keeps outside the state. */
  recall?(changed: Partial<NoInfer<Own>>): void;
  /** Brings an edit up to date if what it refers to has changed since it was written, as a list's numbers can. */
  rebase?(text: string, before: NoInfer<Shared>, now: NoInfer<Shared>): string;
  close?(): void | Promise<void>;
}

export type Details = { [key: string]: Json | undefined };
