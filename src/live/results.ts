import type { Boards } from '../board/boards.ts';
import type { Effort, PostedEpisode } from '../board/episodes/episode.ts';
import { SERVICE_ACCESS } from '../board/leaderboard/view.ts';
import type { NewBoard } from '../board/ledger/board.ts';
import { OPERATOR_SOURCE } from '../board/ledger/store.ts';
import { abortable } from '../core/abortable.ts';
import { messageOf, Refusal } from '../core/errors.ts';
import { isoTime } from '../core/time.ts';
import { episodeEffort, toScore } from '../evaluation/rounds/episode-effort.ts';
import type { Score } from '../gym/runtime/environment.ts';
import type { SessionEvent, StartEvent } from '../gym/runtime/events.ts';
import { replay } from '../gym/runtime/replay.ts';
import { NO_JUDGE, scoreState } from '../gym/runtime/score.ts';
import type { Components } from '../gym/runtime/workspace.ts';
import { caseIdOf, JOBS } from '../gym/simulation/task-facts.ts';
import { connect } from '../llm/connect.ts';
import { LIVE_LIMITS } from './limits.ts';
import { type LiveParts, noSession } from './rooms.ts';
import type { LiveSession, Ratings } from './schema.ts';
import type { StoredSession } from './store.ts';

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

const pointsOf = (score?: Score): number | null =>
  score?.status === 'scored' ? toScore(score.performance) : score?.status === 'undelivered' ? 0 : null;

export function summaryOf(session: StoredSession): LiveSession {
  const { id, createdAt, task, agent, worker = null, ending, result, episode = null, ratings = null } = session;
  const score = pointsOf(result?.score);
  const awaitsRating = session.request !== undefined && !ratings;
  return {
    id,
    createdAt,
    task,
    case: session.case ?? null,
    agent,
    worker,
    state: !ending ? 'playing' : score !== null ? 'scored' : awaitsRating ? 'unrated' : 'unscored',
    score,
    problem: result?.score.status === 'unscored' ? result.score.reason : (session.unrecorded ?? null),
    episode,
    ratings,
    preferred: session.comparison?.preferred ?? null,
  };
}

/** Turns a session that has ended into its score and its episode. Each step can be repeated, on any node. */
export class Results {
  readonly #parts: LiveParts;
  readonly #boards: Boards;
  readonly #stopping: AbortSignal;
  readonly #underWay = new Map<string, Promise<unknown>>();

  constructor(parts: LiveParts, boards: Boards, stopping: AbortSignal) {
    this.#parts = parts;
    this.#boards = boards;
    this.#stopping = stopping;
  }

