/* Fits one synthetic board in a process of its own, so that the process's peak memory is the fit's. */
import { fitCalibrated } from '../../src/rating/calibrated/fit.ts';
import { seededRandom } from '../../src/rating/random.ts';
import { syntheticBoard } from '../synthetic-board.ts';
import { medianSeconds } from './harness.ts';

export interface FitCost {
  seconds: number;
  peakMegabytes: number;
}

const { design } = syntheticBoard(JSON.parse(process.argv[2]), seededRandom(1));
const seconds = await medianSeconds(1, () => fitCalibrated(design, { assignment: 'chosen' }));
const cost: FitCost = { seconds, peakMegabytes: (process.resourceUsage().maxRSS * 1024) / 1e6 };
console.log(JSON.stringify(cost));
