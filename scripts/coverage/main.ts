import { parseArgs } from 'node:util';
import { printRow } from '../print-row.ts';
import { type Shape, TRUTH } from '../synthetic-board.ts';
import { measureCoverage } from './measure.ts';

const [LOWEST, HIGHEST] = [0.92, 0.98];

/** The CollabSkill study's size, and boards with as many episodes a worker. */
const STUDY = { episodes: 386, workers: 93, tasks: 165 };
const SMALL = { episodes: 40, workers: 10, tasks: 17 };
const LARGE = { episodes: 5000, workers: 1200, tasks: 165 };

const SHAPES: Shape[] = [
  ...[SMALL, STUDY, LARGE].flatMap((size) => [2, 5, 20].map((agents) => ({ ...size, agents }))),
  // Agents as close as on the published board, and far apart.
  { ...STUDY, agents: 5, agentSd: 3 },
  { ...STUDY, agents: 5, agentSd: 12 },
  // Hardly any worker comes back.
  { ...STUDY, agents: 5, workers: 10_000 },
  // So many tasks that the fit takes the iterative solver.
  { ...LARGE, agents: 10, tasks: 2000 },
  // Two episodes an agent again, but with agents far apart.
  { ...SMALL, agents: 20, agentSd: 12 },
];

/** A board of many agents has many pairs, so it needs fewer replicates for the same standard error. */
const replicatesFor = ({ agents }: Shape): number => Math.max(200, Math.round(2000 / agents));

const { values } = parseArgs({ options: { seed: { type: 'string', default: '1' }, agents: { type: 'string' } } });
const seed = Number(values.seed);
const chosen = SHAPES.filter((shape) => values.agents === undefined || shape.agents === Number(values.agents));
if (!Number.isInteger(seed) || chosen.length === 0) {
  console.error('Usage: npm run coverage -- [--seed INTEGER] [--agents 2|5|10|20]');
  process.exit(2);
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

console.log(`Synthetic boards, seed ${seed}: how often a 95% interval on an agent difference holds the truth.\n`);
printRow('Agents', 'Episodes', 'Worker pool', 'Task pool', 'Agent SD', 'Replicates', 'Calibrated', 'Published');
printRow(...new Array<string>(8).fill('--:'));
for (const shape of chosen) {
  const { agents, episodes, workers, tasks, agentSd = TRUTH.agentSd } = shape;
  const replicates = replicatesFor(shape);
  const { calibrated, standardError, published } = measureCoverage(
    shape,
    replicates,
    1000 * seed + SHAPES.indexOf(shape),
  );
  const met = calibrated >= LOWEST && calibrated <= HIGHEST;
  const verdict = met ? '' : ` (outside ${percent(LOWEST)}–${percent(HIGHEST)})`;
  const figure = `${percent(calibrated)} ± ${(100 * standardError).toFixed(1)}${verdict}`;
  printRow(agents, episodes, workers, tasks, agentSd, replicates, figure, percent(published));
  if (!met) process.exitCode = 1;
}
