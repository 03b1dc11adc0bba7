import { existsSync } from 'node:fs';
import { postgresPrograms } from '../../scripts/postgres-server.ts';
import { chromiumPath, dataFolder, hasSandbox, INSTALL_SANDBOX, leaveOut } from './prerequisites.ts';

export function setup() {
  if (dataFolder && !existsSync(dataFolder)) throw new Error(`COLLABSKILL_TEST_DATA names no folder: ${dataFolder}`);
  leaveOut(
    !dataFolder && 'the real-data suites: set COLLABSKILL_TEST_DATA to the folder of reference data',
    !chromiumPath && 'the browser suites: install Chromium, or set CHROMIUM to its path',
    !postgresPrograms() && 'the PostgreSQL suites: install PostgreSQL',
    !hasSandbox() && `the notebook's tests and the full disks: ${INSTALL_SANDBOX}`,
  );
}
