import { setMaxListeners } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { Refusal } from '../core/errors.ts';
import { hashOfToken, newSecret } from '../core/secrets.ts';
import { isoTime } from '../core/time.ts';
import type { Bytes, FileStore } from '../files/store.ts';
import type { LineProblem } from '../gym/runtime/environment.ts';
import type { MemberKind, SessionEvent, StartEvent } from '../gym/runtime/events.ts';
import type { Receipt } from '../gym/runtime/member.ts';
import { actionBasedOn } from '../gym/runtime/read-action.ts';
import type { Catalog } from './catalog.ts';
import { Comparisons } from './comparisons.ts';
import type { Played } from './export.ts';
import { type LiveFolders, ownerOf } from './folders.ts';
import { History } from './history.ts';
import { Invitations } from './invitations.ts';
import { LIVE_LIMITS } from './limits.ts';
import { boardOf, type RecordingOptions, Results, summaryOf } from './results.ts';
import type { Room, SeatView } from './room.ts';
import { type LiveServices, noSession, Rooms } from './rooms.ts';
import type { ActionRequest, Invitation, NewLiveSession, SeatSummary, StartedSession } from './schema.ts';
import { EVENTS_AT_ONCE, eventMessages } from './seat-stream.ts';
import type { SeatKey, SessionPlan, SessionWithProblem, StoredInvitation, StoredSession } from './store.ts';

const PAGE = 100;
const POSTING_RECHECK_MS = 50;

type PlanToStore = SessionPlan & Pick<StoredSession, 'assignment' | 'returnTo' | 'trial'>;

export type ActionAnswer = Receipt & { after?: SeatView };

const sessionIsOver = (): Refusal => new Refusal('conflict', 'The session is over.');

/** Live sessions, from their start to their erasure. */
export class Live {
  readonly catalog: Catalog;
  readonly invitations: Invitations;
  readonly results: Results;
  readonly comparisons: Comparisons;
  readonly folders: LiveFolders;
  readonly #services: LiveServices;
  readonly #files: FileStore;
  readonly #evidence: RecordingOptions['evidence'];
  readonly #rooms: Rooms;
  readonly #stopping = new AbortController();
  /** A seat never changes hands, and one whose session is erased finds no session. */
  readonly #seats = new LRUCache<string, SeatKey>({ max: 10_000 });

