import { randomBytes } from 'node:crypto';
import type { Hono } from 'hono';
import { SqlApplicationStore } from '../../../db/application-store.ts';
import { SqlAttemptStore } from '../../../db/attempt-store.ts';
import { type ObjectStorage, openDurableObject } from '../../../db/engines/durable-object.ts';
import { SqlEvidenceStore } from '../../../db/evidence-store.ts';
import { SqlFileStore } from '../../../db/file-store.ts';
import { SqlSiteStore } from '../../../db/site-store.ts';
import { Keys } from '../../board/access/keys.ts';
import { Boards } from '../../board/boards.ts';
import { createDemoBoard, isMainEmpty } from '../../board/demo.ts';
import { Applications } from '../../board/vendors/applications.ts';
import type { Host } from '../../core/host.ts';
import { Evidence } from '../../evidence/evidence.ts';
import { createApp, type Log } from '../../http/app.ts';
import { SiteSettings } from '../../site/settings.ts';
import type { Bindings } from './bindings.ts';
import { BoundedStore, CAPACITY, runWithinCapacity } from './capacity.ts';
import { KeyStoreWithFirstKey } from './first-key.ts';
import { pictureTools } from './pictures.ts';

interface ObjectState {
  storage: ObjectStorage;
  blockConcurrencyWhile<T>(work: () => Promise<T>): Promise<T>;
}

const log: Log = {
  debug: () => {},
  info: (fields, msg) => console.info({ ...fields, msg }),
  error: (fields, msg) => console.error({ ...fields, msg }),
};

/** The whole leaderboard service in one Durable Object, so that writes are serial and the Kalman state sits beside its ledger. */
export class LeaderboardObject {
  readonly #app: Promise<Hono>;

  constructor(state: ObjectState, bindings: Bindings) {
    this.#app = state.blockConcurrencyWhile(() => openApp(state.storage, bindings, () => this.now()));
  }

  async fetch(request: Request): Promise<Response> {
    return (await this.#app).fetch(request);
  }

  protected now(): number {
    return Date.now();
  }
}

async function openApp(
  storage: ObjectStorage,
  { ASSETS, DEMO, FIRST_KEY }: Bindings,
  now: () => number,
): Promise<Hono> {
  const { cacheBytes } = CAPACITY;
  const host: Host = {
    now,
    cacheBytes,
    restartsOften: true,
    randomHex: (bytes) => randomBytes(bytes).toString('hex'),
    // A timer would cost each request a millisecond, and the platform groups commits by itself.
    nextTurn: async () => {},
  };
  const database = await openDurableObject(storage);
  const boards = await Boards.open(new BoundedStore(database), host, runWithinCapacity);
  if (DEMO && (await isMainEmpty(boards))) await createDemoBoard(boards);
  const shell = await (await ASSETS.fetch(new Request('https://assets.invalid/index.html'))).text();
  return createApp({
    boards,
    keys: new Keys(new KeyStoreWithFirstKey(database, FIRST_KEY), host),
    applications: new Applications(new SqlApplicationStore(database), boards, host),
    attempts: new SqlAttemptStore(database),
    evidence: new Evidence(new SqlEvidenceStore(database), new SqlFileStore(database, host), {
      fileBytes: CAPACITY.evidenceFileBytes,
    }),
    siteSettings: new SiteSettings(new SqlSiteStore(database)),
    log,
    now,
    cacheBytes,
    site: { shell, pictureTools: pictureTools(ASSETS) },
    addressOf: (c) => c.req.header('cf-connecting-ip') ?? '',
    missingRouteHint:
      'The task bank, studies and the workspace need the service on Node, and this one is on Cloudflare.',
  });
}
