import { afterEach, expect, it, vi } from 'vitest';
import { systemClock } from '../../src/gym/runtime/clock.ts';
import { SessionClock } from '../../src/live/session-clock.ts';
import { excused } from '../../src/trials/store.ts';

afterEach(() => vi.useRealTimers());

it("a session's timers stand still until every cause has restarted its clock", () => {
  vi.useFakeTimers();
  const clock = new SessionClock(Date.now, 500, { ...systemClock, now: () => Date.now() });
  const fired = [];
  clock.after(100, () => fired.push('deadline'));
  vi.advanceTimersByTime(60);
  clock.stop('outage');
  clock.stop('connection');
  clock.after(10, () => fired.push('nudge'));
  clock.after(10, () => fired.push('cancelled'))();
  clock.restart('outage');
  vi.advanceTimersByTime(1000);
  expect([fired, clock.elapsedMs]).toEqual([[], 560]);

  clock.restart('connection');
  vi.advanceTimersByTime(39);
  expect(fired).toEqual(['nudge']);
  vi.advanceTimersByTime(1);
  expect(fired).toEqual(['nudge', 'deadline']);
});

it('outages that overlap move a deadline once, and one after it not at all', () => {
  const moved = excused(excused({ deadline: 100, excusedUntil: 0 }, 10, 30), 20, 45);
  expect([moved.deadline, excused(moved, 15, 40).deadline, excused(moved, 136, 200).deadline]).toEqual([135, 135, 135]);
});
