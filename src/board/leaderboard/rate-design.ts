import { fitCalibrated } from '../rating/calibrated/fit.ts';
import type { Design } from '../rating/design.ts';
import { fitAgentSkills, fitPublished } from '../rating/published/information-form.ts';
import type { Parameters } from '../rating/published/parameters.ts';
import { tallyDesign } from '../rating/published/tallies.ts';
import type { Model, Side } from './schema.ts';
import { calibratedStandings, publishedStandings, type Standings, skillStandings } from './standings.ts';

export interface Wanted {
  model: Model;
  of: Side;
  /** Whether agents will be compared in pairs, which takes their whole covariance. */
  pairs?: boolean;
}

export function rateDesign(design: Design, parameters: Parameters, { model, of, pairs }: Wanted): Standings {
  const tallies = tallyDesign(design);
  if (model === 'calibrated') return calibratedStandings(fitCalibrated(design), parameters.k, tallies, design, of);
  if (of === 'agents' && !pairs)
    return skillStandings(fitAgentSkills(tallies, parameters), parameters, tallies, design, of);
  return publishedStandings(fitPublished(tallies, parameters), design, of);
}
