import { availableParallelism } from 'node:os';
import { defineConfig, type ViteUserConfig } from 'vitest/config';

/** One more than the cores, so that none idles while a test waits out a timeout. */
export const WORKERS = availableParallelism() + 1;

/** Suites, and the store that their services use. */
export const onStore = (store: string, include: string[]): NonNullable<ViteUserConfig['test']> => ({
  name: store,
  include,
  provide: { store },
  // Files share a worker's modules, since loading the product again costs more than most files' tests.
  isolate: false,
  restoreMocks: true,
  // Generous, so that a busy machine never fails a test. Speed is the benchmark's business.
  testTimeout: 600_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 100_000, interval: 20 } },
  unstubEnvs: true,
});

/** `npm test`: everything outside tests/system and tests/model. */
export default defineConfig({
  test: {
    ...onStore('sqlite', ['tests/**/*.test.ts']),
    exclude: ['tests/{system,model}/**'],
    globalSetup: 'tests/support/setup.ts',
    maxWorkers: WORKERS,
  },
});
