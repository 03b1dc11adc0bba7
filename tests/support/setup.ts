import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const SANDBOX_PROBE = '--unshare-all --ro-bind / / --tmpfs /tmp --setenv HOME /tmp /usr/bin/python3 -I -c'.split(' ');

/** Names suites that cannot run here. In CI, nothing may be left out. */
export function leaveOut(suites) {
  if (process.env.CI) throw new Error(`CI cannot leave out ${suites}`);
  console.warn(`Left out ${suites}.`);
}

export function setup({ provide }) {
  const hasSandbox = spawnSync('bwrap', [...SANDBOX_PROBE, 'import pandas, matplotlib']).status === 0;
  if (!hasSandbox) leaveOut('the tests that need a sandbox: install bubblewrap, python3-pandas and python3-matplotlib');
  provide('hasSandbox', hasSandbox);

  // LibreOffice takes seconds for each document, so only its own suite turns it on.
  process.env.COLLABSKILL_LIBREOFFICE = 'false';

  const scratch = mkdtempSync(join(tmpdir(), 'collabskill-test-'));
  provide('scratch', scratch);
  return () => rmSync(scratch, { recursive: true, force: true });
}
