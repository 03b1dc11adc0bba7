import { expect, it } from 'vitest';
import { edit, FINISH, REMOTE_TRIP } from '../../support/live.ts';
import { startLive } from './start-live.ts';

const WAITS = { state: 'unscored', score: null, episode: null, problem: expect.stringContaining('--live-judge') };
const ZERO = { state: 'scored', score: 0 };
const PROSE = 'We drive to Brinmoor.';

it.each([
  ["a person's prose", { person: PROSE }, WAITS],
  ["a person's prose that the agent keeps", { person: PROSE, agent: `\n${PROSE}` }, WAITS],
  ["an agent's prose", { agent: PROSE }, ZERO],
  ["an agent's prose that the person adds to", { agent: PROSE, person: `${PROSE}\nFine.` }, ZERO],
])('with no model to read it, settles %s', async (_, drafts, outcome) => {
  const { begin, live } = await startLive();
  const session = await begin(REMOTE_TRIP);
  for (const [seat, text] of Object.entries(drafts)) expect(await session[seat].act(edit(text))).toEqual({ ok: true });
  await session.person.act(FINISH);
  await session.person.following;
  expect(await live.score(session.id)).toMatchObject(outcome);
});
