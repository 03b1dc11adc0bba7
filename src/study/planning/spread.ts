import type { Warning } from '../../board/leaderboard/schema.ts';
import type { BoardView } from '../../board/leaderboard/view.ts';
import { Z_95 } from '../../rating/calibrated/normal.ts';
import type { CalibratedFit, Spread } from '../../rating/calibrated/result.ts';

/** The SDs that a board can show, and what to know before relying on them. */
export interface BoardSpread {
  spread: Partial<Spread>;
  warnings: Warning[];
}

/** Below this, a plan can be out by more than a fifth through chance alone. */
const TRUSTED_EPISODES = 200;
/** The fewest agents, workers or tasks whose SD says more than the prior does. */
const FEWEST_LEVELS = 5;

export async function boardSpreadOf(view: BoardView): Promise<BoardSpread> {
  const { episodes, fit } = (await view.standings({ model: 'calibrated' })).value;
  const board = `The board "${view.board}"`;
  const has = (...codes: string[]): boolean => fit.caveats.some(({ code }) => codes.includes(code));
  const size = `${episodes} ${episodes === 1 ? 'episode' : 'episodes'}`;

  if (has('no-episodes', 'few-episodes', 'no-variation')) {
    const fault = has('no-episodes', 'few-episodes')
      ? `has ${size}, too few to show how scores vary`
      : 'has the same score in every episode';
    const message = `${board} ${fault}. The plan does not use it.`;
    return { spread: {}, warnings: [{ code: 'unusable-board', message }] };
  }

  const warnings: Warning[] = [];
  if (episodes < TRUSTED_EPISODES) {
    // A study's size is proportional to a variance, whose relative standard error is √(2/n).
    const doubt = Math.round(100 * Z_95 * Math.sqrt(2 / episodes));
    const message = `${board} has only ${size}, so its SDs are rough. The plan could be out by ${doubt}% or more.`;
    warnings.push({ code: 'small-board', message });
  }
  if (view.settings.kind !== 'real') {
    const message = `${board} is a ${view.settings.kind} board. The scores of real workers may vary more.`;
    warnings.push({ code: 'not-real', message });
  }
  return { spread: measured(fit, has('unrepeated-workers'), has('unrepeated-tasks', 'no-tasks')), warnings };
}

/** Workers or tasks that a board cannot tell from noise count as noise, which errs towards a larger study. */
function measured(fit: CalibratedFit, workersAreNoise: boolean, tasksAreNoise: boolean): Partial<Spread> {
  const { agentSd, workerSd, taskSd, noiseSd } = fit.parameters;
  const ifEnough = (levels: 'agents' | 'workers' | 'tasks', sd: number): number | undefined =>
    fit[levels].mu.length >= FEWEST_LEVELS ? sd : undefined;
  return {
    agentSd: ifEnough('agents', agentSd),
    workerSd: workersAreNoise ? 0 : ifEnough('workers', workerSd),
    taskSd: tasksAreNoise ? 0 : ifEnough('tasks', taskSd),
    noiseSd: Math.hypot(noiseSd, workersAreNoise ? workerSd : 0, tasksAreNoise ? taskSd : 0),
  };
}
