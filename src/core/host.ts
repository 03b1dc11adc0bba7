/** What the service needs from the machine that it runs on. Tests pass their own, to control the clock. */
export interface Host {
  /** Milliseconds since 1970. */
  now(): number;
  /** Unpredictable bytes, as hexadecimal. */
  randomHex(bytes: number): string;
  /** How much each cache may hold, where memory is short. */
  cacheBytes?: number;
  /** Set where the process is evicted when idle. Snapshots are then kept fresher. */
  restartsOften?: boolean;
  /** Resolves on the next turn of the event loop, after the requests that have already arrived. */
  nextTurn(): Promise<void>;
}

/**
 * Callers who ask for the same key in one turn, or while a lookup of it is under way, share the next lookup.
 * It starts after they have all asked, so it is as fresh as a lookup of their own.
 */
export function sharedPerTurn<T>(host: Host, lookUp: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const waiting = new Map<string, Promise<T>>();
  const running = new Map<string, Promise<unknown>>();
  const start = async (key: string): Promise<T> => {
    await Promise.allSettled([running.get(key), host.nextTurn()]);
    waiting.delete(key);
    const result = lookUp(key).finally(() => running.delete(key));
    running.set(key, result);
    return result;
  };
  return (key) => {
    if (!waiting.has(key)) waiting.set(key, start(key));
    return waiting.get(key) as Promise<T>;
  };
}
