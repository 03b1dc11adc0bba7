import { describe, expect, it } from 'vitest';
import { episode, MAIN, refusalOf, startService } from '../support/service.ts';

/** Synthetic: A is ahead of B, and B of C. Entries 2 to 46. */
const EPISODES = Array.from({ length: 45 }, (_, index) =>
  episode('ABC'[index % 3], `w${index % 7}`, [70, 58, 45][index % 3] + ((index * 37) % 23), {
    task: `t${index % 4}`,
    occupation: index % 2 ? '13-2011.00' : '15-1252.00',
    completedAt: '2026-03-01',
    effort: { costUsd: 0.1 + (index % 5), minutes: 10 + index },
  }),
);

async function filledService(options) {
  const service = await startService(options);
  await service.board.post(EPISODES);
  return service;
}

describe('making a release', () => {
  it('names the last entry, or an earlier one by sequence or time', async () => {
    const { board, visitor, clock } = await filledService();
    const { hash } = await visitor.leaderboard();
    expect(await board.createRelease({ name: 'v1.0', notes: '# First' })).toMatchObject({
      name: 'v1.0',
      board: 'main',
      title: 'Human–agent teams',
      notes: '# First',
      recordedAt: '2026-06-01T00:00:00.000Z',
      sequence: 46,
      hash,
      entry: { sequence: 47, hash: (await visitor.leaderboard()).hash },
      episodes: 45,
      ranked: 3,
      changes: null,
      url: 'http://localhost/releases/main/v1.0',
    });

    clock.time += 60_000;
    await board.post(episode('A', 'w0', 80));
    await board.createRelease({ name: 'early', asOf: 10 });
    await board.createRelease({ name: 'by-time', asOf: '2026-06-01T00:00:30Z' });
    expect((await visitor.releases()).map(({ name, sequence }) => [name, sequence])).toEqual([
      ['by-time', 47],
      ['v1.0', 46],
      ['early', 10],
    ]);
  });

  it('is done once, however often and from however many requests it is repeated', async () => {
    const { board, call, key } = await filledService();
    const create = (more) => call('POST', `${MAIN}/releases`, { key, body: { name: 'v1', notes: 'Hello', ...more } });
    const answers = [...(await Promise.all([create(), create(), create()])), await create()];
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 200, 201]);
    expect(new Set(answers.map(({ text }) => text)).size).toBe(1);

    await board.post(episode('A', 'w0', 80));
    expect(await create({ asOf: 46 })).toMatchObject({ status: 200, text: answers[0].text });
    expect((await board.leaderboard()).sequence).toBe(48);
  });

  it('never gives a name a second meaning', async () => {
    const { board } = await filledService();
    await board.createRelease({ name: 'v1' });
    for (const other of [{ name: 'V1' }, { notes: 'Other' }, { authors: ['Other'] }, { asOf: 20 }])
      expect(await refusalOf(board.createRelease({ name: 'v1', ...other }))).toMatchObject({ status: 409 });
    await board.post(episode('A', 'w0', 80));
    expect((await refusalOf(board.createRelease({ name: 'v1' }))).detail).toContain('already a release, of entry 46');
    expect(await board.releases()).toHaveLength(1);
  });
});
