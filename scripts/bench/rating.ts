import { rating as newRating, type Rating, rate } from 'openskill';
import type * as Library from '../../src/index.ts';
import { type SyntheticEpisode, syntheticEpisodes } from './episodes.ts';
import { type Benchmark, type Comparison, medianSeconds } from './harness.ts';

const MILLION = 1_000_000;

/** openskill rates matches, so each episode is the team against a fixed rival, won if it scores above the middle. */
function rateWithOpenskill(episodes: SyntheticEpisode[]): void {
  const [agents, workers] = [new Map<string, Rating>(), new Map<string, Rating>()];
  const rival = [newRating(), newRating()];
  for (const { agent, worker, score } of episodes) {
    const team = [agents.get(agent) ?? newRating(), workers.get(worker) ?? newRating()];
    const [[agentRating, workerRating]] = rate([team, rival], { score: [score, 65] });
    agents.set(agent, agentRating);
    workers.set(worker, workerRating);
  }
}

export const rating: Benchmark = async () => {
  const { CollabSkill, rank }: typeof Library = await import(new URL('../../dist/index.js', import.meta.url).href);
  const live = (episodes: SyntheticEpisode[]): unknown => {
    const filter = new CollabSkill();
    for (const episode of episodes) filter.add(episode);
    return filter.leaderboard();
  };
  const microseconds = async (
    runs: number,
    work: (episodes: SyntheticEpisode[]) => unknown,
    episodes: SyntheticEpisode[],
  ): Promise<number> => (1e6 * (await medianSeconds(runs, () => work(episodes)))) / episodes.length;

  const next = syntheticEpisodes({ agents: 20, workers: 100_000, tasks: 1_000 });
  const million = Array.from({ length: MILLION }, next);
  const peer = await microseconds(1, rateWithOpenskill, million);
  const ours = [
    { name: 'live update', work: live, factor: 3, cost: await microseconds(3, live, million) },
    { name: 'rank()', work: rank, factor: 8, cost: await microseconds(3, rank, million) },
  ];

  const tenMillion = million.concat(Array.from({ length: 9 * MILLION }, next));
  const shown = (cost: number): string => `${cost.toFixed(2)} µs`;
  const comparisons: Comparison[] = [];
  for (const { name, work, factor, cost } of ours) {
    const larger = await microseconds(1, work, tenMillion);
    comparisons.push(
      {
        name: `${name}, an episode of 1 million`,
        ours: shown(cost),
        peer: `openskill ${shown(peer)}`,
        result: `${(peer / cost).toFixed(1)}× faster`,
        target: `${factor}× faster`,
        met: peer / cost >= factor,
      },
      {
        name: `${name}, an episode of 10 million`,
        ours: shown(larger),
        peer: `of 1 million ${shown(cost)}`,
        result: `${(larger / cost).toFixed(2)}× the cost`,
        target: '1.5× at most',
        met: larger / cost <= 1.5,
      },
    );
  }
  return comparisons;
};
