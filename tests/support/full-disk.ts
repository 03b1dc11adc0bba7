import { expect } from 'vitest';
import { episode } from './service.ts';
import { expectNothingLost } from './write-load.ts';

/** The start of a command that finds a real file system of 4 MB in `folder`. No other process sees it. */
export const smallDisk = (folder) => [
  'bwrap',
  '--dev-bind',
  '/',
  '/',
  '--size',
  String(4 * 2 ** 20),
  '--tmpfs',
  folder,
];

/** Posts until the disk is full, and then repeats the refused batch after `makeRoom`. */
export async function expectToOutliveFullDisk(board, makeRoom) {
  const batches = [];
  let refusal: unknown;
  while (!refusal) {
    const batch = { episodes: Array.from({ length: 300 }, (_, score) => episode('A', 'h', score % 100)) };
    batches.push(batch);
    try {
      batch.receipt = await board.post(batch.episodes);
    } catch (error) {
      refusal = error.problem ?? error;
    }
  }
  expect(refusal).toMatchObject({ status: 503, detail: expect.stringContaining('disk is full') });
  expect(batches.length).toBeGreaterThan(1);
  expect(await expectNothingLost(board, batches)).toHaveLength(300 * (batches.length - 1));

  await makeRoom();
  const refused = batches.at(-1);
  refused.receipt = await board.post(refused.episodes);
  expect(await expectNothingLost(board, batches)).toHaveLength(300 * batches.length);
}
