import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { readJsonFile } from '../../files/json-records.ts';
import { writeJson } from '../../files/write-json.ts';
import type { Environment } from '../runtime/environment.ts';
import { SessionFiles } from './session-files.ts';

const RUN_FORMAT = { format: 'collabskill-run', version: 1 };

export const hashOfCases = ({ cases }: Environment): string =>
  createHash('sha256').update(JSON.stringify(cases)).digest('hex');

/**
 * Starts a run in `out`, or joins the one there if its conditions are the same. A judge that never scored can be replaced.
 * `source` says where its bank task was last found, which is no condition.
 */
export function claimRunFolder(out: string, conditions: object, source?: string): void {
  const path = join(out, 'run.json');
  const results = join(out, 'results');
  const sessions = existsSync(results) ? readdirSync(results) : [];
  const wanted: Record<string, unknown> = JSON.parse(JSON.stringify({ ...RUN_FORMAT, ...conditions }));
  if (existsSync(path)) {
    const { source: _, ...stored } = readJsonFile(path, z.record(z.string(), z.unknown()));
    const hasScore = (name: string): boolean =>
      new SessionFiles(join(results, name)).readResult()?.score.status === 'scored';
    for (const key of ['judge', 'secondJudge'])
      if (stored[key] !== wanted[key] && !sessions.some(hasScore)) stored[key] = wanted[key];
    // Earlier releases did not record it.
    if (!('data' in stored)) stored.data = wanted.data;
    // Earlier releases did not record these either. A script may be mended until it has played a session.
    const isPlayed = (name: string): boolean => Boolean(new SessionFiles(join(results, name)).readResult());
    if (!('scripts' in stored) || !sessions.some(isPlayed)) stored.scripts = wanted.scripts;
    const differing = Object.keys({ ...stored, ...wanted }).filter(
      (key) => !isDeepStrictEqual(stored[key], wanted[key]),
    );
    if (differing.join() === 'scripts')
      throw new Error(`${out} holds sessions that were played before you changed the script. Choose another --out.`);
    if (differing.length > 0)
      throw new Error(
        `${out} holds a run that differs in ${differing.join(', ')} (see its run.json). Choose another --out.`,
      );
  } else if (sessions.length > 0) {
    throw new Error(`${results} holds results from something else. Choose another --out.`);
  }
  mkdirSync(results, { recursive: true });
  writeJson(path, { ...wanted, source });
}

/** Frees a run in which no session has finished to take other conditions, as after a first try with a wrong setting. */
export function releaseIfUnplayed(out: string): void {
  const results = join(out, 'results');
  const sessions = existsSync(results) ? readdirSync(results) : [];
  if (sessions.some((name) => new SessionFiles(join(results, name)).readResult())) return;
  for (const name of sessions) setAside(out, name);
  rmSync(join(out, 'run.json'), { force: true });
}

export const sessionName = (task: string, caseNumber: number, repeat = 1): string =>
  `env_${task.replaceAll('-', '_')}_${caseNumber}${repeat > 1 ? `-${repeat}` : ''}`;

/** Keeps what an unfinished session left, outside `results`, where no reader will count it. */
export function setAside(out: string, name: string): void {
  const [from, shelf] = [join(out, 'results', name), join(out, 'unfinished')];
  if (!existsSync(from)) return;
  mkdirSync(shelf, { recursive: true });
  let attempt = 1;
  while (existsSync(join(shelf, `${name}.${attempt}`))) attempt++;
  renameSync(from, join(shelf, `${name}.${attempt}`));
}