  /** Does what is still to do. One at a time for a session, so that a judge is not paid twice. */
  settle(id: string): Promise<StoredSession | undefined> {
    const settling = Promise.allSettled([this.#underWay.get(id)]).then(() => this.#settle(id));
    this.#underWay.set(id, settling);
    return settling.finally(() => this.#underWay.get(id) === settling && this.#underWay.delete(id));
  }

  async rate(id: string, ratings: Ratings): Promise<StoredSession> {
    if ((await this.#parts.store.lastEvent(id))?.type !== 'end')
      throw new Refusal('conflict', 'Finish the session before you rate it.');
    await this.#parts.store.change(id, ({ ratings: given = ratings }) => {
      if (JSON.stringify(given) !== JSON.stringify(ratings)) throw new Refusal('conflict', 'It is already rated.');
      return { ratings };
    });
    return (await this.settle(id)) ?? Promise.reject(noSession());
  }

  async idle(): Promise<void> {
    await Promise.allSettled(this.#underWay.values());
  }

  async #settle(id: string): Promise<StoredSession | undefined> {
    const { store } = this.#parts;
    let session = await store.session(id);
    if (!session || session.episode) return session;
    const end = await store.lastEvent(id);
    if (end?.type !== 'end') return session;

    const events = await store.events(id);
    const { reason, member, detail } = end;
    if (!session.ending) session = await store.change(id, () => ({ ending: { reason, member, detail } }));
    if (session && pointsOf(session.result?.score) === null) {
      const score = await this.#score(session, events);
      const result = score && { score, effort: await this.#effort(session, events, score) };
      session = await store.change(id, (stored) => (pointsOf(stored.result?.score) === null ? { result } : {}));
    }
    if (!session || session.returnTo !== undefined || pointsOf(session.result?.score) === null) return session;
    const recording = await this.#record(session, events).then(
      (episode) => ({ episode, unrecorded: undefined }),
      (error) =>
        error instanceof Refusal ? { unrecorded: `It has no episode yet. ${error.message}` } : Promise.reject(error),
    );
    return store.change(id, () => recording);
  }

  /** Nothing, while an own request awaits its rating. */
  async #score(session: StoredSession, events: SessionEvent[]): Promise<Score | undefined> {
    const { request, ratings, outage, ending } = session;
    const excuse = ending?.reason === 'outage' ? ending.detail : outage;
    if (excuse)
      return { status: 'unscored', reason: `A model was out of reach, which counts against nobody. ${excuse}` };
    if (request !== undefined) return ratings && { status: 'scored', performance: (ratings.outcome - 1) / 4 };
    return this.#judge(session, [...replay(events)][events.length - 1].state.shared);
  }

  async #judge(session: StoredSession, shared: Components): Promise<Score> {
    const { catalog } = this.#parts;
    try {
      const { environment } = await catalog.load(session.task);
      const context = { judge: catalog.judge && connect(catalog.judge), signal: this.#stopping };
      const score = await abortable(
        scoreState(environment, await catalog.item(session), shared, context),
        this.#stopping,
      );
      return score === NO_JUDGE
        ? { status: 'unscored', reason: 'This task needs a judge. Serve with --live-judge.' }
        : score;
    } catch (error) {
      return { status: 'unscored', reason: messageOf(error) };
    }
  }

  /** Earlier drafts are scored only where the last one was scored by the task. */
  async #effort(session: StoredSession, events: SessionEvent[], score: Score): Promise<Effort> {
    const isJudged = session.request === undefined && score.status !== 'unscored';
    let draftsLeft = isJudged ? LIVE_LIMITS.draftsJudged : 0;
    const scorer = async (shared: Components): Promise<Score> =>
      draftsLeft-- > 0 ? this.#judge(session, shared) : { status: 'unscored', reason: 'It was not judged.' };
    const { utility, ...effort } = await episodeEffort(events, scorer, score);
    const { input, output } = session.tokens;
    return {
      ...effort,
      ...(isJudged && utility && { utility }),
      ...(input + output > 0 && { tokens: input + output }),
    };
  }

  async #record(session: StoredSession, events: SessionEvent[]): Promise<StoredSession['episode']> {
    const { id, agent, worker, task, request, simulatedUser, result } = session;
    const board = BOARDS[simulatedUser ? 'simulated' : request === undefined ? 'cases' : 'own'];
    const episode: PostedEpisode = {
      id: `live-${id}`,
      agent,
      worker,
      task: request === undefined ? caseIdOf(task, session.case, (events[0] as StartEvent).query) : task,
      ...JOBS.get(task),
      score: pointsOf(result?.score) as number,
      completedAt: isoTime(events[events.length - 1].at),
      effort: result?.effort,
    };
    await this.#boards.createIfAbsent(board);
    const { ledger, settings } = await this.#boards.view(board.id, SERVICE_ACCESS);
    if (settings.kind !== board.kind)
      throw new Refusal('conflict', `The board "${board.id}" is of the kind ${settings.kind}, not ${board.kind}.`);
    const { episodes } = await ledger.post({ source: OPERATOR_SOURCE, episodes: [episode] });
    return { board: board.id, number: episodes[0].number };
  }
}
