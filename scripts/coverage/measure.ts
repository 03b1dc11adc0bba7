import { compareAgents } from '../../src/rating/calibrated/compare.ts';
import { type CalibratedOptions, fitCalibrated } from '../../src/rating/calibrated/fit.ts';
import { Z_95 } from '../../src/rating/calibrated/normal.ts';
import { fitPublished } from '../../src/rating/published/information-form.ts';
import { PUBLISHED_PARAMETERS } from '../../src/rating/published/parameters.ts';
import { agentSkills, differenceSd, type Skills } from '../../src/rating/published/posterior.ts';
import { tallyDesign } from '../../src/rating/published/tallies.ts';
import { seededRandom } from '../../src/rating/random.ts';
import { mean } from '../../src/rating/vectors.ts';
import { type Shape, type SyntheticBoard, syntheticBoard } from '../synthetic-board.ts';
import { trueScores } from './true-scores.ts';

type Shares = Record<'calibrated' | 'published', number>;

export interface Outcome {
  /** The share of 95% intervals on agent differences that held the truth. */
  covered: Shares;
  /** The share of pairs of agents that were ranked the wrong way round: by μ − 3σ, or by the plain average. */
  misordered: Shares & { average: number };
}

export interface Coverage extends Outcome {
  /** Of `covered.calibrated`, from the spread between replicates, since the pairs of one board are not independent. */
  standardError: number;
}

export function measureCoverage(
  shape: Shape,
  assignment: CalibratedOptions['assignment'],
  replicates: number,
  seed: number,
): Coverage {
  const random = seededRandom(seed);
  const outcomes = Array.from({ length: replicates }, () => outcomeOn(syntheticBoard(shape, random), assignment));
  const over = (figure: (outcome: Outcome) => number): number => mean(Float64Array.from(outcomes, figure));
  const calibrated = over(({ covered }) => covered.calibrated);
  return {
    covered: { calibrated, published: over(({ covered }) => covered.published) },
    misordered: {
      calibrated: over(({ misordered }) => misordered.calibrated),
      published: over(({ misordered }) => misordered.published),
      average: over(({ misordered }) => misordered.average),
    },
    standardError: Math.sqrt(over(({ covered }) => (covered.calibrated - calibrated) ** 2) / replicates),
  };
}

function outcomeOn({ design, effects }: SyntheticBoard, assignment: CalibratedOptions['assignment']): Outcome {
  const truth = trueScores(effects);
  const fit = fitCalibrated(design, { assignment });
  const posterior = fitPublished(tallyDesign(design), PUBLISHED_PARAMETERS);
  const { agentTotal, agentEpisodes } = posterior.tallies;

  const pairs = truth.flatMap((_, a) => truth.slice(0, a).map((other, b) => ({ a, b, gap: truth[a] - other })));
  const shareOfPairs = (counts: (pair: (typeof pairs)[number]) => boolean): number =>
    pairs.filter(counts).length / pairs.length;
  const misorderedBy = (scores: ArrayLike<number>): number =>
    shareOfPairs(({ a, b, gap }) => (scores[a] - scores[b]) * gap <= 0);
  const conservative = ({ mu, sigma }: Skills): Float64Array =>
    mu.map((value, agent) => value - PUBLISHED_PARAMETERS.k * sigma[agent]);
  return {
    covered: {
      calibrated: shareOfPairs(({ a, b, gap }) => {
        const [low, high] = compareAgents(fit, a, b).interval;
        return low <= gap && gap <= high;
      }),
      published: shareOfPairs(
        ({ a, b, gap }) =>
          Math.abs(posterior.mean[a] - posterior.mean[b] - gap) <= Z_95 * differenceSd(posterior, a, b),
      ),
    },
    misordered: {
      calibrated: misorderedBy(conservative(fit.agents)),
      published: misorderedBy(conservative(agentSkills(posterior))),
      average: misorderedBy(truth.map((_, agent) => agentTotal[agent] / agentEpisodes[agent])),
    },
  };
}
