import { CONTENT_ID_PREFIX } from '../board/episodes/digest.ts';
import type { Episode } from '../board/episodes/episode.ts';
import { LIMITS } from '../board/limits.ts';
import type { BoardClient, RecordedEpisode } from '../client/index.ts';

/*
 * A row with no id is known by its content. So an edited row seems new, and a real repeat of another file's row seems
 * recorded. Only the person who has the file can tell, and this module finds the rows to ask about.
 */

export interface RowWithoutId {
  row: number;
  /** With the id that its content gives it. */
  episode: Episode;
  /** Whether the board knows that id. */
  isDuplicate: boolean;
}

export interface LookAlike {
  row: number;
  /** The episode that it looks like, where that is known. */
  number?: number;
  isDuplicate: boolean;
}

/** The board's episodes that came from rows with no id, or may have: an erasure removes the ids. */
export async function importedWithoutIds(board: BoardClient): Promise<RecordedEpisode[]> {
  const found: RecordedEpisode[] = [];
  for (let after: number | null = 0; after !== null; ) {
    const page = await board.episodes({ status: 'all', after, limit: LIMITS.pageSize });
    for (const episode of page.episodes) {
      const { posted, status, worker } = episode;
      const isDropped = status === 'voided' || status === 'rejected';
      if (!isDropped && (posted ? posted.id.startsWith(CONTENT_ID_PREFIX) : worker)) found.push(episode);
    }
    after = page.next;
  }
  return found;
}

/** The rows that may or may not be recorded already. None for a file that is new, unchanged, or has only grown. */
export function lookAlikesIn(rows: RowWithoutId[], recorded: RecordedEpisode[]): LookAlike[] {
  const unmatched = new Set(recorded);
  const numbers = new Map<RowWithoutId, number>();
  const pair = (row: RowWithoutId, episode: RecordedEpisode | undefined): void => {
    if (episode && unmatched.delete(episode)) numbers.set(row, episode.number);
  };
  /** Pairs each row with an episode of the same team that no other row has. An erased worker could be anyone. */
  const pairAlike = (candidates: RowWithoutId[], withScore: boolean): void => {
    const keyOf = (agent: string, worker: unknown, score: number): string =>
      JSON.stringify([agent, worker, withScore && score]);
    const groups = new Map<string, Set<RecordedEpisode>>();
    for (const episode of unmatched) {
      const { agent, posted, score, originalScore = score } = episode;
      const key = keyOf(agent, !posted || posted.worker, originalScore);
      groups.set(key, (groups.get(key) ?? new Set()).add(episode));
    }
    for (const row of candidates) {
      const { agent, worker, score } = row.episode;
      for (const known of [worker, true])
        if (!numbers.has(row)) pair(row, takeAlike(groups.get(keyOf(agent, known, score)), row.episode));
    }
  };

  const [duplicates, others] = [true, false].map((wanted) => rows.filter(({ isDuplicate }) => isDuplicate === wanted));
  if (others.length === 0) return [];
  const byId = new Map(recorded.map((episode) => [episode.posted?.id, episode]));
  for (const row of duplicates) pair(row, byId.get(row.episode.id as string));
  pairAlike([...duplicates, ...others], true);
  // Where half of a file is on the board, a row that differs only in its score has probably been mended.
  if (2 * numbers.size >= rows.length) pairAlike(others, false);

  const edited = others.filter((row) => numbers.has(row));
  // A file that lacks rows which the board has may be another file, and not the same one grown.
  const doubtful = edited.length > 0 ? edited : unmatched.size > 0 ? duplicates : [];
  return doubtful.map((row) => ({ row: row.row, number: numbers.get(row), isDuplicate: row.isDuplicate }));
}

/** Removes from `group` the first episode whose task and time agree with the row's, where both have them. */
function takeAlike(
  group: Set<RecordedEpisode> | undefined,
  { task, completedAt }: Episode,
): RecordedEpisode | undefined {
  const agree = (a: unknown, b: unknown): boolean => !a || !b || a === b;
  for (const episode of group ?? []) {
    if (!agree(task, episode.task) || !agree(completedAt, episode.posted?.completedAt)) continue;
    group?.delete(episode);
    return episode;
  }
  return undefined;
}
