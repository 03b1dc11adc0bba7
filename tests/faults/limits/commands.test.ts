import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { cli } from '../../support/cli.ts';
import { PNG, zipOf } from '../../support/documents.ts';
import { TRAVEL_SAMPLES } from '../../support/gym.ts';
import { JUDGE_ARGS, startJudges } from '../../support/judges.ts';
import { cogymRun, roundsOf } from '../../support/runs.ts';
import { scratchFile, scratchPath } from '../../support/scratch.ts';
import { folderOf, ONET_FILES } from '../../support/task-folders.ts';
import { env } from './capped.ts';
import { bomb, grown, huge, letters, MB, manyEntries, names, times } from './inputs.ts';

const TASK = { 'task.toml': 'title = "A"', 'prompt.md': 'Add it up.', 'reference/big.csv': '' };
const longTrip = readFileSync(`${TRAVEL_SAMPLES}/cases.csv`, 'utf8').replace('Brinmoor,3,', 'Brinmoor,61,');

const rank = (name, lines) => ['rank', scratchFile(name, lines.join('\n'))];
const importing = (what, path) => [what, 'import', path, '--db', scratchPath('test.db')];
const simulate = (...flags) => ['simulate', 'travel-planning', '--range', '0:1', '--out', scratchPath('run'), ...flags];

/** Bytes after a picture's end make it another picture, and as large as is wanted. */
const pictures = (count, bytes) =>
  zipOf(Object.fromEntries(times(count, (at) => [`${at}.png`, Buffer.concat([PNG, Buffer.alloc(bytes, at)])])));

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
    () => rank('e.csv', ['agent,worker,score', ...times(50_000, (at) => `a${at},h,1`)]),
  ],
  ['a ledger of 8 GB with no line break', 'a line of more than 1 MB', () => ['verify', huge('ledger.jsonl')]],
  ['plans of 8 GB', '500 MB', () => ['score', 'travel-planning', huge('plans.jsonl')]],
  ['cases of 8 GB', '500 MB', () => simulate('--cases', huge('cases.csv'), '--data', TRAVEL_SAMPLES)],
  [
    'a trip that is too long',
    'from 1 to 60',
    () => simulate('--cases', scratchFile('cases.csv', longTrip), '--data', TRAVEL_SAMPLES),
  ],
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

it('grade names each file that is past a limit, and asks no judge', async () => {
  const judges = await startJudges();
  onTestFinished(judges.close);
  const files = [
    [huge('a.txt'), 'is larger than 100 MB'],
    [scratchFile('b.zip', bomb()), 'unpacks to more than 256 MB'],
    [scratchFile('c.zip', manyEntries()), 'holds more than 5000 files'],
    [
      scratchFile(
        'd.zip',
        names(4).reduce((inner) => zipOf({ inner }), 'text'),
      ),
      'has archives more than 3 deep',
    ],
    [scratchFile('e.txt', letters(5_000_001)), 'holds more than 5000000 characters'],
    [scratchFile('f.txt', letters(300_001)), 'does not fit: a judge takes 300000 characters'],
    [scratchFile('g.zip', pictures(21, 1)), 'does not fit: a judge takes 20 pictures'],
    [scratchFile('h.zip', pictures(1, 3.75 * MB)), 'has a picture of more than 3.75 MB'],
    [scratchFile('i.zip', pictures(5, 3.5 * MB)), 'does not fit: a judge takes 17 MB of pictures'],
  ];
  const args = ['grade', 'tasks/study-samples/garden-reorder', ...files.map(([path]) => path), ...JUDGE_ARGS];
  const { code, stdout } = await cli(args, { env: { ...env, ...judges.env } });
  for (const [path, words] of files) expect(stdout).toContain(`${basename(path)} ${words}`);
  expect([code, judges.asked]).toEqual([1, []]);
});
