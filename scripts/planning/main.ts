import { parseArgs } from 'node:util';
import { planStudy } from '../../src/study/planning/plan.ts';
import { type PlanRequest, planRequestSchema } from '../../src/study/planning/request.ts';
import { printRow } from '../print-row.ts';
import { type SimulatedStudy, simulatedPower } from './simulate.ts';

/** Half the typical SDs, so that scores around 50 seldom reach 0 or 100. Only the ratios to the gap matter. */
const SPREAD = { noiseSd: 8, workerSd: 5, taskSd: 6, agentSd: 2.5 };

const DESIGNS: (Partial<PlanRequest> & Pick<SimulatedStudy, 'pairing'>)[] = [
  { agents: 2, tasksPerWorker: 1, tasks: 1, gap: 7.5 },
  { agents: 2, tasksPerWorker: 1, tasks: 20, gap: 4 },
  { agents: 2, tasksPerWorker: 5, tasks: 20, gap: 2.5 },
  { agents: 2, tasksPerWorker: 5, tasks: 20, gap: 8 },
  { agents: 2, tasksPerWorker: 5, gap: 5 },
  { agents: 2, tasksPerWorker: 10, tasks: 10, gap: 4, power: 0.95 },
  { agents: 3, tasksPerWorker: 2, tasks: 60, gap: 6 },
  { agents: 5, tasksPerWorker: 4, tasks: 40, gap: 5 },
  { agents: 5, tasksPerWorker: 4, tasks: 40, gap: 5, agentSd: 0 },
  { agents: 10, tasksPerWorker: 5, tasks: 20, gap: 6 },
  { agents: 3, tasksPerWorker: 3, tasks: 12, gap: 8, pairing: 'informative' },
];

const { values } = parseArgs({
  options: { seed: { type: 'string', default: '1' }, studies: { type: 'string', default: '1000' } },
});
const [seed, studies] = [Number(values.seed), Number(values.studies)];
if (!Number.isInteger(seed) || !Number.isInteger(studies) || studies < 2) {
  console.error('Usage: npx tsx scripts/planning/main.ts [--seed INTEGER] [--studies 1000]');
  process.exit(2);
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

console.log(`${studies} synthetic studies of each planned size, with seed ${seed}.\n`);
printRow(
  'Pairing',
  'Agents',
  'Agent SD',
  'Tasks per worker',
  'Tasks',
  'Gap',
  'Workers',
  'Planned power',
  'Power found',
);
printRow(':--', ...Array(8).fill('--:'));
for (const [row, { pairing = 'random', ...design }] of DESIGNS.entries()) {
  const plan = planStudy(planRequestSchema.parse({ ...SPREAD, ...design }));
  const { agents, spread, tasksPerWorker, tasks, gap, workers, power } = plan;
  const study = { ...plan, tasks: tasks ?? Number.POSITIVE_INFINITY, pairing };
  const found = simulatedPower(study, studies, 1_000 * seed + row);
  const error = 100 * Math.sqrt((found * (1 - found)) / studies);
  const powers = [percent(power), `${percent(found)} ± ${error.toFixed(1)}`];
  printRow(pairing, agents, spread.agentSd, tasksPerWorker, tasks ?? 'all new', gap, workers, ...powers);
}
