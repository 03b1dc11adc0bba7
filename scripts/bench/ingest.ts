import Sqlite from 'better-sqlite3';
import pg from 'pg';
import type { Engine } from '../../db/database.ts';
import { openDatabase } from '../../db/open.ts';
import { ENGINE_NAMES, withDatabase } from './databases.ts';
import { BATCH, batchesOf, fill } from './fill.ts';
import { type Benchmark, type Comparison, median, medianSeconds } from './harness.ts';
import { serving, withServer } from './processes.ts';

const SHAPE = { agents: 20, workers: 100_000, tasks: 1_000 };
const EPISODES = 200_000;
/** Bare inserts into SQLite vary by half from round to round. */
const ROUNDS: Record<Engine, number> = { sqlite: 7, postgres: 3 };

/** One transaction's rows, by table. */
type Commit = Record<string, Record<string, unknown>[]>;

/** Batches posted to `serve` one after another. Also the rows that each batch became. */
const post = (engine: Engine): Promise<{ seconds: number; commits: Commit[] }> =>
  withDatabase(engine, async (db) => {
    const headers = { authorization: `Bearer ${await fill(db, SHAPE, 0)}` };
    const bodies = Array.from(batchesOf(SHAPE, EPISODES), (batch) => Buffer.from(JSON.stringify(batch)));
    const seconds = await withServer(serving(db), ({ url }) =>
      medianSeconds(1, async () => {
        for (const body of bodies) {
          const response = await fetch(`${url}/api/v1/boards/main/episodes`, { method: 'POST', headers, body });
          const text = await response.text();
          if (response.status !== 201) throw new Error(text);
        }
      }),
    );
    return { seconds, commits: await commitsIn(db) };
  });

async function commitsIn(location: string): Promise<Commit[]> {
  const { read, close } = await openDatabase(location);
  const lines = await read.selectFrom('entries').selectAll().where('sequence', '>', 1).orderBy('sequence').execute();
  const episodes = await read.selectFrom('private_episodes').selectAll().orderBy('number').execute();
  const workers = await read.selectFrom('private_workers').selectAll().execute();
  await close();
  const unseen = new Map(workers.map((worker) => [worker.pseudonym, worker]));
  return Array.from({ length: EPISODES / BATCH }, (_, batch) => {
    const [entries, private_episodes] = [lines, episodes].map((rows) => rows.slice(batch * BATCH, (batch + 1) * BATCH));
    const private_workers = (entries as typeof lines).flatMap(({ line }) => {
      const worker = unseen.get(JSON.parse(line).worker);
      return worker && unseen.delete(worker.pseudonym) ? worker : [];
    });
    return { entries, private_workers, private_episodes };
  });
}

/** The driver alone, with finished rows and the service's durability. */
const BARE: Record<Engine, (location: string, commits: Commit[]) => Promise<number>> = {
  async sqlite(location, commits) {
    const sqlite = new Sqlite(location);
    sqlite.exec('pragma synchronous = FULL; pragma wal_autocheckpoint = 10000');
    const values = commits.map((commit) =>
      Object.entries(commit).map(([table, rows]) => [table, rows.map(Object.values)] as const),
    );
    const insert = sqlite.transaction((commit: (typeof values)[number]) => {
      for (const [table, rows] of commit) {
        const statement = sqlite.prepare(`insert into ${table} values (${rows[0].map(() => '?')})`);
        for (const row of rows) statement.run(row);
      }
    });
    return medianSeconds(1, () => values.map((commit) => insert(commit))).finally(() => sqlite.close());
  },

  async postgres(location, commits) {
    const client = new pg.Client(location);
    await client.connect();
    const statements = commits.flatMap((commit) => [
      { text: 'begin' },
      ...Object.entries(commit).map(([table, rows]) => {
        const values = Object.keys(rows[0]).map((column) => rows.map((row) => row[column]));
        const arrays = values.map(([first], at) => `$${at + 1}::${typeof first === 'number' ? 'bigint' : 'text'}[]`);
        return { text: `insert into ${table} select * from unnest(${arrays})`, values };
      }),
      { text: 'commit' },
    ]);
    return medianSeconds(1, async () => {
      for (const statement of statements) await client.query(statement);
    }).finally(() => client.end());
  },
};

async function compare(engine: Engine): Promise<Comparison> {
  const [ours, bare]: number[][] = [[], []];
  for (let round = 0; round < ROUNDS[engine]; round++) {
    const { seconds, commits } = await post(engine);
    ours.push(seconds);
    await withDatabase(engine, async (db) => {
      await (await openDatabase(db)).close();
      bare.push(await BARE[engine](db, commits));
    });
  }
  const share = (100 * median(bare)) / median(ours);
  return {
    name: `batch ingest, ${ENGINE_NAMES[engine]}`,
    ours: `${Math.round(EPISODES / median(ours))}/s`,
    peer: `bare inserts ${Math.round(EPISODES / median(bare))}/s`,
    result: `${Math.round(share)}%`,
  };
}

export const ingest: Benchmark = async () => [await compare('sqlite'), await compare('postgres')];
