import { Refusal } from '../../../core/errors.ts';
import { isMissing } from '../../../files/cells.ts';
import { readDelimited, StrayQuote } from '../../../files/delimited.ts';
import { decodeText } from '../../../files/plain-text.ts';
import type { Cell, HeaderScore, Table } from '../../../files/table.ts';
import { digestOf } from '../digest.ts';
import type { Episode } from '../episode.ts';
import { lookAlikeFinder, lookAlikeMessage } from '../names.ts';
import {
  type ChosenColumns,
  countFields,
  type Field,
  FLAGS,
  type Mapping,
  mapColumns,
  type OptionNames,
} from './columns.ts';
import { readJson } from './json.ts';
import { leftOutRule } from './left-out.ts';
import { type RowProblem, rowReader, type ValueOptions } from './row-reader.ts';
import { tableOfExport } from './surveys.ts';

export interface ReadOptions extends ValueOptions {
  columns?: ChosenColumns;
  sheet?: string;
}

export interface EpisodeFile {
  episodes: Episode[];
  /** The row of each episode. */
  rows: number[];
  /** By row, the files that its `evidence` cell names, if there is such a column. */
  evidence?: Map<number, string[]>;
  problems: RowProblem[];
  /** The column that each field was read from. */
  mapping: Partial<Record<Field, string>>;
  unused: string[];
  notes: string[];
  warnings: string[];
}

const invalid = (message: string): Refusal => new Refusal('invalid', message);

/** Reads CSV, TSV, JSON, JSON Lines or xlsx, zipped or not. Bad rows are listed; a file that is unreadable as a whole is refused. */
export async function readEpisodes(name: string, bytes: Uint8Array, options: ReadOptions = {}): Promise<EpisodeFile> {
  return episodesIn(await readTable(name, bytes, options), options);
}

/** The second half of `readEpisodes`, for a caller that shows the table even if it cannot be read as episodes. */
export function episodesIn(table: Table, options: ReadOptions): EpisodeFile {
  const { columns = {}, names = FLAGS } = options;
  if (table.rows.length === 0) throw invalid('The file holds no episodes.');

  const mapping = mapColumns(table.header, columns, names);
  const leftOut = leftOutRule(table.header, mapping);
  const readRow = rowReader(table, mapping, options);
  const clashOf = conflictChecker(table, mapping, names);

  const episodes: Episode[] = [];
  const rows: number[] = [];
  const evidenceColumn = mapping.get('evidence');
  const evidence = new Map<number, string[]>();
  const problems: RowProblem[] = [];
  const reasons = new Map<string, number>();
  for (const row of table.rows) {
    let outcome = (row.defect ? undefined : leftOut.reason(row.cells)) ?? readRow(row);
    if (typeof outcome !== 'string' && !Array.isArray(outcome)) outcome = clashOf(outcome, row.number) ?? outcome;

    if (typeof outcome === 'string') reasons.set(outcome, (reasons.get(outcome) ?? 0) + 1);
    else if (Array.isArray(outcome)) problems.push(...outcome);
    else {
      episodes.push(outcome);
      rows.push(row.number);
      if (evidenceColumn !== undefined) evidence.set(row.number, pathsIn(row.cells[evidenceColumn]));
    }
  }

  checkScale(episodes, table.header[mapping.get('score') as number], options);

  const used = new Set([...mapping.values(), ...leftOut.columns]);
  const counts = [...reasons].map(([reason, count]) => `${count} ${reason}`).join(', ');
  return {
    episodes,
    rows,
    ...(evidenceColumn !== undefined && { evidence }),
    problems,
    mapping: Object.fromEntries([...mapping].map(([field, at]) => [field, table.header[at]])),
    unused: table.header.filter((column, at) => column && !used.has(at)),
    notes: counts ? [...table.notes, `Rows left out: ${counts}.`] : table.notes,
    warnings: [...workerSpellingWarning(episodes), ...zoneWarning(table, mapping.get('completedAt'))],
  };
}

/** A list, or text with semicolons between the paths. */
function pathsIn(cell: Cell): string[] {
  const paths = isMissing(cell) ? [] : Array.isArray(cell) ? cell : String(cell).split(';');
  return paths.map((path) => String(path).trim()).filter(Boolean);
}

