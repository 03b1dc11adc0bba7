import type { LeaderboardEntry } from '../../src/board/leaderboard/schema.ts';
import type { Agent, BoardClient } from '../../src/client/index.ts';
import { sliceIn } from './api.ts';
import { currentQuery } from './location.ts';
import { type Load, useLoad } from './use-load.ts';

export interface Agents extends Load<Agent[]> {
  byId(id: string): Pick<Agent, 'id' | 'name'> & Partial<LeaderboardEntry>;
  /** For a list to choose from. Versions that share a name are told apart. */
  options: [id: string, text: string][];
}

/** Every agent of the board, best first in the visitor's slice. */
export function useAgents(api: BoardClient): Agents {
  const slice = sliceIn(currentQuery());
  const load = useLoad(async (): Promise<Agent[]> => {
    const { entries, unranked } = await api.leaderboard(slice);
    return [...entries, ...unranked];
  }, [slice]);
  const agents = new Map(load.data?.map((agent) => [agent.id, agent]));
  return {
    ...load,
    byId: (id) => agents.get(id) ?? { id, name: id },
    options: [...agents.values()].map(({ id, name, version }) => [id, version ? `${name} (${version})` : name]),
  };
}
