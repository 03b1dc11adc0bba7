import { setMaxListeners } from 'node:events';
import type { Effort } from '../board/episodes/episode.ts';
import type { NewBoard } from '../board/ledger/board.ts';
import { abortable } from '../core/abortable.ts';
import { isOutage, messageOf, Outage, Refusal } from '../core/errors.ts';
import { buildEpisode } from '../evaluation/build-episode.ts';
import { episodeEffort, toScore } from '../evaluation/rounds/episode-effort.ts';
import { sessionEvidence, type WorkEvidence } from '../evidence/session-evidence.ts';
import type { StoredFile } from '../files/store.ts';
import type { Score } from '../gym/runtime/environment.ts';
import type { SessionEvent, StartEvent } from '../gym/runtime/events.ts';
import { differences, type FileList } from '../gym/runtime/files.ts';
import { replay } from '../gym/runtime/replay.ts';
import { NO_JUDGE, scoreState } from '../gym/runtime/score.ts';
import type { Components } from '../gym/runtime/workspace.ts';
import { caseIdOf } from '../gym/simulation/case-id.ts';
import { UnfitQuestion } from '../llm/failure.ts';
import { EpisodeQueue, type QueueOptions } from '../queue/episode-queue.ts';
import { type Attempt, NeedsOperator, queuedAt, type Recording } from '../queue/work.ts';
import type { Marking } from './catalog.ts';
import { LIVE_LIMITS } from './limits.ts';
import { type LiveServices, noSession } from './rooms.ts';
import type { LiveSession, Ratings } from './schema.ts';
import type { AgentRelease, LiveEntry, SessionWithProblem, StoredSession } from './store.ts';
import { unlessUnread } from './unread-work.ts';

/** A scorer's mark, a person's own rating and a simulated user's help are not on one scale. */
const BOARDS = {
  cases: {
    id: 'live',
    kind: 'real',
    title: 'Live: set cases',
    description: "Live sessions, scored by each task's scorer.",
  },
  own: {
    id: 'live-own',
    kind: 'real',
    title: 'Live: own requests',
    description: 'Live sessions, scored by the person who asked.',
  },
  simulated: { id: 'live-simulated', kind: 'simulated', title: 'Live: simulated users' },
} satisfies Record<string, NewBoard>;

/** Where the episode of a session outside a study goes. */
export const boardOf = ({ simulatedUser, request }: StoredSession): NewBoard =>
  BOARDS[simulatedUser ? 'simulated' : request === undefined ? 'cases' : 'own'];

const pointsOf = (score?: Score): number | null =>
  score?.status === 'scored' ? toScore(score.performance) : score?.status === 'undelivered' ? 0 : null;

type Result = NonNullable<StoredSession['result']>;

const isFinal = (result?: Result): result is Result => pointsOf(result?.score) !== null;

const awaitsRating = ({ request, ratings }: StoredSession): boolean => request !== undefined && !ratings;

/** Why the agent's model was out of reach at the end, if it was. Such a session is never scored. */
const outageOf = ({ ending, outage }: StoredSession): string | undefined =>
  ending?.reason === 'outage' ? ending.detail : outage;

const lastShared = (events: SessionEvent[]): Components => [...replay(events)][events.length - 1].state.shared;

const NOT_JUDGED: Score = { status: 'unscored', reason: 'It was not judged.' };

const outageReason = (outage: string): string => `A model was out of reach, which counts against nobody. ${outage}`;

function unscoredBy(error: unknown, signal: AbortSignal): Score {
  signal.throwIfAborted();
  return { status: 'unscored', reason: messageOf(error) };
}

export function summaryOf(session: SessionWithProblem): LiveSession {
  const { id, createdAt, task, agent, worker = null, ending, result, episode = null, ratings = null } = session;
  const score = pointsOf(result?.score);
  const unrecorded = session.problem && !episode ? `It has no episode yet. ${session.problem}` : null;
  return {
    id,
    createdAt,
    task,
    bankTask: session.bankTask?.id ?? null,
    case: session.case ?? null,
    agent,
    worker,
    state: !ending ? 'playing' : score !== null ? 'scored' : awaitsRating(session) ? 'unrated' : 'unscored',
    score,
    problem: result?.score.status === 'unscored' ? result.score.reason : unrecorded,
    episode,
    ratings,
    preferred: session.comparison?.preferred ?? null,
  };
}

/** What a session in a shared folder ended with. */
export interface FolderWork {
  /** The files that differ from the reference files, by their paths. They are in the file store. */
  delivered: (StoredFile & { name: string })[];
  log: SessionEvent[];
  /** Without a curve. */
  effort: Effort;
  release?: AgentRelease;
  /** Why it should not be scored, if so. */
  problem?: string;
}

/** A score, from 0 to 100, that a study has reached by the task's rubric. */
export interface GivenScore {
  score: number;
  /** The judges gave it, so they can mark the earlier rounds on the same scale. */
  isByJudges: boolean;
}

