import { createHash } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { expect } from 'vitest';
import { randomIndex, seededRandom } from '../../src/rating/random.ts';
import { cliJson } from './cli.ts';
import { scratchFile } from './scratch.ts';

/** Writers that post batches of seeded episodes through failures, and remember what they were told. */
export function writeLoad() {
  const random = seededRandom(8);
  const batches = [];
  let isRunning = true;
  const writers = [];

  async function write(board, shareRetried) {
    while (isRunning) {
      const episodes = Array.from({ length: 1 + randomIndex(random, 8) }, (_, index) => ({
        id: `${batches.length}.${index}`,
        agent: `a${randomIndex(random, 4)}`,
        worker: `w${randomIndex(random, 6)}`,
        score: randomIndex(random, 101),
      }));
      const batch = { episodes };
      batches.push(batch);
      do {
        batch.receipt = await board()
          .post(episodes)
          .catch((error) => (error.status && error.status !== 503 ? Promise.reject(error) : setTimeout(20)));
      } while (!batch.receipt && isRunning && random() < shareRetried);
    }
  }

  const acknowledged = () => batches.filter(({ receipt }) => receipt).length;
  return {
    /** `board` gives the client to use now. Some batches are abandoned, so that a retry cannot hide a half-written one. */
    add: (board, count, shareRetried = 0.5) =>
      writers.push(...Array.from({ length: count }, () => write(board, shareRetried))),
    /** Resolves after so many more acknowledgements. */
    async progress(count) {
      const goal = acknowledged() + count;
      while (acknowledged() < goal) await Promise.race([setTimeout(2), ...writers]);
    },
    async finish() {
      isRunning = false;
      await Promise.all(writers);
      return batches;
    },
  };
}

export async function allEpisodes(board) {
  const episodes = [];
  for (let after = 0; after !== null; ) {
    const page = await board.episodes({ after, limit: 10_000 });
    episodes.push(...page.episodes);
    after = page.next;
  }
  return episodes;
}

/** Each acknowledged episode is there once, as its receipt said. No batch is half there, and the chain verifies. */
export async function expectNothingLost(board, batches) {
  const stored = await allEpisodes(board);
  const byId = new Map(stored.map((episode) => [episode.posted.id, episode]));
  expect(byId.size).toBe(stored.length);

  const isSound = ({ episodes, receipt }) =>
    (!receipt && episodes.every(({ id }) => !byId.has(id))) ||
    episodes.every(({ id, agent, worker, score }, index) => {
      const found = byId.get(id);
      const isAsPosted = found?.agent === agent && found.posted.worker === worker && found.score === score;
      return isAsPosted && (!receipt || receipt.episodes[index].number === found.number);
    });
  expect(batches.filter((batch) => !isSound(batch))).toEqual([]);

  const ledger = await (await board.exportLedger()).text();
  const hash = createHash('sha256').update(ledger.trimEnd().split('\n').at(-1)).digest('hex');
  expect(await board.leaderboard()).toMatchObject({ hash, episodes: stored.length });
  expect(await cliJson(['verify', scratchFile('ledger.jsonl', ledger)])).toMatchObject({ hash });
  return stored;
}
