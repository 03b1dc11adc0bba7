import { Refusal } from '../../core/errors.ts';
import { compareAgents } from '../../rating/calibrated/compare.ts';
import { normalCdf } from '../../rating/calibrated/normal.ts';
import type { CalibratedFit } from '../../rating/calibrated/result.ts';
import { type AgentCovariance, differenceSd } from '../../rating/published/posterior.ts';
import {
  type Certainty,
  ESTABLISHED_EPISODES,
  type Identity,
  type Leaderboard,
  type LeaderboardEntry,
  type Pair,
} from './schema.ts';
import type { Standings } from './standings.ts';
import { OVERCONFIDENT, withNames } from './warnings.ts';

export interface Presentation {
  /** Every agent that could be listed, ranked or not. */
  agents: Identity[];
  /** Keeps the entries whose id, name, model or vendor holds this text. Ranks stay those of the whole board. */
  search?: string;
  offset?: number;
  limit?: number;
  pairs?: boolean;
}

export const namedById = (id: string): Identity => ({ id, name: id });

export function present(standings: Standings, { agents, search, offset = 0, limit, pairs }: Presentation): Leaderboard {
  const { model, of, episodes, parameters, ids, order } = standings;
  const warnings = withNames(standings.warnings, agents);
  const identities = new Map(of === 'agents' ? agents.map((agent) => [agent.id, agent]) : []);
  const identityAt = (index: number): Identity => identities.get(ids[index]) ?? namedById(ids[index]);
  const matches = matcher(search);

  const found = search ? order.filter((index) => matches(identityAt(index))) : order;
  const page = [...found.subarray(offset, limit === undefined ? undefined : offset + limit)];
  const rankedIds = new Set(of === 'agents' ? Array.from(order, (index) => ids[index]) : []);
  const unranked = [...identities.values()].filter((agent) => !rankedIds.has(agent.id) && matches(agent));
  return {
    model,
    of,
    episodes,
    parameters,
    total: found.length,
    entries: page.map((index) => entryAt(standings, index, identityAt(index))),
    unranked: unranked.sort((a, b) => (a.id < b.id ? -1 : 1)),
    warnings: pairs && model === 'collabskill' ? [...warnings, OVERCONFIDENT] : warnings,
    ...(pairs && { pairs: pairsAmong(standings, page) }),
  };
}

export function entryAt(standings: Standings, index: number, identity: Identity): LeaderboardEntry {
  const { of, rank, mu, sigma, conservative, n, totalScore, fit } = standings;
  return {
    rank: rank[index],
    ...identity,
    mu: mu[index],
    sigma: sigma[index],
    conservative: conservative[index],
    n: n[index],
    meanScore: totalScore[index] / n[index],
    provisional: n[index] < ESTABLISHED_EPISODES,
    ...(fit && of === 'agents' && certaintyOf(fit, index)),
  };
}

export function certaintyOf({ agents }: CalibratedFit, agent: number): Certainty {
  return {
    interval: [agents.low[agent], agents.high[agent]],
    rankRange: [agents.best[agent], agents.worst[agent]],
    pFirst: agents.pFirst[agent],
  };
}

function matcher(search = ''): (identity: Identity) => boolean {
  const wanted = search.toLowerCase();
  return ({ id, name, model, vendor }) =>
    [id, name, model, vendor].some((text) => text?.toLowerCase().includes(wanted));
}

/** Each pair once, with the better placed agent as `a`. */
function pairsAmong(standings: Standings, page: number[]): Pair[] {
  const { of, ids, mu, fit, joint } = standings;
  if (of !== 'agents') throw Refusal.of('invalid', [{ field: 'pairs', message: 'are given for agents only' }]);
  const compare = (a: number, b: number): Omit<Pair, 'a' | 'b'> => {
    if (fit) return compareAgents(fit, a, b);
    const [difference, sd] = [mu[a] - mu[b], differenceSd(joint as AgentCovariance, a, b)];
    return { difference, sd, pBetter: normalCdf(difference / sd) };
  };
  return page.flatMap((a, place) =>
    page.slice(place + 1).map((b) => {
      const { difference, sd, pBetter } = compare(a, b);
      return { a: ids[a], b: ids[b], difference, sd, pBetter };
    }),
  );
}
