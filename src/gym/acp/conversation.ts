import { randomUUID } from 'node:crypto';
import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { FolderMirror } from '../folder/mirror.ts';
import type { FolderNotice, FolderState } from '../folder/protocol.ts';
import { USE_TOOL } from '../runtime/activity.ts';
import { type ChatLine, ENVIRONMENT, type SessionEvent } from '../runtime/events.ts';
import type { Seat } from '../runtime/member.ts';
import { contentOf, Narrator, shortened } from './narrator.ts';
import { hasUser, promptOf } from './prompt.ts';
import { type AgentSandbox, RunningAgent } from './running-agent.ts';

const LONGEST_DETAIL = 10_000;
const GRACE_MS = 10_000;

export interface ConversationOptions {
  /** Puts the agent's requests for permission to the user. Otherwise all are granted, since it is in a sandbox. */
  asksFirst?: boolean;
  /** How often to share its files in the middle of a turn. Each time that they have changed costs a step. */
  sharesEveryMs: number;
  /** Also shares them whenever one of its tools has run, for a person who is watching. */
  sharesAfterTools?: boolean;
  /** How long an interrupted agent may take to stop. It is then ended, and started afresh for the next message. */
  graceMs?: number;
}

export interface TurnEnd {
  /** The agent's last words. */
  words: string;
  /** The protocol's reason, which is `cancelled` after an interrupt or a pause. */
  reason: string;
  /** A pause cut it short, so it goes on when the agents are woken. */
  isPaused: boolean;
}

/** One start of an agent's program, at a seat: what it has been told, its copy of the folder, and the turn that it is in. */
export class Conversation {
  readonly #seat: Seat;
  readonly #sandbox: AgentSandbox;
  readonly #options: ConversationOptions;
  readonly #mirror: FolderMirror;
  readonly #narrator: Narrator;
  /** Answers to requests for permission, by id. */
  readonly #awaited = new Map<string, (isAllowed: boolean | undefined) => void>();
  readonly #changed = new Set<string>();
  readonly #notices: FolderNotice[] = [];
  #agent?: RunningAgent;
  #linesTold = 0;
  #state: 'idle' | 'starting' | 'working' | 'stopping' = 'idle';
  #wasEnded = false;
  #stoppedBy?: 'interrupt' | 'sleep';
  #grace?: NodeJS.Timeout;
  /** What goes on beside a turn, one thing at a time. */
  #aside: Promise<unknown> = Promise.resolve();
  #sharing?: NodeJS.Timeout;

  constructor(seat: Seat, sandbox: AgentSandbox, options: ConversationOptions) {
    this.#seat = seat;
    this.#sandbox = sandbox;
    this.#options = options;
    this.#mirror = new FolderMirror(seat, sandbox.disk);
    this.#narrator = new Narrator((activity) => seat.report?.(activity));
  }

  get agent(): RunningAgent | undefined {
    return this.#agent;
  }

  /** It would not stop when it was interrupted, and can take no more turns. */
  get wasEnded(): boolean {
    return this.#wasEnded;
  }

  /** How much of the chat the agent has been given. */
  get linesTold(): number {
    return this.#linesTold;
  }

