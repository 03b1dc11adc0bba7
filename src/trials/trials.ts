import { type Caller, canWrite, sourceOf } from '../board/access/caller.ts';
import type { BoardView } from '../board/leaderboard/view.ts';
import { Refusal } from '../core/errors.ts';
import { sha256 } from '../core/hash.ts';
import type { Host } from '../core/host.ts';
import type { Scheduler } from '../core/scheduler.ts';
import { isoTime } from '../core/time.ts';
import type { Live } from '../live/live.ts';
import { summaryOf } from '../live/results.ts';
import type { LiveStore, TrialPlace } from '../live/store.ts';
import { type Applicant, describeSuite, drawCases } from './admission.ts';
import type { NewTrial, SuiteSummary, Trial, TrialProgress, TrialReport, TrialSession } from './schema.ts';
import { excused, type StoredTrial, type TrialStore } from './store.ts';
import { notServed, type ServedSuite, type Suites } from './suites.ts';

const HOUR = 3_600_000;
/** How often a trial under way is checked. */
export const CHECK_MS = 60_000;
/** A check that comes later than this shows that no server was running. */
const LATE_MS = 10_000;

export interface TrialServices {
  store: TrialStore;
  sessions: Pick<LiveStore, 'sessionsById'>;
  live: Pick<Live, 'add' | 'issueSeat' | 'endOverdue' | 'results'>;
  suites: Suites;
  host: Pick<Host, 'now' | 'randomHex'>;
  scheduler: Pick<Scheduler, 'add'>;
}

const sessionOf = ({ id }: StoredTrial, position: number): string => sha256(`trial ${id} ${position}`).slice(0, 24);

const countOf = ({ cases, users, repeats }: StoredTrial): number => cases.length * users.length * repeats;

const isUnfinished = ({ state }: TrialSession): boolean => state === 'waiting' || state === 'playing';

const isOwn = (caller: Caller, { board, vendor }: StoredTrial): boolean =>
  canWrite(caller, board) && (caller.role === 'operator' || sourceOf(caller) === vendor);

/** Vendors' trials of boards' suites. Each of a trial's sessions is a live session, which the queue records. */
export class Trials {
  readonly #services: TrialServices;

