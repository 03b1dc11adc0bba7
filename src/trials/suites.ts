import type { Boards } from '../board/boards.ts';
import { SERVICE_ACCESS } from '../board/leaderboard/view.ts';
import { Outage, Refusal } from '../core/errors.ts';
import type { Host } from '../core/host.ts';
import { taskIdOf } from '../evaluation/episodes.ts';
import { modelWorkerOf } from '../evaluation/folders/identities.ts';
import type { Suite } from '../evaluation/suite.ts';
import type { Environment, Score } from '../gym/runtime/environment.ts';
import { ENVIRONMENT, type StartEvent } from '../gym/runtime/events.ts';
import type { SessionBytes } from '../gym/runtime/files.ts';
import type { Member } from '../gym/runtime/member.ts';
import { scoreState } from '../gym/runtime/score.ts';
import type { Components, Subject } from '../gym/runtime/workspace.ts';
import { caseIdOf } from '../gym/simulation/case-id.ts';
import { seedOf } from '../gym/simulation/play-case.ts';
import type { TeamMember } from '../gym/simulation/team-plan.ts';
import { SessionBudget } from '../live/session-budget.ts';
import { SessionClock } from '../live/session-clock.ts';
import type { SessionSetup, SuiteSessions } from '../live/session-setup.ts';
import type { Progress, SessionPlan, StoredSession, TrialPlace } from '../live/store.ts';
import { connect, type ModelConnection } from '../llm/connect.ts';
import { withinContext } from '../llm/context.ts';
import type { Model } from '../llm/model.ts';
import { OutageGuard } from './outages.ts';
import { excused, type TrialStore } from './store.ts';

export interface SuiteCase {
  environment: Environment;
  number: number;
  item: unknown;
  rules: string;
  /** For its episodes, unless the case has its own. */
  tags: Pick<Subject, 'occupation' | 'sector'>;
  /** By key. A user's default persona, and the scripted user, depend on the task. */
  users: Map<string, TeamMember>;
}

/** A suite with all that it names opened, and the board that it is tied to. */
export interface ServedSuite {
  board: string;
  hash: string;
  settings: Suite;
  /** By keys that depend on no name, path or order in the file. */
  held: Map<string, SuiteCase>;
  practice: Map<string, SuiteCase>;
  users: string[];
  models: Map<string, ModelConnection>;
  judge?: ModelConnection;
  secondJudge?: ModelConnection;
}

export interface SuiteServices {
  trials: Pick<TrialStore, 'change'>;
  host: Pick<Host, 'now'>;
  /** For the simulated user, in one session. */
  tokenLimit: number;
  bytesOf(session: string): SessionBytes;
  seededRandom(seed: number): () => number;
}

/** What a session's place stands for. */
interface Conditions extends SuiteCase {
  suite: ServedSuite;
  user: TeamMember;
  randomFor(part: string): () => number;
}

/** The same for every user, since a user's own label may be its id as a worker. */
const USER_LABEL = 'simulated user';

const NO_USER: Member = { play: async () => {} };

/** The suites that this server holds. It plays and scores their cases as a sweep would, so that the two compare. */
export class Suites implements SuiteSessions {
  readonly #byBoard: Map<string, ServedSuite>;
  readonly #services: SuiteServices;

  constructor(suites: ServedSuite[], services: SuiteServices) {
    this.#byBoard = new Map(suites.map((suite) => [suite.board, suite]));
    this.#services = services;
  }