  constructor(services: LiveServices, files: FileStore, folders: LiveFolders, recording: RecordingOptions) {
    setMaxListeners(0, this.#stopping.signal);
    this.#services = services;
    this.#files = files;
    this.#evidence = recording.evidence;
    this.folders = folders;
    this.catalog = services.catalog;
    this.invitations = new Invitations(services);
    this.results = new Results(services, recording);
    this.comparisons = new Comparisons(services, this.#stopping.signal);
    this.#rooms = new Rooms(services, (id) => void this.results.record(id).catch(services.onError));
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#rooms.stop();
  }

  /** The paths of the seats that are taken from outside. Play begins when one of them connects. */
  async start(asked: NewLiveSession, invitation?: Invitation): Promise<StartedSession> {
    if (invitation) this.invitations.allow(invitation, asked);
    const plan = await this.catalog.resolve(asked);
    await this.catalog.check(plan);
    this.#rooms.checkSpace(plan);
    const id = this.#services.host.randomHex(12);
    const simulated = plan.simulatedUser ? await this.catalog.simulatedUser(plan.task) : undefined;
    const worker = simulated?.name ?? invitation?.worker ?? plan.worker ?? 'operator';
    if (invitation) await this.invitations.use(invitation, this.#newSession(id, { ...plan, worker }));
    else await this.add(id, { ...plan, worker });
    return {
      id,
      person: simulated ? undefined : await this.issueSeat(id, 'user'),
      agent: plan.remote ? await this.issueSeat(id, 'agent') : undefined,
    };
  }

  /** A new path to the person's seat in a session that the invitation started. */
  async resume(id: string, invitation: StoredInvitation): Promise<StartedSession> {
    if (!(await this.invitations.resumable(invitation)).some((session) => session.id === id)) throw noSession();
    return { id, person: await this.issueSeat(id, 'user') };
  }

  add(id: string, plan: PlanToStore): Promise<void> {
    return this.#services.store.addSession(this.#newSession(id, plan));
  }

  #newSession(id: string, plan: PlanToStore): StoredSession {
    return { ...plan, id, createdAt: isoTime(this.#services.host.now()), files: [], tokens: { input: 0, output: 0 } };
  }

  /** The token is in the fragment, which reaches no log. Only its hash is stored. */
  async issueSeat(session: string, member: MemberKind): Promise<string> {
    const { token, hash } = newSecret(this.#services.host, 'seat');
    await this.#services.store.addSeat(hash, { session, member });
    return `/live#session=${session}&seat=${token}`;
  }

  async admit(token: string, session: string): Promise<SeatKey> {
    const hash = hashOfToken(token);
    const seat = this.#seats.get(hash) ?? (await this.#services.store.seat(hash));
    if (seat?.session !== session) throw new Refusal('unauthenticated', 'This token is for no seat of this session.');
    this.#seats.set(hash, seat);
    return seat;
  }

  async session(id: string): Promise<SessionWithProblem> {
    return (await this.#services.store.session(id)) ?? Promise.reject(noSession());
  }

  async list(limit: number, after?: string): Promise<SessionWithProblem[]> {
    return this.#services.store.sessions(limit, after === undefined ? undefined : await this.session(after));
  }

  log(id: string): Promise<SessionEvent[]> {
    return this.#services.store.events(id);
  }

  async export(id?: string): Promise<AsyncIterable<Uint8Array>> {
    const only = id === undefined ? undefined : await this.session(id);
    if (only && !only.ending) throw new Refusal('conflict', 'The session has not ended.');
    return (await import('./export.ts')).zipOf(this.#ended(only));
  }

  async *#ended(only?: StoredSession): AsyncGenerator<Played> {
    const { store } = this.#services;
    for await (const session of only ? [only] : this.#allSessions())
      if (session.ending)
        yield { session, events: await store.events(session.id), bytes: this.folders.bytesOf(session.id) };
  }

  async *#allSessions(): AsyncGenerator<StoredSession> {
    const { store } = this.#services;
    for (let page = await store.sessions(PAGE); page.length > 0; page = await store.sessions(PAGE, page.at(-1)))
      yield* page;
  }

  /** The person learns the score only once they have rated, and the agent learns nothing of what they said. */
  async seatSummary({ session: id, member }: SeatKey): Promise<SeatSummary> {
    const session = await this.session(id);
    const { worker: _, ...summary } = summaryOf(session);
    const { title, note } = await this.catalog.listing(session.task);
    const isScoreHidden = member === 'user' ? !session.ratings || session.assignment !== undefined : session.request;
    return {
      ...summary,
      ...(isScoreHidden && { score: null, episode: null }),
      ...(member === 'agent' && { ratings: null, preferred: null }),
      // A judge's failure may quote the rubric, and a case's number may lead to its brief.
      ...(session.trial && {
        case: null,
        problem: summary.problem && 'It has no score yet. The operator can see why.',
      }),
      name: member,
      showsFiles: member === 'user' && session.showsFiles === true,
      title: session.bankTask?.title ?? title,
      note,
      isHosted: this.catalog.sandboxed(session) !== undefined,
      canCompare: member === 'user' && (await this.catalog.soloAgent(session)) !== undefined,
      returnTo: session.returnTo ?? null,
    };
  }

  /** The person's choice, which they can change at any time. */
  async chooseShowing(id: string, showsFiles: boolean): Promise<void> {
    await this.#services.store.change(id, ({ assignment }) => {
      if (assignment !== undefined) throw new Refusal('conflict', "In a study, this is chosen on the study's page.");
      return { showsFiles };
    });
  }

  async room(id: string): Promise<Room> {
    return (await this.#rooms.get(id)) ?? Promise.reject(sessionIsOver());
  }

  /** A retry of an action that landed, such as the one that finished the session, is answered from the log. */
  async submit({ session, member }: SeatKey, request: ActionRequest): Promise<ActionAnswer> {
    const room = await this.#rooms.get(session);
    if (room) {
      const receipt = await room.submit(member, request);
      return request.view ? { ...receipt, after: await room.view(member) } : receipt;
    }
    if (!request.retry) throw sessionIsOver();
    const history = new History(await this.log(session));
    const { actions } = history.events[0] as StartEvent;
    const action = actionBasedOn(request.action, actions, history.revisionAt(request.seen));
    return (action && history.receiptOf(member, action, request.seen)) ?? Promise.reject(sessionIsOver());
  }

  /** Ends a trial's session as undelivered, unless it has ended. It is refused while another node plays it. */
  async endOverdue(id: string): Promise<void> {
    if (await this.results.ended(id)) return;
    await this.#services.store.change(id, () => ({ isOverdue: true }));
    const room = await this.#rooms.get(id);
    room?.end();
    await room?.closed;
  }

  /** The lines of the editor that the task's scorer cannot read. An own request has no scorer. */
  async proofread(id: string): Promise<LineProblem[]> {
    const session = await this.session(id);
    const { environment } = await this.catalog.load(session.task);
    if (session.request !== undefined || !environment.proofread) return [];
    const { view } = await (await this.room(id)).view('user');
    return environment.proofread(await this.catalog.item(session), view.shared);
  }

  async stream({ session, member }: SeatKey, after: number, signal: AbortSignal): Promise<AsyncIterable<string>> {
    const room = await this.#rooms.get(session);
    return room?.stream(member, after, signal) ?? this.#streamOfEnded(session, member, after);
  }

  async *#streamOfEnded(session: string, member: MemberKind, from: number): AsyncGenerator<string> {
    for (let after = from; ; after += EVENTS_AT_ONCE) {
      const events = await this.#services.store.events(session, { after, limit: EVENTS_AT_ONCE });
      if (events.length === 0) return;
      yield eventMessages(member, events);
    }
  }

  async addFile(id: string, name: string, bytes: Bytes): Promise<void> {
    const check = ({ task, request, files }: StoredSession): void => {
      if (request === undefined || !this.catalog.find(task)?.takesFiles)
        throw new Refusal('conflict', 'Only an own request for a data analysis takes files.');
      if (files.filter((file) => file.name !== name).length >= LIVE_LIMITS.files)
        throw new Refusal('too-large', `A session takes ${LIVE_LIMITS.files} files at most.`);
    };
    check(await this.session(id));
    if (await this.#services.store.lastEvent(id))
      throw new Refusal('conflict', 'Files must come before the session begins.');
    const { hash, size } = await this.#files.put(ownerOf(id), bytes);
    let unused = [hash];
    try {
      if (size === 0) throw new Refusal('invalid', `${name} is empty.`);
      await this.#services.store.change(id, (session) => {
        check(session);
        unused = session.files.map((file) => file.hash);
        return { files: [...session.files.filter((file) => file.name !== name), { name, hash }] };
      });
    } finally {
      const kept = (await this.#services.store.session(id))?.files.map((file) => file.hash) ?? [];
      await this.#files.release(
        ownerOf(id),
        unused.filter((other) => !kept.includes(other)),
      );
    }
  }

  /** Its episode stays on the board. On another node, play stops when the lease is found to be gone. */
  async erase(id: string): Promise<void> {
    const { store, host } = this.#services;
    await this.#rooms.suspend(id);
    await this.#services.removeAgentFolders(id);
    await this.#files.release(ownerOf(id));
    await this.#evidence.store.eraseSession(id);
    while (!(await store.eraseSession(id, host.now())))
      await pause(POSTING_RECHECK_MS, undefined, { signal: this.#stopping.signal });
    // An upload may have ended meanwhile, or the episode been posted.
    await this.#files.release(ownerOf(id));
    await this.#evidence.store.eraseSession(id);
  }

  /**
   * Erases a worker's sessions and invitations. Given a board that one of their sessions is for, it spares only those
   * recorded on other boards, since the rest could still bring the name back.
   */
  async eraseWorker(worker: string, board?: string): Promise<{ liveSessions: number; invitations: number }> {
    const { store } = this.#services;
    if (board !== undefined && !(await this.#sessionsOf(worker)).some((session) => boardOf(session).id === board))
      return { liveSessions: 0, invitations: 0 };
    // Invitations go first, so that none starts a session once the sessions are listed.
    const invitations = (await store.invitations()).filter((invitation) => invitation.worker === worker);
    for (const { id } of invitations) await store.removeInvitation(id);
    const sessions = (await this.#sessionsOf(worker)).filter(
      ({ episode }) => board === undefined || !episode || episode.board === board,
    );
    for (const { id } of sessions) await this.erase(id);
    return { liveSessions: sessions.length, invitations: invitations.length };
  }

  async #sessionsOf(worker: string): Promise<StoredSession[]> {
    const sessions: StoredSession[] = [];
    for await (const session of this.#allSessions()) if (session.worker === worker) sessions.push(session);
    return sessions;
  }
}
