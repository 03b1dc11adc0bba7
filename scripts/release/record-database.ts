import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { CollabSkillClient } from '../../src/client/index.ts';
import { withDatabase } from '../bench/databases.ts';
import { CLI, run, serving, withServer } from '../bench/processes.ts';
import { fillBoards } from './fill-boards.ts';
import { fillLive, fillStudy, fillTaskBank } from './fill-features.ts';

/* Run once for each release that adds a migration. See tests/releases/databases.test.ts. */

const fixture = `tests/releases/databases/${readdirSync('db/migrations').at(-1)?.replace('.ts', '')}`;
if (existsSync(`${fixture}.db`)) throw new Error(`${fixture}.db is released, and must not change.`);

await withDatabase('sqlite', async (db) => {
  const key = (await run(process.execPath, CLI, 'keys', 'create', '--role', 'operator', '--db', db)).trim();
  await withServer(serving(db), async ({ url }) => {
    const as = (holder?: string): CollabSkillClient => new CollabSkillClient({ url, key: holder });
    const requests = [
      ...(await fillBoards(as, key)),
      ...(await fillTaskBank(as(key), key)),
      ...(await fillStudy(as(key), url, key)),
      ...(await fillLive(as(key), key)),
    ];
    const answered = [];
    for (const request of requests) {
      const { path, key: holder, method, body } = request;
      const headers = holder ? { authorization: `Bearer ${holder}` } : undefined;
      const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
      const isJson = response.headers.get('content-type')?.match(/[/+]json$/);
      answered.push(JSON.stringify({ ...request, answer: await (isJson ? response.json() : response.text()) }));
    }
    // Some answers name the server, which the test reaches at another address.
    writeFileSync(`${fixture}.jsonl`, `${answered.join('\n').replaceAll(url, 'http://localhost')}\n`);
  });
  new Sqlite(db).prepare('vacuum into ?').run(`${fixture}.db`);
});
