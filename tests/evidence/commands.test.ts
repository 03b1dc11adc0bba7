import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { cli, cliJson } from '../support/cli.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';
import { folderOf } from '../support/task-folders.ts';

it('import attaches the files that a column names, from its own folder alone, and the operator releases them', async () => {
  const outside = scratchFile('private.txt', 'Private');
  const rows = ['logs/a.jsonl; memo.md', '', 'gone.txt', outside, 'link.txt'].map(
    (files, at) => `e${at},A,w${at},50,${files}`,
  );
  const folder = folderOf({
    'episodes.csv': ['id,agent,worker,score,evidence', ...rows].join('\n'),
    'logs/a.jsonl': '{"cwd":"/home/ada/w"}',
    'memo.md': 'A memo',
  });
  symlinkSync(outside, join(folder, 'link.txt'));
  const db = ['--db', scratchPath('board.db')];
  const importing = ['import', join(folder, 'episodes.csv'), ...db];

  const { code, stderr } = await cli(importing);
  expect(code).toBe(1);
  expect(stderr).toMatch(
    /row 4, column evidence: "gone.txt" is not a file.*\nrow 5, .* is outside .*\nrow 6, .* is outside/,
  );
  expect(await cliJson([...importing, '--skip-invalid'])).toMatchObject({ counted: 2, attached: 2, skipped: 3 });
  expect(await cliJson([...importing, '--skip-invalid'])).toMatchObject({ duplicate: 2, attached: 2 });

  const evidence = (...args) => ['evidence', ...args, ...db];
  expect((await cli(evidence('release', '2'))).stderr).toContain('add --worker-agreed');
  expect(await cliJson(evidence('release', '--all'))).toEqual({ changed: [], withoutConsent: [2] });
  await cliJson(evidence('attach', '3', outside));
  await cliJson(evidence('publish', '2', '--worker-agreed', '--file', 'memo.md'));
  expect(await cliJson(evidence('release', '--agent', 'A'))).toEqual({ changed: [2], withoutConsent: [3] });
  await cliJson(evidence('remove', '3', 'private.txt'));
  expect((await cliJson(evidence('list'))).flatMap(({ files }) => files)).toMatchObject([
    { name: 'a.jsonl', kind: 'transcript', shownTo: 'vendor' },
    { name: 'memo.md', kind: 'deliverable', shownTo: 'public' },
  ]);
  const out = scratchPath('copies');
  await cliJson(evidence('download', '2', '--out', out, '--copies'));
  expect(readFileSync(join(out, 'a.jsonl'), 'utf8')).toBe('{"cwd":"~/w"}');
});

it('a recorded simulation attaches its log, result and checks, and a repeat adds what is missing', async () => {
  const [out, saved, db] = [scratchPath('run'), scratchPath('saved'), ['--db', scratchPath('board.db')]];
  expect(await cli(['simulate', 'travel-planning', '--range', '0:1', '--out', out, ...db])).toMatchObject({ code: 0 });
  const evidence = (...args) => cliJson(['evidence', ...args, ...db, '--board', 'simulated']);
  const [{ episode, breakdown, consent }] = await evidence('list');
  expect([consent, breakdown.checks.length]).toEqual(['not-needed', 9]);

  await evidence('remove', String(episode), 'result.md');
  expect(await cli(['evaluate', out, '--out', scratchPath('report'), ...db])).toMatchObject({ code: 0 });
  await evidence('download', String(episode), '--out', saved);
  expect(readdirSync(saved)).toEqual(['marks.json', 'result.md', 'transcript.jsonl']);
  const { outcome } = JSON.parse(
    readFileSync(join(out, 'results/env_travel_planning_0/task_performance.json'), 'utf8'),
  );
  expect(readFileSync(join(saved, 'result.md'), 'utf8')).toBe(outcome);
});
