import { cpSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { type Benchmark, type Comparison, dataFolder, median, withScratch } from './harness.ts';
import { CLI, run as runProgram } from './processes.ts';

const SESSIONS = 1000;
const RUNS = 5;

/** Less than the logs in Co-Gym's format take, so that a command that kept them would fail. */
const HEAP_MEGABYTES = 64;

const node = (args: string[]): Promise<string> => runProgram(process.execPath, ...args);

export const evaluation: Benchmark = async () => {
  const data = join(dataFolder(), 'travelplanner');
  const cases = join(data, 'cases/validation_with_hidden_profile.csv');
  return withScratch(async (scratch) => {
    // Bundled like the command, so that neither time includes compiling TypeScript.
    const peer = join(scratch, 'peer.cjs');
    await build({
      entryPoints: ['scripts/bench/peers/parse-and-score.ts'],
      outfile: peer,
      bundle: true,
      platform: 'node',
    });
    const comparisons = [];
    for (const format of ['compact', 'cogym']) {
      const run = await thousandSessions(
        join(scratch, format),
        ['--cases', cases, '--data', data, '--format', format],
        format,
      );
      const ours = [`--max-old-space-size=${HEAP_MEGABYTES}`, CLI, 'evaluate', run, '--json', '--rescore'];
      const flags = [
        '--cases',
        cases,
        '--data',
        data,
        '--rules',
        'standard',
        '--out',
        join(scratch, `${format}-report`),
      ];
      comparisons.push(await compare(format, run, [...ours, ...flags], [peer, join(run, 'results'), cases, data]));
    }
    return comparisons;
  });
};

/** The baseline team's sessions on the 102 trips, copied until there are enough. The Co-Gym copies keep only Co-Gym's files. */
async function thousandSessions(folder: string, flags: string[], format: string): Promise<string> {
  const [played, run] = [join(folder, 'played'), join(folder, 'run')];
  await node([CLI, 'simulate', 'travel-planning', ...flags, '--out', played]);
  const names = readdirSync(join(played, 'results'));
  mkdirSync(run);
  for (let copy = 0; copy < SESSIONS; copy++) {
    const name = names[copy % names.length];
    // Leading zeros keep the copies apart, and the case's number the same.
    const to = join(
      run,
      'results',
      name.replace(/\d+$/, (number) => '0'.repeat(copy / names.length) + number),
    );
    const filter = (path: string): boolean => format === 'compact' || !/(compact_log\.jsonl|session\.json)$/.test(path);
    cpSync(join(played, 'results', name), to, { recursive: true, filter });
  }
  return run;
}

/** Times both as whole processes, alternately. They must agree on the mean score of the best drafts. */
async function compare(format: string, run: string, ours: string[], peer: string[]): Promise<Comparison> {
  const seconds: number[][] = [[], []];
  const answers: string[] = [];
  for (let turn = 0; turn < 2 * RUNS; turn++) {
    const start = performance.now();
    answers[turn % 2] = await node([ours, peer][turn % 2]);
    seconds[turn % 2].push((performance.now() - start) / 1000);
  }
  const { value, n } = JSON.parse(answers[0])[0].effortScaling.overallUtility;
  if (n !== SESSIONS || !(Math.abs(value - Number(answers[1])) < 1e-9))
    throw new Error(`The overall utility is ${value} over ${n} sessions, but the peer finds ${answers[1]}.`);

  const results = join(run, 'results');
  const bytes = readdirSync(results).reduce(
    (sum, name) => sum + statSync(join(results, name, 'event_log.jsonl')).size,
    0,
  );
  const [ourTime, peerTime] = seconds.map(median);
  return {
    name: `1,000 sessions, ${(bytes / 2 ** 20).toFixed(0)} MB of ${format} logs, to a report in a ${HEAP_MEGABYTES} MB heap`,
    ours: `${ourTime.toFixed(2)} s`,
    peer: `parse and score ${peerTime.toFixed(2)} s`,
    result: `${(ourTime / peerTime).toFixed(2)}×`,
    target: '≤ 3×',
    met: ourTime / peerTime <= 3,
  };
}
