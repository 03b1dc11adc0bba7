import type { LeaderboardEntry } from '../../src/board/leaderboard/schema.ts';
import type { Agent, BoardClient } from '../../src/client/index.ts';
import { sliceIn } from './api.ts';
import { currentQuery } from './location.ts';
import { type Load, useLoad } from './use-load.ts';

export interface Agents extends Load<Agent[]> {
  ranked: LeaderboardEntry[];
  byId(id: string): Pick<Agent, 'id' | 'name'> & Partial<LeaderboardEntry>;
  /** For a list to choose from. Versions that share a name are told apart. */
  options: [id: string, text: string][];
}

/** Every agent of the board, best first in the visitor's slice. */
export function useAgents(api: BoardClient): Agents {
  const slice = sliceIn(currentQuery());
  const load = useLoad(() => api.leaderboard(slice), [slice]);
  const data: Agent[] | undefined = load.data && [...load.data.entries, ...load.data.unranked];
  const agents = new Map(data?.map((agent) => [agent.id, agent]));
  return {
    ...load,
    data,
    ranked: load.data?.entries ?? [],
    byId: (id) => agents.get(id) ?? { id, name: id },
    options: [...agents.values()].map(({ id, name, version }) => [id, version ? `${name} (${version})` : name]),
  };
}
