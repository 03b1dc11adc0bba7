import { defineConfig, type TestProjectConfiguration } from 'vitest/config';
import { postgresPrograms } from './scripts/postgres-server.ts';

/** The suites that know the service only by its routes, and so run on every store. */
const ON_EVERY_STORE = ['tests/{api,ledger}/*.test.ts'];
const ON_BOTH_DATABASES = ['tests/storage/*.test.ts', 'tests/*/service/*.test.ts'];

const project = (store: string, include: string[], setup?: string): TestProjectConfiguration => ({
  test: {
    name: store,
    include,
    exclude: store === 'sqlite' ? ['tests/{postgres,cloudflare}/**'] : [],
    globalSetup: setup,
    provide: { store },
    // Generous, so that a busy machine never fails a test. Speed is the benchmark's business.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 100_000, interval: 20 } },
    unstubEnvs: true,
  },
});

const postgres = [...ON_EVERY_STORE, ...ON_BOTH_DATABASES, 'tests/postgres/*.test.ts'];

export default defineConfig({
  test: {
    globalSetup: 'tests/support/prerequisites.ts',
    projects: [
      project('sqlite', ['tests/**/*.test.ts']),
      ...(postgresPrograms() ? [project('postgres', postgres, 'tests/support/postgres-setup.ts')] : []),
      project('cloudflare', [...ON_EVERY_STORE, 'tests/cloudflare/*.test.ts'], 'tests/support/cloudflare-setup.ts'),
    ],
  },
});
