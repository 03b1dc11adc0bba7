import { z } from 'zod';
import { faultsOf } from '../../../core/errors.ts';
import { BadCell, type CellReader, isMissing, readBoolean, readObject, readText } from '../../../files/cells.ts';
import { decimalMarkOf, readNumber } from '../../../files/numbers.ts';
import { type Cell, isEmpty, type Row, type Table } from '../../../files/table.ts';
import { type Episode, episodeSchema, teamFaults } from '../episode.ts';
import { type Field, FLAGS, type Mapping, type OptionNames } from './columns.ts';
import { type DateOrder, dateReader, inZone } from './dates.ts';
import { isOwnExport } from './left-out.ts';

export interface RowProblem {
  row: number;
  /** Absent when the row is wrong as a whole. */
  column?: string;
  cause: string;
}

export interface ValueOptions {
  scale?: Scale;
  dateOrder?: DateOrder;
  /** Default: `FLAGS`. */
  names?: OptionNames;
}

const EFFORT_FIELDS: Field[] = ['rounds', 'minutes', 'tokens', 'costUsd'];

/** Turns a row into an episode, or into everything that is wrong with it. */
export function rowReader(table: Table, mapping: Mapping, options: ValueOptions): (row: Row) => Episode | RowProblem[] {
  const schema = z.compile(episodeSchema);
  const readers = cellReaders(table, mapping, options);
  // The evidence column names files, which are no part of an episode.
  const columns = [...mapping]
    .filter(([field]) => field !== 'evidence')
    .map(([field, at]) => ({
      field,
      at,
      read: readers[field] ?? readText,
      isEffort: field === 'utility' || EFFORT_FIELDS.includes(field),
    }));

  const problem = ({ number, cells }: Row, field: string, cause: string): RowProblem => {
    const at = mapping.get(field as Field) ?? -1;
    const cell = cells[at];
    const column = table.header[at] ?? field;
    if (isEmpty(cell)) return { row: number, column, cause: 'is empty' };
    return {
      row: number,
      column,
      cause: `${quote(cell)} ${cause.startsWith('is required') ? 'stands for no value' : cause}`,
    };
  };

  return (row) => {
    if (row.defect) return [{ row: row.number, cause: row.defect }];
    const draft: Record<string, unknown> = {};
    let effort: Record<string, unknown> | undefined;
    const problems: RowProblem[] = [];
    for (const { field, at, read, isEffort } of columns) {
      const cell = row.cells[at];
      if (isMissing(cell)) continue;
      try {
        if (isEffort) draft.effort = effort = { ...effort, [field]: read(cell) };
        else draft[field] = read(cell);
      } catch (error) {
        if (!(error instanceof BadCell)) throw error;
        problems.push(problem(row, field, error.message));
      }
    }

    const parsed = schema.safeParse(draft);
    for (const { field, message } of [...teamFaults(draft), ...(parsed.success ? [] : faultsOf(parsed.error))]) {
      const found = problem(row, field.replace(/^effort\.(\w+).*/, '$1'), message);
      if (!problems.some(({ column }) => column === found.column)) problems.push(found);
    }
    return parsed.success && problems.length === 0 ? parsed.data : problems;
  };
}

function cellReaders(table: Table, mapping: Mapping, options: ValueOptions): Partial<Record<Field, CellReader>> {
  const cellsOf = (field: Field): Cell[] => {
    const at = mapping.get(field);
    return at === undefined ? [] : table.rows.map(({ cells }) => cells[at]);
  };
  const { scale = [0, 100], dateOrder, names = FLAGS } = options;
  const mark = decimalMarkOf((['score', ...EFFORT_FIELDS] as const).flatMap(cellsOf));
  const scoreContext = {
    mark,
    kind: scale.every((end) => Math.abs(end) < 1000) ? 'under-a-thousand' : undefined,
  } as const;
  const whole: CellReader = (cell) => readNumber(cell, { kind: 'whole' });
  const decimal: CellReader = (cell) => readNumber(cell, { mark });
  // Our export guards text that a spreadsheet would run as a formula.
  const name: (cell: Cell) => string = isOwnExport(table.header)
    ? (cell) => readText(cell).replace(/^'(?=[=+\-@])/, '')
    : readText;
  // A column of whole numbers with gaps comes out of pandas as 17.0, 18.0.
  const code = (field: Field): CellReader =>
    cellsOf(field).every((cell) => isMissing(cell) || (typeof cell === 'string' && /^\d+[.,]0$/.test(cell)))
      ? (cell) => readText(cell).slice(0, -2)
      : name;
  return {
    agent: name,
    id: code('id'),
    worker: code('worker'),
    task: code('task'),
    sector: code('sector'),
    score: (cell) => rescale(tickOf(cell, scale, names) ?? readNumber(cell, scoreContext), scale),
    solo: readBoolean,
    completedAt: inZone(
      dateReader(cellsOf('completedAt'), dateOrder, names.dateOrder),
      table.zones?.[mapping.get('completedAt') ?? -1],
    ),
    rounds: whole,
    tokens: whole,
    minutes: decimal,
    costUsd: decimal,
    utility: readObject,
    metadata: readObject,
  };
}

/** A form's tick box, as 1 or 0. */
function tickOf(cell: Cell, scale: Scale, names: OptionNames): number | undefined {
  if (typeof cell !== 'boolean' && !(typeof cell === 'string' && /^\s*(true|false)\s*$/i.test(cell))) return undefined;
  if (scale.toSorted().join() !== '0,1')
    throw new BadCell(`is not a number; to score true and false, ${names.verb} ${names.scale(0, 1)}`);
  return Number(readBoolean(cell));
}

function quote(cell: Cell): string {
  if (typeof cell === 'object') return 'the value';
  const text = String(cell).trim();
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}

/** The worst and the best score of the file's own scale. 5:1 means that lower is better. */
export type Scale = [worst: number, best: number];

export function rescale(score: number, [worst, best]: Scale): number {
  if (!(score >= Math.min(worst, best) && score <= Math.max(worst, best))) {
    throw new BadCell(`is outside the scale ${worst}:${best}`);
  }
  if (worst === 0 && best === 100) return score;
  // So that 0.07 becomes 7, not 7.000000000000001.
  return Number(((100 * (score - worst)) / (best - worst)).toPrecision(14));
}
