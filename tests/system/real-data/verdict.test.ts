import { expect, it } from 'vitest';
import { dataFolder } from '../../support/prerequisites.ts';
import { realEpisodes } from '../../support/real-data.ts';
import { startService } from '../../support/service.ts';

it.skipIf(!dataFolder)("HALIE's crosswords get one verdict on the front page and under robustness", async () => {
  const { board, visitor } = await startService();
  await board.post(realEpisodes('halie/crossword.csv'));
  const front = await visitor.leaderboard({ include: ['confidence'] });
  const { robustness } = await visitor.leaderboard({ include: ['robustness'] });

  expect(front.confidence.verdict).toMatchObject({ kind: 'tied', leader: front.entries[0].id });
  expect(robustness.verdict).toEqual(front.confidence.verdict);
  expect(robustness.agents.map(({ id }) => id)).toEqual(front.entries.map(({ id }) => id));
  expect(robustness.bootstrap.agents[0].firstShare).toBeLessThan(0.95);
  expect(robustness.warnings).toEqual(front.warnings);
});
