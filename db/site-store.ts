import type { SiteStore, StoredSettings } from '../src/site/settings.ts';
import type { Database, Queries } from './database.ts';

export class SqlSiteStore implements SiteStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  settings(): Promise<StoredSettings> {
    return settingsIn(this.#database.read);
  }

  async logo(): Promise<Uint8Array<ArrayBuffer> | undefined> {
    const row = await this.#database.read.selectFrom('site').select('logo').executeTakeFirst();
    return row?.logo ? new Uint8Array(row.logo) : undefined;
  }

  update(change: (settings: StoredSettings) => StoredSettings, logo?: Uint8Array | null): Promise<StoredSettings> {
    return this.#database.write('site', async (db) => {
      const settings = change(await settingsIn(db));
      const row = {
        settings: JSON.stringify(settings),
        ...(logo !== undefined && { logo: logo && Buffer.from(logo) }),
      };
      await db
        .insertInto('site')
        .values({ id: 1, ...row })
        .onConflict((conflict) => conflict.column('id').doUpdateSet(row))
        .execute();
      return settings;
    });
  }
}

async function settingsIn(db: Queries): Promise<StoredSettings> {
  const row = await db.selectFrom('site').select('settings').executeTakeFirst();
  return row ? JSON.parse(row.settings) : {};
}
