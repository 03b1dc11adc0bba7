import type { Ranking } from '../ranking.ts';
import { kendallTau } from './kendall.ts';

/** What many refits did to a ranking. */
export class RankRecord {
  trials = 0;
  leaderHeld = 0;
  orderHeld = 0;
  lowestTau: number | null = null;
  /** By agent. */
  readonly firsts: Float64Array;
  readonly rankTotal: Float64Array;
  readonly best: Int32Array;
  readonly worst: Int32Array;
  readonly #reference: Ranking;
  #tauTotal = 0;
  #tauCount = 0;

  constructor(reference: Ranking) {
    const size = reference.rank.length;
    this.#reference = reference;
    this.firsts = new Float64Array(size);
    this.rankTotal = new Float64Array(size);
    this.best = new Int32Array(size).fill(size);
    this.worst = new Int32Array(size);
  }

  get meanTau(): number | null {
    return this.#tauCount > 0 ? this.#tauTotal / this.#tauCount : null;
  }

  add(ranking: Ranking): void {
    const [before, after] = [this.#reference.rank, ranking.rank];
    const leaders = after.reduce((count, rank) => count + Number(rank === 1), 0);
    for (let agent = 0; agent < after.length; agent++) {
      if (after[agent] === 1) this.firsts[agent] += 1 / leaders;
      this.rankTotal[agent] += after[agent];
      this.best[agent] = Math.min(this.best[agent], after[agent]);
      this.worst[agent] = Math.max(this.worst[agent], after[agent]);
    }
    this.trials++;
    if (after.every((rank, agent) => (rank === 1) === (before[agent] === 1))) this.leaderHeld++;
    if (after.every((rank, agent) => rank === before[agent])) this.orderHeld++;

    const tau = kendallTau(this.#reference, ranking);
    if (tau === null) return;
    this.#tauTotal += tau;
    this.#tauCount++;
    this.lowestTau = Math.min(this.lowestTau ?? 1, tau);
  }
}
