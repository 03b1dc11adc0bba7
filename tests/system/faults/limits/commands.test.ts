import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { cli } from '../../../support/cli.ts';
import { TRAVEL_SAMPLES } from '../../../support/gym.ts';
import { cogymRun, roundsOf } from '../../../support/runs.ts';
import { scratchFile, scratchPath } from '../../../support/scratch.ts';
import { folderOf, ONET_FILES } from '../../../support/task-folders.ts';
import { env } from './capped.ts';
import { bomb, grown, huge, times } from './inputs.ts';

const TASK = { 'task.toml': 'title = "A"', 'prompt.md': 'Add it up.', 'reference/big.csv': '' };
const TRIPS = readFileSync(`${TRAVEL_SAMPLES}/cases.csv`, 'utf8');

const rank = (name, lines) => ['rank', scratchFile(name, lines.join('\n'))];
const importing = (what, path) => [what, 'import', path, '--db', scratchPath('test.db')];
const simulate = (...flags) => ['simulate', 'travel-planning', '--range', '0:1', '--out', scratchPath('run'), ...flags];
const tripWith = (was, is) =>
  simulate('--cases', scratchFile('cases.csv', TRIPS.replace(was, is)), '--data', TRAVEL_SAMPLES);

function withHuge(folder, path) {
  grown(join(folder, path));
  return folder;
}

it.concurrent.each([
  ['an episode file of 8 GB', '256 MB', () => ['rank', huge('episodes.csv')]],
  ['a workbook that unpacks to 300 MB', 'unpacks to more than 256 MB', () => ['rank', scratchFile('e.xlsx', bomb())]],
  [
    'a new key in every row',
    '1000 different keys',
    () =>
      rank(
        'e.jsonl',
        times(200_000, (at) => `{"key${at}":1}`),
      ),
  ],
  [
    'too many agents',
    'at most 2000',
    () => rank('e.csv', ['agent,worker,score', ...times(50_000, (at) => `a${at},h,50`)]),
  ],
  ['a ledger of 8 GB with no line break', 'a line of more than 1 MB', () => ['verify', huge('ledger.jsonl')]],
  ['plans of 8 GB', '500 MB', () => ['score', 'travel-planning', huge('plans.jsonl')]],
  ['cases of 8 GB', '500 MB', () => simulate('--cases', huge('cases.csv'), '--data', TRAVEL_SAMPLES)],
  ['a trip that is too long', 'from 1 to 60', () => tripWith('Brinmoor,3,', 'Brinmoor,61,')],
  ['a trip to too many cities', 'from 1 to 30', () => tripWith('Brinmoor,3,1,', 'Brinmoor,3,31,')],
  ['a trip for too many people', 'from 1 to 1000', () => tripWith(']",2,', ']",1001,')],
  ['a transcript of 8 GB', '500 MB', () => ['effort', huge('log.jsonl')]],
  [
    "a session's log of 8 GB",
    '400 MB',
    () => [
      'evaluate',
      withHuge(cogymRun([roundsOf(1)]), 'results/env_numbers_0/event_log.jsonl'),
      '--out',
      scratchPath('out'),
    ],
  ],
  ['a task file of 8 GB', '500 MB', () => importing('tasks', huge('tasks.jsonl'))],
  ['a reference file of 8 GB', '1024 MB', () => importing('tasks', withHuge(folderOf(TASK), 'reference/big.csv'))],
  ['an O*NET archive of 8 GB', '256 MB', () => importing('occupations', huge('onet.zip'))],
  [
    'an O*NET table of 8 GB',
    '64 MB',
    () => importing('occupations', withHuge(folderOf(ONET_FILES), 'Occupation Data.txt')),
  ],
  [
    'an O*NET table that unpacks to 300 MB',
    '64 MB',
    () => importing('occupations', scratchFile('onet.zip', bomb('Occupation Data.txt'))),
  ],
])('a command refuses %s', async (_, words, args) => {
  const { code, stdout, stderr } = await cli(args(), { env });
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining(words)]);
});

it.concurrent.each([
  ['too many sessions at a time', 2, '256 at most', ['--concurrency', '257']],
  ["an agent's line with no end, which costs it the session", 0, 'line of over 1 MB', ['--agent-cmd', 'cat /dev/zero']],
])('simulate refuses %s', async (_, status, words, flags) => {
  const { code, stdout, stderr } = await cli(simulate(...flags), { env });
  expect([code, stdout + stderr]).toEqual([status, expect.stringContaining(words)]);
});
