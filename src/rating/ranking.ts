/** The Kalman and information forms agree to about 1e-8, so scores closer than this are the same score. */
export const TIE = 1e-6;

export interface Ranking {
  /** Indexes from best to worst, ties in order of id. */
  order: Int32Array;
  /** By index. Equal scores share a rank, and the next rank skips: 1, 1, 3. */
  rank: Int32Array;
}

/** Indexes that are not `among` the ranked keep rank 0. */
export function rankScores(
  ids: readonly string[],
  scores: ArrayLike<number>,
  among: Iterable<number> = ids.keys(),
): Ranking {
  const order = Int32Array.from(among).sort((a, b) => scores[b] - scores[a]);
  const rank = new Int32Array(ids.length);
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && scores[order[start]] - scores[order[end]] <= TIE) end++;
    if (end - start > 1) order.subarray(start, end).sort((a, b) => (ids[a] < ids[b] ? -1 : 1));
    for (let place = start; place < end; place++) rank[order[place]] = start + 1;
  }
  return { order, rank };
}
