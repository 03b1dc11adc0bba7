import { z } from 'zod';
import { compareAgents } from '../../rating/calibrated/compare.ts';
import { findRanked, type Standings } from './standings.ts';

export const verdictSchema = z
  .object({
    kind: z
      .enum(['clear', 'tied', 'outscored'])
      .describe(
        '`clear`: the leader has a real gap over every other agent. `outscored`: another has one over the leader.',
      ),
    leader: z.string().describe('The agent ranked first.'),
    pFirst: z.number().describe('The chance that the leader is the best agent.'),
    rival: z.string().describe('The agent that is likeliest to be better than the leader.'),
    difference: z.number().describe("The leader's expected score less the rival's."),
    tiedWith: z.int().describe('How many agents are statistically tied with the leader.'),
    rivalHeldBack: z.boolean().describe('The rival has the higher μ, and ranks lower only because its σ is larger.'),
    message: z.string().describe('All this in plain words.'),
  })
  .meta({ id: 'Verdict' });

export type Verdict = z.output<typeof verdictSchema>;

/**
 * Whether the first place of `ranked` is real, by the calibrated ratings of the same episodes. Null with one agent.
 *
 * @example
 * verdictOn(standings, standings, (id) => id)?.message; // "orca ranks first, and the lead is real. …"
 */
export function verdictOn(
  ranked: Standings,
  calibrated: Standings<'calibrated'>,
  nameOf: (id: string) => string,
): Verdict | null {
  if (ranked.order.length < 2) return null;
  const [first, ...others] = ranked.order;
  const indexOf = (index: number): number => findRanked(calibrated, ranked.ids[index]) as number;
  const leader = indexOf(first);
  const gaps = others.map((index) => ({ index, ...compareAgents(calibrated.fit, leader, indexOf(index)) }));
  const { index, difference, interval } = gaps.reduce((closest, gap) =>
    gap.pBetter < closest.pBetter ? gap : closest,
  );
  const verdict: Omit<Verdict, 'message'> = {
    kind: interval[0] > 0 ? 'clear' : interval[1] < 0 ? 'outscored' : 'tied',
    leader: ranked.ids[first],
    pFirst: calibrated.fit.agents.pFirst[leader],
    rival: ranked.ids[index],
    difference,
    tiedWith: gaps.filter(({ interval: [low, high] }) => low <= 0 && high >= 0).length,
    rivalHeldBack: ranked.mu[index] > ranked.mu[first] && ranked.rank[index] > 1,
  };

  const [rival, episodes] = [nameOf(verdict.rival), ranked.n[index]];
  const why = verdict.rivalHeldBack
    ? ` ${rival} has the higher rating but ranks lower, because rank is by μ − ${ranked.parameters.k}σ and its rating, from ${episodes} ${episodes === 1 ? 'episode' : 'episodes'}, is less certain.`
    : '';
  const place = ranked.rank[others[0]] === 1 ? 'joint first' : 'first';
  return { ...verdict, message: `${nameOf(verdict.leader)} ranks ${place}, ${finding(verdict, rival)}${why}` };
}

function finding({ kind, difference, tiedWith }: Omit<Verdict, 'message'>, rival: string): string {
  const points = `${Math.abs(difference).toFixed(1)} points`;
  if (kind === 'clear') return `and the lead is real. Its expected score is ${points} above that of ${rival}.`;
  if (kind === 'outscored')
    return `but there is a real gap in favour of ${rival}, whose expected score is ${points} higher.`;
  const more = tiedWith > 1 ? ` and ${tiedWith - 1} more` : '';
  return `but the lead is not settled. It is statistically tied with ${rival}${more}.`;
}
