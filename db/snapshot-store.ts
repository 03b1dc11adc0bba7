import { Buffer } from 'node:buffer';
import type { SnapshotStore } from '../src/board/ledger/store.ts';
import type { ObjectStorage } from './engines/durable-object.ts';

/** A Durable Object refuses a value over 2 MB. */
const CHUNK_BYTES = 2 ** 20;

/** Its table is outside the migrations, since it may be dropped at any time. */
export function snapshotStore(storage: ObjectStorage): SnapshotStore {
  const { sql } = storage;
  sql.exec(`create table if not exists snapshots (
    board text, part text, position integer, bytes blob not null, primary key (board, part, position)) strict`);
  return {
    get(board, part) {
      const query = 'select bytes from snapshots where board = ? and part = ? order by position';
      const chunks = sql.exec<{ bytes: ArrayBuffer }>(query, board, part).toArray();
      return Buffer.concat(chunks.map(({ bytes }) => new Uint8Array(bytes)));
    },
    put: (board, parts) =>
      storage.transactionSync(() => {
        sql.exec('delete from snapshots where board = ?', board);
        for (const [part, bytes] of Object.entries(parts)) {
          for (let at = 0; at < bytes.length; at += CHUNK_BYTES)
            sql.exec(
              'insert into snapshots values (?, ?, ?, ?)',
              board,
              part,
              at,
              bytes.slice(at, at + CHUNK_BYTES).buffer,
            );
        }
      }),
  };
}
