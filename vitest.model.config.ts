import { defineConfig } from 'vitest/config';

/** `npm run test:model`. Its first run downloads a server and a model. */
export default defineConfig({
  test: {
    globalSetup: 'tests/support/setup.ts',
    include: ['tests/model/*.test.ts'],
    testTimeout: 1_800_000,
    hookTimeout: 1_800_000,
  },
});
