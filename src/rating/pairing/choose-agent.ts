import { type Spread, TYPICAL_SPREAD } from '../calibrated/result.ts';
import { type Random, randomIndex, seededRandom } from '../random.ts';
import { type AssignedEpisode, informationGains } from './information.ts';

export const PAIRINGS = ['random', 'informative'] as const;

/** With fewer graded episodes than this, a study goes by `TYPICAL_SPREAD` and not by its own fit. */
export const EPISODES_TO_FIT = 30;
/** Gains this close to the best are a tie, broken at random. */
const TIE = 0.999;

export interface PairingQuestion extends Omit<AssignedEpisode, 'agent'> {
  pairing: (typeof PAIRINGS)[number];
  /** Those that can take this task. */
  agents: string[];
  history: AssignedEpisode[];
  spread?: Spread;
}

/** An informative pairing, in a form that is cheap to send to a thread. */
export interface PairingJob extends Omit<PairingQuestion, 'pairing' | 'history'> {
  /** Lists of assigned episodes as JSON, since copying thousands of objects at once would stall the sender. */
  pages: string[];
  seed: number;
}

export const pick = <T>(items: T[], random: Random): T => items[randomIndex(random, items.length)];

export function chooseAgent(question: PairingQuestion, random: Random): string {
  const { pairing, agents, worker, history, spread = TYPICAL_SPREAD } = question;
  if (pairing === 'random' || agents.length === 1 || history.length === 0) return pick(agents, random);

  // Agents are compared through shared workers, so prefer an agent that is not yet connected to this worker's.
  const linked = agentsLinkedTo(worker, history);
  const apart = agents.filter((agent) => !linked.has(agent));
  const gains = informationGains(agents, question, history, spread);
  const gainOf = (agent: string): number => gains[agents.indexOf(agent)];
  const candidates = apart.length > 0 ? apart : agents;
  const best = Math.max(...candidates.map(gainOf));
  return pick(
    candidates.filter((agent) => gainOf(agent) >= TIE * best),
    random,
  );
}

export function runPairing({ pages, seed, ...question }: PairingJob): { agent: string } {
  const history = pages.flatMap((page): AssignedEpisode[] => JSON.parse(page));
  return { agent: chooseAgent({ ...question, pairing: 'informative', history }, seededRandom(seed)) };
}

/** The agents that are connected to this worker's through shared workers. */
function agentsLinkedTo(start: string, history: AssignedEpisode[]): Set<string> {
  const [agents, workers] = [new Set<string>(), new Set([start])];
  for (let known = -1; known < agents.size; ) {
    known = agents.size;
    for (const { agent, worker } of history) if (workers.has(worker)) agents.add(agent);
    for (const { agent, worker } of history) if (agents.has(agent)) workers.add(worker);
  }
  return agents;
}
