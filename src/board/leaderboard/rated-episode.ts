import { Refusal } from '../../core/errors.ts';
import { dayOf, parseInstant } from '../../core/time.ts';
import { type Design, DesignBuilder, NO_DAY, type SoloScore } from '../../rating/design.ts';
import { IdIndex } from '../../rating/id-index.ts';
import { emptyTallies, makeRoom, type Tallies, tally } from '../../rating/published/tallies.ts';
import { LIMITS } from '../limits.ts';

/** What the ratings read of an episode. Other fields are ignored. */
export interface RatedEpisode {
  agent: string;
  /** Required unless `solo`. */
  worker?: string | null;
  /** The agent worked alone: a baseline, never rated. */
  solo?: boolean | null;
  task?: string | null;
  /** From 0 to 100. */
  score: number;
  /** ISO 8601; UTC if it has no zone. The calibrated model reads the day, to allow for practice. */
  completedAt?: string | Date | null;
}

const isId = (value: unknown): boolean => typeof value === 'string' && value.length > 0;

/** By hand, since a schema would cost more than the rating itself. */
export function checkEpisode(episode: RatedEpisode, index?: number): void {
  if (typeof episode !== 'object' || episode === null) refuse('', 'must be an episode object', index);
  const { agent, worker, solo, task, score } = episode;
  if (!isId(agent)) refuse('agent', 'must be non-empty text', index);
  if (solo === true && worker != null) refuse('worker', 'cannot be given when solo is true', index);
  if (solo !== true && !isId(worker)) refuse('worker', 'must be non-empty text unless solo is true', index);
  if (task != null && typeof task !== 'string') refuse('task', 'must be text', index);
  if (typeof score !== 'number' || !(score >= 0 && score <= 100))
    refuse('score', 'must be a number from 0 to 100', index);
}

function dayCompleted({ completedAt }: RatedEpisode, index: number): number {
  if (completedAt == null || completedAt === '') return NO_DAY;
  const instant = completedAt instanceof Date ? completedAt.getTime() : parseInstant(String(completedAt).trim());
  if (instant === undefined || Number.isNaN(instant))
    refuse('completedAt', 'must be an ISO 8601 date or time such as 2026-03-01T10:00:00Z', index);
  return dayOf(instant);
}

export function checkAgentCount(agents: number): void {
  if (agents > LIMITS.agentsPerBoard) refuse('agent', `a board holds at most ${LIMITS.agentsPerBoard} agents`);
}

function refuse(field: string, message: string, index?: number): never {
  throw Refusal.of('invalid', [{ field, message, index }]);
}

/** All that the published model needs, in memory that does not grow with the episodes. */
export function tallyEpisodes(episodes: Iterable<RatedEpisode>): {
  tallies: Tallies;
  agents: string[];
  workers: string[];
} {
  const [agents, workers, tallies] = [new IdIndex(), new IdIndex(), emptyTallies()];
  let index = 0;
  for (const episode of episodes) {
    checkEpisode(episode, index++);
    const agent = agents.intern(episode.agent);
    checkAgentCount(agent + 1);
    if (!episode.worker) continue;
    const worker = workers.intern(episode.worker);
    makeRoom(tallies, agent + 1, worker + 1);
    tally(tallies, agent, worker, episode.score, 1);
  }
  return { tallies, agents: agents.ids, workers: workers.ids };
}

export interface Collected {
  design: Design;
  solo: SoloScore[];
  /** Those with solo episodes alone included. */
  agents: string[];
}

export function collect(episodes: Iterable<RatedEpisode>): Collected {
  const builder = new DesignBuilder();
  const solo: SoloScore[] = [];
  const soloAgents = new Set<string>();
  let index = 0;
  for (const episode of episodes) {
    checkEpisode(episode, index++);
    const { agent, worker, score } = episode;
    const task = episode.task || undefined;
    if (worker) builder.add(agent, worker, task, score, dayCompleted(episode, index - 1));
    else soloAgents.add(agent);
    if (!worker && task) solo.push({ agent, task, score });
  }
  const design = builder.build();
  const agents = [...new Set([...design.agents, ...soloAgents])];
  checkAgentCount(agents.length);
  return { design, solo, agents };
}
