import { parseArgs } from 'node:util';
import type { PairingQuestion } from '../../src/rating/pairing/choose-agent.ts';
import { printRow } from '../print-row.ts';
import { average, simulateStudy, type Uncertainty } from './simulate-study.ts';

const PAPER = 386;
const SIZES = [280, 300, 320, 340, PAPER];

const { values } = parseArgs({
  options: { seed: { type: 'string', default: '1' }, studies: { type: 'string', default: '60' } },
});
const [seed, studies] = [Number(values.seed), Number(values.studies)];
if (!Number.isInteger(seed) || !Number.isInteger(studies) || studies < 2) {
  console.error('Usage: npx tsx scripts/pairing/main.ts [--seed INTEGER] [--studies 60]');
  process.exit(2);
}

function run(pairing: PairingQuestion['pairing'], sizes: number[]): Uncertainty[] {
  const runs = Array.from({ length: studies }, (_, study) => simulateStudy(pairing, sizes, 10_000 * seed + study));
  return sizes.map((size, at) => {
    const results = runs.map((measured) => measured[at]);
    const { variance, squaredError } = average(results);
    const scatter = results.reduce((total, result) => total + (result.squaredError - squaredError) ** 2, 0);
    const error = Math.sqrt(squaredError);
    const standardError = Math.sqrt(scatter / (studies - 1) / studies) / (2 * error);
    printRow(pairing, size, Math.sqrt(variance).toFixed(3), `${error.toFixed(2)} ± ${standardError.toFixed(2)}`);
    return { variance, squaredError };
  });
}

console.log(`${studies} synthetic studies, seed ${seed}: how well the difference between two agents is known.\n`);
printRow('Pairing', 'Episodes', 'Calibrated SD', 'Error against the truth (RMS)');
printRow(':--', '--:', '--:', '--:');
const [{ variance: target }] = run('random', [PAPER]);
const variances = run('informative', SIZES).map(({ variance }) => variance);

const enough = variances.findIndex((variance) => variance <= target);
if (enough > 0) {
  const share = (variances[enough - 1] - target) / (variances[enough - 1] - variances[enough]);
  const needed = Math.ceil(SIZES[enough - 1] + share * (SIZES[enough] - SIZES[enough - 1]));
  console.log(`\nInformative pairing matches the calibrated SD of ${PAPER} random episodes with ${needed}.`);
} else {
  console.log(`\nThe two do not cross between ${SIZES[0]} and ${PAPER} episodes.`);
  process.exitCode = 1;
}
