import { type Cell, HEADER_DEPTH, type HeaderScore, isEmpty, type Table, tableOfGrid } from '../../../files/table.ts';
import { plainName } from './columns.ts';
import { flatten, isObject } from './json.ts';

const textOf = (cell: Cell): string => String(cell ?? '').trim();

/** The third header row of a Qualtrics CSV or TSV holds such as `{"ImportId":"endDate","timeZone":"America/Denver"}`. */
const IMPORT_ID = /^\W{1,4}ImportId\W/;
const TIME_ZONE = /timeZone\W{1,6}([\w/+:-]{1,60})/;
const QUALTRICS_DATES = ['startdate', 'enddate', 'recordeddate'];

/** A legacy export numbers its own columns, and names them only in the second row. */
const isNumbered = (name: Cell): boolean => /^V\d+$/.test(textOf(name));

/** Reads a grid as any table, but knows the headers of Qualtrics and MTurk. `chosen` are the columns that the user named. */
export function tableOfExport(grid: Cell[][], scoreHeader: HeaderScore, chosen: string[]): Table {
  const top = grid.slice(0, HEADER_DEPTH).filter((cells) => !cells.every(isEmpty));
  const idsAt = top.findIndex((cells) => cells.some((cell) => IMPORT_ID.test(textOf(cell))));
  const namesAt =
    idsAt > 0 ? Math.max(0, idsAt - 2) : top.findIndex((cells, at) => areLabels(top[at + 1] ?? [], cells));
  if (namesAt < 0) return withTaskAnswers(tableOfGrid(grid, scoreHeader));

  const [names, labels] = [top[namesAt].map(textOf), top[namesAt + 1].map(textOf)];
  const header = names.map((name, at) => {
    const isKnownByLabel = isNumbered(name) || (chosen.includes(labels[at]) && !names.includes(labels[at]));
    return isKnownByLabel && !chosen.includes(name) ? (labels[at] ?? name) : name;
  });
  const lastAt = grid.indexOf(top[Math.max(idsAt, namesAt + 1)]);
  const { rows } = tableOfGrid([header, ...grid.slice(lastAt + 1)], () => 1);
  return {
    header,
    rows: rows.map((row) => ({ ...row, number: row.number + lastAt })),
    notes: [`Read as a Qualtrics export, whose header ends on row ${lastAt + 1}.`],
    zones: header.map((_, at) => TIME_ZONE.exec(textOf(top[idsAt]?.[at]))?.[1]),
  };
}

/** Whether a row holds the labels that Qualtrics writes, in the account's language, under its columns' names. */
function areLabels(cells: Cell[], names: Cell[]): boolean {
  const plain = names.map((name) => plainName(textOf(name)));
  if (isNumbered(names[0]) || plain.includes('responseid')) {
    if (cells.some((cell) => plainName(textOf(cell)) === 'responseid')) return true;
  }
  const underDates = cells.filter((_, at) => QUALTRICS_DATES.includes(plain[at]));
  const isQualtrics = plain.includes('responseid') || plain.includes('recordeddate');
  return isQualtrics && underDates.length > 0 && underDates.every((cell) => /^\D{5,}$/.test(textOf(cell)));
}

/** MTurk may put all of a form's answers in one cell, as JSON. They become columns such as `Answer.score`. */
function withTaskAnswers(table: Table): Table {
  const at = table.header.indexOf('Answer.taskAnswers');
  if (at < 0) return table;
  const columns = new Map(table.header.map((name, column) => [name, column]));
  const header = [...table.header];
  for (const { cells } of table.rows) {
    for (const [key, answer] of answersIn(cells[at])) {
      const name = `Answer.${key}`;
      if (!columns.has(name)) columns.set(name, header.push(name) - 1);
      const column = columns.get(name) as number;
      if (isEmpty(cells[column])) cells[column] = answer;
    }
  }
  return { ...table, header };
}

function answersIn(cell: Cell): [string, Cell][] {
  try {
    const [answers] = JSON.parse(textOf(cell));
    return isObject(answers) ? flatten(answers) : [];
  } catch {
    return [];
  }
}
