import { type Board, type BoardClient, CollabSkillClient, type Filters } from '../../src/client/index.ts';
import type { Query } from './location.ts';

const KEY = 'collabskill-key';

/** A key lasts as long as its tab. */
export const storedKey = (): string | undefined => sessionStorage.getItem(KEY) ?? undefined;

export function storeKey(key: string | undefined): void {
  if (key) sessionStorage.setItem(KEY, key);
  else sessionStorage.removeItem(KEY);
  location.reload();
}

export const clientWith = (key: string): CollabSkillClient => new CollabSkillClient({ url: '', key });

export const client = new CollabSkillClient({
  url: '',
  key: storedKey(),
  async fetch(url, init) {
    const response = await fetch(url, init);
    // A revoked key must not lock its holder out of the public pages.
    if (response.status === 401 && storedKey()) storeKey(undefined);
    return response;
  },
});

export interface PageProps {
  board: Board;
  api: BoardClient;
  query: Query;
}

export const boardUrl = (board: Board, path: string): string => `/api/v1/boards/${board.id}${path}`;

export const filtersIn = ({ occupation, sector, from, to, asOf }: Query): Filters => ({
  occupation,
  sector,
  from,
  to,
  asOf,
});

export const isFiltered = (query: Query): boolean => Object.values(filtersIn(query)).some(Boolean);
