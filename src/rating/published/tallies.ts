import type { Design } from '../design.ts';
import { grown } from '../grow.ts';

/**
 * The published model's sufficient statistics: episodes and total score for each agent and
 * worker, and how often each worker met each agent. Plain data, so it can cross to a thread.
 */
export interface Tallies {
  agents: number;
  workers: number;
  episodes: number;
  /** Episodes that scored 100. */
  fullMarks: number;
  agentEpisodes: Float64Array;
  agentTotal: Float64Array;
  /** `RECORD` numbers a worker, side by side so that an update costs one cache miss. */
  records: Float64Array;
  /** Each worker's run of (agent, episodes together) pairs. A full run moves to the end, twice as long. */
  meetings: Int32Array;
  meetingsUsed: number;
}

const RECORD = 4;
const [EPISODES, TOTAL, START, END] = [0, 1, 2, 3];
const SHORTEST_RUN = 8;

export function emptyTallies(): Tallies {
  return {
    agents: 0,
    workers: 0,
    episodes: 0,
    fullMarks: 0,
    agentEpisodes: new Float64Array(0),
    agentTotal: new Float64Array(0),
    records: new Float64Array(0),
    meetings: new Int32Array(0),
    meetingsUsed: 0,
  };
}

export function tallyDesign(design: Design): Tallies {
  const tallies = emptyTallies();
  makeRoom(tallies, design.agents.length, design.workers.length);
  const { agent, worker, score } = design;
  for (let row = 0; row < score.length; row++) tally(tallies, agent[row], worker[row], score[row], 1);
  return tallies;
}

export function makeRoom(tallies: Tallies, agents: number, workers: number): void {
  if (agents > tallies.agents) {
    tallies.agents = agents;
    tallies.agentEpisodes = grown(tallies.agentEpisodes, agents);
    tallies.agentTotal = grown(tallies.agentTotal, agents);
  }
  if (workers > tallies.workers) {
    tallies.workers = workers;
    tallies.records = grown(tallies.records, workers * RECORD);
  }
}

/** Counts an episode in (`sign` 1) or out again (`sign` −1). */
export function tally(tallies: Tallies, agent: number, worker: number, score: number, sign: 1 | -1): void {
  tallies.episodes += sign;
  if (score === 100) tallies.fullMarks += sign;
  tallies.agentEpisodes[agent] += sign;
  tallies.agentTotal[agent] += sign * score;
  tallies.records[worker * RECORD + EPISODES] += sign;
  tallies.records[worker * RECORD + TOTAL] += sign * score;
  const at = findMeeting(tallies, agent, worker);
  tallies.meetings[at + 1] += sign;
}

export function addToWorkerTotal(tallies: Tallies, worker: number, amount: number): void {
  tallies.records[worker * RECORD + TOTAL] += amount;
}

export const workerEpisodes = (tallies: Tallies, worker: number): number => tallies.records[worker * RECORD + EPISODES];
export const workerTotal = (tallies: Tallies, worker: number): number => tallies.records[worker * RECORD + TOTAL];
export const meetingsStart = (tallies: Tallies, worker: number): number => tallies.records[worker * RECORD + START] | 0;
export const meetingsEnd = (tallies: Tallies, worker: number): number => tallies.records[worker * RECORD + END] | 0;

function findMeeting(tallies: Tallies, agent: number, worker: number): number {
  const start = meetingsStart(tallies, worker);
  let end = meetingsEnd(tallies, worker);
  const { meetings } = tallies;
  for (let at = start; at < end; at += 2) if (meetings[at] === agent) return at;

  const length = end - start;
  const full = length === 0 || (length >= SHORTEST_RUN && (length & (length - 1)) === 0);
  if (full) {
    const moved = tallies.meetingsUsed;
    tallies.meetingsUsed += Math.max(SHORTEST_RUN, 2 * length);
    tallies.meetings = grown(meetings, tallies.meetingsUsed);
    for (let i = 0; i < length; i++) tallies.meetings[moved + i] = meetings[start + i];
    tallies.records[worker * RECORD + START] = moved;
    end = moved + length;
  }
  tallies.meetings[end] = agent;
  tallies.records[worker * RECORD + END] = end + 2;
  return end;
}
