import fc from 'fast-check';
import { expect, it } from 'vitest';
import { holdsFor, madeOf, spoilt, withTypo } from '../support/properties.ts';
import { episode, MAIN, startService } from '../support/service.ts';

it('a query is answered, or refused by the name of its field', async () => {
  const { board, call } = await startService();
  await board.post(episode('A', 'h', 1));
  const fields = {
    leaderboard: ['limit', 'offset', 'include', 'pairs', 'asOf', 'occupation', 'sector', 'from', 'search'],
    episodes: ['limit', 'after', 'status', 'agent', 'to'],
  };
  const field = fc.constantFrom(
    ...Object.entries(fields).flatMap(([route, names]) => names.map((name) => [route, name])),
  );
  const value = fc.array(fc.constantFrom(...'019-.,e %\0', '13', '2026-06-01', '99999999999', 'true'), {
    maxLength: 3,
  });
  await holdsFor(100, field, value, async ([route, name], pieces) => {
    const { status, json } = await call('GET', `${MAIN}/${route}?${new URLSearchParams({ [name]: pieces.join('') })}`);
    if (status !== 200)
      expect([status, json.detail]).toEqual([expect.toBeOneOf([404, 422]), expect.stringContaining(name)]);
  });
});

it('a cursor leads through every episode once, at any size of page', async () => {
  const { board } = await startService();
  const scores = [1, 2, 3, 4, 5, 6, 7];
  await board.post(scores.map((score) => episode('A', 'h', score)));
  await holdsFor(10, fc.integer({ min: 1, max: 8 }), async (limit) => {
    const seen = [];
    for (let after: number | null | undefined; after !== null; ) {
      const { episodes, next } = await board.episodes({ limit, after });
      seen.push(...episodes.map(({ score }) => score));
      after = next;
    }
    expect(seen.toSorted()).toEqual(scores);
  });
});

it('only the key itself, after "Bearer" in any letter case, opens a door', async () => {
  const { call, key } = await startService();
  const scheme = fc.oneof(fc.mixedCase(fc.constant('bearer')), fc.constantFrom('Basic', 'Bearer:'));
  const token = fc.constantFrom(key, key.slice(0, -1), `${key} x`, key.toUpperCase());
  await holdsFor(50, scheme, fc.constantFrom('', ' ', '  '), token, async (word, gap, given) => {
    const { status } = await call('GET', '/api/v1/keys', { headers: { authorization: word + gap + given } });
    expect(status).toBe(word.toLowerCase() === 'bearer' && gap && given === key ? 200 : 401);
  });
});

it("a request's id comes back only if it is safe to log", async () => {
  const { call } = await startService();
  await holdsFor(
    50,
    fc.stringMatching(/^[a-z\d=:.-]{1,20}$/),
    madeOf('" <\\').map((text) => text.slice(0, 1)),
    async (safe, odd) => {
      const given = `${safe}${odd}x`;
      const { headers } = await call('GET', MAIN, { headers: { 'x-request-id': given } });
      expect(headers.get('x-request-id') === given).toBe(odd === '');
    },
  );
});

it('a damaged body is taken or refused, and never fails the service', async () => {
  const { call, key } = await startService();
  const good = [
    episode('A', 'h', 1, { sector: '52', completedAt: '2026-03-01', effort: { utility: [1] }, metadata: { a: 1 } }),
  ];
  await holdsFor(100, fc.oneof(spoilt(good), withTypo(JSON.stringify(good))), async (body) => {
    expect((await call('POST', `${MAIN}/episodes?dryRun=true`, { key, body })).status).toBeOneOf([200, 400, 422]);
  });
});
