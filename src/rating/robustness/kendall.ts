import type { Ranking } from '../ranking.ts';

/** Kendall's τ-b, in O(n log n). Null when either ranking ties everyone. */
export function kendallTau(first: Ranking, second: Ranking): number | null {
  const { order, rank } = first;
  const size = order.length;
  // A Fenwick tree over the second ranks of those whom the first ranking puts strictly ahead.
  const tree = new Int32Array(size + 1);
  const countUpTo = (limit: number): number => {
    let count = 0;
    for (let at = limit; at > 0; at -= at & -at) count += tree[at];
    return count;
  };

  let surplus = 0;
  let ahead = 0;
  for (const entry of order) {
    for (; ahead < rank[entry] - 1; ahead++) {
      for (let at = second.rank[order[ahead]]; at <= size; at += at & -at) tree[at]++;
    }
    const concordant = countUpTo(second.rank[entry] - 1);
    const discordant = ahead - countUpTo(second.rank[entry]);
    surplus += concordant - discordant;
  }
  const pairs = Math.sqrt(untiedPairs(first) * untiedPairs(second));
  return pairs > 0 ? surplus / pairs : null;
}

/** An entry of rank r is strictly behind r − 1 others. */
function untiedPairs({ rank }: Ranking): number {
  return rank.reduce((pairs, value) => pairs + value - 1, 0);
}
