import { readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { CollabSkillClient } from '../../../src/client/index.ts';
import { CLI, cli, serveForTest } from '../../support/cli.ts';
import { expectToOutliveFullDisk, smallDisk } from '../../support/full-disk.ts';
import { hasSandbox } from '../../support/prerequisites.ts';
import { scratchFile, scratchPath } from '../../support/scratch.ts';
import { episode, refusalOf, startService } from '../../support/service.ts';

it.runIf(hasSandbox())(
  'a full disk refuses writes, keeps answering reads, and is forgotten once there is room',
  async () => {
    const [db, notes] = [scratchPath('small.db'), scratchPath('notes')];
    const script = `head -c 2M /dev/zero > ${db}.filler; (echo $$; "$1" ${CLI} keys create --role operator --db ${db}) > ${notes}; exec "$@"`;
    const { url, log } = await serveForTest(db, {
      key: 'made inside',
      within: [...smallDisk(dirname(db)), '--die-with-parent', 'sh', '-c', script, 'sh'],
    });
    const [pid, key] = readFileSync(notes, 'utf8').split('\n');
    const board = new CollabSkillClient({ url, key }).board();

    await expectToOutliveFullDisk(board, () => rmSync(`/proc/${pid}/root${db}.filler`));
    expect(log()).toContain('SQLITE_FULL');
  },
);

it("a write waits for another program's lock while reads go on, and gives up with a clear error", async () => {
  const { board, visitor, db } = await startService();
  const other = new Sqlite(db).exec('begin immediate');
  expect(await refusalOf(board.post(episode('A', 'h', 3)))).toMatchObject({
    status: 503,
    detail: 'Another program has the database locked. Nothing was changed.',
  });

  const post = board.post(episode('A', 'h', 3));
  for (let read = 0; read < 20; read++) expect((await visitor.leaderboard()).episodes).toBe(0);
  other.exec('commit').close();
  expect((await post).episodes).toMatchObject([{ status: 'counted', number: 2 }]);
});

it('a database from a newer release is named as such, and not a byte of it changes', async () => {
  const { db, stop } = await startService();
  await stop();
  new Sqlite(db).exec("insert into kysely_migration values ('999-future', '2099-01-01T00:00:00.000Z')").close();
  const before = readFileSync(db);
  expect(await cli(['serve', '--db', db, '--port', '0'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('written by a newer release'),
  });
  expect(readFileSync(db).equals(before)).toBe(true);
});

it('a file that is no database is left alone', async () => {
  const text = 'agent,worker,score\n'.repeat(100);
  const file = scratchFile('episodes.csv', text);
  expect(await cli(['boards', 'list', '--db', file])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not a database'),
  });
  expect(readFileSync(file, 'utf8')).toBe(text);
});
