import type { Ratios } from '../calibrated/equations.ts';
import { heldOutWorkerEffects } from '../calibrated/refit.ts';
import { type Design, NO_TASK, type SoloScore } from '../design.ts';
import { IdIndex } from '../id-index.ts';
import { indexes } from '../vectors.ts';
import type { SoloComparison, SoloRecord } from './result.ts';

/** Gains or effects closer than this differ only by rounding. */
const TIE = 1e-6;

/** Null when no team episode has a solo score of the same agent on the same task. */
export function compareWithSolo(design: Design, solo: SoloScore[], ratios: Ratios): SoloComparison | null {
  const soloScoreFor = soloScores(design, solo);
  const rows = indexes(design.score.length).filter((row) => soloScoreFor(row) !== undefined);
  if (rows.length === 0) return null;

  const gains = Array.from(rows, (row) => design.score[row] - (soloScoreFor(row) ?? 0));
  const quartileOf = quartiles(heldOutWorkerEffects(design, ratios, rows));
  const gainsIn = (quartile: number): number[] => gains.filter((_, place) => quartileOf[place] === quartile);
  return {
    overall: recordOf(gains),
    quartiles: [1, 2, 3, 4].map((quartile) => ({ quartile, ...recordOf(gainsIn(quartile)) })),
    unplaced: gainsIn(0).length,
  };
}

/** Looks up the mean solo score of a row's agent on the row's task. */
function soloScores(design: Design, solo: SoloScore[]): (row: number) => number | undefined {
  const [agents, tasks] = [new IdIndex(design.agents), new IdIndex(design.tasks)];
  const keyOf = (agent: number, task: number): number => task * design.agents.length + agent;
  const cells = new Map<number, { total: number; count: number }>();
  for (const { agent: agentId, task: taskId, score } of solo) {
    const [agent, task] = [agents.find(agentId), tasks.find(taskId)];
    if (agent === undefined || task === undefined) continue;
    const { total, count } = cells.get(keyOf(agent, task)) ?? { total: 0, count: 0 };
    cells.set(keyOf(agent, task), { total: total + score, count: count + 1 });
  }
  return (row) => {
    const cell = design.task[row] === NO_TASK ? undefined : cells.get(keyOf(design.agent[row], design.task[row]));
    return cell && cell.total / cell.count;
  };
}

/** 1 to 4 for each effect, and 0 for null. Equal effects go together, to the quartile that holds their middle. */
function quartiles(effects: (number | null)[]): Uint8Array {
  const values = Float64Array.from(effects, (effect) => effect ?? 0);
  const order = indexes(effects.length)
    .filter((place) => effects[place] !== null)
    .sort((a, b) => values[a] - values[b]);
  const result = new Uint8Array(effects.length);
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && values[order[end]] - values[order[start]] <= TIE) end++;
    const middle = (start + end) / 2 / order.length;
    for (let at = start; at < end; at++) result[order[at]] = 1 + Math.floor(4 * middle);
  }
  return result;
}

function recordOf(gains: number[]): SoloRecord {
  const episodes = gains.length;
  const wins = gains.filter((gain) => gain > TIE).length;
  return {
    episodes,
    wins,
    ties: gains.filter((gain) => Math.abs(gain) <= TIE).length,
    winRate: episodes > 0 ? wins / episodes : null,
    meanGain: episodes > 0 ? gains.reduce((total, gain) => total + gain) / episodes : null,
  };
}
