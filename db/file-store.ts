import { createHash } from 'node:crypto';
import { Refusal } from '../src/core/errors.ts';
import type { Host } from '../src/core/host.ts';
import type { Bytes, FileStore, StoredFile } from '../src/files/store.ts';
import type { Database, Queries } from './database.ts';

const CHUNK_BYTES = 2 ** 20;
/** An upload that is still unfinished after this long is taken to be abandoned. */
const ABANDONED_MS = 24 * 3_600_000;
const TOPIC = 'files';

export class SqlFileStore implements FileStore {
  readonly #database: Database;
  readonly #host: Host;

  constructor(database: Database, host: Host) {
    this.#database = database;
    this.#host = host;
  }

  async put(owner: string, bytes: Bytes): Promise<StoredFile> {
    if (Array.isArray(bytes) && bytes.length === 1 && bytes[0].length <= CHUNK_BYTES)
      return this.#putChunk(owner, bytes[0]);
    const id = await this.#begin(owner);
    try {
      const file = await this.#fill(id, bytes);
      await this.#database.write(TOPIC, async (db) => {
        await checkStillWanted(db, id);
        await db.deleteFrom('file_references').where('hash', '=', id).execute();
        const twin = await db.selectFrom('files').select('id').where('hash', '=', file.hash).executeTakeFirst();
        if (twin) await erase(this.#database, db, [id]);
        else await db.updateTable('files').set(file).where('id', '=', id).execute();
        await addOwner(db, owner, file.hash);
      });
      return file;
    } catch (error) {
      // If the database is what failed, the sweep of abandoned uploads clears up instead.
      await this.#database.write(TOPIC, (db) => erase(this.#database, db, [id])).catch(() => {});
      throw error;
    }
  }

  share(owner: string, hashes: string[]): Promise<boolean> {
    return this.#database.write(TOPIC, async (db) => {
      const wanted = this.#database.listOf(hashes);
      const stored = await db.selectFrom('files').select('id').where('hash', 'in', wanted).execute();
      if (stored.length < new Set(hashes).size) return false;
      for (const hash of hashes) await addOwner(db, owner, hash);
      return true;
    });
  }

  async *read(hash: string): AsyncGenerator<Uint8Array> {
    const db = this.#database.read;
    const gone = (): Error => new Error(`The file ${hash} has been erased.`);
    const file = db.selectFrom('files').select(['id', 'size']).where('hash', '=', hash);
    const { id, size } = await file.executeTakeFirstOrThrow(gone);
    const chunks = db.selectFrom('file_chunks').select('bytes').where('file', '=', id);
    for (let position = 0; position < size; ) {
      const { bytes: stored } = await chunks.where('position', '=', position).executeTakeFirstOrThrow(gone);
      // A Durable Object gives an ArrayBuffer.
      const bytes = ArrayBuffer.isView(stored) ? stored : new Uint8Array(stored);
      position += bytes.length;
      yield bytes;
    }
  }

  async sizeOf(owner: string, hash: string): Promise<number | undefined> {
    const file = await this.#database.read
      .selectFrom('files')
      .innerJoin('file_references', 'file_references.hash', 'files.hash')
      .select('size')
      .where('owner', '=', owner)
      .where('files.hash', '=', hash)
      .executeTakeFirst();
    return file?.size;
  }

  release(owner: string, hashes?: string[]): Promise<void> {
    return releaseFiles(this.#database, [owner], hashes);
  }

  /** A small file that is at hand takes one transaction, not three. */
  async #putChunk(owner: string, content: Uint8Array): Promise<StoredFile> {
    const file = { hash: createHash('sha256').update(content).digest('hex'), size: content.length };
    const [id, now] = [this.#host.randomHex(12), this.#host.now()];
    await this.#database.write(TOPIC, async (db) => {
      await addOwner(db, owner, file.hash);
      if (await db.selectFrom('files').select('id').where('hash', '=', file.hash).executeTakeFirst()) return;
      await db
        .insertInto('files')
        .values({ id, ...file, started_at: now })
        .execute();
      await db
        .insertInto('file_chunks')
        .values({ file: id, position: 0, bytes: Buffer.from(content) })
        .execute();
    });
    return file;
  }

  /** Until its hash is known, its id stands in for it, so that releasing the owner erases what has arrived. */
  async #begin(owner: string): Promise<string> {
    const [id, now] = [this.#host.randomHex(12), this.#host.now()];
    await this.#database.write(TOPIC, async (db) => {
      const unfinished = db.selectFrom('files').select('id').where('hash', 'is', null);
      await erase(this.#database, db, idsOf(await unfinished.where('started_at', '<', now - ABANDONED_MS).execute()));
      await db.insertInto('files').values({ id, hash: null, size: 0, started_at: now }).execute();
      await addOwner(db, owner, id);
    });
    return id;
  }

  /** One transaction for each chunk, so that a slow sender holds no lock. */
  async #fill(file: string, source: Bytes): Promise<StoredFile> {
    const hash = createHash('sha256');
    let position = 0;
    for await (const bytes of inChunks(source)) {
      const chunk = { file, position, bytes };
      await this.#database.write(`file ${file}`, async (db) => {
        await checkStillWanted(db, file);
        await db.insertInto('file_chunks').values(chunk).execute();
      });
      hash.update(bytes);
      position += bytes.length;
      await this.#host.nextTurn();
    }
    return { hash: hash.digest('hex'), size: position };
  }
}

