import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { episode, startService } from '../support/service.ts';
import { store } from '../support/stores.ts';

const LARGE_BATCH = 1_000;

const batchBy = (workers, more) =>
  Array.from({ length: LARGE_BATCH }, (_, at) => episode('A', workers[at % workers.length], at % 100, more));

async function pseudonymsOf(board, workers) {
  const { episodes } = await board.post(batchBy(workers));
  return Promise.all(workers.map(async (_, at) => (await board.episode(episodes[at].number)).worker));
}

describe('a large batch', () => {
  it('gives the same entries as a single post, in one chain', async () => {
    const { board } = await startService();
    const more = { task: '“é”\u2028😀 "\\', effort: { minutes: 1e-7 }, completedAt: '2026-03-01' };
    const batch = batchBy(['h'], more);
    await board.post({ ...batch[0], id: 'alone' });
    await board.post(batch);

    const lines = (await (await board.exportLedger()).text()).trimEnd().split('\n');
    const hashes = lines.map((line) => createHash('sha256').update(line).digest('hex'));
    expect(lines.map((line) => JSON.parse(line).previous)).toEqual([null, ...hashes.slice(0, -1)]);
    const [alone, first] = lines.slice(1).map((line) => line.slice(line.indexOf('"type"')));
    expect(first).toBe(alone);
    expect(await board.leaderboard()).toMatchObject({ episodes: LARGE_BATCH + 1, hash: hashes.at(-1) });
  });

  // A Durable Object has no second node.
  it.skipIf(store === 'cloudflare')('knows the workers that another node has added or erased', async () => {
    const one = await startService();
    const two = await startService({ db: one.db });
    const [h, i] = await pseudonymsOf(one.board, ['h', 'i']);
    await two.board.post(episode('A', 'j', 1));
    const { pseudonym: j } = await two.board.findWorker('j');

    expect(await pseudonymsOf(one.board, ['h', 'i', 'j'])).toEqual([h, i, j]);
    await two.board.eraseWorker(h);
    const [stranger, same] = await pseudonymsOf(one.board, ['h', 'i']);
    expect([stranger === h, same]).toEqual([false, i]);
  });
});
