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
import { informedOracleEffects, oracleEffects } from './oracles.ts';
import { trueScores } from './true-scores.ts';

type Shares = Record<'calibrated' | 'published', number>;

/** The two models rank by μ − 3σ. `muAlone` is the calibrated fit ranked by μ, as the oracles are. */
export type Ranking = keyof Shares | 'average' | 'muAlone' | 'oracle' | 'informedOracle';

export interface Outcome {
  /** The share of 95% intervals on agent differences that held the truth. */
  covered: Shares;
  misordered: Record<Ranking, number>;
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
  const outcomes = Array.from({ length: replicates }, () =>
    outcomeOn(syntheticBoard(shape, random), shape, assignment),
  );
  const over = (figure: (outcome: Outcome) => number): number => mean(Float64Array.from(outcomes, figure));
  const calibrated = over(({ covered }) => covered.calibrated);
  return {
    covered: { calibrated, published: over(({ covered }) => covered.published) },
    misordered: {
      calibrated: over(({ misordered }) => misordered.calibrated),
      published: over(({ misordered }) => misordered.published),
      average: over(({ misordered }) => misordered.average),
      muAlone: over(({ misordered }) => misordered.muAlone),
      oracle: over(({ misordered }) => misordered.oracle),
      informedOracle: over(({ misordered }) => misordered.informedOracle),
    },
    standardError: Math.sqrt(over(({ covered }) => (covered.calibrated - calibrated) ** 2) / replicates),
  };
}

/** The share of pairs of agents that `scores` puts the wrong way round. A tie is a coin toss, so it counts as half. */
export function misorderedShare(scores: ArrayLike<number>, truth: number[]): number {
  let wrong = 0;
  for (let a = 0; a < truth.length; a++) {
    for (let b = 0; b < a; b++) wrong += (1 - Math.sign((scores[a] - scores[b]) * (truth[a] - truth[b]))) / 2;
  }
  return wrong / ((truth.length * (truth.length - 1)) / 2);
}

function outcomeOn(
  { design, effects }: SyntheticBoard,
  shape: Shape,
  assignment: CalibratedOptions['assignment'],
): Outcome {
  const truth = trueScores(effects);
  const fit = fitCalibrated(design, { assignment });
  const posterior = fitPublished(tallyDesign(design), PUBLISHED_PARAMETERS);
  const { agentTotal, agentEpisodes } = posterior.tallies;

  const pairs = truth.flatMap((_, a) => truth.slice(0, a).map((other, b) => ({ a, b, gap: truth[a] - other })));
  const shareOfPairs = (counts: (pair: (typeof pairs)[number]) => boolean): number =>
    pairs.filter(counts).length / pairs.length;
  const misorderedBy = (scores: ArrayLike<number>): number => misorderedShare(scores, truth);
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
      muAlone: misorderedBy(fit.agents.mu),
      oracle: misorderedBy(oracleEffects(design, shape, assignment === 'random')),
      informedOracle: misorderedBy(informedOracleEffects(design, shape)),
    },
  };
}
