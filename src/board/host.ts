/** What the board needs from the machine it runs on. */
export interface Host {
  /** Milliseconds since 1970. */
  now(): number;
  /** Unpredictable bytes, as hexadecimal. */
  randomHex(bytes: number): string;
  /** Resolves once the requests that have already arrived have had their turn. */
  nextTurn(): Promise<void>;
}

/**
 * Callers who ask for the same key in one turn share one lookup. It starts after they have all
 * asked, so it is as fresh as a lookup of their own.
 */
export function sharedPerTurn<T>(host: Host, lookUp: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const waiting = new Map<string, Promise<T>>();
  return (key) => {
    let result = waiting.get(key);
    if (!result) {
      result = host.nextTurn().then(() => {
        waiting.delete(key);
        return lookUp(key);
      });
      waiting.set(key, result);
    }
    return result;
  };
}
