import { setMaxListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isOutage, messageOf } from '../../core/errors.ts';
import { ActionRunner, type Merge } from './action-runner.ts';
import type { Clock } from './clock.ts';
import type { Environment } from './environment.ts';
import {
  ENVIRONMENT,
  type Ending,
  LOG_FORMAT,
  LOG_VERSION,
  type MemberKind,
  type SessionEvent,
  type Sink,
  type StartEvent,
  type Teammate,
} from './events.ts';
import { isHandOff } from './hand-off.ts';
import { frozenCopy } from './json.ts';
import { Mailbox } from './mailbox.ts';
import type { Member, Notification, Receipt, Seat, View } from './member.ts';
import { type Act, Protocol } from './protocol.ts';
import { readAction } from './read-action.ts';
import { SessionState } from './state.ts';
import { checkTeam } from './team.ts';
import { viewOf } from './view.ts';
import type { Workspace } from './workspace.ts';

const NUDGES = 5;
const NUDGE = 'Everyone is waiting. If you can move the task forward, or it is done, please act.';

export interface SessionRules {
  /** Logged acts, for the agents together and for the users together. */
  maxSteps: number;
  deadlineMs: number;
  /** How long everyone may wait before a nudge. */
  idleMs: number;
  /** One member acts at a time, until it sends a message, asks for confirmation or waits. */
  turnTaking: boolean;
}

export interface SessionOptions {
  environment: Pick<Environment, 'name' | 'editor' | 'present'>;
  workspace: Workspace;
  team: readonly (Teammate & { member: Member })[];
  rules: SessionRules;
  clock: Clock;
  sink: Sink;
  signal?: AbortSignal;
  /** Without it, an edit that is based on an older text is refused. */
  merge?: Merge;
  /** Finishing gives up the actions under way, and does not wait for them. */
  finishesAtOnce?: boolean;
  /** A proposed edit takes the place of its author's pending one. */
  replacesProposals?: boolean;
  /** Carries on from a log that has no end, and notifies the `audience`, by default everyone, of the `notice`. */
  resume?: { events: readonly SessionEvent[]; notice: string; audience?: string[] };
}

export interface SessionResult {
  ending: Ending;
  state: SessionState;
  steps: Record<MemberKind, number>;
  /** What ended the session, if an error did. */
  cause?: unknown;
}

/** Plays one session to its end. Rejects only for a faulty team, or if the sink fails. */
export const runSession = async (options: SessionOptions): Promise<SessionResult> => new Session(options).run();

type Unlogged<Event> = Event extends unknown ? Omit<Event, 'index' | 'at'> : never;
type Player = Teammate & { member: Member; mailbox: Mailbox; watchers: Set<(event: SessionEvent) => void> };

class Session {
  readonly #options: SessionOptions;
  readonly #players: Player[];
  readonly #start: Unlogged<StartEvent>;
  readonly #state: SessionState;
  readonly #actions: ActionRunner;
  readonly #protocol: Protocol;
  readonly #over = new AbortController();
  readonly #steps = { agent: 0, user: 0 };
  /** Actions that have begun and not yet been applied. */
  readonly #running = { agent: 0, user: 0 };
  #logged = 0;
  #nudges = 0;
  #turn?: Player;
  /** Set once no new action is taken. The session ends when those under way have been applied. */
  #closing?: () => void;
  #cancelIdle?: () => void;
  #settle: (result: SessionResult) => void = () => {};
  #fail: (error: unknown) => void = () => {};

