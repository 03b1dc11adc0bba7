import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/board/limits.ts';
import { OCCUPATION_GROUPS } from '../../src/occupations/groups.ts';
import { episode, refusalOf, startService } from '../support/service.ts';
import { expectRatings, PAPER, textbookFilter } from '../support/textbook.ts';

const [ACCOUNTANT, ANALYST, ANY_BUSINESS, LAWYER] = ['13-2011.00', '13-2051.00', '13-0000.00', '23-1011.00'];

/** Synthetic episodes in one occupation: each agent plays `rounds` times, within 3 points of its mean. */
const played = (occupation, rounds, means) =>
  Object.entries(means).flatMap(([agent, mean], place) =>
    Array.from({ length: rounds }, (_, round) =>
      episode(agent, `w${round % 5}`, mean - 3 + ((3 * round + 2 * place) % 7), {
        occupation,
        task: `${occupation}-${round % 2}`,
        sector: round % 2 ? '52' : '54',
      }),
    ),
  );

/** A is far the best in business, and B and C are level in law. */
const EPISODES = [
  ...played(LAWYER, 14, { A: 40, B: 70, C: 70 }),
  ...played(ANALYST, 6, { A: 85, B: 55 }),
  ...played(ACCOUNTANT, 30, { A: 85, B: 55, C: 45 }),
  ...played(ANY_BUSINESS, 2, { A: 85 }),
  ...played(undefined, 3, { A: 50 }),
];

async function filledService() {
  const service = await startService();
  await service.board.post(EPISODES);
  return service;
}

const codesOf = ({ occupations }) => occupations.map(({ code }) => code);

describe('agents by occupation', () => {
  it('lists the groups that have episodes, largest first, with who leads and whether that is real', async () => {
    const { visitor } = await filledService();
    expect(await visitor.occupations()).toMatchObject({
      total: 2,
      withoutOccupation: 3,
      occupations: [
        {
          code: '13',
          title: 'Business and Financial Operations',
          episodes: 104,
          members: 2,
          verdict: { kind: 'clear', leader: 'A' },
          entries: [
            { id: 'A', n: 38, provisional: false },
            { id: 'B', n: 36 },
            { id: 'C', n: 30 },
          ],
        },
        {
          code: '23',
          episodes: 42,
          verdict: { kind: 'tied' },
          entries: [{}, {}, { id: 'A', n: 14, provisional: true }],
        },
      ],
    });
  });

  it('goes down to single occupations, each rated on its own episodes', async () => {
    const { visitor } = await filledService();
    const answer = await visitor.occupations({ occupation: '13', ...PAPER });
    expect(codesOf(answer)).toEqual(['13', ACCOUNTANT, ANALYST]);
    expect(answer.occupations[1]).toMatchObject({ title: 'Accountants and Auditors', members: 0, verdict: null });
    for (const row of answer.occupations)
      expectRatings(row, textbookFilter(EPISODES.filter(({ occupation }) => occupation?.startsWith(row.code))).agents);
    expect(codesOf(await visitor.occupations({ occupation: ANALYST }))).toEqual([ANALYST]);
    expect(codesOf(await visitor.occupations({ occupation: '29' }))).toEqual([]);
  });

  it.each([{}, { occupation: '13' }, { sector: '52' }, { asOf: 50 }, PAPER])(
    'has the very figures of each filtered leaderboard, given %j',
    async (slice) => {
      const { visitor, board } = await filledService();
      await board.putAgent('A', { name: 'Alder' });
      await board.void(60, 'A duplicate');
      const { occupations } = await visitor.occupations(slice);
      expect(occupations.length).toBeGreaterThan(1);
      for (const { code, entries, episodes, ranked, verdict, warnings } of occupations) {
        const filtered = await visitor.leaderboard({ ...slice, occupation: code, include: ['confidence'] });
        expect(filtered).toMatchObject({ entries, episodes, total: ranked, warnings });
        expect(verdict).toEqual(slice === PAPER ? null : filtered.confidence.verdict);
      }
    },
  );

  it('stays as it was at a release', async () => {
    const { visitor, board } = await filledService();
    const [{ occupations }, { entries }] = [await visitor.occupations(), await visitor.cost()];
    await board.createRelease({ name: 'v1' });
    await board.post(played(LAWYER, 30, { D: 95 }));
    await board.putAgent('A', { name: 'Alder' });
    expect((await visitor.occupations({ release: 'v1' })).occupations).toEqual(occupations);
    expect((await visitor.cost({ release: 'v1' })).entries).toEqual(entries);
  });

  it('lists the first few agents, and one that is followed wherever it ranks', async () => {
    const { visitor } = await filledService();
    const ranksOf = async (agent) =>
      (await visitor.occupations({ occupation: '13', top: 1, agent })).occupations.map(({ entries }) =>
        entries.map(({ id, rank }) => `${rank} ${id}`),
      );
    expect(await ranksOf('C')).toEqual([['1 A', '3 C'], ['1 A', '3 C'], ['1 A']]);
    expect(await ranksOf('A')).toEqual([['1 A'], ['1 A'], ['1 A']]);
    expect((await refusalOf(ranksOf('nobody'))).status).toBe(404);
  });

  it.each([
    ['Senior acountant', 'Accountants and Auditors', [ACCOUNTANT, '13']],
    ['attorney', 'Lawyers', [LAWYER, '23']],
    ['13-2051', 'Financial and Investment Analysts', [ANALYST, '13']],
    ['compliance officer', 'Compliance Officers', ['13']],
    ['pharmacist', 'Pharmacists', []],
    ['zzz', undefined, []],
  ])('finds the job title "%s", or else its group', async (search, closest, codes) => {
    const { visitor } = await filledService();
    const answer = await visitor.occupations({ search });
    expect([answer.closest?.title, codesOf(answer)]).toEqual([closest, codes]);
  });

  it('counts long lists as a costly read, even when their fits are cached', async () => {
    const { visitor } = await filledService();
    const ask = (top) => visitor.occupations({ top, ...PAPER });
    for (let read = 1; read <= LIMITS.costlyReadsPerMinute; read++) await ask(10 + read);
    expect((await refusalOf(ask(2_000))).status).toBe(429);
    expect((await ask(10)).total).toBe(2);
  });

  it('gives a visitor every group as one costly read, and pages through many occupations', async () => {
    const { visitor, board } = await startService();
    const codes = [
      ...[...OCCUPATION_GROUPS.keys()].map((group) => `${group}-1011.00`),
      ...Array.from({ length: 39 }, (_, index) => `51-${2000 + index}.00`),
    ];
    await board.post(codes.flatMap((code) => played(code, 2, { A: 60, B: 50 })));
    // Were each fit to count, these would pass the limit.
    for (let day = 1; 23 * (day - 1) <= LIMITS.costlyReadsPerMinute; day++)
      expect((await visitor.occupations({ from: `2000-01-0${day}`, ...PAPER })).occupations).toHaveLength(23);

    const pages = [0, 25].map((offset) => visitor.occupations({ occupation: '51', offset, ...PAPER }));
    expect((await Promise.all(pages)).flatMap(codesOf)).toEqual([
      '51',
      ...codes.filter((code) => code.startsWith('51')),
    ]);
    expect((await refusalOf(visitor.occupations({ limit: 26 }))).status).toBe(422);
  });
});
