import { defineConfig } from 'vitest/config';
import { postgresPrograms } from './scripts/postgres-server.ts';
import { onStore, WORKERS } from './vitest.config.ts';

/** Suites of `npm test` that run again here. Those that know the service only by its routes run on every store. */
const ON_EVERY_STORE = ['tests/{api,ledger}/*.test.ts'];
const ON_BOTH_DATABASES = ['tests/storage/*.test.ts', 'tests/*/service/*.test.ts'];

const sqlite = {
  ...onStore('sqlite', ['tests/system/**/*.test.ts']),
  exclude: ['tests/system/{postgres,cloudflare}/**'],
};
const postgres = {
  ...onStore('postgres', [
    ...ON_EVERY_STORE,
    ...ON_BOTH_DATABASES,
    'tests/system/postgres/*.test.ts',
    'tests/system/faults/{kills,queue}.test.ts',
  ]),
  globalSetup: 'tests/support/postgres-setup.ts',
};
const cloudflare = {
  ...onStore('cloudflare', [...ON_EVERY_STORE, 'tests/system/cloudflare/*.test.ts']),
  globalSetup: 'tests/support/cloudflare-setup.ts',
};

/** `npm run test:system`. */
export default defineConfig({
  test: {
    globalSetup: ['tests/support/system-setup.ts', 'tests/support/setup.ts'],
    maxWorkers: WORKERS,
    projects: [sqlite, ...(postgresPrograms() ? [postgres] : []), cloudflare].map((test) => ({ test })),
  },
});
