import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { postgresPrograms } from '../../scripts/postgres-server.ts';

const onPath = (program) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);

export const dataFolder = process.env.COLLABSKILL_TEST_DATA;
export const chromiumPath =
  process.env.CHROMIUM ?? ['chromium', 'chromium-browser', 'google-chrome'].map(onPath).find(Boolean);

const sandboxProbe = '--unshare-all --ro-bind / / --tmpfs /tmp --setenv HOME /tmp /usr/bin/python3 -I -c'.split(' ');
export const hasSandbox = () => spawnSync('bwrap', [...sandboxProbe, 'import pandas, matplotlib']).status === 0;

/** Names the suites that cannot run here. In CI, nothing may be left out. */
export function setup() {
  if (dataFolder && !existsSync(dataFolder)) throw new Error(`COLLABSKILL_TEST_DATA names no folder: ${dataFolder}`);
  const missing = [
    !dataFolder && 'the real-data suites (tests/real-data): set COLLABSKILL_TEST_DATA to the folder of reference data',
    !chromiumPath && 'the browser suites (tests/site): install Chromium, or set CHROMIUM to its path',
    !postgresPrograms() && 'the PostgreSQL suites (tests/postgres, and the others on that store): install PostgreSQL',
    !hasSandbox() &&
      'the notebook suites (tests/gym) and the full disks: install bubblewrap, python3-pandas and python3-matplotlib',
  ].filter(Boolean);
  if (process.env.CI && missing.length > 0) throw new Error(`CI cannot leave out ${missing.join('; nor ')}`);
  for (const suites of missing) console.warn(`Left out ${suites}.`);
}
