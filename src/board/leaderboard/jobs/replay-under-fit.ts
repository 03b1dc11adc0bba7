import {
  addEpisode,
  admitToFilter,
  agentRatings,
  type Episode,
  type LiveFilter,
  removeEpisode,
  startReplay,
} from '../../../rating/calibrated/filter.ts';
import type { CalibratedFit } from '../../../rating/calibrated/fit.ts';
import { type Dated, type LedgerData, scoreAt } from '../../ledger/columns.ts';
import { type FollowedFit, filterEpisode, followFit, followTo } from '../ledger-fit.ts';
import { type AgentRatings, changeAt, type Replayer } from '../replay.ts';
import { selectEpisodes } from '../selection.ts';

/** Carries the calibrated model's filter through a ledger, with the SDs and held effects of one full fit. */
export class ReplayUnderFit implements Replayer {
  readonly #live: FollowedFit;
  #filter: LiveFilter;

  constructor(
    readonly data: LedgerData,
    public sequence: number,
    { sequence: fittedAt, value: fit }: Dated<CalibratedFit>,
  ) {
    this.#live = followFit(data, fittedAt, { fit });
    const { filter, numbering } = this.#live;
    // An agent that the fit lacks has the prior until its first episode.
    for (const agent of data.agents.keys()) numbering.agent.places[agent] ||= ++numbering.agent.count;
    admitToFilter(filter, data.agents.length);
    followTo(this.#live, data, sequence);
    this.#filter = sequence < fittedAt ? startReplay(filter, this.#ratedEpisodes()) : filter;
    admitToFilter(this.#filter, data.agents.length);
  }

  step(): void {
    const [{ data }, live] = [this, this.#live];
    if (++this.sequence >= live.fittedAt) {
      // From here on it is the leaderboard's own filter, so that the two end at the same figures.
      this.#filter = live.filter;
      followTo(live, data, this.sequence);
      return;
    }
    const [change, number] = [changeAt(data.columns, this.sequence), data.columns.episode[this.sequence]];
    if (change?.out !== undefined) removeEpisode(this.#filter, filterEpisode(live, data, number, change.out));
    if (change?.in !== undefined) addEpisode(this.#filter, filterEpisode(live, data, number, change.in));
  }

  read({ mu, sigma, n }: AgentRatings): void {
    const ratings = agentRatings(this.#filter);
    const [{ places }, { agentEpisodes }] = [this.#live.numbering.agent, this.#filter.posterior.tallies];
    for (let agent = 0; agent < mu.length; agent++) {
      const place = places[agent] - 1;
      mu[agent] = ratings.mu[place];
      sigma[agent] = ratings.sigma[place];
      n[agent] = agentEpisodes[place];
    }
  }

  *#ratedEpisodes(): Generator<Episode> {
    const { data, sequence } = this;
    for (const number of selectEpisodes(data, sequence, {}))
      yield filterEpisode(this.#live, data, number, scoreAt(data.columns, number, sequence));
  }
}
