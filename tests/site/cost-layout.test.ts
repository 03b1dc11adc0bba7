import { describe, expect, it } from 'vitest';
import { axisFor, shortName } from '../../leaderboard-ui/src/pages/cost/layout.ts';

it('adds the rank when it shortens a name', () => {
  expect(shortName({ name: 'Meridian Workspace Assistant 3.7 Turbo', rank: 4 })).toBe('#4 Meridian Workspac…');
  expect(shortName({ name: 'Kite 3.7 Turbo', rank: 5 })).toBe('Kite 3.7 Turbo');
});

describe('the axis of cost', () => {
  it.each([
    [[0], 'linear'],
    [[0, 3], 'linear'],
    [[2, 5, 19], 'linear'],
    [[0.1, 1.5], 'log'],
    [[0.0004, 2, 90_000], 'log'],
    [[0, 0.01, 40], 'symlog'],
  ])('for %j is %s, holds every mean, and has a readable number of ticks', (means, type) => {
    for (const length of [260, 1_000]) {
      const { domain, ticks, ...axis } = axisFor(means, length);
      expect(axis.type).toBe(type);
      expect(domain[0]).toBeLessThanOrEqual(Math.min(...means));
      expect(domain[1]).toBeGreaterThan(Math.max(...means));
      expect(ticks.length ?? ticks).toBeGreaterThanOrEqual(2);
      expect(ticks.length ?? ticks).toBeLessThanOrEqual(length / 45);
    }
  });
});