/** The first half of `readEpisodes`. A workbook also gives the `sheet` that was read, of all its `sheets`. */
export async function readTable(
  fileName: string,
  fileBytes: Uint8Array,
  { columns = {}, sheet: wanted, names = FLAGS }: ReadOptions,
): Promise<Table & { sheet?: string; sheets?: string[] }> {
  const [name, bytes] = /\.zip$/i.test(fileName)
    ? (await import('./zip.ts')).onlyFileIn(fileBytes)
    : [fileName, fileBytes];
  const scoreHeader: HeaderScore = (cells) => countFields(cells, columns);
  const chosen = Object.values(columns).filter(Boolean);
  if (/\.xls[xm]$/i.test(name)) {
    const { grid, sheet, sheets } = await (await import('./xlsx.ts')).readXlsx(bytes, scoreHeader, wanted);
    const table = tableOfExport(grid, scoreHeader, chosen);
    const note = `Read only the sheet "${sheet}" of "${sheets.join('", "')}"; ${names.sheet} picks another.`;
    return { ...table, sheet, sheets, notes: sheets.length > 1 ? [note, ...table.notes] : table.notes };
  }
  const text = decodeText(bytes, 'The file', { saveAs: '"CSV UTF-8" or as xlsx', errorOf: invalid });
  if (/\.(json|jsonl|ndjson)$/i.test(name) && text.trim()) return readJson(text);
  try {
    return tableOfExport(readDelimited(text, scoreHeader), scoreHeader, chosen);
  } catch (error) {
    throw error instanceof StrayQuote ? invalid(error.message) : error;
  }
}

/** Checks an episode against the rows before it: a reason to leave it out, its problems, or nothing. */
function conflictChecker(
  { header }: Table,
  mapping: Mapping,
  names: OptionNames,
): (episode: Episode, row: number) => string | RowProblem[] | undefined {
  const columnOf = (field: Field): string => header[mapping.get(field) as number];
  const firstWithId = new Map<string, { episode: Episode; row: number }>();
  const lookAlikeOf = lookAlikeFinder();

  return (episode, row) => {
    const { id, agent } = episode;
    const lookAlike = lookAlikeOf(agent);
    if (lookAlike) return [{ row, column: columnOf('agent'), cause: lookAlikeMessage(agent, lookAlike) }];
    if (!id) return undefined;
    const first = firstWithId.get(id);
    if (!first) return void firstWithId.set(id, { episode, row });
    if (digestOf(first.episode) === digestOf(episode)) return 'repeating an earlier id and its content';
    return [
      {
        row,
        column: columnOf('id'),
        cause: `"${id}" is already the id of row ${first.row}, with other content; if this column does not identify episodes, ${names.verb} ${names.noColumn('id')}`,
      },
    ];
  };
}

/** Refuses scores that look as if they are on another scale, unless the scale was given. */
function checkScale(episodes: Episode[], heading: string, { scale, names = FLAGS }: ValueOptions): void {
  if (scale || episodes.every(({ score }) => score === 0)) return;
  const [, low = '0', high = '100'] =
    /(?:(\d+) ?(?:[-–]|to) ?|out of |\/ ?)(\d+)[)\]]/.exec(heading.slice(0, 200)) ?? [];
  const otherwise = `or ${names.scale(0, 100)} if they are out of 100`;
  const verb = names.verb[0].toUpperCase() + names.verb.slice(1);
  if (high !== '100')
    throw invalid(`"${heading}" names a scale other than 0 to 100. ${verb} ${names.scale(low, high)}, ${otherwise}.`);
  if (episodes.every(({ score }) => score <= 1))
    throw invalid(`All scores lie between 0 and 1. ${verb} ${names.scale(0, 1)} if they are fractions, ${otherwise}.`);
}

/** Only a warning: crowd platforms issue worker ids in which case matters. */
function workerSpellingWarning(episodes: Episode[]): string[] {
  const lookAlikeOf = lookAlikeFinder();
  for (const { worker } of episodes) {
    const lookAlike = worker && lookAlikeOf(worker);
    if (lookAlike)
      return [
        `The workers "${lookAlike}" and "${worker}" differ only by letter case or spacing, and count as two people.`,
      ];
  }
  return [];
}

function zoneWarning({ header, zones }: Table, at: number | undefined): string[] {
  if (!zones || at === undefined || zones[at]) return [];
  return [
    `The export names no time zone for "${header[at]}", so it is read as UTC. Qualtrics writes local times, and names their zone in a CSV or TSV download.`,
  ];
}
