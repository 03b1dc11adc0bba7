import { fitCalibrated } from '../rating/calibrated/fit.ts';
import type { Design } from '../rating/design.ts';
import { fitPublished } from '../rating/published/information-form.ts';
import type { Parameters } from '../rating/published/parameters.ts';
import { tallyDesign } from '../rating/published/tallies.ts';
import type { Model, Side } from './schema.ts';
import { calibratedStandings, publishedStandings, type Standings } from './standings.ts';

/** Fits a model once. The result gives either side's standings. */
export function rateDesign(design: Design, model: Model, parameters: Parameters): (of: Side) => Standings {
  const tallies = tallyDesign(design);
  if (model === 'calibrated') {
    const fit = fitCalibrated(design);
    return (of) => calibratedStandings(fit, parameters.k, tallies, design, of);
  }
  const posterior = fitPublished(tallies, parameters);
  return (of) => publishedStandings(posterior, design, of);
}
