import { existsSync } from 'node:fs';
import { copyDatabase } from '../../db/copy.ts';
import type { Database } from '../../db/database.ts';
import { SqlLedgerStore } from '../../db/ledger-store.ts';
import { engineOf, withoutSecrets } from '../../db/location.ts';
import { openDatabase } from '../../db/open.ts';
import { PAGE_LINES } from '../board/ledger/follower.ts';
import type { LedgerStore } from '../board/ledger/store.ts';
import { verifyLedger } from '../board/ledger/verify.ts';
import type { JsonOption } from './options.ts';
import { count, report, table } from './output.ts';

export interface CopyOptions extends JsonOption {
  db: string;
  to: string;
}

interface CopiedBoard {
  board: string;
  sequence: number;
  hash: string | null;
}

export async function runCopy(options: CopyOptions): Promise<void> {
  const { db, to } = options;
  if (engineOf(db) !== 'sqlite') throw new Error('--db must name the SQLite file to copy from.');
  if (engineOf(to) !== 'postgres') throw new Error('--to must be a URL that starts with postgres://.');
  if (!existsSync(db)) throw new Error(`There is no database at ${db}.`);

  const copied = await withDatabase(db, (source) =>
    withDatabase(to, async (target) => ({
      rows: await copyDatabase(source, target),
      boards: await checkLedgers(new SqlLedgerStore(source), new SqlLedgerStore(target)),
    })),
  );
  report(copied, options, ({ rows, boards }) => {
    const total = Object.values(rows).reduce((sum, inTable) => sum + inTable);
    const heads = table(boards, {
      board: ({ board }) => board,
      entries: ({ sequence }) => String(sequence),
      hash: ({ hash }) => hash ?? '',
    });
    return `Copied ${count(total, 'row')} to ${withoutSecrets(to)}. Every chain verifies there, and ends on the same hash.\n\n${heads}`;
  });
}

async function withDatabase<T>(location: string, use: (database: Database) => Promise<T>): Promise<T> {
  const database = await openDatabase(location);
  return use(database).finally(database.close);
}

async function checkLedgers(source: LedgerStore, target: LedgerStore): Promise<CopiedBoard[]> {
  const boards: CopiedBoard[] = [];
  for (const { id, head } of await source.boards()) {
    const [[original], [copy]] = await Promise.all([source, target].map((store) => store.linesAt(id, [head])));
    if (original !== copy)
      throw new Error(`"${id}" has changed since it was copied. Stop the service, and copy again into a new database.`);
    const { state } = await verifyLedger(linesOf(target, id, head));
    boards.push({ board: id, sequence: head, hash: state.head.hash });
  }
  return boards;
}

async function* linesOf(store: LedgerStore, board: string, head: number): AsyncGenerator<string> {
  for (let after = 0; after < head; after += PAGE_LINES) yield* await store.lines(board, after, after + PAGE_LINES);
}
