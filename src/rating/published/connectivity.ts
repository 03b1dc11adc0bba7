import { meetingsEnd, meetingsStart, type Tallies } from './tallies.ts';

/** Groups of agents joined by shared workers, directly or through other agents. Only the prior compares two groups. */
export function connectedGroups(tallies: Tallies): number[][] {
  const parent = Int32Array.from({ length: tallies.agents }, (_, agent) => agent);
  const root = (agent: number): number => {
    let at = agent;
    while (parent[at] !== at) at = parent[at] = parent[parent[at]];
    return at;
  };

  const rated = [...parent.keys()].filter((agent) => tallies.agentEpisodes[agent] > 0);
  let groupCount = rated.length;
  for (let worker = 0; worker < tallies.workers && groupCount > 1; worker++) {
    const start = meetingsStart(tallies, worker);
    for (let at = start + 2; at < meetingsEnd(tallies, worker); at += 2) {
      const [first, other] = [root(tallies.meetings[start]), root(tallies.meetings[at])];
      if (first === other) continue;
      parent[other] = first;
      groupCount--;
    }
  }

  const groups = new Map<number, number[]>();
  for (const agent of rated) {
    const group = groups.get(root(agent));
    if (group) group.push(agent);
    else groups.set(root(agent), [agent]);
  }
  return [...groups.values()];
}
