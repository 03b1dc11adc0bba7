import { parseArgs } from 'node:util';
import { printRow } from '../print-row.ts';
import { type Shape, TRUTH } from '../synthetic-board.ts';
import { measureCoverage, type Outcome, type Ranking } from './measure.ts';

/** Coverage may never be under the floor. It must be in the band if assignment is declared random and agents have enough episodes. */
const [FLOOR, BAND, ENOUGH_EPISODES] = [0.9, [0.92, 0.98], 10];
/** The default's misordered pairs over the plain average's, across all designs. */
const MOST_MISORDERED = 0.75;

/** The CollabSkill study's size, and boards with as many episodes a worker. */
const STUDY = { episodes: 386, workers: 93, tasks: 165 };
const SMALL = { episodes: 40, workers: 10, tasks: 17 };
const LARGE = { episodes: 5000, workers: 1200, tasks: 165 };

const DECLARED_RANDOM: Shape[] = [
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

const NOT_DECLARED: Shape[] = [
  { ...STUDY, agents: 5 },
  ...[2, 5].flatMap((agents): Shape[] => [
    { ...STUDY, agents, bias: 'skilled workers prefer an agent' },
    { ...STUDY, agents, bias: 'workers improve, and one agent comes later' },
    { ...STUDY, agents, bias: 'one agent gets the easy tasks' },
    { ...STUDY, agents, workers: STUDY.episodes, bias: 'one episode a worker' },
    { ...STUDY, agents, workers: STUDY.episodes + 4 * agents, bias: 'returning panels against one-off crowds' },
    { ...STUDY, agents, bias: 'agents meet different tasks' },
  ]),
  ...[2, 5].map((agents): Shape => ({ ...STUDY, agents, bias: 'agents meet tasks of different difficulty' })),
];

const DESIGNS = [
  ...DECLARED_RANDOM.map((shape) => ({ shape, assignment: 'random' as const })),
  ...NOT_DECLARED.map((shape) => ({ shape, assignment: 'chosen' as const })),
];

/** A board of many agents has many pairs, so it needs fewer replicates for the same standard error. */
const replicatesFor = ({ agents }: Shape): number => Math.max(100, Math.round(1000 / agents));

const { values } = parseArgs({ options: { seed: { type: 'string', default: '1' }, agents: { type: 'string' } } });
const seed = Number(values.seed);
const chosen = DESIGNS.filter(({ shape }) => values.agents === undefined || shape.agents === Number(values.agents));
if (!Number.isInteger(seed) || chosen.length === 0) {
  console.error('Usage: npm run coverage -- [--seed INTEGER] [--agents 2|5|10|20]');
  process.exit(2);
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

console.log(`Synthetic boards, seed ${seed}: how often a 95% interval on an agent difference holds the truth,`);
console.log('and how many pairs of agents are ranked the wrong way round.\n');
const COLUMNS = ['Agents', 'Episodes', 'Workers', 'Tasks', 'Agent SD', 'Default covers', 'Paper covers'];
printRow('Pairing', ...COLUMNS, 'Default misorders', 'Paper misorders', 'Average misorders');
printRow('---', ...new Array<string>(COLUMNS.length + 3).fill('--:'));
const COMPARED: Ranking[] = ['calibrated', 'published', 'average'];
const rows: Outcome['misordered'][] = [];
for (const design of chosen) {
  const { shape, assignment } = design;
  const { agents, episodes, workers, tasks, agentSd = TRUTH.agentSd, bias } = shape;
  const { covered, misordered, standardError } = measureCoverage(
    shape,
    assignment,
    replicatesFor(shape),
    1000 * seed + DESIGNS.indexOf(design),
  );
  const [low, high] = assignment === 'random' && episodes / agents >= ENOUGH_EPISODES ? BAND : [FLOOR, 1];
  const met = covered.calibrated >= low && covered.calibrated <= high;
  const verdict = met ? '' : ` (outside ${percent(low)}–${percent(high)})`;
  const figure = `${percent(covered.calibrated)} ± ${(100 * standardError).toFixed(1)}${verdict}`;
  const pairing = bias ?? (assignment === 'random' ? 'declared random' : 'random, not declared');
  printRow(
    pairing,
    agents,
    episodes,
    workers,
    tasks,
    agentSd,
    figure,
    percent(covered.published),
    ...COMPARED.map((ranking) => percent(misordered[ranking])),
  );
  rows.push(misordered);
  if (!met) process.exitCode = 1;
}

const overall = (ranking: Ranking): number => rows.reduce((total, row) => total + row[ranking], 0) / rows.length;
const [calibrated, published, average] = COMPARED.map(overall).map(percent);
const ratio = overall('calibrated') / overall('average');
console.log(`\nMisordered over these designs: default ${calibrated}, paper ${published}, plain average ${average}.`);
console.log(
  `The default's share is ${ratio.toFixed(2)} of the average's. Over all designs it must be under ${MOST_MISORDERED}.`,
);
const YARDSTICKS: [Ranking, string][] = [
  ['muAlone', 'The default fit'],
  ['oracle', 'An oracle that knows the true SDs'],
  ['informedOracle', 'One that also knows which bias each design has'],
];
console.log('\nFor comparison, ranked by μ alone:');
for (const [ranking, name] of YARDSTICKS) {
  const share = overall(ranking);
  console.log(`${name}: ${percent(share)}, ${(share / overall('average')).toFixed(2)} of the average's.`);
}
if (chosen.length === DESIGNS.length && !(ratio < MOST_MISORDERED)) process.exitCode = 1;
