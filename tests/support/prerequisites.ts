import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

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

export const INSTALL_SANDBOX = 'install bubblewrap, python3-pandas and python3-matplotlib';

/** Names the suites that cannot run here. In CI, nothing may be left out. */
export function leaveOut(...suites) {
  const missing = suites.filter(Boolean);
  if (process.env.CI && missing.length > 0) throw new Error(`CI cannot leave out ${missing.join('; nor ')}`);
  for (const suite of missing) console.warn(`Left out ${suite}.`);
}

export const setup = () => leaveOut(!hasSandbox() && `the notebook's tests: ${INSTALL_SANDBOX}`);
