import type { RouteGroups } from '../http/route.ts';

export type { Log } from '../http/app.ts';

/** A part of the service that has work of its own between requests. */
export interface Feature {
  routes: RouteGroups;
  /** Only a server calls this. A command that opens the database beside one starts nothing. */
  start(): Promise<void>;
  /** Ends open streams and leaves unfinished work where the next start finds it. Safe without `start`, and twice. */
  stop(): Promise<void>;
}