  /** Tells the agent what is new, and lets it work. */
  async turn(): Promise<TurnEnd> {
    [this.#state, this.#stoppedBy] = ['starting', undefined];
    const unwatch = this.#seat.watch?.((event) => this.#onEvent(event));
    try {
      return this.#endTurn(await this.#work());
    } catch (error) {
      const end = this.#endTurn('cancelled');
      if (!this.#wasEnded) throw error;
      return end;
    } finally {
      this.#state = 'idle';
      unwatch?.();
      clearTimeout(this.#grace);
      clearInterval(this.#sharing);
      for (const answer of this.#awaited.values()) answer(undefined);
      await this.#aside;
    }
  }

  /** Saves the agent's changes to the session. False if the session would not take them now. */
  async share(): Promise<boolean> {
    const { notices, error } = await this.#mirror.push();
    this.#notices.push(...notices);
    return error === undefined;
  }

  /** The work so far counts, even if the agent has failed. */
  async close(): Promise<void> {
    try {
      await this.#agent?.stop();
      if (!this.#seat.signal.aborted) await this.share();
    } finally {
      await this.#sandbox.dispose();
    }
  }

  #endTurn(reason: string): TurnEnd {
    return { reason, words: this.#narrator.endTurn(), isPaused: reason === 'cancelled' && this.#stoppedBy === 'sleep' };
  }

  async #work(): Promise<string> {
    if (!this.#agent) {
      await this.#mirror.pull();
      const listener = {
        onUpdate: (update: SessionUpdate) => this.#onUpdate(update),
        mayUse: (tool: ToolCallUpdate) => this.#mayUse(tool),
      };
      this.#agent = new RunningAgent(this.#sandbox, listener, this.#seat.signal);
      await this.#agent.open();
    }
    const { prompt, markTold } = await this.#news();
    if (this.#isStopping()) return 'cancelled';
    markTold();
    this.#state = 'working';
    this.#sharing = setInterval(() => this.#beside(() => this.share()), this.#options.sharesEveryMs);
    return this.#agent.turn(prompt);
  }

  async #news(): Promise<{ prompt: string; markTold(): void }> {
    const { briefing } = this.#seat;
    // The chat is read first, so that a file that a message speaks of is there.
    const { chat } = this.#seat.view();
    await this.share();
    // Only when the agent is about to be told. It might otherwise overwrite a change that it never saw.
    for (const path of await this.#mirror.pull()) this.#changed.add(path);
    const isFirst = this.#linesTold === 0;
    const isNew = ({ from }: ChatLine): boolean => from !== briefing.name || isFirst;
    const lines = chat.filter((line, at) => at >= this.#linesTold && isNew(line) && line.from !== ENVIRONMENT);
    const { files } = this.#seat.view().shared as FolderState;
    const [changed, notices] = [[...this.#changed], [...this.#notices]];
    return {
      prompt: promptOf(briefing, { isFirst, hasBegun: chat.length > 1, lines, changed, files, notices }),
      markTold: () => {
        this.#linesTold = chat.length;
        this.#notices.splice(0, notices.length);
        for (const path of changed) this.#changed.delete(path);
      },
    };
  }

  #onUpdate(update: SessionUpdate): void {
    this.#narrator.take(update);
    const hasRun = 'toolCallId' in update && (update.status === 'completed' || update.status === 'failed');
    if (hasRun && this.#options.sharesAfterTools) this.#beside(() => this.share());
  }

  #onEvent(event: SessionEvent): void {
    if (event.type !== 'act' || event.error !== undefined || this.#state === 'idle') return;
    const { action } = event;
    if (action.type === 'interrupt' || action.type === 'sleep') this.#stopTurn(action.type);
    if (action.type === 'accept' || action.type === 'reject') this.#awaited.get(action.id)?.(action.type === 'accept');
    if (action.type === 'message' && this.#agent?.connection.takesSteering) this.#beside(() => this.#steer());
  }

  /** What the agent does not take now is in its next prompt. */
  async #steer(): Promise<void> {
    if (this.#seat.view().chat.length === this.#linesTold) return;
    const { prompt, markTold } = await this.#news();
    if (this.#state === 'working' && (await this.#agent?.connection.steer(prompt))) markTold();
  }

  #beside(work: () => Promise<unknown>): void {
    // A failure here recurs when the turn's files are shared, and is dealt with there.
    this.#aside = this.#aside.then(() => (this.#state === 'working' ? work() : undefined)).catch(() => {});
  }

  #isStopping(): boolean {
    return this.#state === 'stopping';
  }

  #stopTurn(by: 'interrupt' | 'sleep'): void {
    this.#stoppedBy = by;
    if (this.#state === 'working') {
      this.#agent?.connection.cancel();
      this.#grace = setTimeout(() => {
        this.#wasEnded = true;
        void this.#agent?.stop();
      }, this.#options.graceMs ?? GRACE_MS);
    }
    this.#state = 'stopping';
    for (const answer of this.#awaited.values()) answer(undefined);
  }

  async #mayUse(tool: ToolCallUpdate): Promise<boolean | undefined> {
    if (this.#state !== 'working') return undefined;
    if (!this.#options.asksFirst || !hasUser(this.#seat.briefing)) return true;

    const id = `tool-${randomUUID().slice(0, 8)}`;
    const answer = new Promise<boolean | undefined>((resolve) => this.#awaited.set(id, resolve));
    const detail = shortened(detailOf(tool), LONGEST_DETAIL);
    const action = {
      type: 'task',
      name: USE_TOOL.name,
      args: { title: this.#narrator.titleOf(tool), detail },
    } as const;
    try {
      return (await this.#seat.submit({ type: 'request', id, action })).ok ? await answer : undefined;
    } finally {
      this.#awaited.delete(id);
    }
  }
}

/** The change that a tool would make, or else its arguments. */
const detailOf = (tool: ToolCallUpdate): string =>
  tool.rawInput === undefined || tool.content?.some(({ type }) => type === 'diff')
    ? contentOf(tool)
    : JSON.stringify(tool.rawInput, undefined, 2);
