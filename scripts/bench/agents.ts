import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { AGENT_PRESETS } from '../../src/gym/acp/presets.ts';
import { CALLS, serveScript, TURNS } from './agent-script.ts';
import { type Benchmark, type Comparison, median, Unavailable, withScratch } from './harness.ts';
import { CLI, here } from './processes.ts';

const MODELS = { 'claude-code': 'claude-sonnet-4-5', codex: 'gpt-6.3-astra', 'gemini-cli': 'gemini-2.5-pro' };
const RUNS = 3;
/** The target is for a model that is quicker than any hosted one. With none, only our own cost is left. */
const LATENCIES_MS = [500, 0];

/** A synthetic task whose user speaks between every two turns, and whose check is run on every round. */
const TASK = {
  'task.toml': 'title = "Parts"\noccupations = ["43-9021.00"]\n',
  'prompt.md': 'Write the parts.',
  'user.md': Array.from({ length: TURNS - 1 }, (_, at) => `- Wish ${at}.`).join('\n'),
  'check/run': `#!/bin/sh\necho "{\\"score\\": $(ls | wc -l), \\"notes\\": \\"\\"}"\n`,
};

/** The whole of `collabskill simulate`, from start-up to the score, beside the same agent on the same script. */
export const agents: Benchmark = () =>
  withScratch(async (scratch) => {
    const installed = process.env.COLLABSKILL_TEST_AGENTS;
    if (!installed)
      throw new Unavailable('run `.ci/install-agents FOLDER`, and set COLLABSKILL_TEST_AGENTS to the folder');
    const PATH = `${join(installed, 'bin')}:${process.env.PATH}`;
    const task = join(scratch, 'parts');
    for (const [name, text] of Object.entries(TASK)) {
      mkdirSync(dirname(join(task, name)), { recursive: true });
      writeFileSync(join(task, name), text, { mode: 0o755 });
    }

    const comparisons: Comparison[] = [];
    for (const latencyMs of LATENCIES_MS) {
      for (const name of Object.keys(MODELS) as (keyof typeof MODELS)[]) {
        const [sessions, bares]: number[][] = [[], []];
        for (let run = 0; run < RUNS; run++) {
          const trial = { name, latencyMs, PATH, folder: mkdtempSync(join(scratch, 'run-')) };
          bares.push(await bare(trial));
          sessions.push(await session(trial, task));
        }
        const [ours, peer] = [median(sessions), median(bares)];
        comparisons.push({
          name: `${name}, ${TURNS} turns, ${CALLS} calls of ${latencyMs} ms`,
          ours: `${ours.toFixed(1)} s`,
          peer: `the bare agent ${peer.toFixed(1)} s`,
          result: `${(ours / peer).toFixed(2)}×`,
          ...(latencyMs > 0 && { target: '≤ 1.2×', met: ours <= 1.2 * peer }),
        });
      }
    }
    return comparisons;
  });

interface Trial {
  name: keyof typeof MODELS;
  latencyMs: number;
  PATH: string;
  folder: string;
}

async function session({ name, latencyMs, PATH, folder }: Trial, task: string): Promise<number> {
  const server = await serveScript(latencyMs);
  const team = ['--agent', name, '--model', `${AGENT_PRESETS[name].provider}/${MODELS[name]}`, '--user', 'scripted'];
  const args = [CLI, 'simulate', task, '--out', join(folder, 'run'), ...team];
  const start = performance.now();
  await promisify(execFile)(process.execPath, args, { env: { PATH, ...server.env } }).finally(server.close);
  server.checkPlayed();
  return (performance.now() - start) / 1000;
}

/** It times itself. Bubblewrap only keeps it off the network, and ends what it leaves running. */
async function bare({ name, latencyMs, PATH, folder }: Trial): Promise<number> {
  const offline = '--dev-bind / / --unshare-net --unshare-pid --proc /proc --unshare-user --uid 1000 --die-with-parent';
  const peer = ['--import', 'tsx', here('peers/bare-agent.ts'), name, MODELS[name], String(latencyMs), folder];
  const { stdout } = await promisify(execFile)('bwrap', [...offline.split(' '), process.execPath, ...peer], {
    env: { PATH },
  });
  return Number(stdout);
}
