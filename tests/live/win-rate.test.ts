import { expect, it } from 'vitest';
import { winRates } from '../../src/live/win-rate.ts';

const session = (agent, preferred, number, at) => ({
  id: String(at),
  task: 'travel-planning',
  case: number,
  agent,
  comparison: preferred && { preferred },
});

const listOf = (rows) => {
  const sessions = rows.map(([agent, preferred, number], at) => session(agent, preferred, number ?? at, at));
  return { list: async (limit, after = -1) => sessions.slice(Number(after) + 1).slice(0, limit) };
};

it('gives the Clopper–Pearson interval for different cases, from every page of sessions', async () => {
  const choices = [...Array(7).fill(['a', 'team']), ...Array(3).fill(['a', 'autonomous'])];
  const { all } = await winRates(listOf([...Array(395).fill(['a']), ...choices]));
  // The textbook interval for 7 of 10.
  expect(all).toEqual({
    team: 7,
    tie: 0,
    autonomous: 3,
    winRate: 0.7,
    interval: [expect.closeTo(0.3475, 4), expect.closeTo(0.9333, 4)],
  });
});

it('counts a tie as half a win, and the repeats of a case as one observation', async () => {
  const { agents } = await winRates(listOf([['a', 'tie'], ['a', 'autonomous'], ...Array(20).fill(['b', 'team', 99])]));
  expect(agents).toMatchObject([
    // That for 1 of 1.
    { agent: 'b', winRate: 1, interval: [expect.closeTo(0.025, 4), 1] },
    { agent: 'a', winRate: 0.25 },
  ]);
});
