import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { Refusal } from '../../core/errors.ts';
import type { Host } from '../../core/host.ts';
import { hashOfToken, newSecret, secretFrom } from '../../core/secrets.ts';
import { isoTime } from '../../core/time.ts';
import { TokenBucket } from '../../core/token-bucket.ts';
import { PUBLIC } from '../access/caller.ts';
import type { Key } from '../access/keys.ts';
import type { Boards } from '../boards.ts';
import { label, prose } from '../episodes/fields.ts';
import { normalizeName } from '../episodes/names.ts';
import { type Access, SERVICE_ACCESS } from '../leaderboard/view.ts';
import { type BoardSettings, boardId } from '../ledger/board.ts';
import { LIMITS } from '../limits.ts';

const HOUR = 3_600_000;

export const newApplicationSchema = z.strictObject({
  vendor: label.describe('The name that the board will show beside its agents.'),
  agent: label.describe('The name of the agent to be entered.'),
  contact: label.describe('How the operator can reach the applicant, such as an email address. Never public.'),
  message: prose.optional().describe('For the operator. Never public.'),
});

export const approvalSchema = z.strictObject({
  vendor: label.optional().describe('Another name than the one applied for.'),
  boards: z.array(boardId).min(1).max(100).optional().describe('What its key opens. Default: its `boards`.'),
});

export const applicationStatus = z
  .enum(['pending', 'rejected', 'approved', 'joined', 'revoked'])
  .describe('`approved` until its key is first used, and then `joined`. `revoked` if the key was revoked before that.');

/** What the applicant sees. */
export const ownApplicationSchema = z
  .object({
    id: z.string().describe("Once approved, also its key's id."),
    board: z.string(),
    vendor: z.string(),
    agent: z.string(),
    createdAt: z.string(),
    status: applicationStatus,
    reason: z.string().optional().describe('Why it was rejected.'),
  })
  .meta({ id: 'OwnApplication' });

export const applicationSchema = z
  .object({
    ...ownApplicationSchema.shape,
    contact: z.string(),
    message: z.string().optional(),
    boards: z.array(z.string()).describe('What its key opens, or by default will.'),
    isKnownVendor: z.boolean().describe('It was sent with a key of this vendor, which is still valid.'),
    nameTakenBy: z.string().optional().describe('While pending: the vendor whose name stands in the way of approval.'),
  })
  .meta({ id: 'Application' });

export type NewApplication = z.output<typeof newApplicationSchema>;
export type Approval = z.output<typeof approvalSchema>;
export type OwnApplication = z.output<typeof ownApplicationSchema>;
export type Application = z.output<typeof applicationSchema>;

export interface StoredApplication extends NewApplication {
  id: string;
  board: string;
  /** The id of the key that a vendor applied with, for one more board. */
  appliedWith?: string;
  createdAt: string;
  status: 'pending' | 'approved' | 'rejected';
  reason?: string;
  /** With the link's token, it gives the key. It is deleted when the key is first used. */
  keySalt?: string;
}

/** The store's view within one transaction, in which no key or application changes otherwise. */
export interface ApplicationTransaction {
  find(by: { id: string } | { tokenHash: string }): Promise<StoredApplication | undefined>;
  countPending(board: string): Promise<number>;
  keys(): Promise<Key[]>;
  add(application: StoredApplication, tokenHash: string): Promise<void>;
  decide(id: string, decision: Pick<StoredApplication, 'status' | 'vendor' | 'reason' | 'keySalt'>): Promise<void>;
  addKey(key: Key, hash: string): Promise<void>;
  setKeyHash(id: string, hash: string): Promise<void>;
}

export interface ApplicationStore extends Pick<ApplicationTransaction, 'find' | 'keys'> {
  /** Oldest first. */
  list(): Promise<StoredApplication[]>;
  /** False if there was none. It leaves no copy on disk. */
  remove(id: string): Promise<boolean>;
  transaction<T>(work: (store: ApplicationTransaction) => Promise<T>): Promise<T>;
}

/** Who sends an application. */
interface Sender {
  /** Its address or vendor, for the rate limit. An operator has none. */
  client?: string;
  key?: Key;
  /** Random, and known only to the sender. The same seed gives the same link, so a lost reply can be asked for again. */
  seed?: string;
}

