import fc from 'fast-check';
import { expect, it } from 'vitest';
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
