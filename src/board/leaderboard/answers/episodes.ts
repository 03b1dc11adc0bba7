import { z } from 'zod';
import { isoTime } from '../../../core/time.ts';
import { canSeePrivate, canWrite } from '../../access/caller.ts';
import { detailsOf, detailsSchema } from '../../episodes/episode.ts';
import {
  isEpisode,
  NONE,
  revisionsAt,
  STATUSES,
  type Status,
  scoreAt,
  statusAt,
  typeOf,
} from '../../ledger/columns.ts';
import { type EntryOf, parseLine } from '../../ledger/entry.ts';
import { noSuchEpisode } from '../../ledger/revisions.ts';
import { type Filter, matcherFor } from '../selection.ts';
import type { BoardView } from '../view.ts';

const revisionSchema = z.object({
  sequence: z.int(),
  type: z.enum(['accept', 'reject', 'void', 'regrade']),
  recordedAt: z.string(),
  score: z.number().optional(),
  reason: z.string().optional(),
});

const postedSchema = z.object({
  id: z.string(),
  worker: z.string().optional(),
  completedAt: z.string().optional(),
  metadata: z.record(z.string(), z.unknown()).optional(),
});

export const recordedEpisodeSchema = z
  .object({
    number: z.int().describe('The sequence of the entry that recorded it.'),
    status: z.enum(STATUSES),
    agent: z.string(),
    worker: z.string().optional().describe('A pseudonym, different on every board.'),
    solo: z.literal(true).optional(),
    task: z.string().optional(),
    score: z.number(),
    originalScore: z.number().optional().describe('As first posted, if it has been regraded.'),
    occupation: z.string().optional(),
    sector: z.string().optional(),
    date: z.string().describe('The completion date in UTC, or the recording date if none was posted.'),
    recordedAt: z.string(),
    ...detailsSchema.shape,
    vendor: z.string().optional().describe('Who posted it, if not the operator.'),
    trial: z.string().optional().describe('The trial in which its vendor ran the agent.'),
    revisions: z.array(revisionSchema),
    posted: postedSchema.optional().describe("Only with the operator's key or the poster's, and only until erased."),
  })
  .meta({ id: 'RecordedEpisode' });

export type RecordedEpisode = z.output<typeof recordedEpisodeSchema>;

export interface EpisodeQuestion extends Filter {
  agent?: string;
  worker?: string;
  /** Who posted them. */
  vendor?: string;
  status?: Status | 'all';
  /** Keeps only those that have been regraded. */
  regraded?: boolean;
  order?: 'oldest' | 'newest';
  /** Continues after this number, in the chosen order. */
  after?: number;
  among?: number[];
}

/** One episode at most from each source whose posts the caller may see. */
export async function numbersPostedAs(view: BoardView, id: string): Promise<number[]> {
  const found = await Promise.all(
    view.ownSources('id').map((source) => view.ledger.store.episodesById(view.board, source, [id])),
  );
  return found.flat().map(({ number }) => number);
}

/** The numbers of up to `limit` matching episodes. */
export function findEpisodes(view: BoardView, question: EpisodeQuestion, limit: number): number[] {
  const { data, sequence, ledger } = view;
  const { columns } = data;
  const { status = 'all', regraded, order, after, among } = question;
  const matches = matcherFor(data, question);
  const agent = question.agent === undefined ? undefined : view.agentIndex(question.agent);
  const worker = question.worker === undefined ? undefined : (ledger.state.workers.find(question.worker) ?? Number.NaN);
  const source = question.vendor === undefined ? undefined : data.sources.indexOf(question.vendor);

  const step = order === 'newest' ? -1 : 1;
  const start = step === 1 ? (after ?? 0) + 1 : Math.min(sequence, (after ?? Number.POSITIVE_INFINITY) - 1);
  const numbers: number[] = [];
  for (let number = start; number >= 1 && number <= sequence && numbers.length < limit; number += step) {
    if (agent !== undefined && columns.agent[number] !== agent) continue;
    if (worker !== undefined && columns.worker[number] !== worker) continue;
    if (source !== undefined && columns.source[number] !== source) continue;
    if (regraded && (columns.regradedAt[number] === 0 || columns.regradedAt[number] > sequence)) continue;
    if (among?.includes(number) === false || !isEpisode(columns, number) || !matches(number)) continue;
    if (status === 'all' || statusAt(columns, number, sequence) === status) numbers.push(number);
  }
  return numbers;
}

export async function answerEpisode(view: BoardView, number: number): Promise<RecordedEpisode> {
  if (number > view.sequence || !isEpisode(view.data.columns, number)) throw noSuchEpisode(number);
  return (await readEpisodes(view, [number]))[0];
}

/** The episodes as the caller may see them. */
export async function readEpisodes(view: BoardView, numbers: number[]): Promise<RecordedEpisode[]> {
  const episodes = await readPublicEpisodes(view, numbers);
  const { board, caller, ledger } = view;
  if (!canWrite(caller, board)) return episodes;

  const rows = (await ledger.store.episodesByNumber(board, numbers)).filter((row) =>
    canSeePrivate(caller, board, row.source),
  );
  const workers = await ledger.store.workersByPseudonym(
    board,
    episodes.flatMap(({ worker }) => worker ?? []),
  );
  const rowByNumber = new Map(rows.map((row) => [row.number, row]));
  const idByPseudonym = new Map<string | undefined, string>(workers.map(({ pseudonym, id }) => [pseudonym, id]));
  return episodes.map((episode) => {
    const row = rowByNumber.get(episode.number);
    if (!row) return episode;
    const posted = {
      id: row.id,
      worker: idByPseudonym.get(episode.worker),
      completedAt: row.completedAt ?? undefined,
      metadata: row.metadata ? JSON.parse(row.metadata) : undefined,
    };
    return { ...episode, posted };
  });
}

/** Built from the ledger alone, so nothing private can be in them. */
export async function readPublicEpisodes(view: BoardView, numbers: number[]): Promise<RecordedEpisode[]> {
  const lines = await view.ledger.store.linesAt(view.board, numbers);
  const episodes = lines.map((line) => publicEpisode(view, parseLine(line) as EntryOf<'episode'>));
  return numbers[0] > numbers[1] ? episodes.reverse() : episodes;
}

export function publicEpisode(
  { data: { columns, reasons }, sequence }: Pick<BoardView, 'data' | 'sequence'>,
  entry: EntryOf<'episode'>,
): RecordedEpisode {
  const { sequence: number, agent, worker, task, occupation, sector, date, recordedAt, vendor, trial } = entry;
  const revisions = revisionsAt(columns, number, sequence).map((at): RecordedEpisode['revisions'][number] => {
    const type = typeOf(columns, at) as RecordedEpisode['revisions'][number]['type'];
    return {
      sequence: at,
      type,
      recordedAt: isoTime(columns.recordedAt[at]),
      score: type === 'regrade' ? columns.score[at] : undefined,
      reason: columns.reason[at] === NONE ? undefined : reasons[columns.reason[at]],
    };
  });
  return {
    number,
    status: statusAt(columns, number, sequence),
    agent,
    worker,
    solo: worker === undefined || undefined,
    task,
    score: scoreAt(columns, number, sequence),
    originalScore: revisions.some(({ type }) => type === 'regrade') ? entry.score : undefined,
    occupation,
    sector,
    date,
    recordedAt,
    ...detailsOf(entry),
    vendor,
    trial,
    revisions,
  };
}