export interface RecordingOptions extends QueueOptions {
  /** Tells a study that its assignment's session has ended, or been rated. It must be safe to repeat. */
  notifyStudy(assignment: string): Promise<void>;
}

/** Scores sessions that have ended, and gives them to the queue. Each step can be repeated, on any node. */
export class Results {
  readonly #services: Pick<LiveServices, 'store' | 'catalog' | 'host'>;
  readonly #options: RecordingOptions;
  readonly #queue: EpisodeQueue<LiveEntry>;

  constructor(services: Pick<LiveServices, 'store' | 'catalog' | 'host'>, options: RecordingOptions) {
    const { store } = services;
    this.#services = services;
    this.#options = options;
    this.#queue = new EpisodeQueue<LiveEntry>(
      {
        due: (now) => store.due(now),
        update: (id, change) => store.updateEntry(id, change),
        score: (attempt) => this.#recordingOf(attempt),
        onRecorded: async ({ id }, episode) => void (await store.change(id, () => ({ episode }))),
      },
      options,
    );
  }

  /** Records a session that has just ended, without waiting for the queue's next poll. */
  record(id: string): Promise<void> {
    return this.#queue.runNow(id);
  }

  /** Tries again at once, at the operator's request. A study's session is at most scored: its study retries the rest. */
  async retry(id: string): Promise<void> {
    await this.#queue.retryNow(id);
    const session = await this.ended(id);
    // Only the study knows whether a bank's task is scored by its check.
    if (session?.assignment !== undefined && !session.bankTask)
      await this.#withResult(session, this.#options.scheduler.signal);
  }

  /** Resolves once the session has been tried, so that the person sees their score in the reply. */
  async rate(id: string, ratings: Ratings): Promise<void> {
    const { store, host } = this.#services;
    const session = await this.ended(id);
    if (!session) throw new Refusal('conflict', 'Finish the session before you rate it.');
    // An own request is scored by its rating, and a study keeps it, so both go through the queue once more.
    const isAwaited = !session.ratings && (session.request !== undefined || session.assignment !== undefined);
    const addRatings = ({ ratings: given = ratings }: StoredSession): Partial<StoredSession> => {
      if (JSON.stringify(given) !== JSON.stringify(ratings)) throw new Refusal('conflict', 'It is already rated.');
      return { ratings };
    };
    await store.change(id, addRatings, isAwaited ? queuedAt(host.now()) : undefined);
    await this.#queue.retryNow(id);
  }

  /** The session, if its log has ended. It calls no judge. */
  async ended(id: string): Promise<StoredSession | undefined> {
    const { store } = this.#services;
    const session = await store.session(id);
    if (!session || session.ending) return session;
    const last = await store.lastEvent(id);
    if (last?.type !== 'end') return undefined;
    const { reason, member, detail } = last;
    return store.change(id, () => ({ ending: { reason, member, detail } }));
  }

  /** Only the queue calls this, under a lease. If there is no score, the error says whether to try again. */
  async score(id: string, signal: AbortSignal): Promise<{ score: number; effort: Effort; isBlank: boolean }> {
    const session = await this.ended(id);
    if (!session) throw noSession();
    const { score, effort, failure } = await this.#withResult(session, signal);
    if (score.status !== 'unscored')
      return { score: pointsOf(score) as number, effort, isBlank: score.status === 'undelivered' };
    if (outageOf(session) || failure instanceof UnfitQuestion) throw new NeedsOperator(score.reason);
    throw new Outage(score.reason, isOutage(failure) && failure.lasting);
  }

  /** The log, deliverables and marks of a session that has ended. Nothing, if it has been erased. */
  async evidence(id: string): Promise<WorkEvidence | undefined> {
    const { store } = this.#services;
    const [session, events] = [await store.session(id), await store.events(id)];
    if (!session || events.length === 0) return undefined;
    const score = session.result?.score ?? { status: 'unscored', reason: 'It has no score.' };
    const { showsVendor } = session;
    return { ...sessionEvidence(events, score), origin: { kind: 'live', id }, session: id, showsVendor };
  }

  /** For a study, which grades the files as it does uploaded ones. It calls no judge. */
  async folderWork(id: string): Promise<FolderWork | undefined> {
    const [session, log] = [await this.ended(id), await this.#services.store.events(id)];
    if (!session || log.length === 0) return undefined;
    const { shared, editor } = log[0] as StartEvent;
    const changes = differences(shared[editor] as FileList, lastShared(log)[editor] as FileList);
    const outage = outageOf(session);
    return {
      delivered: changes.flatMap(({ path, after }) => (after ? { name: path, ...after } : [])),
      log,
      effort: await this.#effort(session, log, NOT_JUDGED, this.#options.scheduler.signal),
      release: session.release,
      problem: outage && outageReason(outage),
    };
  }

  /** Stores the score that the session's study gave it. The same score again costs no judge's call. */
  async giveScore(
    id: string,
    { score: points, isByJudges }: GivenScore,
    signal: AbortSignal,
  ): Promise<Effort | undefined> {
    const { store } = this.#services;
    const [session, events] = [await this.ended(id), await store.events(id)];
    if (!session || events.length === 0) return undefined;
    const score: Score = { status: 'scored', performance: points / 100 };
    if (session.result && pointsOf(session.result.score) === pointsOf(score)) return session.result.effort;
    const effort = await this.#effort(session, events, isByJudges ? score : NOT_JUDGED, signal, { byRubric: true });
    await store.change(id, () => ({ result: { score, effort } }));
    return effort;
  }

  async #recordingOf({ id, signal, save }: Attempt<LiveEntry>): Promise<Recording | undefined> {
    const session = await this.ended(id);
    if (!session || session.episode || (awaitsRating(session) && !outageOf(session))) return undefined;
    const { agent, worker, task, request, assignment } = session;
    if (assignment !== undefined) {
      // It is queued as the study's submission, which the operator can regrade and the worker withdraw.
      await this.#options.notifyStudy(assignment);
      return undefined;
    }

    const { score, effort } = await this.score(id, signal);
    const [start] = await this.#services.store.events(id, { after: -1, limit: 1 });
    const end = await this.#services.store.lastEvent(id);
    if (!end) return undefined;
    const { occupation, sector } = this.#services.catalog.find(task) ?? {};
    const taskId = request === undefined ? caseIdOf(task, session.case, (start as StartEvent).query) : task;
    // This throws if the session has been erased. From here on, an erasure waits for the episode and erases it too.
    await save(({ lease }) => ({ posting: lease }));
    return {
      board: boardOf(session),
      evidence: await this.evidence(id),
      episode: buildEpisode({
        id: `live-${id}`,
        agent,
        worker: worker as string,
        subject: (start as StartEvent).subject ?? { task: taskId, occupation, sector },
        score,
        endedAt: end.at,
        effort,
        metadata: session.release,
      }),
    };
  }

  /** The first score is stored and final, so a judge is paid once however often recording is tried. */
  async #withResult(session: StoredSession, signal: AbortSignal): Promise<Result & { failure?: unknown }> {
    const { store } = this.#services;
    if (isFinal(session.result)) return session.result;
    const events = await store.events(session.id);
    if (events.length === 0) throw noSession();
    let failure: unknown;
    const score = await this.#finalScore(session, events, signal).catch((error) => {
      failure = error;
      return unscoredBy(error, signal);
    });
    const result = { score, effort: await this.#effort(session, events, score, signal) };
    const saved = await store.change(session.id, (stored) => (isFinal(stored.result) ? {} : { result }));
    return saved?.result ? { ...saved.result, failure } : Promise.reject(noSession());
  }

  async #finalScore(session: StoredSession, events: SessionEvent[], signal: AbortSignal): Promise<Score> {
    const { request, ratings } = session;
    const outage = outageOf(session);
    if (outage) return { status: 'unscored', reason: outageReason(outage) };
    if (request !== undefined && ratings) return { status: 'scored', performance: (ratings.outcome - 1) / 4 };
    const score = await this.#judge(session, lastShared(events), signal);
    return session.simulatedUser ? score : unlessUnread(score, events);
  }

  async #judge(session: StoredSession, shared: Components, signal: AbortSignal, marking?: Marking): Promise<Score> {
    const { catalog } = this.#services;
    const { environment } = await catalog.load(session.task);
    const context = { ...catalog.scoreContext(session), signal };
    const score = await abortable(
      scoreState(environment, await catalog.item(session, marking), shared, context),
      signal,
    );
    return score === NO_JUDGE
      ? { status: 'unscored', reason: 'This task needs a judge. Serve with --live-judge.' }
      : score;
  }

  /** Earlier drafts are scored only where the last one was scored by the task. */
  async #effort(
    session: StoredSession,
    events: SessionEvent[],
    score: Score,
    signal: AbortSignal,
    marking?: Marking,
  ): Promise<Effort> {
    // Every draft is judged at once, and each listens to the signal.
    setMaxListeners(0, signal);
    const isJudged = session.request === undefined && score.status !== 'unscored';
    const isByCheck = score.status === 'scored' && score.details?.scored_by === 'check';
    const most = session.bankTask && !isByCheck ? LIVE_LIMITS.foldersJudged : LIVE_LIMITS.draftsJudged;
    let draftsLeft = isJudged ? most : 0;
    const scorer = async (shared: Components): Promise<Score> =>
      draftsLeft-- > 0
        ? this.#judge(session, shared, signal, marking).catch((error) => unscoredBy(error, signal))
        : NOT_JUDGED;
    const { utility, ...effort } = await episodeEffort(events, scorer, score);
    const { input, output } = session.tokens;
    return {
      ...effort,
      ...(isJudged && utility && { utility }),
      ...(input + output > 0 && { tokens: input + output }),
    };
  }
}
