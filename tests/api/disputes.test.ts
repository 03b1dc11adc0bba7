import { describe, expect, it } from 'vitest';
import { verifyLedger } from '../../src/board/ledger/verify.ts';
import { LIMITS } from '../../src/board/limits.ts';
import { episode, refusalOf, startService } from '../support/service.ts';
import { failWrites, runSql } from '../support/stores.ts';

/** The operator has posted episodes of Acme's agent V, each scoring 40. */
async function start(episodes = 3) {
  const service = await startService();
  const [acme, rival] = [await service.addVendor('Acme'), await service.addVendor('Rival', ['R'])];
  await service.board.putAgent('V', { vendor: 'Acme' });
  const receipt = await service.board.post(Array.from({ length: episodes }, (_, at) => episode('V', `w${at}`, 40)));
  return { ...service, acme: acme.board, rival: rival.board, numbers: receipt.episodes.map(({ number }) => number) };
}

const REGRADE = { action: 'regrade', score: 70, reason: 'A criterion was missed' };
const VOID = { action: 'void', reason: 'Wrong file' };
const UPHOLD = { action: 'uphold', reason: 'Graded as the rubric says' };

describe('a dispute', () => {
  it('is regraded, voided or upheld with a public reason, and counted', async () => {
    const { acme, board, visitor, numbers } = await start();
    const counts = async () => (await visitor.disputes()).counts;
    expect(await counts()).toEqual({ open: 0, regraded: 0, voided: 0, upheld: 0 });
    const disputes = [];
    for (const number of numbers) disputes.push(await acme.dispute(number, 'Too low'));
    expect([(await counts()).open, (await visitor.agent('V')).rating.n]).toEqual([3, 3]);

    for (const [at, decision] of [REGRADE, VOID, UPHOLD].entries())
      await board.settleDispute(disputes[at].id, decision);
    expect(await visitor.disputes()).toMatchObject({
      counts: { open: 0, regraded: 1, voided: 1, upheld: 1 },
      disputes: [
        { episode: numbers[2], status: 'upheld', settlement: { reason: UPHOLD.reason, score: 40 } },
        { episode: numbers[1], status: 'voided', settlement: { reason: VOID.reason } },
        { episode: numbers[0], status: 'regraded', settlement: { reason: REGRADE.reason, score: 70 } },
      ],
    });
    expect((await visitor.episodes()).episodes).toMatchObject([
      { score: 70, revisions: [{ type: 'regrade', reason: REGRADE.reason }] },
      { status: 'voided', revisions: [{ type: 'void', reason: VOID.reason }] },
      { score: 40, status: 'counted', revisions: [] },
    ]);
    expect((await visitor.agent('V')).rating).toMatchObject({ n: 2, meanScore: 55 });
    const { state } = await verifyLedger((await (await visitor.exportLedger()).text()).split('\n'));
    expect(state.rated).toBe(2);
  });

  it('is filtered and paged, and shown as it stood at an earlier entry', async () => {
    const { acme, board, visitor, numbers } = await start();
    const { sequence: before } = await board.leaderboard();
    const [first] = [await acme.dispute(numbers[0], 'Too low'), await acme.dispute(numbers[1], 'Too low')];
    const { sequence: during } = await board.post(episode('V', 'h', 1));
    await board.settleDispute(first.id, REGRADE);

    const listed = async (query) =>
      (await visitor.disputes(query)).disputes.map(({ episode, status }) => [episode, status]);
    expect(await listed({ asOf: before })).toEqual([]);
    expect(await listed({ asOf: during, status: 'open', offset: 1 })).toEqual([[numbers[0], 'open']]);
    expect(await visitor.disputes({ asOf: during })).toMatchObject({ counts: { open: 2, regraded: 0 } });
    expect(await listed({ asOf: during + 1, episode: numbers[0] })).toEqual([[numbers[0], 'regraded']]);
    expect(await listed({ status: 'open', agent: 'V', vendor: 'Acme' })).toEqual([[numbers[1], 'open']]);
    expect([await listed({ vendor: 'Rival' }), await listed({ agent: 'R' })]).toEqual([[], []]);
  });

  it("comes only from the agent's vendor, about an episode that can still change", async () => {
    const { acme, rival, board, numbers } = await start();
    const [{ number: unowned }] = (await board.post(episode('A', 'h', 1))).episodes;
    await board.void(numbers[1], 'Wrong file');
    const statusOf = async (client, number) => (await refusalOf(client.dispute(number, 'Too low'))).status;
    expect([await statusOf(rival, numbers[0]), await statusOf(acme, unowned)]).toEqual([403, 403]);
    expect([await statusOf(acme, 1), await statusOf(acme, 999)]).toEqual([404, 404]);
    expect([await statusOf(acme, numbers[1]), await statusOf(board, unowned)]).toEqual([409, 409]);
    expect((await board.disputes()).disputes).toEqual([]);
  });

  it("keeps its vendor's words from the public and from rivals, and loses them with the worker", async () => {
    const { acme, rival, board, visitor, operator, numbers, db } = await start();
    await acme.dispute(numbers[0], 'MARKED gave up');
    await acme.dispute(numbers[1], 'Too low');
    const reasons = async (client) => (await client.disputes()).disputes.map(({ reason }) => reason);
    for (const party of [acme, board]) expect(await reasons(party)).toEqual(['Too low', 'MARKED gave up']);
    for (const other of [visitor, rival]) expect(await reasons(other)).toEqual([undefined, undefined]);
    expect(await (await visitor.exportLedger()).text()).not.toContain('MARKED');

    await operator.call('POST /api/v1/erasures', { body: { id: 'w0' } });
    expect(await reasons(board)).toEqual(['Too low', undefined]);
    expect(JSON.stringify(await runSql(db, 'select * from disputes'))).not.toContain('MARKED');
  });

  it('is opened once, and again only after the score has changed', async () => {
    const { acme, board, numbers } = await start();
    const open = (reason) => acme.dispute(numbers[0], reason);
    const [first, repeat] = await Promise.all([open('Too low'), open('Too low')]);
    expect([repeat.id, (await refusalOf(open('Really'))).status]).toEqual([first.id, 409]);
    await board.settleDispute(first.id, REGRADE);
    expect([(await open('Too low')).id, (await refusalOf(open('Still'))).status]).toEqual([first.id, 409]);

    await board.regrade(numbers[0], 10, 'Second thoughts');
    expect(await open('Too low')).toMatchObject({ status: 'open' });
    // A late repeat of the first decision must neither regrade again nor settle the new dispute.
    await board.settleDispute(first.id, REGRADE);
    expect([(await board.episode(numbers[0])).score, (await board.disputes()).counts.open]).toEqual([10, 1]);
  });

  it('counts against a limit while it is open', async () => {
    const { acme, board, numbers } = await start(LIMITS.openDisputesPerVendor + 1);
    const [last, ...others] = numbers;
    for (const number of others) await acme.dispute(number, 'Too low');
    expect((await refusalOf(acme.dispute(last, 'Too low'))).detail).toContain('100 open disputes');
    await board.settleDispute((await board.disputes()).disputes[0].id, UPHOLD);
    await acme.dispute(last, 'Too low');
  });
});

