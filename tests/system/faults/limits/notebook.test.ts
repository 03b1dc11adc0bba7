import { describe, expect, it, onTestFinished } from 'vitest';
import { startModelServer } from '../../../../scripts/model-server.ts';
import { SeatClient } from '../../../../src/client/index.ts';
import { cli } from '../../../support/cli.ts';
import { FINISH, REMOTE_TRIP, run } from '../../../support/live.ts';
import { hasSandbox } from '../../../support/prerequisites.ts';
import { scratchPath } from '../../../support/scratch.ts';
import { scriptedTeam } from '../../../support/scripted-team.ts';
import { cappedService, env } from './capped.ts';

const PLOT = 'import matplotlib.pyplot as plt, numpy\n';
const NOISE = 'plt.figure(figsize=(20, 20)).figimage(numpy.random.default_rng(1).random((1600, 1600, 3)))';
const start = (count, command) =>
  `import subprocess\nfor child in [subprocess.Popen(${JSON.stringify(command)}) for _ in range(${count})]: child.wait()`;
const HOLD_800_MB = ['python3', '-c', 'import time; x = bytes([1]) * 800 * 2**20; time.sleep(999)'];
const fill = (folder) => `open("${folder}/big", "wb").write(bytes(129 * 2**20))`;

describe.runIf(hasSandbox())('the notebook', () => {
  const service = cappedService();

  it.each([
    ['90 MB of output', 'print("x" * 90_000_000)', 'Output is cut at 10000 bytes'],
    ['a fifth plot', `${PLOT}for _ in range(5): plt.figure()`, 'Figure 5 is left out: a cell may show 4 plots'],
    ['a plot of 8 MB', PLOT + NOISE, 'Figure 1 is left out: a cell may show 4 plots of 500000 bytes'],
    ['2 GB of memory', 'bytearray(2 * 2**30)', 'MemoryError'],
    ['300 processes', start(300, ['sleep', '999']), 'Resource temporarily unavailable'],
    ['2.4 GB over three processes', start(3, HOLD_800_MB), 'it used more than 2048 MB of memory'],
    ...['/work', '/tmp', '/dev/shm'].map((folder) => [`129 MB in ${folder}`, fill(folder), 'No space left']),
  ])('refuses a cell %s, and goes on', async (_, code, words) => {
    const { person } = await service.operator.live.start({ ...REMOTE_TRIP, task: 'tabular-analysis' });
    const seat = new SeatClient(person);
    for (const cell of [code, '6 * 7']) await seat.act(run('EXECUTE_JUPYTER_CELL', { code: cell }), 0);
    const cells = (await seat.view()).view.shared.jupyter_history;
    expect(cells.map(({ output }) => output)).toEqual([expect.stringContaining(words), '42\n']);
    await seat.act(FINISH, 0);
  });

  it('stops a cell that never ends, and tells the agent', async () => {
    const stopped = 'The cell was stopped after 1 s';
    const models = await startModelServer((asked) => {
      if (!asked.fields.includes('action')) return scriptedTeam(asked);
      const action = asked.prompt.includes(stopped) ? 'FINISH()' : 'EXECUTE_JUPYTER_CELL(code=while True: pass)';
      return { answer: { justification: '', action } };
    });
    onTestFinished(models.close);
    const team = ['--agent', 'autonomous', '--model', 'openai/m', '--max-steps', '3'];
    const args = ['simulate', 'tabular-analysis', '--cell-timeout', '1', '--out', scratchPath('run'), ...team];
    const { code } = await cli(args, { env: { ...env, ...models.env } });
    expect([code, models.asked.at(-1).prompt]).toEqual([0, expect.stringContaining(stopped)]);
  });
});
