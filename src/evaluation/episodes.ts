import type { PostedEpisode } from '../board/episodes/episode.ts';
import { sha256 } from '../core/hash.ts';
import { buildEpisode } from './build-episode.ts';
import type { RunEvaluation } from './evaluate-run.ts';
import type { MeasuredSession } from './evaluate-session.ts';
import { agentIdOf, agentReleaseOf, agentTokensOf, simulatedWorkerOf } from './folders/identities.ts';
import { scoreOf } from './metrics/compare.ts';
import { effortOf, toScore } from './rounds/episode-effort.ts';

export interface Names {
  /** In place of the id that the agent's model and kind give it. */
  agentId?: string;
  /** Vouches that users of whom the folder says nothing were simulated, and names them. */
  simulatedUser?: string;
}

export type Omission = 'person' | 'unknown-user' | 'no-score';

/** It is part of recorded episodes' task ids, so it stays as it is even if `simulate` gets another default. */
const STANDARD_STEPS = 100;

/** Scores under other rules or limits are on another scale, which the calibrated model takes for another task. */
export function taskIdOf(
  caseId: string,
  rules: string,
  { maxSteps = STANDARD_STEPS, turnTaking }: { maxSteps?: number; turnTaking?: boolean } = {},
): string {
  return [
    caseId,
    ...(rules === 'standard' ? [] : [rules]),
    ...(maxSteps === STANDARD_STEPS ? [] : [`${maxSteps}-steps`]),
    ...(turnTaking ? ['turn-taking'] : []),
  ].join('-');
}

/** The session as an episode for a simulated board, or why it has no place there. */
export function episodeOf(
  { run, rules }: RunEvaluation,
  session: MeasuredSession,
  names: Names,
): PostedEpisode | Omission {
  const { name, caseId, team, isSolo, startedAt, endedAt, tokens, minutes, utility, suite, repeat } = session;
  if (session.ratings) return 'person';
  const worker = isSolo ? null : (simulatedWorkerOf(run, session) ?? names.simulatedUser);
  if (worker === undefined || worker === '') return 'unknown-user';
  const score = scoreOf(session);
  if (score === undefined) return 'no-score';

  const modelTokens = agentTokensOf(run, session);
  // A sweep's sessions of one case start together, and scripted ones may also end together.
  const inSweep = suite ? [run.conditions?.agentId, run.conditions?.team, repeat] : [];
  return buildEpisode({
    // From the log alone, so that a session is one episode wherever its folder is copied, and whatever it is called there.
    id: `session-${sha256(JSON.stringify([caseId, team, startedAt, endedAt, tokens, ...inSweep])).slice(0, 32)}`,
    agent: names.agentId ?? agentIdOf(run, session),
    worker,
    subject: { ...session.subject, task: taskIdOf(caseId, rules, run.conditions) },
    score: toScore(score),
    endedAt,
    suite,
    effort: { ...effortOf(tokens.length, minutes, utility), tokens: modelTokens || undefined },
    metadata: { session: name, ...agentReleaseOf(run, session) },
  });
}
