import type { RecordedEpisode } from '../../board/leaderboard/answers/episodes.ts';
import type { BoardView } from '../../board/leaderboard/view.ts';
import { findStudy, type Needs } from '../studies/context.ts';
import type { Assignment, Participant, Study, Submission } from '../studies/store.ts';
import { boardOf, episodesOf, pseudonymsOf } from '../studies/study-board.ts';

/** An open task with no activity for this long counts as abandoned, until its worker comes back to it. */
const IDLE_MS = 48 * 3_600_000;

export interface Work extends Assignment {
  submission?: Submission;
  episode?: RecordedEpisode;
}

export interface Worker extends Participant {
  pseudonym?: string;
  /** Oldest first. */
  work: Work[];
}

/** A whole study, read and never written, for its reports. */
export interface Snapshot {
  study: Study;
  view: BoardView;
  workers: Worker[];
  /** Those who consented, and were neither excluded nor withdrew. Every figure is about them. */
  included: Worker[];
}

export const countWhere = <Item>(items: Item[], test: (item: Item) => unknown): number => items.filter(test).length;

export const isCounted = ({ episode }: Work): boolean => episode?.status === 'counted';

export async function snapshotOf(context: Needs<'store' | 'boards' | 'host'>, id: string): Promise<Snapshot> {
  const { store, host } = context;
  const study = await findStudy(store, id);
  const participants = await store.participants.where('study', id);
  const assignments = (await store.assignments.where('study', id)).sort((a, b) => a.position - b.position);
  const submissions = new Map((await store.submissions.where('study', id)).map((one) => [one.id, one]));
  const view = await boardOf(context, id);
  const episodes = await episodesOf(view, [...submissions.keys()]);
  const workers = new Map(participants.map((one): [string, Worker] => [one.id, { ...one, work: [] }]));
  for (const [worker, pseudonym] of await pseudonymsOf(view, [...workers.keys()]))
    (workers.get(worker) as Worker).pseudonym = pseudonym;

  for (const assignment of assignments) {
    const isIdle = assignment.state === 'open' && host.now() - Date.parse(assignment.activeAt) > IDLE_MS;
    workers.get(assignment.participant)?.work.push({
      ...assignment,
      state: isIdle ? 'abandoned' : assignment.state,
      submission: submissions.get(assignment.id),
      episode: episodes.get(assignment.id),
    });
  }
  const all = [...workers.values()];
  return { study, view, workers: all, included: all.filter(({ state }) => state === 'active' || state === 'finished') };
}

/** Workers' expected scores by pseudonym. The published μ also grows with the number of tasks done, so it would not do. */
export async function skillsIn({ view }: Snapshot): Promise<Map<string | undefined, number>> {
  const { ids, mu } = (await view.standings({ model: 'calibrated', of: 'workers' })).value;
  return new Map(ids.map((pseudonym, at) => [pseudonym, mu[at]]));
}
