import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SeatClient } from '../../src/client/index.ts';
import { FINISH, REMOTE_TRIP, say } from '../support/live.ts';
import { holdsFor } from '../support/properties.ts';
import { startService } from '../support/service.ts';
import { tokenIn } from '../support/study.ts';

it("a seat's link gives its service, session and token, under any path", () => {
  const word = fc.stringMatching(/^\w{1,12}$/);
  return holdsFor(
    100,
    fc.constantFrom('', '/live', '/a/b'),
    fc.constantFrom('', '?from=/mail'),
    word,
    word,
    async (path, query, session, token) => {
      const fetch = async (url, init) => Response.json([String(url), new Headers(init.headers).get('authorization')]);
      const seat = new SeatClient(` http://localhost${path}/live${query}#session=${session}&seat=${token}\n`, {
        fetch,
      });
      expect(await seat.summary()).toEqual([
        `http://localhost${path}/api/v1/live/sessions/${session}/seat`,
        `Bearer ${token}`,
      ]);
    },
  );
});

it('a stream goes on after any Last-Event-ID, and starts again if that is no index', async () => {
  const { operator, app, call } = await startService();
  const { id, person } = await operator.live.start(REMOTE_TRIP);
  const seat = new SeatClient(person, { fetch: (url, init) => app.request(url, init) });
  for (const action of [say('a'), say('b'), FINISH]) await seat.act(action, 0);
  await holdsFor(50, fc.oneof(fc.nat(6), fc.constantFrom('', 'x', '1.5', '-7', '1,2')), async (last) => {
    const headers = { 'last-event-id': String(last) };
    const { text } = await call('GET', `/api/v1/live/sessions/${id}/events`, { key: tokenIn(person), headers });
    const later = [0, 1, 2, 3, 4].filter((index) => typeof last === 'string' || index > last);
    expect(text.match(/(?<=^id: )\d+$/gm) ?? []).toEqual(later.map(String));
  });
});
