import { type Field, findColumns } from '../../../../../src/board/episodes/files/columns.ts';
import {
  type EpisodeFile,
  episodesIn,
  type ReadOptions,
  readTable,
} from '../../../../../src/board/episodes/files/read-episodes.ts';
import { LIMITS } from '../../../../../src/board/limits.ts';
import { CollabSkillClient } from '../../../../../src/client/index.ts';
import { messageOf } from '../../../../../src/core/errors.ts';
import { type ImportedTask, importTasks } from '../../../../../src/importing/import-tasks.ts';
import { readOnet } from '../../../../../src/occupations/read-onet.ts';
import { findTasks, readTasks } from '../../../../../src/task-bank/import/read-tasks.ts';
import { explain } from '../../../errors.ts';
import { CONTROLS } from './field-names.ts';
import { bytesOf, type PickedFiles, treeOf, unzipped } from './picked-files.ts';

/* The commands' own readers, in a web worker, so that a large file does not freeze the page. `runJob` starts it. */

export type OnProgress = (done: number, total: number) => void;

/** What is known of a table even if it cannot be read as episodes. */
export interface Layout {
  header: string[];
  sheet?: string;
  sheets?: string[];
  columns: Partial<Record<Field, string>>;
  firstRows: { number: number; cells: string[] }[];
}

export interface Preview {
  layout?: Layout;
  file?: EpisodeFile;
  /** Why there is no `file`. */
  problem?: string;
}

const ROWS_SHOWN = 5;

const asText = (cell: unknown): string =>
  cell instanceof Date
    ? cell.toISOString()
    : cell && typeof cell === 'object'
      ? JSON.stringify(cell)
      : String(cell ?? '');

async function previewEpisodes({ file, ...given }: ReadOptions & { file: File }): Promise<Preview> {
  const options = { ...given, names: CONTROLS };
  let layout: Layout | undefined;
  try {
    const bytes = bytesOf(file.name, file, LIMITS.fileBytes, 'Split it, and upload the parts.');
    const table = await readTable(file.name, bytes, options);
    const { header, sheet, sheets, rows } = table;
    const found = [...findColumns(header, options.columns ?? {})].filter(([, { length }]) => length === 1);
    layout = {
      header,
      sheet,
      sheets,
      columns: Object.fromEntries(found.map(([field, [at]]) => [field, header[at]])),
      firstRows: rows.slice(0, ROWS_SHOWN).map(({ number, cells }) => ({ number, cells: Array.from(cells, asText) })),
    };
    return { layout, file: episodesIn(table, options) };
  } catch (error) {
    return { layout, problem: messageOf(error) };
  }
}

async function addTasks(
  { picked, key }: { picked: PickedFiles; key?: string },
  onProgress: OnProgress,
): Promise<{ tasks: ImportedTask[]; notes: string[] }> {
  const [[path, content]] = picked;
  const isOneFile = picked.length === 1 && !path.includes('/');
  const isZip = isOneFile && /\.zip$/i.test(path);
  const tree = treeOf(isZip ? await unzipped(path, content) : picked);
  const drafts = readTasks(tree, isOneFile && !isZip ? path : findTasks(tree, '.'));
  const { taskBank } = new CollabSkillClient({ url: location.origin, key });
  const tasks = await importTasks(taskBank, tree, drafts, (done) => onProgress(done, drafts.length));
  return { tasks, notes: drafts.flatMap(({ notes = [] }) => notes) };
}

/** A zip is given by its name, and a folder by the start of its files' paths. */
const readOccupations = async (picked: PickedFiles): Promise<ReturnType<typeof readOnet>> =>
  readOnet(treeOf(picked), picked[0][0].split('/')[0]);

const JOBS = { previewEpisodes, addTasks, readOccupations };

export type Jobs = typeof JOBS;
export type JobMessage = { progress: Parameters<OnProgress> } | { result: unknown } | { error: string };

addEventListener('message', async ({ data: { job, input } }: MessageEvent<{ job: keyof Jobs; input: never }>) => {
  const reply = (message: JobMessage): void => postMessage(message);
  try {
    reply({ result: await JOBS[job](input, (...progress) => reply({ progress })) });
  } catch (error) {
    reply({ error: explain(error) });
  }
});
