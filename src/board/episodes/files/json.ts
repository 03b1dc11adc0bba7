import { Refusal } from '../../../core/errors.ts';
import { filledLines } from '../../../files/plain-text.ts';
import type { Cell, Row, Table } from '../../../files/table.ts';
import { LIMITS } from '../../limits.ts';

interface Item {
  number: number;
  value?: unknown;
  defect?: string;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A JSON list, an object that holds one, a single episode, or JSON Lines. Keys become columns. */
export function readJson(text: string): Table {
  const columns = new Map<string, number>();
  const rows = itemsOf(text).map(({ number, value, defect }): Row => {
    if (!isObject(value)) return { number, cells: [], defect: defect ?? 'is not a JSON object' };
    const cells: Cell[] = [];
    for (const [key, cell] of flatten(value)) {
      if (!columns.has(key)) columns.set(key, columns.size);
      cells[columns.get(key) as number] = cell;
    }
    if (columns.size > LIMITS.fileKeys)
      throw new Refusal('too-large', `The file uses more than ${LIMITS.fileKeys} different keys.`);
    return { number, cells };
  });
  return { header: [...columns.keys()], rows, notes: [] };
}

function itemsOf(text: string): Item[] {
  const whole = parse(text, 1);
  if (!whole.defect) return listIn(whole.value).map((value, index) => ({ number: index + 1, value }));

  const filled = filledLines(text);
  const isJsonLines =
    !text.trimStart().startsWith('[') && filled.slice(0, 10).some(({ line }) => /^\{.*\}$/.test(line.trim()));
  if (!isJsonLines) throw new Refusal('invalid', `The file ${whole.defect}`);
  return filled.map(({ line, number }) => parse(line, number));
}

function parse(text: string, number: number): Item {
  try {
    return { number, value: JSON.parse(text) };
  } catch (error) {
    return { number, defect: `is not valid JSON: ${(error as Error).message}` };
  }
}

function listIn(document: unknown): unknown[] {
  if (Array.isArray(document)) return document;
  if (!isObject(document) || 'score' in document) return [document];
  if (Array.isArray(document.episodes)) return document.episodes;
  const lists = Object.values(document).filter((value) => Array.isArray(value) && isObject(value[0]));
  return lists.length === 1 ? (lists[0] as unknown[]) : [document];
}

/** One level of nesting becomes `effort.minutes`, so that `--column` can name it. Metadata stays whole. */
export function flatten(record: Record<string, unknown>): [string, Cell][] {
  return Object.entries(record).flatMap(([key, value]): [string, Cell][] => {
    if (!isObject(value) || key.toLowerCase() === 'metadata') return [[key, value]];
    return Object.entries(value).map(([inner, cell]) => [`${key}.${inner}`, cell]);
  });
}
