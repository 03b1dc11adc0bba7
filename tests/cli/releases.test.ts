import { expect, it } from 'vitest';
import { openLocalClient } from '../../src/platform/local-client.ts';
import { cli, cliJson } from '../support/cli.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';
import { episode } from '../support/service.ts';

it('commands make, list and verify a release', async () => {
  const db = scratchPath('test.db');
  const { client, close } = await openLocalClient(db);
  const board = client.board();
  await board.post([80, 85, 40, 45].map((score, at) => episode(score > 50 ? 'A' : 'B', `w${at % 2}`, score)));
  await board.putAgent('A', { name: 'Renamed' });
  await board.void(2, 'Copied');
  await close();

  const notes = scratchFile('notes.md', '\uFEFF---\r\ndraft: no\r\n---\r\n# First\r\n\r\nHello\r\n');
  const create = ['releases', 'create', '2026', '--db', db, '--public-url', 'https://lab.example', '--as-of', '5'];
  expect(await cli([...create, '--notes', notes])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--notes-file'),
  });
  expect(await cli(create.with(-1, '2026-12-31'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('2026-12-31T23:59:59Z'),
  });
  const made = await cli([...create, '--notes-file', notes, '--author', 'Ada', '--author', 'Work Lab']);
  expect(made.stdout).toMatch(/at entry 5\.\nhttps:\/\/lab\.example\/releases\/main\/2026\n[\s\S]*\n +1 +A /);
  expect(made.stdout).toContain('author = {{Ada} and {Work Lab}}');
  expect(await cli(create)).toMatchObject({ code: 1, stderr: expect.stringContaining('already a release') });
  expect(await cliJson(['releases', 'list', '--db', db], { env: { PORT: '9000' } })).toMatchObject([
    { name: '2026', sequence: 5, url: 'http://127.0.0.1:9000/releases/main/2026' },
  ]);

  const ledger = scratchFile('ledger.jsonl', (await cli(['boards', 'export', 'main', '--db', db])).stdout);
  expect(await cliJson(['verify', ledger, '--release', '2026'])).toMatchObject({
    releases: [{ name: '2026', notes: '# First\n\nHello' }],
    episodes: 4,
    entries: [{ name: 'A', meanScore: 82.5 }, { name: 'B' }],
  });
});
