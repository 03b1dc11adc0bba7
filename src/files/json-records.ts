import type { z } from 'zod';
import { checked, jsonRecordReaders, parseJson } from './parse-json.ts';
import { readTextFile } from './text-file.ts';

export const readJsonFile = <Value>(path: string, schema: z.ZodType<Value>): Value =>
  checked(schema, parseJson(readTextFile(path), path), path);

/** A JSON list, or JSON Lines. One bad record refuses the file. */
export const readJsonRecords = <Item>(path: string, schema: z.ZodType<Item>, whereToGet?: string): Item[] =>
  jsonRecordReaders(readTextFile(path, whereToGet), path, schema).map((read) => read());
