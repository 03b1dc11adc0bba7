import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { postgresPrograms } from '../../scripts/postgres-server.ts';
import { isLibreOfficeInstalled } from '../../src/platform/libreoffice.ts';
import { leaveOut } from './setup.ts';

const onPath = (program) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);

export function setup({ provide }) {
  const { CHROMIUM, COLLABSKILL_TEST_DATA: data } = process.env;
  if (data && !existsSync(data)) throw new Error(`COLLABSKILL_TEST_DATA names no folder: ${data}`);
  if (!data) leaveOut('the real-data suites: set COLLABSKILL_TEST_DATA to the folder of reference data');
  if (!process.env.COLLABSKILL_TEST_COGYM)
    leaveOut(
      "the suite of Co-Gym's agents: run `.ci/install-cogym FOLDER`, and set COLLABSKILL_TEST_COGYM to the folder",
    );
  if (!process.env.COLLABSKILL_TEST_AGENTS)
    leaveOut(
      'the suites of real agents: run `.ci/install-agents FOLDER`, and set COLLABSKILL_TEST_AGENTS to the folder',
    );
  if (!process.env.COLLABSKILL_TEST_PYTHON_TOOLS)
    leaveOut(
      'the suites of Python tools: run `.ci/install-python-tools FOLDER`, and set COLLABSKILL_TEST_PYTHON_TOOLS to the folder',
    );
  if (!postgresPrograms()) leaveOut('the PostgreSQL suites: install PostgreSQL');

  if (!isLibreOfficeInstalled()) leaveOut('the LibreOffice suite: install LibreOffice, poppler-utils and bubblewrap');

  const chromiumPath = CHROMIUM ?? ['chromium', 'chromium-browser', 'google-chrome'].map(onPath).find(Boolean);
  if (!chromiumPath) leaveOut('the browser suites: install Chromium, or set CHROMIUM to its path');
  provide('chromiumPath', chromiumPath);
}
