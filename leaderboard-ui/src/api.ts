import {
  type Board,
  type BoardClient,
  CollabSkillClient,
  type Key,
  type LeaderboardQuery,
} from '../../src/client/index.ts';
import { pathOf } from '../../src/client/transport.ts';
import { sliceOn } from '../../src/http/pages.ts';
import type { Query } from './location.ts';
import { siteFetch } from './site-fetch.ts';

const [KEY, ROLE] = ['collabskill-key', 'collabskill-role'];

/** The key is kept in session storage, so it is forgotten when the tab closes. */
export const storedKey = (): string | undefined => sessionStorage.getItem(KEY) ?? undefined;

/** It only chooses what the pages offer. The service decides what a key may do. */
export const isVendor = (): boolean => sessionStorage.getItem(ROLE) === 'vendor';

export function storeKey(key: string | undefined, role: Key['role'] = 'operator'): void {
  sessionStorage.setItem(ROLE, role);
  if (key) sessionStorage.setItem(KEY, key);
  // The tab also holds any links and keys that are shown once.
  else sessionStorage.clear();
  location.reload();
}

export const clientWith = (key: string | undefined): CollabSkillClient =>
  new CollabSkillClient({ url: '', key, fetch: siteFetch });

export const client = new CollabSkillClient({
  url: '',
  key: storedKey(),
  async fetch(url, init) {
    const response = await siteFetch(url, init);
    // A revoked key must not lock its user out of the public pages.
    if (response.status === 401 && storedKey()) storeKey(undefined);
    return response;
  },
});

export const BOARDS_CHANGED = 'boards-changed';

/** Has the site read its list of boards again, with their titles and counts. */
export const announceBoardsChanged = (): void => void dispatchEvent(new Event(BOARDS_CHANGED));

export interface PageProps {
  board: Board;
  api: BoardClient;
  query: Query;
}

export const feedPath = ({ id }: Board, agent?: string): string =>
  pathOf('GET /api/v1/boards/{board}/feed.atom', { params: { board: id }, query: { agent } });

type SliceQuery = Pick<LeaderboardQuery, keyof ReturnType<typeof sliceOn>>;

/** The visitor's slice, as far as this page's figures follow it. The service checks the values. */
export const sliceIn = (query: Query): SliceQuery => sliceOn(location.pathname, query) as SliceQuery;

export const filtersIn = ({ occupation, sector, from, to }: Query): Query => ({ occupation, sector, from, to });

/** The moment or release that the visitor is looking at. */
export const momentIn = ({ asOf, release }: Query): Query => ({ asOf, release });

export const isPast = ({ asOf, release }: Query): boolean => Boolean(asOf || release);
