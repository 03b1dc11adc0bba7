import { setTimeout } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { seededRandom } from '../../../src/rating/random.ts';
import { serveForTest } from '../../support/cli.ts';
import { newLocation } from '../../support/stores.ts';
import { expectNothingLost, writeLoad } from '../../support/write-load.ts';

/** `npm run test:kills` makes it 100. */
const KILLS = Number(process.env.COLLABSKILL_TEST_KILLS ?? 6);

it(`loses nothing to ${KILLS} kill -9s under write load`, { timeout: KILLS * 60_000 }, async () => {
  const random = seededRandom(9);
  let server = await serveForTest(await newLocation());
  const load = writeLoad();
  load.add(() => server.board, 8);
  for (let kill = 0; kill < KILLS; kill++) {
    await load.progress(20);
    await setTimeout(50 * random());
    expect(await server.stop('SIGKILL')).toBeNull();
    server = await serveForTest(server.db, { key: server.key });
  }
  await load.progress(20);
  const batches = await load.finish();
  await expectNothingLost(server.board, batches);
  expect(batches.some(({ receipt }) => !receipt)).toBe(true);
});
