import { expect, it } from 'vitest';
import { Analyses } from '../../src/board/leaderboard/analyses.ts';

it('counts the entries of a Map towards the size of the cache of results', async () => {
  let runs = 0;
  const analyses = new Analyses(async () => {
    runs++;
    return new Map(Array.from({ length: 100 }, (_, at) => [`13-${2000 + at}.00`, at]));
  }, 20_000);
  const request = { board: 'main', data: {}, sequence: 1, waiter: () => ({}), checkRateLimit() {} };
  const ask = (from) => analyses.ask(request, 'occupationCounts', { from });

  // Twenty such results take far more than 20 kB, so the last is kept and the first is not.
  for (let from = 1; from <= 20; from++) await ask(from);
  await ask(20);
  expect(runs).toBe(20);
  await ask(1);
  expect(runs).toBe(21);
});
