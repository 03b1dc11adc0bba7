import pLimit from 'p-limit';
import { isOutage } from '../core/errors.ts';
import type { Score } from '../gym/runtime/environment.ts';
import type { MemberKind, Teammate } from '../gym/runtime/events.ts';
import { isFileList } from '../gym/runtime/files.ts';
import { NO_JUDGE } from '../gym/runtime/score.ts';
import type { Subject } from '../gym/runtime/workspace.ts';
import { caseIdOf } from '../gym/simulation/case-id.ts';
import { RoundScoreFile } from '../gym/simulation/round-scores.ts';
import type { Judgement } from '../llm/judgement.ts';
import type { Model } from '../llm/model.ts';
import type { Result, Session } from './folders/session.ts';
import type { Likert, StoredScores } from './folders/stored-scores.ts';
import { type AgentFailure, findFailures } from './judges/failures.ts';
import { type ControlledAutonomy, controlledAutonomy, initiativeEntropy, messagesOf } from './judges/messages.ts';
import { rateProgress } from './judges/progress.ts';
import { minutesOf } from './rounds/episode-effort.ts';
import { type Round, type SessionLog, splitRounds } from './rounds/rounds.ts';
import { tokensByRound } from './rounds/tokens.ts';
import { type DraftScorer, type RoundScores, scoreRounds, utilityOf } from './rounds/utility.ts';

type BySide = Record<MemberKind, number>;

/** The measures that need neither a scorer nor a judge. */
interface SessionCounts extends Omit<Session, 'log'> {
  task: string;
  /** The same in every run that played this case. */
  caseId: string;
  /** The bank's task, if it played one. */
  subject?: Subject;
  team: Teammate[];
  isSolo: boolean;
  startedAt: number;
  endedAt: number;
  minutes: number;
  /** For each round. */
  tokens: BySide[];
  actions: BySide;
  messages: BySide;
}

/** What is kept of a session after its log has left memory. What could not be computed is absent. */
export interface MeasuredSession extends SessionCounts {
  utility?: number[];
  /** Its round counts from 0. Absent if nothing was drafted. */
  firstDraft?: { round: number; utility: number };
  /** Why its drafts could not be scored, such as a missing `--cases`. */
  lacks?: string;
  /** For every round but the last. */
  likert?: Likert[];
  initiativeEntropy?: number;
  controlledAutonomy?: ControlledAutonomy;
  failures?: AgentFailure[];
  problems: string[];
}

export interface OpenSession {
  session: Session;
  rounds: Round[];
  counts: SessionCounts;
}

export interface EvaluatedSession {
  measured: MeasuredSession;
  log: SessionLog;
  rounds: Round[];
  scores: RoundScores;
}

export interface ScoreSources {
  stored: StoredScores;
  /** A scorer, or a message that says what is missing. Called only if there is a draft to score. */
  findScorer(session: Session, kept?: RoundScoreFile): Promise<DraftScorer | string>;
  /** Ignores the scores that the run holds. */
  rescore: boolean;
  /** Labels messages, rounds and failures. */
  judge?: Model;
}

/** Throws if the log's events make no sense. */
export function openSession(session: Session): OpenSession {
  const { log, ...rest } = session;
  const [{ task, query, subject, team, at: startedAt }] = log;
  const bySide = (members: string[]): BySide => {
    const user = members.filter((member) => team.some(({ name, kind }) => name === member && kind === 'user')).length;
    return { agent: members.length - user, user };
  };
  const counts = {
    ...rest,
    task,
    caseId: subject?.task ?? caseIdOf(task, session.case, query),
    subject,
    team,
    isSolo: !session.ratings && team.every(({ kind }) => kind === 'agent'),
    startedAt,
    endedAt: log[log.length - 1].at,
    minutes: minutesOf(log),
    tokens: tokensByRound(log),
    actions: bySide(log.flatMap((event) => (event.type === 'act' && event.action.type === 'task' ? event.member : []))),
    messages: bySide(messagesOf(log).map(({ from }) => from)),
  };
  return { session, rounds: splitRounds(log), counts };
}

export async function evaluateSession(open: OpenSession, sources: ScoreSources): Promise<EvaluatedSession> {
  const [{ scores, ...outcome }, labels] = await Promise.all([score(open, sources), label(open, sources)]);
  const measured = { ...open.counts, ...outcome, ...labels, problems: [...outcome.problems, ...labels.problems] };
  return { measured, log: open.session.log, rounds: open.rounds, scores };
}

