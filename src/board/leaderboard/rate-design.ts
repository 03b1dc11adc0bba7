import { fitCalibrated } from '../../rating/calibrated/fit.ts';
import type { Design } from '../../rating/design.ts';
import { fitAgentSkills, fitPublished } from '../../rating/published/information-form.ts';
import type { Parameters } from '../../rating/published/parameters.ts';
import { type Tallies, tallyDesign } from '../../rating/published/tallies.ts';
import type { Model, Side } from './schema.ts';
import { calibratedStandings, type Ids, publishedStandings, type Standings, skillStandings } from './standings.ts';

export interface Wanted {
  model: Model;
  of: Side;
  /** Whether agents will be compared in pairs, which takes their whole covariance. */
  pairs?: boolean;
}

export function rateDesign(design: Design, parameters: Parameters, wanted: Wanted): Standings {
  const tallies = tallyDesign(design);
  if (wanted.model === 'collabskill') return rateTallies(tallies, design, parameters, wanted);
  return calibratedStandings(fitCalibrated(design), parameters.k, tallies, design, wanted.of);
}

export function rateTallies(
  tallies: Tallies,
  ids: Ids,
  parameters: Parameters,
  { of, pairs }: Omit<Wanted, 'model'>,
): Standings {
  if (of === 'agents' && !pairs)
    return skillStandings(fitAgentSkills(tallies, parameters), parameters, tallies, ids, of);
  return publishedStandings(fitPublished(tallies, parameters), ids, of);
}
