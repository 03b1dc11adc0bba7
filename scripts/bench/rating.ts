import { rating as newRating, type Rating, rate } from 'openskill';
import type * as Library from '../../src/index.ts';
import { addEpisode, agentRatings, startFilter } from '../../src/rating/calibrated/filter.ts';
import { fitCalibrated } from '../../src/rating/calibrated/fit.ts';
import { IdIndex } from '../../src/rating/id-index.ts';
import { designOf } from '../design-of.ts';
import { TRUTH } from '../synthetic-board.ts';
import { type SyntheticEpisode, syntheticEpisodes } from './episodes.ts';
import { type Benchmark, type Comparison, median, medianSeconds } from './harness.ts';

const MILLION = 1_000_000;

/** openskill rates matches, so each episode is the team against a fixed rival, won if it scores above the middle. */
function rateWithOpenskill(episodes: SyntheticEpisode[]): void {
  const [agents, workers] = [new Map<string, Rating>(), new Map<string, Rating>()];
  const rival = [newRating(), newRating()];
  for (const { agent, worker, score } of episodes) {
    const team = [agents.get(agent) ?? newRating(), workers.get(worker) ?? newRating()];
    const [[agentRating, workerRating]] = rate([team, rival], { score: [score, TRUTH.intercept] });
    agents.set(agent, agentRating);
    workers.set(worker, workerRating);
  }
}

/** The default's filter, with every term, from a fit of the first tenth. Like openskill's side, it looks up each id. */
function defaultFilter(episodes: SyntheticEpisode[]): (later: SyntheticEpisode[]) => unknown {
  const design = designOf(
    episodes.slice(0, episodes.length / 10).map((episode, row) => ({ ...episode, day: row >> 12 })),
  );
  const filter = startFilter(fitCalibrated(design, { assignment: 'chosen' }), design);
  const [agents, workers, tasks] = [design.agents, design.workers, design.tasks].map((ids) => new IdIndex(ids));
  return (later) => {
    for (const { agent, worker, task, score } of later) {
      addEpisode(filter, {
        agent: agents.intern(agent),
        worker: workers.intern(worker),
        task: tasks.intern(task),
        score,
        day: 100,
      });
    }
    return agentRatings(filter);
  };
}

export const rating: Benchmark = async () => {
  const { CollabSkill, rank }: typeof Library = await import(new URL('../../dist/index.js', import.meta.url).href);
  const live = (episodes: SyntheticEpisode[]): unknown => {
    const filter = new CollabSkill();
    for (const episode of episodes) filter.add(episode);
    return filter.leaderboard();
  };
  const microseconds = async (
    work: (episodes: SyntheticEpisode[]) => unknown,
    episodes: SyntheticEpisode[],
  ): Promise<number> => (1e6 * (await medianSeconds(1, () => work(episodes)))) / episodes.length;

  const episodeAt = syntheticEpisodes({ agents: 20, episodes: 10 * MILLION, workers: 100_000, tasks: 1_000 });
  const tenMillion = Array.from({ length: 10 * MILLION }, (_, row) => episodeAt(row));
  const million = tenMillion.slice(0, MILLION);
  const peer = await microseconds(rateWithOpenskill, million);

  const shown = (cost: number): string => `${cost.toFixed(2)} µs`;
  const ofDefault = await microseconds(defaultFilter(million), million.slice(MILLION / 10));
  const comparisons: Comparison[] = [
    {
      name: "the default's live update, an episode of 1 million",
      ours: shown(ofDefault),
      peer: `openskill ${shown(peer)}`,
      result: `${(peer / ofDefault).toFixed(1)}× faster`,
      target: '3× faster',
      met: peer / ofDefault >= 3,
    },
  ];
  for (const [name, work, factor] of [
    ["the paper's live update", live, 3],
    ["the paper's rank()", (episodes: SyntheticEpisode[]) => rank(episodes, { model: 'collabskill' }), 8],
  ] as const) {
    // Taking turns exposes both sizes to the same changes in the machine's load.
    const rounds: [number, number][] = [];
    for (let round = 0; round < 3; round++)
      rounds.push([await microseconds(work, million), await microseconds(work, tenMillion)]);
    const [cost, larger] = [0, 1].map((size) => median(rounds.map((pair) => pair[size])));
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
