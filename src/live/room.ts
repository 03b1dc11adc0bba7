import { setImmediate as nextTurn } from 'node:timers/promises';
import { Refusal } from '../core/errors.ts';
import { TokenBucket } from '../core/token-bucket.ts';
import type { Bytes, StoredFile } from '../files/store.ts';
import { FOLDER_ACTIONS } from '../gym/folder/protocol.ts';
import { type Action, EDIT } from '../gym/runtime/action.ts';
import type { Clock } from '../gym/runtime/clock.ts';
import type { MemberKind, SessionEvent } from '../gym/runtime/events.ts';
import type { Briefing, Member, Receipt, Seat, View } from '../gym/runtime/member.ts';
import { actionBasedOn } from '../gym/runtime/read-action.ts';
import { runSession, type SessionOptions } from '../gym/runtime/session.ts';
import { ExternalMember } from './external-member.ts';
import { Feed } from './feed.ts';
import { History } from './history.ts';
import { hostedAgent } from './hosted-agent.ts';
import type { Lease } from './journal.ts';
import { LIVE_LIMITS } from './limits.ts';
import { Presence } from './presence.ts';
import type { RestartableMember } from './sandboxed-agent.ts';
import type { ActionRequest } from './schema.ts';
import { message } from './seat-stream.ts';
import type { SessionSetup } from './session-setup.ts';
import type { StoredSession } from './store.ts';

const DEADLINE_MS = 24 * 3_600_000;
const IDLE_MS = 1000;
const RESUMED = 'The session has resumed from its log, after a restart or a long pause.';
const NOT_YOURS_TO_FINISH = 'The person finishes a live session. They can see that you think the work is done.';
const LOG_IS_FULL = `The log of this session is full, at ${LIVE_LIMITS.logBytes / 2 ** 20} MB. It can only be finished.`;

export interface RoomOptions {
  session: StoredSession;
  setup: SessionSetup;
  earlier: SessionEvent[];
  lease: Lease;
  clock: Clock;
}

export interface SeatView {
  briefing: Briefing;
  view: View;
  /** The index of the last event that the view reflects. */
  seen: number;
}

const rateLimit = (): TokenBucket => new TokenBucket(LIVE_LIMITS.actionsAtOnce, 1000 / LIVE_LIMITS.actionsPerSecond);

/** One session in play on this node. Clients are sent an event only once it is stored. */
export class Room {
  /** Resolves when the session has ended or been suspended, its log is written and its sandboxes are gone. */
  readonly closed: Promise<void>;
  readonly feed: Feed;
  lastVisited: number;
  readonly #options: RoomOptions;
  readonly #history: History;
  readonly #presence: Presence;
  readonly #suspension = new AbortController();
  readonly #external = { agent: new ExternalMember(), user: new ExternalMember() };
  readonly #rateLimits = { agent: rateLimit(), user: rateLimit() };
  #written: Promise<void> = Promise.resolve();

