import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { cli } from '../support/cli.ts';
import { readJson } from '../support/gym.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';

it('a run takes a mended script until a session is played, and then refuses an edited one', async () => {
  const [script, out] = [scratchFile('my agent.mjs', 'throw new Error("Broken");'), scratchPath('run')];
  const simulate = () => cli(['simulate', 'travel-planning', '--agent-cmd', `node "${script}"`, '--out', out]);
  expect((await simulate()).code).toBe(1);
  writeFileSync(script, readFileSync('examples/travel-agent.mjs'));
  expect((await simulate()).code).toBe(0);
  expect((await simulate()).stdout).toContain('4 from earlier runs');

  appendFileSync(script, '// Edited\n');
  expect(await simulate()).toMatchObject({ code: 1, stderr: expect.stringContaining('you changed the script') });

  // Earlier releases recorded no hash of the scripts.
  const path = join(out, 'run.json');
  writeFileSync(path, JSON.stringify({ ...readJson(path), scripts: undefined }));
  expect((await simulate()).stdout).toContain('4 from earlier runs');
});
