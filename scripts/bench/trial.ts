import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Benchmark, median, withScratch } from './harness.ts';
import { CLI, here, run, serving, withServer } from './processes.ts';

const [CASES, ROUNDS] = [100, 3];

/** The synthetic sample trips, over and over. */
function writeCases(path: string): void {
  const [heading, ...rows] = readFileSync(here('../../tasks/travel-planning/samples/cases.csv'), 'utf8')
    .trim()
    .split('\n');
  writeFileSync(path, [heading, ...Array.from({ length: CASES }, (_, at) => rows[at % rows.length])].join('\n'));
}

async function timed(args: string[]): Promise<{ seconds: number; printed: { sessions: unknown[]; scored: number } }> {
  const start = performance.now();
  const printed = JSON.parse(await run(process.execPath, CLI, ...args, '--json'));
  return { seconds: (performance.now() - start) / 1000, printed };
}

/** Whole commands. The agent does not think at all, so nothing hides the cost of the server, which shares the machine. */
export const trial: Benchmark = () =>
  withScratch(async (scratch) => {
    const [db, cases, suite] = ['board.db', 'cases.csv', 'suite.toml'].map((name) => join(scratch, name));
    const data = here('../../tasks/travel-planning/samples');
    writeCases(cases);
    writeFileSync(
      suite,
      `[[tasks]]\ntask = "travel-planning"\ncases = "cases.csv"\ndata = "${data}"\n[trials]\nperVendor = ${ROUNDS}\n`,
    );
    const agent = ['--agent-cmd', `"${process.execPath}" "${here('peers/trip-agent.mjs')}"`];

    return withServer([...serving(db), '--suite', `arena=${suite}`], async ({ url }) => {
      const key = await run(
        process.execPath,
        CLI,
        'keys',
        'create',
        '--db',
        db,
        '--role',
        'vendor',
        '--vendor',
        'Acme',
        '--board',
        'arena',
      );
      process.env.COLLABSKILL_KEY = key.trim();
      const [trials, simulations]: number[][] = [[], []];
      // Taking turns exposes both to the same changes in the machine's load.
      for (let round = 0; round < ROUNDS; round++) {
        const played = await timed(['trial', '--url', url, '--board', 'arena', '--agent', `agent-${round}`, ...agent]);
        const simulated = await timed([
          'simulate',
          'travel-planning',
          '--cases',
          cases,
          '--data',
          data,
          '--out',
          join(scratch, `run-${round}`),
          ...agent,
        ]);
        if (played.printed.scored !== CASES || simulated.printed.sessions.length !== CASES)
          throw new Error('Not every case was played.');
        trials.push(played.seconds);
        simulations.push(simulated.seconds);
      }
      const [ours, peer] = [median(trials), median(simulations)];
      return [
        {
          name: `a trial of ${CASES} cases, by a program that takes nine actions`,
          ours: `${ours.toFixed(1)} s`,
          peer: `simulate ${peer.toFixed(1)} s`,
          result: `${(ours / peer).toFixed(2)}×`,
          target: '≤ 1.5×',
          met: ours / peer <= 1.5,
        },
      ];
    }).finally(() => delete process.env.COLLABSKILL_KEY);
  });
