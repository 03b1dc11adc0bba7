import type { CalibratedFit } from '../../../rating/calibrated/fit.ts';
import { NO_TASK } from '../../../rating/design.ts';
import { type Dated, type LedgerData, NONE } from '../../ledger/columns.ts';
import { designOf, type Filter, selectDesign, selectEpisodes } from '../selection.ts';

export interface RatedTask {
  id: string;
  n: number;
  meanScore: number;
  /**
   * The expected score of the board's average team, its SD, and how far it lies below that of the average task.
   * Absent for a task that is newer than the fit.
   */
  estimate?: { mu: number; sigma: number; difficulty: number };
  /** Those of its latest episode that has one. */
  occupation?: string;
  sector?: string;
}

/** The tasks' episodes at `sequence`, with their effects in the full fit that the leaderboard rests on. */
export function rateTasks(data: LedgerData, sequence: number, filter: Filter, fit: Dated<CalibratedFit>): RatedTask[] {
  const episodes = selectEpisodes(data, sequence, filter);
  const design = designOf(data, sequence, episodes);
  const { parameters, tasks: effects } = fit.value;
  const fitted = fit.sequence === sequence ? design : selectDesign(data, fit.sequence, filter);
  const estimates = new Map(
    fitted.tasks.map((id, at) => {
      const mu = effects.mu[at];
      return [id, { mu, sigma: effects.sigma[at], difficulty: parameters.intercept - mu }];
    }),
  );
  const tasks = design.tasks.map((id): RatedTask => ({ id, n: 0, meanScore: 0, estimate: estimates.get(id) }));
  for (const [row, number] of episodes.entries()) {
    if (design.task[row] === NO_TASK) continue;
    const task = tasks[design.task[row]];
    task.meanScore += (design.score[row] - task.meanScore) / ++task.n;
    const [occupation, sector] = [data.columns.occupation[number], data.columns.sector[number]];
    if (occupation !== NONE) task.occupation = data.occupations[occupation];
    if (sector !== NONE) task.sector = data.sectors[sector];
  }
  return tasks;
}
