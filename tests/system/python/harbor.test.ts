import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { cliJson } from '../../support/cli.ts';
import { dataFolder, pythonToolsFolder } from '../../support/prerequisites.ts';
import { pythonTool } from '../../support/python.ts';
import { writeFiles } from '../../support/runs.ts';
import { scratchFile, scratchPath } from '../../support/scratch.ts';

const VALIDATE = `
import json, sys
from harbor.utils.trajectory_validator import TrajectoryValidator

def errors(path):
    validator = TrajectoryValidator()
    validator.validate(path)
    return validator.errors

print(json.dumps([errors(path) for path in sys.argv[1:]]))
`;

const FIXTURES = 'tests/fixtures/logs';

it.runIf(pythonToolsFolder)("Harbor's validator takes the ATIF of our runs and of every agent's log", async () => {
  const run = scratchPath('run');
  await cliJson(['simulate', 'travel-planning', '--out', run]);
  const log = (name) => readFileSync(join(FIXTURES, name), 'utf8');
  const claude = log('claude-tools.jsonl');
  const sidechain = claude.replaceAll('"uuid"', '"isSidechain":true,"uuid"').replaceAll('"id":"m', '"id":"sub');
  // Fixtures share ids, and a session is written once.
  const logs = writeFiles(scratchPath('logs'), {
    ...Object.fromEntries(readdirSync(FIXTURES).map((name) => [name, log(name).replace(/"(s1|c1)"/g, `"${name}"`)])),
    'claude-1/subagents/agent-a.jsonl': sidechain,
    'claude-1/subagents/agent-b.jsonl': sidechain,
    'empty.jsonl': '{"sessionId":"empty","projectHash":"p"}\n',
    'cut-emoji.jsonl': claude.replaceAll('claude-1', 'cut').replace('It is 7.', '\\ud83d').replace('3,4', '\\ud83d'),
  });
  const real = dataFolder ? [join(dataFolder, 'transcripts')] : [];
  const files = await cliJson(['trajectories', run, logs, ...real, '--out', scratchPath('out')]);
  expect(files.length).toBeGreaterThan(readdirSync(FIXTURES).length + readdirSync(join(run, 'results')).length);

  const broken = scratchFile('broken.json', readFileSync(files[0], 'utf8').replace('"step_id": 1', '"step_id": 7'));
  const { stdout, stderr } = await pythonTool('python', [
    '-c',
    VALIDATE,
    broken,
    join(FIXTURES, 'atif-tools.json'),
    ...files,
  ]);
  expect(stderr).toBe('');
  const [ofBroken, ...errors] = JSON.parse(stdout);
  expect(ofBroken).toEqual([expect.stringContaining('step_id')]);
  expect(errors.flat()).toEqual([]);
});
