import fc from 'fast-check';
import { expect, it } from 'vitest';
import { BoardState } from '../../../src/board/ledger/board-state.ts';
import { Snapshots } from '../../../src/board/ledger/snapshots.ts';
import { verifyLedger } from '../../../src/board/ledger/verify.ts';
import { holdsFor } from '../../support/properties.ts';
import { episode, startService } from '../../support/service.ts';

function contentOf(state) {
  const filled = Object.values(state.columns).map((column) => column.slice(0, state.head.sequence + 1).join());
  return [JSON.stringify(state.save()), ...filled];
}

it('a snapshot of any moment gives the state that a replay gives or, with a part cut anywhere, none at all', async () => {
  const { board } = await startService();
  const effort = (at) => ({ minutes: at, utility: [at % 50, 60] });
  await board.post(Array.from({ length: 5_000 }, (_, at) => episode(`a${at % 5}`, `w${at % 70}`, at % 101)));
  for (let at = 2; at < 12; at++) {
    await board.post(episode(`b${at}`, 'late', at, { task: `t${at}`, effort: effort(at) }));
    await (at % 2 ? board.void(at, 'Copied') : board.regrade(at, 3, 'Appeal'));
  }
  const lines = (await (await board.exportLedger()).text()).trimEnd().split('\n');

  await holdsFor(20, fc.integer({ min: 5_002, max: lines.length }), fc.nat(), fc.nat(), async (moment, which, at) => {
    const parts = {};
    const store = {
      linesAt: async (_, [sequence]) => [lines[sequence - 1]],
      saveSnapshot: async (_board, _kind, given) => Object.assign(parts, given),
      snapshot: async () => new Map(Object.entries(parts).map(([name, bytes]) => [name, [bytes]])),
    };
    const snapshots = new Snapshots('main', store, {});
    async function restored() {
      const state = new BoardState();
      await snapshots.restoreState(state);
      return contentOf(state);
    }
    const { state } = await verifyLedger(lines.slice(0, moment));
    snapshots.saveStateIfDue(state);
    await snapshots.saved();
    expect(await restored()).toEqual(contentOf(state));

    const name = Object.keys(parts)[which % Object.keys(parts).length];
    parts[name] = parts[name].subarray(0, at % parts[name].length);
    expect(await restored()).toEqual(contentOf(new BoardState()));
  });
});
