import { createStore, del, entries, get, set } from 'idb-keyval';

/* The browser's store of work that has not reached the service yet. Pages use it through `use-kept.ts`. */

const PREFIX = 'collabskill-kept ';
const LIFETIME_MS = 14 * 24 * 3_600_000;

interface Stamped<T> {
  value: T;
  keptAt: number;
}

const stamp = <T>(value: T): Stamped<T> => ({ value, keptAt: Date.now() });
const isExpired = ({ keptAt }: Stamped<unknown>): boolean => Date.now() - keptAt > LIFETIME_MS;

/** Some private windows refuse IndexedDB, so every call to it may fail. */
const files = createStore('collabskill-kept', 'files');
const listeners = new Set<(key: string) => void>();
/** What the browser had no room for. It lasts as long as the page, which asks before it closes. */
const overflow = new Map<string, unknown>();

function announce(key: string): void {
  for (const listener of listeners) listener(key);
}

/** Hears of every change, by this tab or another. Returns the function that stops listening. */
export function onKeptChange(listener: (key: string) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function readKept<T>(key: string, storage: Storage = localStorage): T | undefined {
  if (overflow.has(key)) return overflow.get(key) as T;
  return (JSON.parse(storage.getItem(PREFIX + key) ?? '{}') as Partial<Stamped<T>>).value;
}

/** Keeps any JSON value. `undefined` removes it. */
export function writeKept(key: string, value: unknown, storage: Storage = localStorage): void {
  overflow.delete(key);
  try {
    if (value === undefined) storage.removeItem(PREFIX + key);
    else storage.setItem(PREFIX + key, JSON.stringify(stamp(value)));
  } catch {
    overflow.set(key, value);
  }
  announce(key);
}

export async function readKeptFiles(key: string): Promise<File[]> {
  return (overflow.get(key) as File[]) ?? (await get<Stamped<File[]>>(key, files).catch(() => undefined))?.value ?? [];
}

export async function writeKeptFiles(key: string, kept: File[]): Promise<void> {
  overflow.delete(key);
  if (kept.length === 0) await del(key, files).catch(() => {});
  else await set(key, stamp(kept), files).catch(() => overflow.set(key, kept));
}

async function remove(isUnwanted: (key: string, kept: Stamped<unknown>) => boolean): Promise<void> {
  for (const storage of [localStorage, sessionStorage]) {
    for (const [name, text] of Object.entries(storage)) {
      const key = name.slice(PREFIX.length);
      if (name.startsWith(PREFIX) && isUnwanted(key, JSON.parse(text))) writeKept(key, undefined, storage);
    }
  }
  const stored = await entries<string, Stamped<File[]>>(files).catch(() => []);
  for (const [key, kept] of stored) if (isUnwanted(key, kept)) await writeKeptFiles(key, []);
}

/**
 * Forgets every value and file whose key starts with `prefix`.
 *
 * @example await forgetKept(`worker ${fingerprint(token)}`); // on signing out
 */
export function forgetKept(prefix: string): Promise<void> {
  for (const key of overflow.keys()) if (key.startsWith(prefix)) writeKept(key, undefined);
  return remove((key) => key.startsWith(prefix));
}

/** Call it once, as the site starts. */
export function startKeeping(): void {
  addEventListener('storage', ({ key }) => key?.startsWith(PREFIX) && announce(key.slice(PREFIX.length)));
  addEventListener('beforeunload', (event) => overflow.size > 0 && event.preventDefault());
  void remove((_, kept) => isExpired(kept));
}

/** A 64-bit FNV-1a hash: it tells tokens apart in a key, and is too short to give one away. */
export function fingerprint(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}