type Outcome = Pick<MeasuredSession, 'result' | 'utility' | 'firstDraft' | 'lacks' | 'problems'> & {
  scores: RoundScores;
};

async function score(
  { session, rounds }: OpenSession,
  { stored, findScorer, rescore }: ScoreSources,
): Promise<Outcome> {
  const before = session.result;
  const known = !rescore && (before.status === 'scored' || before.status === 'undelivered') ? before : undefined;
  let lacks: string | undefined;

  const [start] = session.log;
  const kept = isFileList(start.shared[start.editor])
    ? new RoundScoreFile(session.path, start, { fresh: rescore })
    : undefined;

  // One at a time for files, so that a budget of judge calls goes to the last draft first.
  const inTurn = pLimit(kept ? 1 : Number.POSITIVE_INFINITY);
  const scorer: DraftScorer = (shared) => inTurn(scoreDraft, shared);
  const scoreDraft: DraftScorer = async (shared) => {
    const earlier = kept?.scoreOf(shared);
    if (earlier && earlier.status !== 'unscored') return earlier;
    const found = await findScorer(session, kept);
    const given = typeof found === 'string' ? unscored(found) : await found(shared).catch(unscoredByOutage);
    if (given.status !== 'unscored' || (typeof found !== 'string' && given !== NO_JUDGE)) return given;
    // The run's own reason says more than that it cannot be tried again here.
    if (earlier) return earlier;
    lacks = given.reason;
    return given;
  };
  const scores =
    (!rescore && stored.scoresOf(session.name, rounds, known)) || (await scoreRounds(rounds, scorer, known));
  if (rescore && lacks) throw new Error(`${session.name} cannot be scored again. ${lacks}`);

  const latest = scores.findLast(Boolean) ?? { status: 'undelivered' };
  const result: Result = known ?? (lacks ? before : withoutDetails(latest));
  const first = scores.find((given) => given?.status === 'scored');
  const failed = scores.find((given) => given?.status === 'unscored');
  const problem =
    result.status === 'unscored'
      ? `unscored: ${result.reason}`
      : failed && !lacks && `a draft is unscored: ${failed.reason}`;
  return {
    scores,
    result,
    lacks,
    utility: utilityOf(scores),
    firstDraft: first && { round: scores.indexOf(first), utility: first.performance },
    problems: problem ? [problem] : [],
  };
}

const unscored = (reason: string): Score => ({ status: 'unscored', reason });

function unscoredByOutage(error: unknown): Score {
  if (isOutage(error)) return unscored(error.message);
  throw error;
}

const withoutDetails = (given: Score): Score =>
  given.status === 'scored' ? { status: 'scored', performance: given.performance } : given;

type Labels = Pick<MeasuredSession, 'likert' | 'initiativeEntropy' | 'controlledAutonomy' | 'failures' | 'problems'>;

async function label(
  { session: { name, log }, rounds, counts }: OpenSession,
  { stored, judge }: ScoreSources,
): Promise<Labels> {
  const storedLikert = rounds.length === 1 ? [] : stored.likertOf(name, rounds);
  if (!judge) return { likert: storedLikert, problems: [] };

  const problems: string[] = [];
  async function attempt<Label>(what: string, asking: Promise<Judgement<Label>> | false): Promise<Label | undefined> {
    if (!asking) return undefined;
    try {
      const judgement = await asking;
      if (judgement.status === 'judged') return judgement.answer;
      problems.push(`no label for ${what}: ${judgement.reason}`);
    } catch (error) {
      if (!isOutage(error)) throw error;
      problems.push(`no label for ${what}: ${error.message}`);
    }
    return undefined;
  }
  const isTeam = !counts.isSolo && counts.team.length > 1;
  const [likert, entropy, autonomy, failures] = await Promise.all([
    storedLikert ?? attempt('progress', rateProgress(log, rounds, judge)),
    attempt('initiative', isTeam && initiativeEntropy(log, judge)),
    attempt('controlled autonomy', isTeam && controlledAutonomy(log, judge)),
    attempt('failures', findFailures(log, judge)),
  ]);
  return { likert, initiativeEntropy: entropy, controlledAutonomy: autonomy, failures, problems: problems.sort() };
}