  constructor(options: RoomOptions) {
    const { session, setup, earlier, lease, clock } = options;
    this.#options = options;
    this.#history = new History(earlier);
    // A status is sent after the pending events, so that an instant action is never shown as running.
    this.#presence = new Presence(session.remote === true, () => this.#written.then(() => this.feed.statusChanged()));
    this.feed = new Feed(earlier, (isAgentConnected) => this.#presence.status(isAgentConnected));
    this.lastVisited = clock.now();
    lease.lost.addEventListener('abort', () => this.suspend());
    this.closed = runSession(this.#sessionOptions())
      .then(() => this.#written)
      .finally(async () => {
        this.feed.close();
        await Promise.all([setup.workspace.close?.(), setup.members.agent?.stopped?.()]);
      });
  }

  /** Stops without an end in the log, so that the session can resume. */
  suspend(): void {
    this.#suspension.abort();
  }

  async view(member: MemberKind): Promise<SeatView> {
    const seat = await this.#seatOf(member);
    const answer = { briefing: seat.briefing, view: seat.view(), seen: this.#history.events.length - 1 };
    await this.#flush();
    return answer;
  }

  async *stream(member: MemberKind, after: number, signal: AbortSignal): AsyncGenerator<string> {
    yield message('briefing', (await this.#seatOf(member)).briefing);
    for await (const text of this.feed.stream(member, after, signal)) {
      this.lastVisited = this.#options.clock.now();
      yield text;
    }
  }

  async submit(member: MemberKind, { action: input, seen, retry }: ActionRequest): Promise<Receipt> {
    const seat = await this.#seatOf(member);
    if (!this.#rateLimits[member].take(this.#options.clock.now()))
      throw new Refusal('too-frequent', `That is more than ${LIVE_LIMITS.actionsPerSecond} actions a second.`);
    if (seen >= this.#history.events.length)
      throw Refusal.of('invalid', [{ field: 'seen', message: 'is yet to come' }]);

    const action = actionBasedOn(input, seat.briefing.actions, this.#history.revisionAt(seen));
    if (action?.type === 'wait') this.#external[member].waitAfter(seen);
    if (member === 'agent') this.#presence.onRemoteAction(action?.type === 'wait', seen);
    const earlier =
      retry && action && (this.#history.receiptOf(member, action, seen) ?? this.#presence.receiptOf(member, action));
    const receipt = await (earlier || this.#perform(member, seat, action ?? (input as Action | string)));
    await this.#flush();
    // Lets the teammate's stream send the event before this reply goes out.
    await nextTurn();
    return receipt;
  }

  /** Stores bytes for the shared folder, within its limits. */
  async upload(bytes: Bytes): Promise<StoredFile> {
    const { files } = this.#options.setup.workspace;
    if (!files) throw new Refusal('conflict', 'This session has no shared folder.');
    return files.put(bytes).catch((error) => {
      throw error instanceof RangeError
        ? new Refusal('too-large', `The file cannot be kept: ${error.message}.`)
        : error;
    });
  }

  #sessionOptions(): SessionOptions {
    const { session, setup, earlier, clock } = this.#options;
    const { environment, workspace, members, labels } = setup;
    const players = { agent: members.agent && this.#host(members.agent), user: members.user };
    const maxSteps = session.simulatedUser ? LIVE_LIMITS.simulatedSteps : LIVE_LIMITS.steps;
    const notice = `${RESUMED} ${environment.lostOnResume ?? 'Nothing is lost.'}`;
    return {
      environment,
      workspace,
      team: (['agent', 'user'] as const).map((kind) => ({
        name: kind,
        kind,
        label: labels[kind],
        member: players[kind] ?? this.#external[kind],
      })),
      rules: { maxSteps, deadlineMs: DEADLINE_MS, idleMs: IDLE_MS, turnTaking: false },
      clock,
      sink: (event) => this.#log(event),
      signal: this.#suspension.signal,
      merge: this.#history.merge,
      finishesAtOnce: !session.simulatedUser,
      replacesProposals: !session.simulatedUser,
      resume: earlier.length > 0 ? { events: earlier, notice } : undefined,
    };
  }

  #host(agent: RestartableMember): Member {
    const { play } = hostedAgent(agent, {
      onState: (state) => this.#presence.show(state),
      onStop: (problem, isOutage) => {
        this.#presence.show('stopped', problem);
        if (isOutage) this.#options.lease.save({ outage: problem });
      },
    });
    return { play: (seat) => play({ ...seat, submit: (action) => this.#perform('agent', seat, action) }) };
  }

  #log(event: SessionEvent): void {
    const { lease } = this.#options;
    if (this.#suspension.signal.aborted) return;
    this.#history.add(event);
    this.#presence.onEvent(event);
    this.#written = lease.append(event).then(() => (lease.lost.aborted ? undefined : this.feed.publish(event)));
  }

  /** Applies the live rules: only the person finishes, the log has a size limit, and edits may need approval. */
  async #perform(member: MemberKind, seat: Seat, given: Action | string): Promise<Receipt> {
    const { session, setup } = this.#options;
    if (typeof given === 'string') return seat.submit(given);
    if (given.type === 'finish' && member === 'agent' && !session.simulatedUser) {
      this.#presence.showDone();
      return { ok: false, error: NOT_YOURS_TO_FINISH };
    }
    if (this.#history.length > LIVE_LIMITS.logBytes && given.type !== 'finish')
      return { ok: false, error: LOG_IS_FULL };
    if (given.type !== 'task' && given.type !== 'accept') return seat.submit(given);

    // An agent that this server runs asks before it uses a tool, and not again when its files are saved.
    const rewriters = [EDIT, ...(setup.environment.rewriters ?? []), ...(session.remote ? [FOLDER_ACTIONS.save] : [])];
    const isRewrite = given.type === 'task' && rewriters.includes(given.name);
    if (isRewrite && session.askFirst && member === 'agent')
      return seat.submit({ type: 'request', id: `edit-${this.#history.events.length}`, action: given });
    return this.#presence.track(member, given, seat.submit(given));
  }

  #seatOf(member: MemberKind): Promise<Seat> {
    this.lastVisited = this.#options.clock.now();
    return this.#external[member].seat;
  }

  async #flush(): Promise<void> {
    await this.#written;
    if (this.#suspension.signal.aborted) throw new Refusal('unavailable', 'The session is moving. Try again shortly.');
  }
}
