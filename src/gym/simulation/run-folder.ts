import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { readJsonFile } from '../../files/json-records.ts';

const RUN_FORMAT = { format: 'collabskill-run', version: 1 };

/** Whole or not at all, so that a file that exists can be trusted. */
export function writeJson(path: string, value: unknown): void {
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, `${JSON.stringify(value, null, 2)}\n`);
  renameSync(draft, path);
}

/** Starts a run in `out`, or joins the one there if its conditions are the same. */
export function claimRunFolder(out: string, conditions: object): void {
  const path = join(out, 'run.json');
  const results = join(out, 'results');
  const wanted: Record<string, unknown> = JSON.parse(JSON.stringify({ ...RUN_FORMAT, ...conditions }));
  if (existsSync(path)) {
    const stored = readJsonFile(path, z.record(z.string(), z.unknown()));
    const differing = Object.keys({ ...stored, ...wanted }).filter(
      (key) => !isDeepStrictEqual(stored[key], wanted[key]),
    );
    if (differing.length > 0)
      throw new Error(
        `${out} holds a run that differs in ${differing.join(', ')} (see its run.json). Choose another --out.`,
      );
  } else if (existsSync(results) && readdirSync(results).length > 0) {
    throw new Error(`${results} holds results from something else. Choose another --out.`);
  }
  mkdirSync(results, { recursive: true });
  writeJson(path, wanted);
}

export const sessionName = (task: string, caseNumber: number): string =>
  `env_${task.replaceAll('-', '_')}_${caseNumber}`;

/** Keeps what an unfinished session left, outside `results`, where no reader will count it. */
export function setAside(out: string, name: string): void {
  const [from, shelf] = [join(out, 'results', name), join(out, 'unfinished')];
  if (!existsSync(from)) return;
  mkdirSync(shelf, { recursive: true });
  let attempt = 1;
  while (existsSync(join(shelf, `${name}.${attempt}`))) attempt++;
  renameSync(from, join(shelf, `${name}.${attempt}`));
}