  constructor(services: TrialServices) {
    const { store, suites, scheduler } = services;
    this.#services = services;
    if (suites.boards.length > 0)
      scheduler.add({ concurrency: 2, due: (now) => store.due(now, suites.boards), run: (id) => this.#check(id) });
  }

  suite(view: BoardView): SuiteSummary {
    return describeSuite(this.#suiteOf(view));
  }

  /** An agent id has one trial, so asking again leads back to it. A practice run is led back to until it is finished. */
  async begin(view: BoardView, { agent, practice = false }: NewTrial): Promise<{ trial: TrialReport; isNew: boolean }> {
    const { store, host } = this.#services;
    const { board, caller, ledger } = view;
    const suite = this.#suiteOf(view);
    const known = ledger.state.agents.get(agent);
    const vendor = caller.role === 'vendor' ? caller.vendor : (known?.vendor ?? null);
    const applicant: Applicant = { agent, vendor, isPractice: practice, hasQuota: caller.role === 'vendor' };
    const refuse = (kind: Refusal['kind'], message: string): Refusal => Refusal.of(kind, [{ field: 'agent', message }]);
    const isSame = (trial: StoredTrial): boolean =>
      trial.agent === agent && trial.isPractice === practice && (!practice || trial.vendor === vendor);

    const before = await store.list(board);
    for (const begun of before.filter(isSame)) {
      if (!isOwn(caller, begun)) throw refuse('forbidden', `"${agent}" has had its trial. Use another id`);
      if (!practice || (await this.#canGoOn(begun, suite)))
        return { trial: await this.#report(begun, caller), isNew: false };
    }
    // Drawn once now, so that a refused trial registers no agent.
    drawCases(suite, applicant, before);
    if (!practice) {
      if (known?.retired) throw refuse('conflict', `"${agent}" is retired and takes no new episodes`);
      if (known && (known.vendor ?? null) !== vendor)
        throw refuse('forbidden', `"${agent}" is not registered to ${vendor}`);
      if (!known) await ledger.describeAgent(sourceOf(caller), agent, {});
    }

    const [id, now] = [host.randomHex(8), host.now()];
    const deadline = now + Math.ceil(suite.settings.trials.hours * HOUR);
    const trial = await store.add(board, (earlier) => {
      const meanwhile = earlier.find((other) => isSame(other) && !before.some((seen) => seen.id === other.id));
      return (
        meanwhile ?? {
          ...{ id, board, agent, vendor, isPractice: practice, beganAt: isoTime(now) },
          ...{ deadline, excusedUntil: now, dueAt: Math.min(deadline, now + CHECK_MS) },
          ...{ ...drawCases(suite, applicant, earlier), users: suite.users, repeats: suite.settings.repeats, open: [] },
        }
      );
    });
    return { trial: await this.#report(trial, caller), isNew: trial.id === id };
  }

  /** Every trial is public. A practice run is seen only by its vendor and the operator. `mine` keeps those of the caller's. */
  async list({ board, caller }: BoardView, { mine = false }: { mine?: boolean }): Promise<Trial[]> {
    const trials: Trial[] = [];
    for (const trial of await this.#services.store.list(board))
      if (mine ? isOwn(caller, trial) : !trial.isPractice)
        trials.push(describeTrial(trial, trial.outcome ?? progressOf(await this.#results(trial))));
    return trials;
  }

  async report(view: BoardView, id: string): Promise<TrialReport> {
    return this.#report(await this.#own(view, id), view.caller);
  }

  /** The path of the agent's seat, token included. Nothing, if the session is over. */
  async seat(view: BoardView, id: string, position: number): Promise<string | undefined> {
    const { live, suites, host } = this.#services;
    const trial = await this.#own(view, id, position);
    const suite = this.#suiteOf(view);
    const [result] = await this.#results(trial, [position]);
    if (!isUnfinished(result)) return undefined;
    // A check that is late may yet move the deadline.
    if (host.now() >= trial.deadline) {
      if (trial.dueAt !== null && trial.dueAt < trial.deadline)
        throw new Refusal('unavailable', 'The server has just started. Try again shortly.');
      throw new Refusal('conflict', `The deadline of this trial passed at ${isoTime(trial.deadline)}.`);
    }
    if (!trial.open.includes(position)) await this.#open(trial, position, suite.settings.trials.atOnce);
    if (!result.session)
      await live.add(sessionOf(trial, position), suites.planOf(placeOf(trial, position, suite), trial.agent));
    return live.issueSeat(sessionOf(trial, position), 'agent');
  }

  /** Work that cannot be scored must still count, or a vendor could escape a poor score with a file that breaks the judge. */
  async scoreByHand(view: BoardView, id: string, position: number, score: number): Promise<TrialReport> {
    const trial = await this.#own(view, id, position);
    await this.#services.live.results.scoreByHand(sessionOf(trial, position), score);
    return this.#report(trial, view.caller);
  }

  #suiteOf({ board, data }: BoardView): ServedSuite {
    const suite = this.#services.suites.find(board);
    if (suite) return suite;
    if (data.suite) throw new Refusal('unavailable', notServed(board));
    throw new Refusal('not-found', `The board "${board}" is tied to no suite, so it has no trials.`);
  }

  async #own({ board, caller }: BoardView, id: string, position = 1): Promise<StoredTrial> {
    const trial = await this.#services.store.get(id);
    if (trial?.board !== board || !isOwn(caller, trial))
      throw new Refusal('not-found', 'You have no such trial on this board.');
    if (position > countOf(trial)) throw new Refusal('not-found', `This trial has ${countOf(trial)} sessions.`);
    return trial;
  }

  /** The cases for practice are not in the suite's hash, so the operator may have changed them. */
  async #canGoOn(practice: StoredTrial, suite: ServedSuite): Promise<boolean> {
    if (practice.outcome || practice.deadline <= this.#services.host.now()) return false;
    return practice.cases.every((key) => suite.practice.has(key)) && (await this.#results(practice)).some(isUnfinished);
  }

  /** Takes one of the trial's places for sessions under way. */
  async #open(trial: StoredTrial, position: number, atOnce: number): Promise<void> {
    const earlier = await this.#results(trial, trial.open);
    const finished = earlier.filter((result) => !isUnfinished(result)).map((result) => result.position);
    await this.#services.store.change(trial.id, ({ open }) => {
      const others = open.filter((other) => other !== position && !finished.includes(other));
      if (others.length >= atOnce)
        throw new Refusal(
          'too-frequent',
          `A trial may have ${atOnce} sessions under way. Finish one first: ${others.join(', ')}.`,
        );
      return { open: [...others, position] };
    });
  }

  async #results(trial: StoredTrial, only?: number[]): Promise<TrialSession[]> {
    const positions = only ?? Array.from({ length: countOf(trial) }, (_, at) => at + 1);
    const ids = positions.map((position) => sessionOf(trial, position));
    const sessions = new Map((await this.#services.sessions.sessionsById(ids)).map((session) => [session.id, session]));
    return positions.map((position, at): TrialSession => {
      const session = sessions.get(ids[at]);
      const absent = { position, session: null, score: null, overdue: false, episode: null };
      if (!session) return { ...absent, state: trial.outcome && !trial.isPractice ? 'erased' : 'waiting' };
      const { score, problem, episode } = summaryOf(session);
      const isDone = trial.isPractice ? score !== null : episode !== null;
      return {
        position,
        session: session.id,
        state: !session.hasEnded ? 'playing' : isDone ? 'scored' : session.problem ? 'unscored' : 'scoring',
        score: isDone ? score : null,
        overdue: session.isOverdue === true,
        episode: episode?.number ?? null,
        problem: problem ?? undefined,
      };
    });
  }

  async #report(trial: StoredTrial, caller: Caller): Promise<TrialReport> {
    const results = await this.#results(trial);
    return {
      ...describeTrial(trial, trial.outcome ?? progressOf(results)),
      // A judge's failure may quote the rubric.
      results: caller.role === 'operator' ? results : results.map(({ problem: _, ...result }) => result),
    };
  }

  /** Ends what is overdue, and notes when the trial is complete. It is safe to repeat, on any node. */
  async #check(id: string): Promise<void> {
    const { store, host } = this.#services;
    const now = host.now();
    await store.change(id, (trial) => {
      if (trial.dueAt === null || trial.dueAt > now) return {};
      const { deadline, excusedUntil } = now - trial.dueAt > LATE_MS ? excused(trial, trial.dueAt, now) : trial;
      return { deadline, excusedUntil, dueAt: deadline > now ? Math.min(deadline, now + CHECK_MS) : now + CHECK_MS };
    });
    const trial = await store.get(id);
    if (!trial || trial.outcome) return;
    const isOverdue = trial.deadline <= now;
    if (isOverdue) await this.#endOverdue(trial);

    const results = await this.#results(trial);
    const outcome = progressOf(results);
    if (outcome.scored === results.length || (trial.isPractice && isOverdue))
      await store.change(id, () => ({ outcome, dueAt: null }));
  }

  /** A session that was never begun is opened and ended, so that it has a log and a task id like any other. */
  async #endOverdue(trial: StoredTrial): Promise<void> {
    const { live, suites } = this.#services;
    const suite = suites.find(trial.board) as ServedSuite;
    for (const { position, session } of (await this.#results(trial)).filter(isUnfinished)) {
      if (trial.isPractice && !session) continue;
      const id = sessionOf(trial, position);
      if (!session) await live.add(id, suites.planOf(placeOf(trial, position, suite), trial.agent));
      // Another node may hold it, or this one may be full. The next check tries again.
      await live.endOverdue(id).catch((error) => (error instanceof Refusal ? undefined : Promise.reject(error)));
    }
  }
}

/** Every case is played with every user before any is repeated. */
function placeOf(trial: StoredTrial, position: number, { hash, settings }: ServedSuite): TrialPlace {
  const { id, board, cases, users, isPractice } = trial;
  const play = Math.floor((position - 1) / users.length);
  return {
    ...{ id, board, suite: hash, isPractice },
    case: cases[play % cases.length],
    user: users[(position - 1) % users.length],
    repeat: Math.floor(play / cases.length) + 1,
    showsTranscript: settings.trials.showTranscripts,
  };
}

function progressOf(results: TrialSession[]): TrialProgress {
  const scores = results.flatMap(({ score }) => score ?? []);
  return {
    finished: results.filter((result) => !isUnfinished(result)).length,
    overdue: results.filter(({ overdue }) => overdue).length,
    scored: scores.length,
    meanScore: scores.length > 0 ? scores.reduce((sum, score) => sum + score) / scores.length : null,
  };
}

function describeTrial(trial: StoredTrial, progress: TrialProgress): Trial {
  const { id, board, agent, vendor, isPractice, beganAt, deadline, cases, casesMetBefore, outcome } = trial;
  const sessions = countOf(trial);
  const isComplete = outcome !== undefined || progress.scored === sessions;
  return {
    ...{ id, board, agent, vendor, practice: isPractice },
    state: isComplete ? 'complete' : progress.finished === sessions ? 'scoring' : 'playing',
    ...{ beganAt, deadline: isoTime(deadline), cases: cases.length, casesMetBefore, sessions },
    ...progress,
  };
}
