import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';

const DEBIAN = '/usr/lib/postgresql';

/** The folder of PostgreSQL's server programs, which Debian keeps off the PATH. */
export function postgresPrograms(): string | undefined {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    ...versions.map((version) => join(DEBIAN, version, 'bin')),
  ];
  return folders.find((folder) => existsSync(join(folder, 'initdb')));
}

export interface PostgresServer {
  url: string;
  /** Ends every process at once, with no checkpoint, so that the next start has to recover. */
  crash(): Promise<void>;
  start(): Promise<void>;
  remove(): Promise<void>;
}

interface PostgresOptions {
  /** Otherwise it skips fsync. */
  isDurable: boolean;
  /** A command that runs the server's programs, such as a sandbox. */
  within?: string[];
}

/** A throwaway PostgreSQL on loopback, for tests and benchmarks. */
export async function startPostgres({ isDurable, within = [] }: PostgresOptions): Promise<PostgresServer> {
  const data = join(mkdtempSync(join(tmpdir(), 'collabskill-postgres-')), 'data');
  const run = promisify(execFile);
  // PostgreSQL refuses to run as root.
  const isRoot = process.getuid?.() === 0;
  if (isRoot) await run('chown', ['postgres', dirname(data)]);
  const command = async (program: string, ...args: string[]): Promise<void> => {
    const line = [
      ...(isRoot ? ['runuser', '-u', 'postgres', '--'] : []),
      ...within,
      join(postgresPrograms() ?? '', program),
      '-D',
      data,
      ...args,
    ];
    await run(line[0], line.slice(1), { cwd: '/', env: { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` } });
  };

  const port = await freePort();
  const log = join(dirname(data), 'log');
  const settings = `-h 127.0.0.1 -p ${port} -k "" -c max_connections=300 -c fsync=${isDurable}`;
  const start = (): Promise<void> =>
    command('pg_ctl', '-l', log, '-w', '-o', settings, 'start').catch(() =>
      Promise.reject(new Error(readFileSync(log, 'utf8'))),
    );
  const crash = (): Promise<void> => command('pg_ctl', '-m', 'immediate', '-w', 'stop');
  await command('initdb', '-A', 'trust', '-U', 'postgres', '-E', 'UTF8', '--locale=C', '--no-sync');
  await start();
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    crash,
    start,
    remove: () => crash().finally(() => rmSync(dirname(data), { recursive: true })),
  };
}

export async function queryPostgres(url: string, text: string): Promise<Record<string, unknown>[]> {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** The URL of a new, empty database on the server that `url` names. */
export async function createDatabase(url: string): Promise<string> {
  const name = `scratch_${crypto.randomUUID().replaceAll('-', '')}`;
  await queryPostgres(url, `create database ${name}`);
  return url.replace(/\w+$/, name);
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
