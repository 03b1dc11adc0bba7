import { availableParallelism, cpus } from 'node:os';
import { table } from '../../src/cli/output.ts';
import { type Benchmark, Unavailable } from './harness.ts';

const BENCHMARKS: Record<string, () => Promise<Benchmark>> = {
  rating: async () => (await import('./rating.ts')).rating,
  file: async () => (await import('./file.ts')).file,
  http: async () => (await import('./http.ts')).http,
  ingest: async () => (await import('./ingest.ts')).ingest,
  mixed: async () => (await import('./mixed.ts')).mixed,
  'large-board': async () => (await import('./large-board.ts')).largeBoard,
  'busy-board': async () => (await import('./busy-board.ts')).busyBoard,
  calibrated: async () => (await import('./calibrated.ts')).calibrated,
  gym: async () => (await import('./gym.ts')).gym,
  folder: async () => (await import('./folder.ts')).folder,
  agents: async () => (await import('./agents.ts')).agents,
  evaluation: async () => (await import('./evaluation.ts')).evaluation,
  trial: async () => (await import('./trial.ts')).trial,
  pairing: async () => (await import('./pairing.ts')).pairing,
  live: async () => (await import('./live.ts')).live,
};

const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !(name in BENCHMARKS));
if (unknown.length > 0) throw new Error(`No benchmark "${unknown}". There are: ${Object.keys(BENCHMARKS).join(', ')}.`);

console.log(`Node ${process.version}, ${availableParallelism()} × ${cpus()[0].model}`);
for (const name of asked.length > 0 ? asked : Object.keys(BENCHMARKS)) {
  console.log(`\n${name}`);
  try {
    const comparisons = await (await BENCHMARKS[name]())();
    console.log(
      table(comparisons, {
        measure: ({ name: measure }) => measure,
        ours: ({ ours }) => ours,
        peer: ({ peer }) => peer,
        result: ({ result }) => result,
        target: ({ target, met }) => target && `${target}: ${met ? 'met' : 'MISSED'}`,
      }),
    );
    if (comparisons.some(({ met }) => met === false)) process.exitCode = 1;
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    console.log(`Left out: ${error.message}.`);
  }
}
