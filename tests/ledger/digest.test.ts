import { expect, it } from 'vitest';
import { digestOf } from '../../src/board/episodes/digest.ts';
import { postedEpisodeSchema } from '../../src/board/episodes/episode.ts';
import { startService } from '../support/service.ts';
import { runSql } from '../support/stores.ts';

const POSTED = [
  { id: 'least', agent: 'A', worker: 'h', score: 0 },
  { id: 'solo', agent: 'A', solo: true, task: 't', score: 81.5 },
  { id: 'nulls', agent: 'A', worker: 'h', solo: false, task: null, score: 0, effort: {}, metadata: {} },
  {
    id: 'full',
    agent: 'Orca “2”',
    worker: 'é',
    task: 't',
    score: 99.25,
    occupation: '13-2011.00',
    sector: '52',
    completedAt: '2026-03-01T10:00:00+02:00',
    effort: { rounds: 2, minutes: 1.5, tokens: 900, costUsd: 0.25, utility: [0, 99.25] },
    metadata: { z: [{ b: 1, a: null }], a: 'x' },
  },
];

/** What the first release stored for each. Retries and second imports depend on them. */
const RELEASED = {
  least: 'f3ee6aca73843d69049a3361b33b69e8',
  solo: 'a39b14a6fa02ac229bfbfed2083ebbee',
  nulls: 'f3ee6aca73843d69049a3361b33b69e8',
  full: 'b76e1502bf0447a2a3b32761b9d3679b',
};

it('stores the digests that the first release stored', async () => {
  const { board, db } = await startService();
  await board.post(POSTED);
  const rows = await runSql(db, 'select id, digest from private_episodes');
  expect(Object.fromEntries(rows.map(({ id, digest }) => [id, digest]))).toEqual(RELEASED);
});

it.each([undefined, null])('a new field that is %s leaves every digest alone', (absent) => {
  for (const posted of POSTED) {
    expect(digestOf({ ...postedEpisodeSchema.parse(posted), suite: absent })).toBe(RELEASED[posted.id]);
  }
});

it('a new field that has a value takes part, by its name and whatever the order of keys', () => {
  const digestWith = (more) => digestOf({ ...POSTED[0], ...more });
  const variants = [{}, { suite: 'a' }, { suite: 'b' }, { trial: 'a' }, { suite: '' }, { suite: 0 }, { suite: false }];
  expect(new Set(variants.map(digestWith)).size).toBe(variants.length);
  expect(digestWith({ suite: { a: 1, b: 2 }, trial: 1 })).toBe(digestWith({ trial: 1, suite: { b: 2, a: 1 } }));
});

it('every field of the schema takes part, but for the id and solo, which the worker implies', () => {
  const ignored = Object.keys(postedEpisodeSchema.shape).filter(
    (field) => digestOf({ ...POSTED[0], [field]: { changed: true } }) === RELEASED.least,
  );
  expect(ignored).toEqual(['id', 'solo']);
});