  get boards(): string[] {
    return [...this.#byBoard.keys()];
  }

  find(board: string): ServedSuite | undefined {
    return this.#byBoard.get(board);
  }

  /** Makes each board if it is new. Refuses one that is tied to another suite, or holds other conditions. */
  async tieBoards(boards: Pick<Boards, 'createIfAbsent' | 'view'>): Promise<void> {
    for (const { board: id, hash } of this.#byBoard.values()) {
      const description = 'Every agent meets the same simulated users, under one suite.';
      await boards.createIfAbsent({ id, kind: 'simulated', description });
      await (await boards.view(id, SERVICE_ACCESS)).ledger.tieToSuite(hash);
    }
  }

  /** The live session that plays this place. */
  planOf(trial: TrialPlace, agent: string): SessionPlan & { trial: TrialPlace } {
    const { suite, environment, number, user, randomFor } = this.#conditionsOf({ trial });
    const connection = suite.models.get(user.model ?? '');
    // A random persona is drawn when the user is made.
    const member = connection && user.create({ random: randomFor(user.name), model: connect(connection) });
    const worker = modelWorkerOf({ lm: connection?.id, ...(member?.records?.().info as object) }) ?? user.label;
    return { task: environment.name, case: number, agent, worker, remote: true, simulatedUser: true, trial };
  }

  async setUp(session: StoredSession, save: (progress: Progress) => void): Promise<SessionSetup> {
    const { trials, host, tokenLimit, bytesOf } = this.#services;
    const { suite, environment, item, user, randomFor } = this.#conditionsOf(session);
    const { maxSteps, deadline, idle } = suite.settings;
    const { id } = session.trial as TrialPlace;
    const clock = new SessionClock(host.now, session.playedMs);
    const guard = new OutageGuard(clock, (from, until) => trials.change(id, (trial) => excused(trial, from, until)));

    const budget = new SessionBudget(tokenLimit, session.tokens);
    const model = budget.model(suite.models.get(user.model ?? ''), () => save({ tokens: { ...budget.spent } }));
    const member = user.create({ random: randomFor(user.name), model: withinContext(model) });
    const workspace = await environment.open(item, { random: randomFor(ENVIRONMENT), files: bytesOf(session.id) });
    const deadlineMs = deadline * 1000 - (session.playedMs ?? 0);
    return {
      environment,
      workspace: {
        ...workspace,
        sharedActions: guard.actions(workspace.sharedActions),
        privateActions: guard.actions(workspace.privateActions),
        async close() {
          await member.close?.();
          await workspace.close?.();
        },
      },
      members: { user: session.isOverdue ? NO_USER : guard.user(member) },
      labels: { agent: session.agent, user: USER_LABEL },
      trial: { rules: { maxSteps, deadlineMs, idleMs: idle * 1000, turnTaking: false }, clock },
    };
  }

  score(session: StoredSession, shared: Components, signal: AbortSignal): Promise<Score> {
    const { suite, environment, item } = this.#conditionsOf(session, (message) => new Outage(message, true));
    const [judge, secondJudge] = [suite.judge, suite.secondJudge].map((one): Model | undefined => one && connect(one));
    const files = this.#services.bytesOf(session.id);
    return scoreState(environment, item, shared, { judge, secondJudge, files, signal });
  }

  subjectOf(session: StoredSession, { task, query, subject }: StartEvent): Subject {
    const { suite, number, rules, tags } = this.#conditionsOf(session);
    const caseId = subject?.task ?? caseIdOf(task, number, query);
    return { ...tags, ...subject, task: taskIdOf(caseId, rules, suite.settings) };
  }

  #conditionsOf(
    { trial }: Pick<StoredSession, 'trial'>,
    unserved = (message: string): Error => new Refusal('unavailable', message),
  ): Conditions {
    const place = trial as TrialPlace;
    const suite = this.find(place.board);
    if (!suite) throw unserved(notServed(place.board));
    const found = (place.isPractice ? suite.practice : suite.held).get(place.case);
    const user = found?.users.get(place.user);
    if (!found || !user) throw new Refusal('conflict', 'The suite no longer has the case or the user of this session.');
    const randomFor = (part: string): (() => number) =>
      this.#services.seededRandom(seedOf(suite.settings.seed, { number: found.number, repeat: place.repeat }, part));
    return { ...found, suite, user, randomFor };
  }
}

export const notServed = (board: string): string =>
  `The suite of "${board}" is not being served. Trials go on once the operator starts the server with its --suite.`;