/** Vendors' applications, from the form to the first key. */
export class Applications {
  readonly #store: ApplicationStore;
  readonly #boards: Pick<Boards, 'views'>;
  readonly #host: Host;
  readonly #buckets = new LRUCache<string, TokenBucket>({
    max: 50_000,
    memoMethod: () => new TokenBucket(LIMITS.applicationsPerHour, HOUR / LIMITS.applicationsPerHour),
  });

  constructor(store: ApplicationStore, boards: Pick<Boards, 'views'>, host: Host) {
    this.#store = store;
    this.#boards = boards;
    this.#host = host;
  }

  async apply(
    board: BoardSettings,
    form: NewApplication,
    { client, key, seed }: Sender,
  ): Promise<{ application: OwnApplication; token: string; isNew: boolean }> {
    const { token, hash } = seed
      ? secretFrom(JSON.stringify([seed, board.id, form]), 'application')
      : newSecret(this.#host, 'application');
    if (await this.#store.find({ tokenHash: hash })) return { application: await this.own(token), token, isNew: false };

    if (board.applications === 'closed') throw new Refusal('conflict', 'This board takes no applications just now.');
    const appliedWith = key?.vendor === form.vendor ? key.id : undefined;
    // Only names that anyone can see are refused here. Refusing the others would tell of a private board's vendors.
    const publicNames = await this.#vendorsOnBoards({ ...SERVICE_ACCESS, caller: PUBLIC });
    const taken = !appliedWith && lookAlikeIn(publicNames, form.vendor);
    if (taken) throw nameTaken(taken, 'If that is you, sign in and apply again, or ask the operator for a key');
    if (client !== undefined && !this.#buckets.memo(client).take(this.#host.now())) throw tooManyApplications();

    const application: StoredApplication = {
      ...form,
      id: this.#host.randomHex(6),
      board: board.id,
      appliedWith,
      createdAt: isoTime(this.#host.now()),
      status: 'pending',
    };
    const isNew = await this.#store.transaction(async (store) => {
      if (await store.find({ tokenHash: hash })) return false;
      if ((await store.countPending(board.id)) >= LIMITS.pendingApplications) {
        const waiting = `${LIMITS.pendingApplications} applications await the operator, which is the most that can`;
        throw new Refusal('conflict', `${waiting}. Try again another day.`);
      }
      await store.add(application, hash);
      return true;
    });
    return { application: await this.own(token), token, isNew };
  }

  /** The application that a link's token opens. */
  async own(token: string): Promise<OwnApplication> {
    return ownView(await byToken(this.#store, token), await this.#store.keys());
  }

  /** The same key each time, until it is first used. Neither the link nor the database alone gives it. */
  collectKey(token: string): Promise<string> {
    return this.#store.transaction(async (store) => {
      const application = await byToken(store, token);
      const { id, status } = ownView(application, await store.keys());
      if (status !== 'approved') throw new Refusal('conflict', NO_KEY[status]);
      const secret = secretFrom(JSON.stringify([token, application.keySalt]), 'key', id);
      await store.setKeyHash(id, secret.hash);
      return secret.token;
    });
  }

  async list(): Promise<Application[]> {
    const applications = await this.#store.list();
    const [keys, onBoards] = await Promise.all([this.#store.keys(), this.#vendorsOnBoards(SERVICE_ACCESS)]);
    return applications.map((application) => operatorView(application, keys, onBoards));
  }

  /** Makes the vendor's key, which nobody holds until the applicant collects it. */
  async approve(id: string, approval: Approval): Promise<Application> {
    const onBoards = await this.#vendorsOnBoards(SERVICE_ACCESS);
    return this.#store.transaction(async (store) => {
      const [application, keys] = [await byId(store, id), await store.keys()];
      const { vendor = application.vendor, boards } = approval;
      const seen = operatorView({ ...application, vendor }, keys, onBoards);
      if (application.status !== 'pending') {
        const isRepeat = vendor === application.vendor && String(boards ?? seen.boards) === String(seen.boards);
        if (application.status === 'approved' && isRepeat) return seen;
        throw alreadyDecided(application);
      }
      if (seen.nameTakenBy)
        throw nameTaken(seen.nameTakenBy, 'Approve it under another name. If it is that vendor, make it a key instead');

      const key: Key = {
        id,
        role: 'vendor',
        vendor,
        boards: boards ?? seen.boards,
        label: 'From its application',
        createdAt: isoTime(this.#host.now()),
        revokedAt: null,
        awaitsFirstUse: true,
      };
      const decision = { status: 'approved', vendor, keySalt: this.#host.randomHex(24) } as const;
      await store.addKey(key, newSecret(this.#host, 'key').hash);
      await store.decide(id, decision);
      return operatorView({ ...application, ...decision }, [...keys, key], onBoards);
    });
  }

  reject(id: string, reason: string): Promise<Application> {
    return this.#store.transaction(async (store) => {
      const application = await byId(store, id);
      if (application.status === 'approved') throw alreadyDecided(application);
      if (application.status === 'pending')
        await store.decide(id, { status: 'rejected', vendor: application.vendor, reason });
      return operatorView(await byId(store, id), await store.keys(), []);
    });
  }

  /** Deletes what the applicant wrote. A key that it has collected stays. */
  async remove(id: string): Promise<void> {
    if (!(await this.#store.remove(id))) throw noSuchApplication(id);
  }

  /** A vendor needs no key to own agents or episodes, and whoever got a key in its name would own them. A demo's are invented. */
  async #vendorsOnBoards(access: Access): Promise<string[]> {
    const views = (await this.#boards.views(access)).filter(({ settings }) => settings.kind !== 'demo');
    const names = views.flatMap((view) => [...view.agents().map(({ vendor }) => vendor), ...view.data.sources]);
    return [...new Set(names)].flatMap((name) => name || []);
  }
}

const NO_KEY: Record<Exclude<OwnApplication['status'], 'approved'>, string> = {
  pending: 'The operator has not decided yet. Come back later.',
  rejected: 'This application was rejected.',
  joined: 'The key has been used, so this link no longer gives it. If it is lost, ask the operator for another.',
  revoked: 'The operator has revoked the key.',
};

function ownView(application: StoredApplication, keys: Key[]): OwnApplication {
  const { id, board, vendor, agent, createdAt, reason } = application;
  const key = keys.find((candidate) => candidate.id === id);
  const status = !key ? application.status : !key.awaitsFirstUse ? 'joined' : key.revokedAt ? 'revoked' : 'approved';
  return { id, board, vendor, agent, createdAt, status, reason };
}

function operatorView(application: StoredApplication, keys: Key[], vendorsOnBoards: string[]): Application {
  const { id, board, vendor, contact, message, appliedWith, status } = application;
  const proof = keys.find((key) => key.id === appliedWith && key.vendor === vendor && !key.revokedAt);
  const needsFreeName = status === 'pending' && !proof;
  return {
    ...ownView(application, keys),
    contact,
    message,
    boards: keys.find((key) => key.id === id)?.boards ?? [...new Set([...(proof?.boards ?? []), board])],
    isKnownVendor: proof !== undefined,
    nameTakenBy: needsFreeName
      ? lookAlikeIn([...keys.flatMap((key) => key.vendor ?? []), ...vendorsOnBoards], vendor)
      : undefined,
  };
}

function lookAlikeIn(names: string[], name: string): string | undefined {
  const normalized = normalizeName(name);
  return names.find((other) => normalizeName(other) === normalized);
}

async function byToken(store: Pick<ApplicationStore, 'find'>, token: string): Promise<StoredApplication> {
  const application = await store.find({ tokenHash: hashOfToken(token) });
  if (application) return application;
  throw new Refusal('unauthenticated', 'This link opens no application. It may be cut short, or have been deleted.');
}

async function byId(store: Pick<ApplicationStore, 'find'>, id: string): Promise<StoredApplication> {
  const application = await store.find({ id });
  if (application) return application;
  throw noSuchApplication(id);
}

const noSuchApplication = (id: string): Refusal => new Refusal('not-found', `There is no application "${id}".`);

const nameTaken = (existing: string, advice: string): Refusal =>
  Refusal.of('conflict', [{ field: 'vendor', message: `is taken by the vendor "${existing}". ${advice}` }]);

function alreadyDecided({ status, vendor }: StoredApplication): Refusal {
  const outcome = status === 'approved' ? `approved as "${vendor}". To undo that, revoke its key` : 'rejected';
  return new Refusal('conflict', `This application has already been ${outcome}.`);
}

function tooManyApplications(): Refusal {
  const minutes = 60 / LIMITS.applicationsPerHour;
  const message = `That is more than ${LIMITS.applicationsPerHour} applications an hour. Try again in ${minutes} minutes.`;
  return Object.assign(new Refusal('too-frequent', message), { retryAfterSeconds: 60 * minutes });
}
