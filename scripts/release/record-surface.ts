import { readFileSync, writeFileSync } from 'node:fs';
import { withDatabase } from '../bench/databases.ts';
import { serving, withServer } from '../bench/processes.ts';
import { surfaceOf } from './surface.ts';
import { nextRecord, recordedFacts, SURFACE_FILE } from './surface-changes.ts';

const HEADING = '# Written by `npm run surface`. A line leaves only with an entry in CHANGELOG.md.';

const openApi = await withDatabase('sqlite', (db) =>
  withServer(serving(db), async ({ url }) => (await fetch(`${url}/api/v1/openapi.json`)).json()),
);
const surface = surfaceOf(openApi as Parameters<typeof surfaceOf>[0]);
const facts = nextRecord(recordedFacts(), surface, readFileSync('CHANGELOG.md', 'utf8'));
writeFileSync(SURFACE_FILE, `${[HEADING, ...facts].join('\n')}\n`);
