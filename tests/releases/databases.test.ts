import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { describe, expect, it } from 'vitest';
import { cliJson } from '../support/cli.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';
import { episode, MAIN, startService } from '../support/service.ts';

/*
 * Each database was written by the release whose last migration it is named after, and never changes.
 * Beside it are requests, and what that release answered. All of its data is synthetic, and its keys open nothing else.
 */
const FOLDER = 'tests/releases/databases';
const releases = readdirSync(FOLDER).flatMap((file) => /^(.+)\.db$/.exec(file)?.[1] ?? []);

/** A later release may add fields, and round differently. */
const roughly = (_key, value) =>
  typeof value === 'number' && !Number.isInteger(value) ? expect.closeTo(value, 8) : value;

function copyOf(release, sql = '') {
  const db = scratchPath('released.db');
  copyFileSync(`${FOLDER}/${release}.db`, db);
  new Sqlite(db).exec(sql).close();
  return db;
}

const recordedBy = (release) => readFileSync(`${FOLDER}/${release}.jsonl`, 'utf8').trimEnd().split('\n');

it('the latest format has its database', () => {
  expect(releases.at(-1)).toBe(readdirSync('db/migrations').at(-1).replace('.ts', ''));
});

describe.each(releases)('a database of format %s', (release) => {
  const open = () => startService({ db: copyOf(release) });

  it('gives the answers that it gave then, as of their sequence', async () => {
    const { call } = await open();
    for (const line of recordedBy(release)) {
      const { method = 'GET', path, key, body } = JSON.parse(line);
      const { answer } = JSON.parse(line, roughly);
      const asOf = path.endsWith('/leaderboard') ? `?asOf=${answer.sequence}` : '';
      const { json, text } = await call(method, path + asOf, { key, body });
      expect({ path, answer: json ?? text }).toMatchObject({ path, answer });
    }
  });

  it('takes new episodes on the same chain', async () => {
    const { board, call, db } = await open();
    const { hash, sequence } = await board.leaderboard();
    await board.post(episode('orca-2', 'w1', 50, { id: 'after the upgrade' }));
    const lines = (await call('GET', `${MAIN}/ledger.jsonl`)).text.split('\n');
    expect(JSON.parse(lines[sequence])).toMatchObject({ previous: hash, score: 50 });
    expect(new Sqlite(db).pragma('integrity_check', { simple: true })).toBe('ok');
  });
});

describe('the upgrade to the calibrated default', () => {
  /** In both databases, the operator set the main board's parameters at entry 19. */
  const NEVER_SET = `delete from entries where board = 'main' and sequence >= 19;
    delete from private_episodes where board = 'main' and number >= 19`;
  const settingsOf = async (board) => (await board.leaderboard({ include: ['transparency'] })).transparency.parameters;

  it.each(['001-ledger', '005-live'])(
    'is one public entry, however many nodes start, and %s keeps its past',
    async (release) => {
      const db = copyOf(release, NEVER_SET);
      const nodes = [await startService({ db }), await startService({ db })];
      for (const leaderboard of await Promise.all(nodes.map(({ visitor }) => visitor.leaderboard())))
        expect(leaderboard).toMatchObject({ model: 'calibrated', sequence: 19 });

      const { board, call } = await startService({ db });
      expect(await settingsOf(board)).toMatchObject([
        { sequence: 1, model: 'collabskill' },
        { sequence: 19, model: 'calibrated', assignment: 'chosen', reason: expect.stringContaining('upgrade') },
      ]);
      const { path, answer } = JSON.parse(
        recordedBy(release).find((line) => line.includes('asOf=9')),
        roughly,
      );
      expect((await call('GET', path)).json).toMatchObject(answer);

      const lines = (await (await board.exportLedger()).text()).split('\n');
      const verify = (count) => cliJson(['verify', scratchFile('ledger.jsonl', lines.slice(0, count).join('\n'))]);
      expect(await verify(9)).toMatchObject(answer);
      expect(await verify(19)).toMatchObject(JSON.parse(JSON.stringify(await board.leaderboard()), roughly));

      await cliJson(['boards', 'update', 'main', '--model', 'collabskill', '--reason', 'As before', '--db', db]);
      const { visitor } = await startService({ db });
      const { entries } = await visitor.leaderboard({ asOf: 18 });
      expect((await visitor.leaderboard()).entries).toEqual(JSON.parse(JSON.stringify(entries), roughly));
    },
  );

  describe('keeps the feed that the release showed', () => {
    const entriesIn = (feed) => feed.match(/<entry>.*?<\/entry>/gs);
    const [accepted, ...earlier] = entriesIn(readFileSync(`${FOLDER}/005-live.atom`, 'utf8'));
    const feedOf = async ({ call }) => entriesIn((await call('GET', `${MAIN}/feed.atom`)).text);

    it("and marks a vendor's rank in it", async () => {
      expect(await feedOf(await startService({ db: copyOf('005-live') }))).toEqual([
        accepted.replaceAll('pika enters at #4', '$& (self-reported)'),
        ...earlier,
      ]);
    });

    it('when the board moves to the new model', async () => {
      const service = await startService({ db: copyOf('005-live', NEVER_SET) });
      service.clock.time = Date.UTC(2027, 0, 1);
      const { sequence } = await service.board.post(episode('newcomer', 'w1', 50));
      const entries = await feedOf(service);
      expect(entries[0]).toMatch(new RegExp(`newcomer enters at .*Ledger entry ${sequence}`));
      expect(entries.slice(-earlier.length)).toEqual(earlier);
    });
  });

  it("leaves an operator's own parameters, and marks a running study as random", async () => {
    const { operator, board } = await startService({ db: copyOf('005-live') });
    expect(await board.leaderboard()).toMatchObject({ model: 'collabskill', sequence: 26 });
    expect((await settingsOf(operator.board('pilot'))).at(-1)).toMatchObject({
      model: 'calibrated',
      assignment: 'random',
    });
  });

  it("leaves a closed study's record, until the study is opened again", async () => {
    const db = copyOf('005-live', `update studies set record = json_set(record, '$.isClosed', json('true'))`);
    const { operator, call, key } = await startService({ db });
    expect(await operator.board('pilot').leaderboard()).toMatchObject({ model: 'collabskill', sequence: 3 });
    expect((await call('PATCH', '/api/v1/studies/pilot', { key, body: { closed: false } })).status).toBe(200);
    expect(await operator.board('pilot').leaderboard()).toMatchObject({ model: 'calibrated', sequence: 4 });
  });
});
