import { expect, it } from 'vitest';
import { merge } from '../../leaderboard-ui/src/merge.ts';

const ORCA = { id: 'orca', setup: 'Start it.' };
const HERON = { id: 'heron', setup: 'Open it.' };
const BASE = { title: 'Pilot', quota: 5, tasks: ['t1'], agents: [ORCA, HERON] };

const fieldsOf = ({ clashes }) => clashes.map(({ field }) => field);

it('keeps both edits of different fields, removals and items of a list included', () => {
  const { tasks: _, ...mine } = { ...BASE, agents: [{ ...ORCA, name: 'Orca' }, HERON] };
  const theirs = { ...BASE, quota: 3, agents: [{ ...ORCA, setup: 'Run it.' }, HERON] };
  expect(merge(BASE, mine, theirs)).toEqual({
    merged: { title: 'Pilot', quota: 3, agents: [{ id: 'orca', name: 'Orca', setup: 'Run it.' }, HERON] },
    clashes: [],
  });
});

it('names a field that both changed, unless they agree', () => {
  const result = merge(BASE, { ...BASE, title: 'Mine', quota: 3 }, { ...BASE, title: 'Theirs', quota: 3 });
  expect(result.merged).toEqual({ ...BASE, title: 'Mine', quota: 3 });
  expect(result.clashes).toEqual([{ field: 'title', message: expect.stringContaining('“Theirs”') }]);
});

it('never puts an edit on the item that has taken the place of its own', () => {
  const mine = { ...BASE, agents: [{ ...ORCA, name: 'Orca' }, HERON] };
  expect(fieldsOf(merge(BASE, mine, { ...BASE, agents: [HERON, ORCA] }))).toEqual(['agents']);
  const rows = (...points) => ({ criteria: points.map((value) => ({ points: value })) });
  expect(fieldsOf(merge(rows(1, 2), rows(5, 2), rows(2, 3)))).toEqual(['criteria']);
});