  constructor(options: SessionOptions) {
    const { environment, workspace, team, clock, rules } = options;
    checkTeam(team);
    setMaxListeners(0, this.#over.signal);
    const actions = new ActionRunner(workspace, environment.editor, options.merge);
    const asker = team.find(({ kind }) => kind === 'user')?.name ?? 'user';
    this.#options = options;
    this.#actions = actions;
    this.#players = team.map((teammate) => ({ ...teammate, mailbox: new Mailbox(), watchers: new Set() }));
    this.#start = frozenCopy({
      type: 'start',
      format: LOG_FORMAT,
      version: LOG_VERSION,
      task: environment.name,
      description: workspace.description,
      query: workspace.query,
      subject: workspace.subject,
      editor: environment.editor,
      team: team.map(({ name, kind, label }) => ({ name, kind, label })),
      actions: actions.offers,
      shared: workspace.shared,
      private: workspace.private ?? {},
      audience: team.map(({ name }) => name),
      patch: { chat: { from: asker, text: workspace.query, at: clock.now() } },
    });
    this.#state = new SessionState(this.#start);
    this.#protocol = new Protocol({
      team,
      actions,
      state: this.#state,
      signal: this.#over.signal,
      now: () => clock.now(),
      record: (act) => this.#record(act),
      replacesProposals: options.replacesProposals,
    });
    if (rules.turnTaking) this.#turn = this.#players.find(({ kind }) => kind === 'agent') ?? this.#players[0];
  }

  async run(): Promise<SessionResult> {
    const { clock, rules, signal, resume } = this.#options;
    const result = new Promise<SessionResult>((resolve, reject) => {
      [this.#settle, this.#fail] = [resolve, reject];
    });
    const interrupt = (): void => this.#end({ reason: 'interrupted' });
    const cancelDeadline = clock.after(rules.deadlineMs, () => this.#end({ reason: 'deadline' }));
    signal?.addEventListener('abort', interrupt);
    if (resume) this.#resume(resume);
    else this.#log(this.#start);
    if (signal?.aborted) interrupt();
    else for (const player of this.#players) void this.#play(player);
    try {
      return await result;
    } finally {
      cancelDeadline();
      signal?.removeEventListener('abort', interrupt);
    }
  }

  #resume({ events, notice, audience }: NonNullable<SessionOptions['resume']>): void {
    for (const event of events) {
      this.#apply(event);
      if (event.type === 'act') this.#countStep(event.member);
      if (event.patch.private?.set) this.#options.workspace.recall?.(event.patch.private.set);
    }
    this.#logged = events.length;
    this.#announce(notice, audience);
    if (this.#closing) this.#closeIfReady();
  }

  async #play(player: Player): Promise<void> {
    try {
      await player.member.play(this.#seatOf(player));
    } catch (error) {
      this.#crash(player, error);
    }
    player.mailbox.close();
    this.#passTurn(player);
    this.#watchForIdleness();
  }

  #seatOf(player: Player): Seat {
    const { team, description, query, editor, actions } = this.#start;
    const { hidden = [], example, files } = this.#options.workspace;
    const { name, kind } = player;
    return {
      briefing: {
        name,
        team,
        description,
        query,
        example,
        editor,
        actions,
        hidden: kind === 'user' ? [...hidden] : [],
      },
      notifications: { [Symbol.asyncIterator]: () => this.#notifications(player) },
      view: () => this.#viewOf(player),
      submit: (input) => this.#submit(player, input),
      initial: this.#start.shared,
      files,
      report: (activity) => {
        if (!this.#over.signal.aborted)
          this.#log({ type: 'activity', member: name, activity, audience: [], patch: {} });
        this.#watchForIdleness();
      },
      watch: (listener) => {
        player.watchers.add(listener);
        return () => player.watchers.delete(listener);
      },
      signal: this.#over.signal,
    };
  }

  async *#notifications(player: Player): AsyncGenerator<Notification> {
    const mayRead = (): boolean => this.#whyNot(player) === undefined;
    for (;;) {
      const events = await player.mailbox.take(mayRead, () => this.#watchForIdleness());
      if (!events) return;
      yield { events, view: this.#viewOf(player) };
    }
  }

  #viewOf({ name, kind }: Player): View {
    return viewOf(this.#state, name, this.#options.rules.maxSteps - this.#steps[kind], this.#options.environment);
  }

  #isAsleep = ({ kind }: Teammate): boolean => this.#state.asleep && kind === 'agent';

  #whyNot(player: Player): string | undefined {
    if (this.#closing || this.#over.signal.aborted) return 'The session is over.';
    if (this.#isAsleep(player)) return 'The agents are asleep.';
    if (this.#turn && this.#turn !== player) return `It is the turn of ${this.#turn.name}.`;
    if (this.#steps[player.kind] + this.#running[player.kind] >= this.#options.rules.maxSteps)
      return 'No steps are left.';
    return undefined;
  }

  async #submit(player: Player, input: unknown): Promise<Receipt> {
    const [error, logged] = [this.#whyNot(player), this.#logged];
    const receipt: Receipt = error ? { ok: false, error } : await this.#perform(player, input);
    // An action that costs no step could be repeated for ever, so let timers run in between.
    if (this.#logged === logged) await nextTurn();
    return receipt;
  }

  async #perform(player: Player, input: unknown): Promise<Receipt> {
    const { action, error } = readAction(input, this.#start.actions, this.#players.length === 1);
    if (action.type === 'wait') {
      this.#passTurn(player);
      return { ok: true };
    }
    if (action.type === 'finish') {
      this.#closing = () => {
        this.#protocol.perform(player, action);
        this.#end({ reason: 'finished', member: player.name });
      };
      if (this.#options.finishesAtOnce) this.#closing();
      else this.#closeIfReady();
      return { ok: true };
    }

    this.#running[player.kind]++;
    try {
      const outcome =
        error === undefined
          ? this.#protocol.perform(player, action)
          : this.#protocol.refuse(player.name, action, error);
      const receipt = outcome instanceof Promise ? await outcome : outcome;
      if (receipt.ok && (action.type === 'message' || action.type === 'request')) this.#passTurn(player);
      return receipt;
    } catch (failure) {
      this.#crash(player, failure);
      return { ok: false, error: messageOf(failure) };
    } finally {
      this.#running[player.kind]--;
      this.#closeIfReady();
    }
  }

  #record(act: Act): Receipt {
    if (this.#over.signal.aborted) return { ok: false, error: 'The session is over.' };
    this.#log({ type: 'act', ...act });
    this.#nudges = 0;
    this.#countStep(act.member);
    return act.error === undefined ? { ok: true } : { ok: false, error: act.error };
  }

  #countStep(member: string): void {
    const { kind } = this.#players.find(({ name }) => name === member) as Player;
    if (++this.#steps[kind] >= this.#options.rules.maxSteps)
      this.#closing ??= () => this.#end({ reason: 'step-limit' });
  }

  #announce(text: string, audience: string[] = this.#start.audience): void {
    const chat = { from: ENVIRONMENT, text, at: this.#options.clock.now() };
    this.#log({ type: 'nudge', audience, patch: { chat } });
  }

  #log(unlogged: Unlogged<SessionEvent>): void {
    const asleep = unlogged.patch.asleep ?? this.#state.asleep;
    const hearers = this.#players.filter(
      ({ name, kind }) => unlogged.audience.includes(name) && !(asleep && kind === 'agent'),
    );
    const audience = hearers.map(({ name }) => name);
    const event = frozenCopy({ index: this.#logged++, at: this.#options.clock.now(), ...unlogged, audience });
    this.#cancelIdle?.();
    this.#cancelIdle = undefined;
    try {
      this.#options.sink(event);
    } catch (error) {
      this.#fail(error);
      this.#stop();
    }
    this.#apply(event);
    for (const { mailbox } of hearers) {
      mailbox.put(event);
      mailbox.ring();
    }
    // Not at once, since a watcher may act, and this event's step is yet to be counted.
    for (const { name, watchers } of this.#players)
      if (unlogged.audience.includes(name)) for (const watcher of watchers) queueMicrotask(() => watcher(event));
  }

  #apply(event: SessionEvent): void {
    if (isHandOff(event, this.#start.team)) this.#actions.endRound(this.#state.revision);
    this.#state.apply(event.patch);
  }

  /** Passes the turn to the next member with unread events, or else simply to the next. */
  #passTurn(from: Player): void {
    if (this.#turn !== from) return;
    const at = this.#players.indexOf(from) + 1;
    const able = [...this.#players.slice(at), ...this.#players.slice(0, at)].filter(
      (player) => !this.#isAsleep(player) && !player.mailbox.isClosed,
    );
    this.#turn = able.find(({ mailbox }) => mailbox.hasMail) ?? able[0] ?? from;
    this.#turn.mailbox.ring();
  }

  /** A member that is thinking, or an action that is running, is not idle. */
  #isIdle(): boolean {
    return this.#running.agent + this.#running.user === 0 && this.#players.every(({ mailbox }) => mailbox.isWaiting);
  }

  #watchForIdleness(): void {
    if (this.#cancelIdle || this.#over.signal.aborted || !this.#isIdle()) return;
    const { clock, rules } = this.#options;
    this.#cancelIdle = clock.after(rules.idleMs, () => {
      this.#cancelIdle = undefined;
      if (!this.#isIdle()) return;
      if (this.#nudges++ === NUDGES) return this.#end({ reason: 'idle' });
      this.#announce(NUDGE);
      this.#watchForIdleness();
    });
  }

  #closeIfReady(): void {
    if (this.#running.agent + this.#running.user === 0 && !this.#over.signal.aborted) this.#closing?.();
    this.#watchForIdleness();
  }

  #crash({ name }: Player, error: unknown): void {
    this.#end({ reason: isOutage(error) ? 'outage' : 'member-failed', member: name, detail: messageOf(error) }, error);
  }

  #end(ending: Ending, cause?: unknown): void {
    if (this.#over.signal.aborted) return;
    this.#log({ type: 'end', ...ending, audience: [], patch: {} });
    this.#stop();
    this.#settle({ ending, state: this.#state, steps: this.#steps, cause });
  }

  #stop(): void {
    this.#over.abort();
    for (const { mailbox } of this.#players) mailbox.close();
  }
}
