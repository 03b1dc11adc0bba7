import type { Action, ActionOffer, EnvironmentAction, Unreadable } from './action.ts';
import type { Activity } from './activity.ts';
import type { Changes, Components, Subject } from './workspace.ts';

export const LOG_FORMAT = 'collabskill-session';
export const LOG_VERSION = 1;

/** The author of nudges and error lines. No member may have this name. */
export const ENVIRONMENT = 'environment';

export type MemberKind = 'agent' | 'user';

export interface Teammate {
  name: string;
  kind: MemberKind;
  /** What fills the seat, such as a kind of agent and its model. */
  label: string;
}

export interface ChatLine {
  from: string;
  text: string;
  at: number;
  /** The only member who sees it. */
  to?: string;
}

export interface Confirmation {
  id: string;
  requester: string;
  action: EnvironmentAction;
}

export interface Patch {
  shared?: Changes;
  private?: Changes & { member: string };
  chat?: ChatLine;
  requested?: Confirmation;
  /** The id of a request that is pending no longer. */
  answered?: string;
  asleep?: boolean;
}

export interface Ending {
  reason: 'finished' | 'step-limit' | 'idle' | 'deadline' | 'member-failed' | 'outage' | 'interrupted';
  member?: string;
  detail?: string;
}

interface Logged {
  /** The line of the log, from 0. */
  index: number;
  /** Milliseconds since 1970. */
  at: number;
  /** Who was notified. */
  audience: string[];
  patch: Patch;
}

export interface StartEvent extends Logged {
  type: 'start';
  format: typeof LOG_FORMAT;
  version: typeof LOG_VERSION;
  task: string;
  description: string;
  query: string;
  subject?: Subject;
  /** The shared component that holds the deliverable: a text, or a list of files. */
  editor: string;
  team: Teammate[];
  actions: ActionOffer[];
  shared: Components;
  /** What each member's private components start as. */
  private: Components;
}

export interface ActEvent extends Logged {
  type: 'act';
  member: string;
  action: Action | Unreadable;
  error?: string;
}

export interface ActivityEvent extends Logged {
  type: 'activity';
  member: string;
  activity: Activity;
}

export type SessionEvent =
  StartEvent | ActEvent | ActivityEvent | (Logged & { type: 'nudge' }) | (Logged & Ending & { type: 'end' });

/** Takes each event as it happens. If it throws, the session stops. */
export type Sink = (event: SessionEvent) => void;
