import type { Effort } from '../../board/episodes/episode.ts';
import { MOST_ROUNDS } from '../../board/episodes/fields.ts';
import type { Score } from '../../gym/runtime/environment.ts';
import type { SessionEvent } from '../../gym/runtime/events.ts';
import { type SessionLog, splitRounds } from './rounds.ts';
import { type DraftScorer, scoreRounds, utilityOf } from './utility.ts';

/** From 0–1 to an episode's 0–100, without the dust that 100 × 0.07 leaves. */
export const toScore = (utility: number): number => Math.round(utility * 1e8) / 1e6;

export const minutesOf = (log: SessionLog): number =>
  Math.max(0, Math.round((log[log.length - 1].at - log[0].at) / 60) / 1000);

export function effortOf(rounds: number, minutes: number, utility: number[] | undefined): Effort {
  return { rounds, minutes, ...(utility && rounds <= MOST_ROUNDS && { utility: utility.map(toScore) }) };
}

/** An episode's rounds, minutes and utility per round. It has no `utility` if a draft could not be scored. */
export async function episodeEffort(
  events: readonly SessionEvent[],
  scorer: DraftScorer,
  result?: Score,
): Promise<Effort> {
  const log = events as SessionLog;
  const rounds = splitRounds(log);
  return effortOf(rounds.length, minutesOf(log), utilityOf(await scoreRounds(rounds, scorer, result)));
}
