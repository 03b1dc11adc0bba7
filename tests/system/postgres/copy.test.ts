import { randomBytes } from 'node:crypto';
import { copyFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { queryPostgres } from '../../../scripts/postgres-server.ts';
import { cli, cliJson } from '../../support/cli.ts';
import { scratchPath } from '../../support/scratch.ts';
import { episode, startService } from '../../support/service.ts';
import { newLocation } from '../../support/stores.ts';

it('moves an installation whole, with the same hashes, and it goes on there', async () => {
  const old = await startService({ db: scratchPath('old.db') });
  const posted = Array.from({ length: 2_500 }, (_, at) =>
    episode(`a${at % 3}`, `w${at % 40}`, at % 101, { metadata: { at } }),
  );
  await old.board.post(posted);
  await old.board.eraseWorker((await old.board.findWorker('w0')).pseudonym);
  await old.operator.createBoard({ id: 'closed', visibility: 'private' });
  const bytes = randomBytes(5 * 2 ** 20 + 3);
  const { hash } = await old.installation.files.put('someone', [bytes]);
  const logo = '<svg xmlns="http://www.w3.org/2000/svg"/>';
  const site = await old.operator.updateSite({ name: 'Heron Lab', logo: btoa(logo) });
  const boards = await old.operator.boards();

  const to = await newLocation();
  const copied = await cliJson(['db', 'copy', '--db', old.db, '--to', to]);
  expect(copied.boards).toEqual(
    expect.arrayContaining(boards.map(({ id, sequence, hash }) => ({ board: id, sequence, hash }))),
  );

  const moved = await startService({ db: to });
  const asBefore = moved.clientWith(old.key);
  expect(await asBefore.boards()).toEqual(boards);
  expect(await asBefore.board().episodes({ limit: 3_000 })).toEqual(await old.board.episodes({ limit: 3_000 }));
  expect((await buffer(moved.installation.files.read(hash))).equals(bytes)).toBe(true);
  expect(await asBefore.site()).toEqual(site);
  expect((await moved.call('GET', `/api/v1/site/logos/${site.logo.hash}`)).text).toBe(logo);
  const { episodes } = await moved.board.post([...posted, episode('a0', 'w1', 5)]);
  expect(episodes.filter(({ status }) => status !== 'duplicate')).toMatchObject([{ number: 2_503 }]);

  expect(await cli(['db', 'copy', '--db', old.db, '--to', to])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not empty'),
  });
  expect((await moved.board.leaderboard()).sequence).toBe(2_503);
});

it('copies every row of every table of a released database', async () => {
  const [from, to] = [scratchPath('released.db'), await newLocation()];
  copyFileSync('tests/releases/databases/005-live.db', from);
  await cliJson(['db', 'copy', '--db', from, '--to', to]);
  const sqlite = new Sqlite(from);
  const tables = sqlite
    .prepare("select name from sqlite_schema where type = 'table' and name not like 'kysely%'")
    .pluck()
    .all();
  const asText = (rows) => rows.map((row) => JSON.stringify(Object.values(row).map(String))).sort();
  for (const table of tables) {
    const query = `select * from ${table}`;
    expect(asText(await queryPostgres(to, query)), table).toEqual(asText(sqlite.prepare(query).all()));
  }
});
