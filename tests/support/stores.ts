import Sqlite from 'better-sqlite3';
import { inject, onTestFinished } from 'vitest';
import { createDatabase, queryPostgres } from '../../scripts/postgres-server.ts';
import { scratchPath } from './scratch.ts';

/** `sqlite`, `postgres` or `cloudflare`: the one that this run of a suite is on. */
export const store = inject('store');

/** Where a new, empty service can live. On Cloudflare that is an object's name. */
export async function newLocation() {
  if (store === 'sqlite') return scratchPath('test.db');
  if (store === 'cloudflare') return crypto.randomUUID();
  const url = await createDatabase(inject('postgresUrl'));
  onTestFinished(() => queryPostgres(inject('postgresUrl'), `drop database ${url.split('/').at(-1)} with (force)`));
  return url;
}

export const askObject = (name, path, init = {}) =>
  fetch(new URL(path.replace(/^http:\/\/localhost/, ''), inject('workerUrl')), {
    ...init,
    // Miniflare closes an idle connection unannounced, which would now and then fail the request that reuses it.
    headers: { ...init.headers, 'test-object': name, connection: 'close' },
  });

/** Runs one statement behind the service's back. */
export async function runSql(location, text) {
  if (store === 'postgres') return queryPostgres(location, text);
  if (store === 'cloudflare') return (await askObject(location, '/test/sql', { method: 'POST', body: text })).json();
  const sqlite = new Sqlite(location);
  try {
    const statement = sqlite.prepare(text);
    return statement.reader ? statement.all() : statement.run();
  } finally {
    sqlite.close();
  }
}

/** Makes the database refuse a kind of write, such as `delete on files`, until the returned function is called. */
export async function failWrites(location, write, when = 'true') {
  const statements =
    store === 'postgres'
      ? [
          `create function fail() returns trigger language plpgsql as $$ begin raise 'Cut off'; end $$`,
          `create trigger fail before ${write} for each row when (${when}) execute function fail()`,
        ]
      : [`create trigger fail before ${write} when ${when} begin select raise(abort, 'Cut off'); end`];
  for (const statement of statements) await runSql(location, statement);
  return () => runSql(location, store === 'postgres' ? 'drop function fail cascade' : 'drop trigger fail');
}
