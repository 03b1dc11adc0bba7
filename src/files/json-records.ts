import type { z } from 'zod';
import { filledLines } from './plain-text.ts';
import { readTextFile } from './text-file.ts';

function parseJson(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`${place} is not JSON: ${(error as Error).message}`);
  }
}

export function checked<Value>(schema: z.ZodType<Value>, value: unknown, place: string): Value {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  throw new Error(`${place}${path.length > 0 ? `, ${path.join('.')}` : ''}: ${message}`);
}

export const readJsonFile = <Value>(path: string, schema: z.ZodType<Value>): Value =>
  checked(schema, parseJson(readTextFile(path), path), path);

/** For each record of a JSON list, or of JSON Lines, a function that gives it or throws what is wrong with it. */
export function jsonRecordReaders<Item>(path: string, schema: z.ZodType<Item>, whereToGet?: string): (() => Item)[] {
  const text = readTextFile(path, whereToGet);
  const readers = /^\s*\[/.test(text)
    ? (parseJson(text, path) as unknown[]).map((item, at) => () => checked(schema, item, `${path}, item ${at + 1}`))
    : filledLines(text).map(({ line, number }) => () => {
        const place = `${path}, line ${number}`;
        return checked(schema, parseJson(line, place), place);
      });
  if (readers.length === 0) throw new Error(`${path} is empty.`);
  return readers;
}

/** A JSON list, or JSON Lines. One bad record refuses the file. */
export const readJsonRecords = <Item>(path: string, schema: z.ZodType<Item>, whereToGet?: string): Item[] =>
  jsonRecordReaders(path, schema, whereToGet).map((read) => read());
