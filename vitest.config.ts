import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    globalSetup: 'tests/support/prerequisites.ts',
    // Generous, so that a busy machine never fails a test. Speed is the benchmark's business.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
