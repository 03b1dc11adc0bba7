import type { Effort, PostedEpisode } from '../board/episodes/episode.ts';
import { isoTime } from '../core/time.ts';

/** What an episode is made from, whether it was simulated, played live or handed in to a study. */
export interface FinishedWork extends Pick<PostedEpisode, 'id' | 'agent' | 'score' | 'suite' | 'metadata'> {
  /** Null if the agent worked alone. */
  worker: string | null;
  /** What was worked on. */
  subject: Pick<PostedEpisode, 'task' | 'occupation' | 'sector'>;
  /** Milliseconds since 1970, or 0 for a log that has no times. */
  endedAt: number;
  effort?: Effort;
}

/**
 * The one place where the service's own episodes get their fields.
 *
 * @example
 * buildEpisode({ id: 'live-1f', agent: 'orca', worker: 'ada', subject: { task: 'trip' }, score: 80, endedAt: Date.now() });
 */
export function buildEpisode({ worker, subject, endedAt, ...rest }: FinishedWork): PostedEpisode {
  return {
    ...rest,
    ...(worker === null ? { solo: true } : { worker }),
    ...subject,
    completedAt: endedAt > 0 ? isoTime(endedAt) : undefined,
  };
}
