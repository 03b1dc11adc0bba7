import { basename } from 'node:path';
import { messageOf } from '../core/errors.ts';
import type { RoundScoreFile } from '../gym/simulation/round-scores.ts';
import type { Model } from '../llm/model.ts';
import {
  type EvaluatedSession,
  evaluateSession,
  type MeasuredSession,
  type OpenSession,
  openSession,
  type ScoreSources,
} from './evaluate-session.ts';
import type { Run } from './folders/run.ts';
import { readSession, type Session } from './folders/session.ts';
import { StoredScores } from './folders/stored-scores.ts';
import type { DraftScorer } from './rounds/utility.ts';

export interface SessionProblem {
  session: string;
  problem: string;
}

export interface RunEvaluation {
  run: Run;
  /** The scoring rules that were used. */
  rules: string;
  sessions: MeasuredSession[];
  unfinished: string[];
  broken: SessionProblem[];
  /** What counts as a round's progress: a judge's rating of 3 or more, or a rise in utility. */
  progress: 'likert' | 'utility';
  /** The model that gave the labels. */
  judge?: string;
  notes: string[];
}

export interface EvaluationOptions {
  /** A scorer for the session under these rules, or a message that says what is missing. */
  findScorer(session: Session, rules: string, run: Run, kept?: RoundScoreFile): Promise<DraftScorer | string>;
  /** By default the run's own. Under other rules everything is scored again. */
  rules?: string;
  rescore?: boolean;
  judge?: Model;
  /** How many logs may be in memory, waiting for a judge. */
  sessionsAtOnce: number;
  /** Called in the order of the sessions, while the log is still in memory. */
  onSession?(evaluated: EvaluatedSession): void;
}

/** A broken session is named, and the others are evaluated. Nothing is written. */
export async function evaluateRun(run: Run, options: EvaluationOptions): Promise<RunEvaluation> {
  const { judge, sessionsAtOnce, onSession } = options;
  const { rules = run.rules } = options;
  const stored = new StoredScores(run.results);
  const rescore = options.rescore || rules !== run.rules;
  const sources: ScoreSources = {
    stored,
    judge,
    rescore,
    findScorer: (session, kept) => options.findScorer(session, rules, run, kept),
  };

  const evaluation: RunEvaluation = {
    run,
    rules,
    sessions: [],
    unfinished: [],
    broken: [],
    progress: judge || stored.hasLikert ? 'likert' : 'utility',
    judge: judge?.id,
    notes: [...stored.faults],
  };
  const waiting: Promise<EvaluatedSession>[] = [];
  const finishOldest = async (): Promise<void> => {
    const evaluated = await (waiting.shift() as Promise<EvaluatedSession>);
    evaluation.sessions.push(evaluated.measured);
    onSession?.(evaluated);
  };

  for (const path of run.sessions) {
    const open = tryToOpen(path, evaluation);
    if (!open) continue;
    const evaluating = evaluateSession(open, sources);
    // `finishOldest` rethrows the error. Until then it must not count as unhandled.
    evaluating.catch(() => {});
    if (waiting.push(evaluating) >= sessionsAtOnce) await finishOldest();
  }
  while (waiting.length > 0) await finishOldest();

  const lacking = evaluation.sessions.find(({ lacks, result }) => lacks && result.status !== 'unscored');
  if (lacking) evaluation.notes.push(`Earlier drafts were not scored. ${lacking.lacks}`);
  // Only the sessions with one draft or none would be left, and they are no fair sample.
  if (lacking && !stored.hasScores) for (const session of evaluation.sessions) session.utility = undefined;
  return evaluation;
}

function tryToOpen(path: string, { unfinished, broken }: RunEvaluation): OpenSession | undefined {
  try {
    const session = readSession(path);
    if (session) return openSession(session);
    unfinished.push(basename(path));
  } catch (error) {
    const cause = error instanceof TypeError ? 'Its log holds an event that is incomplete.' : messageOf(error);
    broken.push({ session: basename(path), problem: `broken: ${cause.replace(`${path}/`, '')}` });
  }
  return undefined;
}
