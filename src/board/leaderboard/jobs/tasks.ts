import { fitCalibrated } from '../../../rating/calibrated/fit.ts';
import { NO_TASK } from '../../../rating/design.ts';
import { type LedgerData, NONE } from '../../ledger/columns.ts';
import { designOf, type Filter, selectEpisodes, termsFor } from '../selection.ts';

export interface RatedTask {
  id: string;
  n: number;
  meanScore: number;
  /** The expected score of the board's average team, and its SD. */
  mu: number;
  sigma: number;
  /** How far `mu` lies below that of the average task. */
  difficulty: number;
  /** Those of its latest episode that has one. */
  occupation?: string;
  sector?: string;
}

/** The calibrated model's task effects. */
export function rateTasks(data: LedgerData, sequence: number, filter: Filter): RatedTask[] {
  const episodes = selectEpisodes(data, sequence, filter);
  const design = designOf(data, sequence, episodes);
  if (design.tasks.length === 0) return [];
  const {
    parameters,
    tasks: { mu, sigma },
  } = fitCalibrated(design, termsFor(data, sequence, episodes));
  const tasks = design.tasks.map(
    (id, at): RatedTask => ({
      id,
      n: 0,
      meanScore: 0,
      mu: mu[at],
      sigma: sigma[at],
      difficulty: parameters.intercept - mu[at],
    }),
  );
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
