import { describe, expect, it } from 'vitest';
import { CollabSkill } from '../../../src/index.ts';
import { randomIndex, seededRandom } from '../../../src/rating/random.ts';
import { cli, cliJson, serveForTest } from '../../support/cli.ts';
import { dataFolder } from '../../support/prerequisites.ts';
import { dataPath, realEpisodes, referenceJson } from '../../support/real-data.ts';
import { scratchPath } from '../../support/scratch.ts';
import { startService, workersByPostedId } from '../../support/service.ts';
import { expectRatings, PAPER } from '../../support/textbook.ts';

const TOLERANCE = 1e-6;

function shuffled(items, seed) {
  const random = seededRandom(seed);
  const rest = [...items];
  return items.map(() => rest.splice(randomIndex(random, rest.length), 1)[0]);
}

async function expectBoard(board, reference) {
  expectRatings(await board.leaderboard(PAPER), reference.agents, TOLERANCE);
  expectRatings(await workersByPostedId(board), reference.workers, TOLERANCE);
}

describe.skipIf(!dataFolder)('against a dense inverse in NumPy', () => {
  it.each(['checkmate/episodes', 'halie/crossword', 'insteval/episodes'])('%s by file, both sides', async (name) => {
    for (const of of ['agents', 'workers']) {
      expectRatings(
        await cliJson(['rank', dataPath(`${name}.csv`), '--of', of, '--model', 'collabskill']),
        referenceJson(`${name}.collabskill.json`)[of],
        TOLERANCE,
      );
    }
  });

  it.each(['checkmate/episodes', 'halie/crossword'])(
    '%s by single posts in any order, and after a restart',
    async (name) => {
      const reference = referenceJson(`${name}.collabskill.json`);
      for (const seed of [1, 2]) {
        const { board, db, stop } = await startService();
        const filter = new CollabSkill();
        for (const episode of shuffled(realEpisodes(`${name}.csv`), seed)) {
          filter.add(episode);
          await board.post(episode);
          await board.leaderboard();
        }
        for (const of of ['agents', 'workers']) expectRatings(filter.leaderboard({ of }), reference[of], TOLERANCE);
        await expectBoard(board, reference);
        await stop();
        await expectBoard((await startService({ db })).board, reference);
      }
    },
  );

  it('insteval/episodes in any order, the last by single posts, and after a restart', async () => {
    const reference = referenceJson('insteval/episodes.collabskill.json');
    const episodes = shuffled(realEpisodes('insteval/episodes.csv'), 1);
    const singles = episodes.splice(-150);
    const { board, stop, db, key } = await serveForTest(scratchPath('test.db'));
    while (episodes.length > 0) await board.post(episodes.splice(0, 10_000));
    for (const episode of singles) {
      await board.leaderboard({ limit: 1 });
      await board.post(episode);
    }
    await expectBoard(board, reference);
    await stop();
    await expectBoard((await serveForTest(db, { key })).board, reference);
  });

  it("HALIE's own file ranks as its converted copy does", async () => {
    const args = [
      'rank',
      dataPath('halie/original/crossword_accuracies.csv'),
      '--column',
      'score=letter_accuracy',
      '--scale',
      '0:1',
      '--model',
      'collabskill',
    ];
    // The converted scores are rounded to two decimals.
    expectRatings(await cliJson(args), referenceJson('halie/crossword.collabskill.json').agents, 0.005);
    expect((await cli(args)).stdout).toMatch(/1 +InstructDavinci +56\.7\d +57\.21 +0\.16/);
  });

  it('a study in which no worker returns has one group for each agent', async () => {
    expect((await cliJson(['rank', dataPath('halie/qa-quizzes.csv')])).warnings[0].groups).toHaveLength(4);
  });
});
