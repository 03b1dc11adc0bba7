import fc from 'fast-check';
import { expect, it } from 'vitest';
import { traceOwnEntries } from '../../src/board/leaderboard/jobs/own-entries.ts';
import { verifyLedger } from '../../src/board/ledger/verify.ts';
import { startService } from '../support/service.ts';
import { expectRatings, PAPER, textbookFilter } from '../support/textbook.ts';

const pick = (...values) => fc.constantFrom(...values);
const score = fc.nat(100);
const step = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({ kind: pick('post'), agent: pick('A', 'B', 'C'), worker: pick('h', 'i', 'j'), score }),
  },
  { weight: 2, arbitrary: fc.record({ kind: pick('vendor'), agent: pick('V'), worker: pick('h', 'i'), score }) },
  { weight: 5, arbitrary: fc.record({ kind: pick('accept', 'reject', 'void', 'regrade'), target: fc.nat(), score }) },
  fc.record({ kind: pick('parameters'), sigma0: pick(1, 5), mu0: pick(0, 30) }),
  { weight: 2, arbitrary: fc.record({ kind: pick('retry'), target: fc.nat(), isAltered: fc.boolean() }) },
  fc.record({ kind: pick('restart') }),
);

/** The statuses that each revision applies to, and the one that it leaves. */
const RULES = {
  accept: [['pending', 'counted'], 'counted'],
  reject: [['pending', 'rejected'], 'rejected'],
  void: [['pending', 'counted', 'voided'], 'voided'],
  regrade: [['pending', 'counted']],
};

it('after any history, every past board equals a dense solve, and effects add up to every move', async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 30 }), async (steps) => {
    let service = await startService();
    await service.board.update(PAPER);
    const { key } = await service.addVendor('Acme', ['V']);
    await service.board.putAgent('A');
    const episodes = [];
    let parameters = { mu0: 0, sigma0: 1 };
    const past = new Map();

    for (const [index, { kind, target, ...given }] of steps.entries()) {
      const { board } = service;
      if (kind === 'post' || kind === 'vendor') {
        const send = (changes) =>
          service
            .clientWith(kind === 'post' ? service.key : key)
            .board()
            .post({ id: `e${index}`, ...given, ...changes });
        const [{ number, status }] = (await send()).episodes;
        episodes.push({ ...given, worker: `${kind} ${given.worker}`, number, status, send });
      } else if (kind === 'parameters') {
        parameters = given;
        await board.update({ parameters });
      } else if (kind === 'restart') {
        await service.stop();
        service = await startService({ db: service.db });
      } else if (kind === 'retry' && episodes.length > 0) {
        const { number, send } = episodes[target % episodes.length];
        if (given.isAltered) await expect(send({ score: 0.5 })).rejects.toMatchObject({ status: 409 });
        else expect((await send()).episodes).toMatchObject([{ number, status: 'duplicate' }]);
      } else if (episodes.length > 0) {
        const chosen = episodes[target % episodes.length];
        const [allowed, status = chosen.status] = RULES[kind];
        const revision =
          kind === 'regrade' ? board.regrade(chosen.number, given.score, 'Why') : board[kind](chosen.number, 'Why');
        if (allowed.includes(chosen.status)) Object.assign(chosen, { status }, kind === 'regrade' && given);
        if (allowed.includes(chosen.status) && chosen.status === status)
          expect(await revision).toMatchObject({ status, score: chosen.score });
        else await expect(revision).rejects.toMatchObject({ status: 409 });
      }

      const expected = textbookFilter(
        episodes.filter(({ status }) => status === 'counted'),
        parameters,
      ).agents;
      const now = await service.visitor.leaderboard();
      expectRatings(now, expected);
      past.set(now.sequence, {
        expected,
        scoreOfA: expected.A ? expected.A.mu - 3 * expected.A.sigma : parameters.mu0 - 3 * parameters.sigma0,
      });
    }

    for (const [asOf, { expected }] of past) expectRatings(await service.board.leaderboard({ asOf }), expected);

    const [since] = past.keys();
    const { movement, hash } = await service.board.history('A', { since });
    const sums = { own: 0, others: 0 };
    for (const { sequence, effect, own } of movement.effects) {
      expect(effect).toBeCloseTo(past.get(sequence).scoreOfA - past.get(sequence - 1).scoreOfA, 7);
      sums[own ? 'own' : 'others'] += effect;
    }
    expect(movement.own).toBeCloseTo(sums.own, 7);
    expect(sums.own + sums.others).toBeCloseTo([...past.values()].at(-1).scoreOfA - past.get(since).scoreOfA, 7);

    const lines = (await (await service.board.exportLedger()).text()).split('\n');
    const { state } = await verifyLedger(lines);
    expect(state.head.hash).toBe(hash);

    // The way that a large board is traced.
    const { entries } = traceOwnEntries(state.data, state.head.sequence, state.agents.indexOf('A'), since);
    expect(entries).toHaveLength(movement.ownEntries);
    for (const { after, effect } of entries)
      expect(effect).toBeCloseTo(past.get(after.sequence).scoreOfA - past.get(after.sequence - 1).scoreOfA, 7);
    await service.stop();
  });
  await fc.assert(property, { seed: 2, numRuns: 20 });
});