/** Removes these owners from their files, or from those named, and erases the files that are left with none. */
export function releaseFiles(database: Database, formerOwners: string[], hashes?: string[]): Promise<void> {
  const { listOf } = database;
  return database.write(TOPIC, async (db) => {
    const owned = db.deleteFrom('file_references').where('owner', 'in', listOf(formerOwners));
    const released = await (hashes ? owned.where('hash', 'in', listOf(hashes)) : owned).returning('hash').execute();
    const owners = db.selectFrom('file_references').select('hash');
    const orphans = await db
      .selectFrom('files')
      .select('id')
      .where('hash', 'in', listOf(released.map(({ hash }) => hash)))
      .where(({ not, exists, ref }) =>
        not(exists(owners.where('file_references.hash', '=', ref('files.hash').$notNull()))),
      )
      .execute();
    const unfinished = await db
      .selectFrom('files')
      .select('id')
      .where('id', 'in', listOf(released.map(({ hash }) => hash)))
      .execute();
    await erase(database, db, idsOf([...orphans, ...unfinished]));
  });
}

async function erase({ listOf }: Database, db: Queries, ids: string[]): Promise<void> {
  await db.deleteFrom('file_chunks').where('file', 'in', listOf(ids)).execute();
  await db.deleteFrom('file_references').where('hash', 'in', listOf(ids)).execute();
  await db.deleteFrom('files').where('id', 'in', listOf(ids)).execute();
}

const idsOf = (rows: { id: string }[]): string[] => rows.map(({ id }) => id);

async function checkStillWanted(db: Queries, id: string): Promise<void> {
  if (!(await db.selectFrom('files').select('id').where('id', '=', id).executeTakeFirst()))
    throw new Refusal('conflict', 'What the file was for has been erased, so the file is not kept.');
}

async function addOwner(db: Queries, owner: string, hash: string): Promise<void> {
  const reference = db.insertInto('file_references').values({ owner, hash });
  await reference.onConflict((conflict) => conflict.doNothing()).execute();
}

async function* inChunks(source: Bytes): AsyncGenerator<Buffer> {
  let chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let filled = 0;
  for await (const piece of source) {
    for (let taken = 0; taken < piece.length; ) {
      const part = piece.subarray(taken, taken + CHUNK_BYTES - filled);
      chunk.set(part, filled);
      [taken, filled] = [taken + part.length, filled + part.length];
      if (filled < CHUNK_BYTES) continue;
      yield chunk;
      [chunk, filled] = [Buffer.allocUnsafe(CHUNK_BYTES), 0];
    }
  }
  if (filled > 0) yield chunk.subarray(0, filled);
}
