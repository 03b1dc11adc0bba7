import type { z } from 'zod';
import { filledLines } from './plain-text.ts';

export function parseJson(text: string, place: string): unknown {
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

/** For each record of a JSON list, or of JSON Lines, a function that gives it or throws what is wrong with it. */
export function jsonRecordReaders<Item>(text: string, path: string, schema: z.ZodType<Item>): (() => Item)[] {
  const readers = /^\s*\[/.test(text)
    ? (parseJson(text, path) as unknown[]).map((item, at) => () => checked(schema, item, `${path}, item ${at + 1}`))
    : filledLines(text).map(({ line, number }) => () => {
        const place = `${path}, line ${number}`;
        return checked(schema, parseJson(line, place), place);
      });
  if (readers.length === 0) throw new Error(`${path} is empty.`);
  return readers;
}
