import { type Command, InvalidArgumentError, Option } from 'commander';
import { type ChosenColumns, FIELDS, plainName } from '../board/episodes/files/columns.ts';
import type { DateOrder } from '../board/episodes/files/dates.ts';
import { type EpisodeFile, readEpisodes } from '../board/episodes/files/read-episodes.ts';
import type { RowProblem, Scale } from '../board/episodes/files/row-reader.ts';
import { LIMITS } from '../board/limits.ts';
import { readBytes } from '../files/text-file.ts';
import { badRows } from '../importing/upload.ts';
import { count, tell } from './output.ts';

const PROBLEMS_LISTED = 100;

export interface FileOptions {
  column?: ChosenColumns;
  scale?: Scale;
  dateOrder?: DateOrder;
  sheet?: string;
  skipInvalid?: boolean;
}

export function withFileOptions(command: Command): Command {
  return command
    .option('--column <field=name>', 'the column that holds a field; with no name, leave the field out', parseColumn)
    .option(
      '--scale <worst:best>',
      "the file's scale of scores, such as 0:1; 5:1 means that lower is better",
      parseScale,
    )
    .addOption(new Option('--date-order <order>', 'how to read 01/02/2026').choices(['dmy', 'mdy']))
    .option('--sheet <name>', 'the sheet of an xlsx workbook')
    .option('--skip-invalid', 'leave out bad rows and go on');
}

function parseColumn(text: string, chosen: ChosenColumns = {}): ChosenColumns {
  const [, name = '', column] = /^([^=]*)=(.*)$/.exec(text) ?? [];
  const field = FIELDS.find((candidate) => plainName(candidate) === plainName(name.replace(/^effort\./, '')));
  if (!field) throw new InvalidArgumentError(`Write FIELD=COLUMN, where FIELD is one of: ${FIELDS.join(', ')}.`);
  return { ...chosen, [field]: column.trim() };
}

function parseScale(text: string): Scale {
  const [worst, best] = (/^(-?[\d.]+):(-?[\d.]+)$/.exec(text) ?? []).slice(1).map(Number);
  if (!Number.isFinite(worst - best) || worst === best)
    throw new InvalidArgumentError('Write two different numbers, such as 0:1.');
  return [worst, best];
}

/** Reads the file and says how it was understood. Bad rows stop the command unless `--skip-invalid` is given. */
export async function loadEpisodes(path: string, options: FileOptions): Promise<EpisodeFile> {
  const { column: columns, scale, dateOrder, sheet } = options;
  const bytes = readBytes(path, { mostBytes: LIMITS.fileBytes, ifLarger: 'Split it, and import the parts.' });
  const file = await readEpisodes(path, bytes, { columns, scale, dateOrder, sheet });

  const mapping = Object.entries(file.mapping).map(([field, column]) =>
    field === column ? field : `${field} ← ${column}`,
  );
  tell(`Columns: ${mapping.join(', ')}`);
  if (file.unused.length > 0) tell(`Unused columns: ${file.unused.join(', ')}`);
  for (const note of file.notes) tell(note);
  for (const warning of file.warnings) tell(`warning: ${warning}`);
  handleProblems(file.problems, options);
  if (file.episodes.length === 0) throw new Error('The file holds no usable episodes.');
  return file;
}

export function handleProblems(problems: RowProblem[], { skipInvalid }: FileOptions): void {
  if (problems.length === 0) return;
  for (const { row, column, cause } of problems.slice(0, PROBLEMS_LISTED)) {
    tell(`row ${row}${column ? `, column ${column}` : ''}: ${cause}`);
  }
  if (problems.length > PROBLEMS_LISTED) tell(`… and ${count(problems.length - PROBLEMS_LISTED)} more.`);
  const rows = count(badRows(problems), 'bad row');
  if (skipInvalid) tell(`Skipped ${rows}.`);
  else
    throw new Error(
      `${rows}, so nothing was done. Mend them, or add --skip-invalid to leave them out. To ignore an optional column, add --column FIELD=.`,
    );
}
