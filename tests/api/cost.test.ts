import { describe, expect, it } from 'vitest';
import { randomIndex, seededRandom } from '../../src/rating/random.ts';
import { episode, refusalOf, startService } from '../support/service.ts';
import { expectRatings, PAPER, textbookFilter } from '../support/textbook.ts';

const byId = ({ entries }, measure) => Object.fromEntries(entries.map((entry) => [entry.id, entry[measure]]));

describe('cost and time', () => {
  it('averages each measure over the rated episodes that carry it, and tells free from unknown', async () => {
    const { board, visitor, addVendor } = await startService();
    const { episodes, sequence } = await board.post([
      episode('A', 'h', 80, { sector: '52', effort: { costUsd: 1, minutes: 10, tokens: 3_000 } }),
      episode('A', 'i', 80, { effort: { costUsd: 2 } }),
      episode('A', 'h', 80),
      episode('A', 'i', 80, { effort: { costUsd: 9 } }),
      episode('A', undefined, 80, { solo: true, task: 't', effort: { costUsd: 500 } }),
      episode('free', 'h', 50, { effort: { costUsd: 0 } }),
      episode('silent', 'h', 60),
    ]);
    await board.void(episodes[3].number, 'A duplicate');
    const vendor = await addVendor('Acme', ['V']);
    const posted = await vendor.board.post([7, 70].map((minutes) => episode('V', 'h', 10, { effort: { minutes } })));
    await board.accept(posted.episodes[0].number);

    const answer = await visitor.cost();
    expect(byId(answer, 'costUsd')).toEqual({
      A: { n: 2, mean: 1.5, frontier: true },
      free: { n: 1, mean: 0, frontier: true },
      silent: null,
      V: null,
    });
    expect(byId(answer, 'minutes')).toMatchObject({ A: { n: 1, mean: 10 }, V: { n: 1, mean: 7 }, free: null });
    expect(byId(answer, 'tokens').A).toMatchObject({ n: 1, mean: 3_000 });
    expect(byId(answer, 'selfReported')).toMatchObject({ A: 0, V: 1 });
    expect(byId(await visitor.cost({ asOf: sequence }), 'costUsd').A).toMatchObject({ n: 3, mean: 4 });
    expect(byId(await visitor.cost({ sector: '52' }), 'costUsd')).toEqual({ A: { n: 1, mean: 1, frontier: true } });
  });

  it.each([1, 2, 3])('puts on the frontier the agents that no other beats on both counts (seed %i)', async (seed) => {
    const { board, visitor } = await startService();
    const random = seededRandom(seed);
    // With one worker for all, ratings are in the order of the scores. So few values make for many ties.
    const agents = Array.from({ length: 25 }, (_, index) => {
      const costUsd = randomIndex(random, 5);
      return { id: `a${index}`, costUsd, score: 10 * (costUsd + randomIndex(random, 4)) };
    });
    const episodes = agents.map(({ id, score, costUsd }) => episode(id, 'h', score, { effort: { costUsd } }));
    await board.post(episodes);

    const beats = (a, b) =>
      a.score >= b.score && a.costUsd <= b.costUsd && (a.score > b.score || a.costUsd < b.costUsd);
    const unbeaten = agents.filter((agent) => !agents.some((other) => beats(other, agent))).map(({ id }) => id);
    const answer = await visitor.cost(PAPER);
    expectRatings(answer, textbookFilter(episodes).agents);
    expect(answer.entries.flatMap(({ id, costUsd }) => (costUsd.frontier ? id : [])).sort()).toEqual(unbeaten.sort());
  });

  it.each([{}, { occupation: '23' }, { asOf: 20, ...PAPER }])(
    "has the leaderboard's entries, given %j",
    async (slice) => {
      const { board, visitor } = await startService();
      await board.post(
        Array.from({ length: 40 }, (_, index) =>
          episode('ABC'[index % 3], `w${index % 5}`, (index * 37) % 101, {
            occupation: index % 2 ? '23-1011' : '13-2011',
          }),
        ),
      );
      const { entries, hash, model } = await visitor.leaderboard(slice);
      expect(await visitor.cost(slice)).toMatchObject({ entries, hash, model });
    },
  );

  it('is empty on an empty board, and names a bad filter', async () => {
    const { visitor } = await startService();
    expect(await visitor.cost()).toMatchObject({ episodes: 0, entries: [] });
    expect((await refusalOf(visitor.cost({ sector: '99' }))).detail).toContain('NAICS');
  });
});
