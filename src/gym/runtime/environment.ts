import type { Model } from '../../llm/model.ts';
import type { SessionBytes } from './files.ts';
import type { MemberFactory } from './member.ts';
import type { Components, Details, Workspace } from './workspace.ts';

export type Score =
  | { status: 'scored'; performance: number; details?: Details }
  | { status: 'undelivered' }
  /** The judge failed, not the team. */
  | { status: 'unscored'; reason: string; reply?: string };

export interface OpenContext {
  /** Seeded; uniform on [0, 1). */
  random: () => number;
  /** For actions that write with a model. */
  model?: Model;
  /** Where to keep the bytes of shared files. */
  files?: SessionBytes;
  /** A person is in the team, so an action should do without a model that is down, if it can. */
  hasPerson?: boolean;
}

/** A line of the editor that a scorer cannot make use of. */
export interface LineProblem {
  /** From 1. */
  line: number;
  text: string;
  problem: string;
}

export interface ScoreContext {
  judge?: Model;
  /** Marks a rubric beside the `judge`. */
  secondJudge?: Model;
  /** The bytes of the session's files. */
  files?: SessionBytes;
  signal?: AbortSignal;
}

/** Members that play without a model. */
export interface Baselines {
  agent?: MemberFactory;
  user?: MemberFactory;
  /** An agent that works with no user, for a live session's blind comparison. */
  solo?: MemberFactory;
}

/** What can be said of an environment without loading its cases. */
export interface EnvironmentInfo {
  /** Lower-case words joined by hyphens. */
  name: string;
  /** Shown to people. Default: the name, in words. */
  title?: string;
  /** The O*NET-SOC code given to its episodes. */
  occupation?: string;
  /** The NAICS sector given to its episodes. */
  sector?: string;
  /** Whether a person's own request comes with CSV files. */
  takesFiles?: boolean;
}

export interface Environment<
  Case = unknown,
  Shared extends Components = Components,
  Own extends Components = Components,
> extends EnvironmentInfo {
  /** Raise it whenever scores could change. */
  version: number;
  cases: readonly Case[];
  /** A case's number in its data set, if that is not its position in `cases`. */
  numberOf?(item: Case): number;
  /** The shared component that holds the deliverable: a text, or else a `FileList`, which has no `EDITOR_UPDATE`. */
  editor: string;
  open(item: Case, context: OpenContext): Workspace<Shared, Own> | Promise<Workspace<Shared, Own>>;
  /** Needs no open workspace, so any state of a log can be scored. Never called for a blank text. */
  score(item: Case, shared: Shared, context: ScoreContext): Score | Promise<Score>;
  /** Rewrites components as a model should read them, or as Co-Gym's logs hold them. */
  present?(components: Partial<Shared & Own>, reader: 'model' | 'log'): Details;
  baselines?: Baselines;
  /** Whether the cases are synthetic samples, which `simulate` then says. */
  isSample?: boolean;
  /** Tells a person what the actions can and cannot reach. */
  note?: string;
  /** Makes a case from a person's own request and the paths of their files. Without it, they play set cases only. */
  ownCase?(request: string, files: string[]): Case;
  /** The shared actions that replace the editor's text. Like edits, they wait for a person who wants to be asked. */
  rewriters?: string[];
  /** The lines that `score` could not read. A person sees them before finishing, so they must not give a score away. */
  proofread?(item: Case, shared: Shared): LineProblem[];
  /** Tells the team what a restart has cost them, if the workspace keeps anything outside its state. */
  lostOnResume?: string;
}

/**
 * Infers the type of the cases. Name the type arguments to have each action's `state` typed too.
 *
 * @example
 * export default defineEnvironment({
 *   name: 'quiz',
 *   version: 1,
 *   cases: [{ question: 'What pulls the tides?', answer: 'moon' }],
 *   editor: 'reply',
 *   open: ({ question }) => ({ description: 'Answer in one word.', query: question, shared: { reply: '' } }),
 *   score: ({ answer }, { reply }) => ({ status: 'scored', performance: Number(reply === answer) }),
 * });
 */
export const defineEnvironment = <Case, Shared extends Components, Own extends Components = Components>(
  environment: Environment<Case, Shared, Own>,
): Environment<Case, Shared, Own> => environment;
