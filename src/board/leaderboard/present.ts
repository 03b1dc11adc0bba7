import { Refusal } from '../../core/errors.ts';
import { modelNamed } from '../../rating/models.ts';
import {
  type DescribedAgent,
  ESTABLISHED_EPISODES,
  type Identity,
  type Leaderboard,
  type LeaderboardEntry,
  type Pair,
} from './schema.ts';
import type { Standings } from './standings.ts';
import { withNames } from './warnings.ts';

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

/** Lists leave out the details, which could be larger than all the rest. */
export function identityOf({
  description: _description,
  link: _link,
  licence: _licence,
  ...identity
}: DescribedAgent): Identity {
  return identity;
}

export function present(standings: Standings, { agents, search, offset = 0, limit, pairs }: Presentation): Leaderboard {
  const { model, of, episodes, settled, parameters, ids, order } = standings;
  const { pairsCaveat } = modelNamed(model);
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
    settled,
    parameters,
    total: found.length,
    entries: page.map((index) => entryAt(standings, index, identityAt(index))),
    unranked: unranked.map(identityOf).sort((a, b) => (a.id < b.id ? -1 : 1)),
    warnings: pairs && pairsCaveat ? [...warnings, pairsCaveat] : warnings,
    ...(pairs && { pairs: pairsAmong(standings, page) }),
  };
}

export function entryAt(standings: Standings, index: number, identity: Identity): LeaderboardEntry {
  const { model, of, rank, mu, sigma, conservative, n, totalScore, vendorPosted, fit } = standings;
  const inTrial = of === 'agents' ? standings.vendorRun?.get(identity.id) : undefined;
  return {
    rank: rank[index],
    ...identityOf(identity),
    mu: mu[index],
    sigma: sigma[index],
    conservative: conservative[index],
    n: n[index],
    meanScore: totalScore[index] / n[index],
    provisional: n[index] < ESTABLISHED_EPISODES,
    ...(of === 'agents' && { selfReported: (vendorPosted?.get(identity.id) ?? 0) / n[index] }),
    ...(inTrial && { vendorRun: inTrial / n[index] }),
    ...(of === 'agents' && modelNamed(model).certainty?.(fit, index)),
  };
}

function matcher(search = ''): (identity: Identity) => boolean {
  const wanted = search.toLowerCase();
  return ({ id, name, model, vendor }) =>
    [id, name, model, vendor].some((text) => text?.toLowerCase().includes(wanted));
}

/** Each pair once, with the better placed agent as `a`. */
function pairsAmong(standings: Standings, page: number[]): Pair[] {
  const { model, of, ids, fit } = standings;
  if (of !== 'agents') throw Refusal.of('invalid', [{ field: 'pairs', message: 'are given for agents only' }]);
  return page.flatMap((a, place) =>
    page.slice(place + 1).map((b) => {
      const { difference, sd, pBetter } = modelNamed(model).compare(fit, a, b);
      return { a: ids[a], b: ids[b], difference, sd, pBetter };
    }),
  );
}
