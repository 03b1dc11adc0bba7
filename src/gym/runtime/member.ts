import type { Model } from '../../llm/model.ts';
import type { Action, ActionOffer } from './action.ts';
import type { Activity } from './activity.ts';
import type { ChatLine, Confirmation, SessionEvent, Teammate } from './events.ts';
import type { SessionBytes } from './files.ts';
import type { Json } from './json.ts';
import type { Components, Details } from './workspace.ts';

export interface Briefing {
  /** The member's own name in `team`. */
  name: string;
  team: readonly Teammate[];
  description: string;
  query: string;
  example?: string;
  /** The shared component that holds the deliverable: a text, or a list of files. */
  editor: string;
  actions: readonly ActionOffer[];
  /** Empty for agents. */
  hidden: readonly string[];
}

/** All that one member may see at one moment. It never changes afterwards. */
export interface View {
  readonly shared: Components;
  readonly private: Components;
  /** Shared and private components together, as a model should read them. */
  readonly observation: Details;
  readonly chat: readonly ChatLine[];
  readonly pending: readonly Confirmation[];
  readonly asleep: boolean;
  /** Pass it as an edit's `basedOn`. */
  readonly revision: number;
  /** For all members of this one's kind together. */
  readonly stepsLeft: number;
}

export interface Notification {
  /** What the member has been notified of since it last looked. */
  events: readonly SessionEvent[];
  view: View;
}

export type Receipt = { ok: true } | { ok: false; error: string };

/** A member's only access to its session. */
export interface Seat {
  briefing: Briefing;
  /** Ends with the session. What happens while the member is busy arrives together, and nothing is dropped. */
  notifications: AsyncIterable<Notification>;
  view(): View;
  /** At any time. Takes a Co-Gym action string too. A refusal is a receipt, not an exception. */
  submit(action: Action | string): Promise<Receipt>;
  /** The shared components as the session began, for a member that joins one that resumes. A remote seat has none. */
  initial?: Components;
  /** The bytes of the shared files, if the deliverable is files. */
  files?: Pick<SessionBytes, 'put' | 'read'>;
  /** Logs what the member is doing between its actions. A remote seat has none. */
  report?(activity: Activity): void;
  /**
   * Tells of each event for this member as it happens, even while it is busy or asleep, until the function that it returns
   * is called. Notifications are not affected.
   */
  watch?(listener: (event: SessionEvent) => void): () => void;
  /** Aborted when the session ends. */
  signal: AbortSignal;
}

export interface Member {
  /** Throwing ends the session, and counts against the team unless the error is an `Outage`. */
  play(seat: Seat): Promise<void>;
  /** Saved when the session ends, each as `NAME.json` in the member's folder. */
  records?(): Record<string, Json>;
  /** Awaited after a simulated session has ended. */
  close?(): Promise<void>;
}

export interface MemberContext {
  /** Seeded; uniform on [0, 1). */
  random: () => number;
  /** Its calls are stored, and count towards the run's budget. */
  model?: Model;
  /** For files of its own, in a simulation. It may not exist yet. */
  folder?: string;
}

/** Called once a session. */
export type MemberFactory = (context: MemberContext) => Member;