describe('settling', () => {
  it('lets one of two operators win, and the episode agrees with the outcome', async () => {
    const { acme, board, numbers, db } = await start();
    const other = (await startService({ db })).board;
    for (const [at, decisions] of [
      [UPHOLD, VOID],
      [VOID, UPHOLD],
      [REGRADE, VOID],
    ].entries()) {
      const { id } = await acme.dispute(numbers[at], 'Too low');
      const outcomes = await Promise.allSettled(
        [board, other].map((client, side) => client.settleDispute(id, decisions[side])),
      );
      expect(outcomes.map(({ reason }) => reason?.status ?? 200).sort()).toEqual([200, 409]);
      const [{ status }] = (await board.disputes({ episode: numbers[at] })).disputes;
      const { revisions } = await board.episode(numbers[at]);
      expect(revisions.map(({ type }) => type)).toEqual(
        { upheld: [], voided: ['void'], regraded: ['regrade'] }[status],
      );
    }
  });

  it('changes no score if it is cut off, and can then be done again', async () => {
    const { acme, board, numbers, db } = await start();
    const { id } = await acme.dispute(numbers[0], 'Too low');
    const mend = await failWrites(db, 'update on disputes');
    await refusalOf(board.settleDispute(id, REGRADE));
    expect((await board.episode(numbers[0])).score).toBe(40);
    await mend();
    await board.settleDispute(id, REGRADE);
    expect((await board.episode(numbers[0])).revisions).toHaveLength(1);
  });

  it('says what really became of the episode', async () => {
    const { acme, board, numbers } = await start();
    const disputes = [];
    for (const number of numbers) disputes.push((await acme.dispute(number, 'Too low')).id);
    await board.void(numbers[0], 'Wrong file');
    await board.regrade(numbers[1], 70, 'Graded again');

    expect((await refusalOf(board.settleDispute(disputes[0], UPHOLD))).status).toBe(409);
    expect(await board.settleDispute(disputes[0], VOID)).toMatchObject({ status: 'voided' });
    expect(await board.settleDispute(disputes[1], REGRADE)).toMatchObject({ status: 'regraded' });
    expect((await refusalOf(board.settleDispute(disputes[2], { ...REGRADE, score: 40 }))).errors).toMatchObject([
      { field: 'score' },
    ]);
  });

  it("does not reach another board's dispute", async () => {
    const { acme, operator, numbers } = await start();
    await operator.createBoard({ id: 'other' });
    const { id } = await acme.dispute(numbers[0], 'Too low');
    expect((await refusalOf(operator.board('other').settleDispute(id, UPHOLD))).status).toBe(404);
    expect((await operator.board('other').disputes()).disputes).toEqual([]);
  });
});
