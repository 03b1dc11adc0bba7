import fc from 'fast-check';
import { expect, it } from 'vitest';
import { chainEvents } from '../../src/board/ledger/entry.ts';
import { verifyLedger } from '../../src/board/ledger/verify.ts';
import { holdsFor } from '../support/properties.ts';
import { episode, startService } from '../support/service.ts';

it('a ledger with any one character changed does not verify to its hash', async () => {
  const { board } = await startService();
  await board.post([episode('A', 'h', 3), episode('B', 'h', 4)]);
  await board.void(2, 'Copied');
  const { hash } = await board.leaderboard();
  const text = (await (await board.exportLedger()).text()).trimEnd();
  await holdsFor(300, fc.nat(text.length - 1), fc.constantFrom(...'07a"{},:'), async (at, character) => {
    fc.pre(text[at] !== character);
    const changed = `${text.slice(0, at)}${character}${text.slice(at + 1)}`;
    await expect(verifyLedger(changed.split('\n'), hash)).rejects.toMatchObject({ name: 'Refusal' });
  });
});

it.each([
  [{ name: 'V1' }, /already a release/],
  [{ asOf: 4 }, /past the last entry/],
  [{ asOf: 1 }, /nothing to release/],
  [{ name: '../v2' }, /name: must be/],
])('a ledger whose chain is whole does not verify with the release %j', async (fault, reason) => {
  const { board } = await startService();
  await board.post(episode('A', 'h', 3));
  const { entry, recordedAt } = await board.createRelease({ name: 'v1' });
  const lines = (await (await board.exportLedger()).text()).split('\n');
  const release = { type: 'release', name: 'v2', asOf: 3, title: 'Title', authors: ['Lab'] };
  const verifyWith = (event) => verifyLedger([...lines, ...chainEvents(entry, [event], recordedAt).lines]);
  expect((await verifyWith(release)).state.releases.map(({ name }) => name)).toEqual(['v1', 'v2']);
  await expect(verifyWith({ ...release, ...fault })).rejects.toThrow(reason);
});
