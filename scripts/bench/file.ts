import { join } from 'node:path';
import type { Leaderboard } from '../../src/index.ts';
import { type Benchmark, dataFolder, median, medianSeconds, Unavailable } from './harness.ts';
import { CLI, here, run } from './processes.ts';

/** The paper's model. Both are whole commands, from start-up to printed result. */
export const file: Benchmark = async () => {
  const path = join(dataFolder(), 'insteval/episodes.csv');
  await run('python3', '-c', 'import numpy').catch(() => {
    throw new Unavailable('install python3 with NumPy');
  });
  const ranked = (): Promise<string> => run(process.execPath, CLI, 'rank', path, '--model', 'collabskill', '--json');
  const inverted = (): Promise<string> => run('python3', here('peers/dense-inverse.py'), path);

  const { entries }: Leaderboard = JSON.parse(await ranked());
  const reference: Record<string, [number, number]> = JSON.parse(await inverted());
  const agree = entries.every(
    ({ id, mu, sigma }) => Math.hypot(mu - reference[id][0], sigma - reference[id][1]) < 1e-6,
  );
  if (!agree) throw new Error('The two methods give different ratings');

  const times: [number, number][] = [];
  for (let round = 0; round < 5; round++)
    times.push([await medianSeconds(1, ranked), await medianSeconds(1, inverted)]);
  const [ours, peer] = [0, 1].map((side) => median(times.map((pair) => pair[side])));
  return [
    {
      name: 'collabskill rank on InstEval',
      ours: `${ours.toFixed(2)} s`,
      peer: `NumPy ${peer.toFixed(2)} s`,
      result: `${(peer / ours).toFixed(1)}× faster`,
      target: '2× faster',
      met: peer / ours >= 2,
    },
  ];
};
