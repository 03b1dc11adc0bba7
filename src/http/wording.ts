import type { BoardLeaderboard } from '../board/leaderboard/answers/leaderboard.ts';
import type { LeaderboardEntry } from '../board/leaderboard/schema.ts';
import type { Verdict } from '../board/leaderboard/verdict.ts';
import { selfReportedLabel, vendorRunLabel } from './pages.ts';

/* How a leaderboard's figures are written and explained, alike in the browser and where the server draws them. */

export function fixed(value: number, digits = 2): string {
  const text = value.toFixed(digits);
  return Number(text) === 0 ? text.replace('-', '') : text.replace('-', '−');
}

export const count = (value: number, noun?: string, plural = `${noun}s`): string =>
  value.toLocaleString('en-US') + (noun ? ` ${value === 1 ? noun : plural}` : '');

/** An estimated chance is never shown as a certainty. */
export const chance = (p: number): string => (p > 0.99 ? '>99%' : p < 0.01 ? '<1%' : `${Math.round(100 * p)}%`);

export const rankRange = ([best, worst]: [number, number]): string =>
  best === worst ? String(best) : `${best}–${worst}`;

export const span = ([low, high]: [number, number]): string => `${fixed(low, 1)} to ${fixed(high, 1)}`;

export const day = (time: string): string =>
  new Date(time).toLocaleDateString('en-GB', { day: 'numeric', month: 'short', year: 'numeric', timeZone: 'UTC' });

/** Round axis ticks that span every bar. They start at 0 unless a score is below it. */
export function ticksFor(entries: LeaderboardEntry[]): number[] {
  const lowest = Math.min(...entries.map(({ conservative }) => conservative));
  const highest = Math.max(0, ...entries.map(({ mu }) => mu));
  const rough = Math.max(highest - Math.min(0, lowest), 1) / 5;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((multiple) => multiple * unit >= rough) ?? 10);
  const first = lowest > 0 ? 0 : Math.ceil(lowest / step) - 1;
  const last = Math.max(first + 1, Math.ceil(highest / step));
  return Array.from({ length: last - first + 1 }, (_, index) => Number(((first + index) * step).toPrecision(3)));
}

/** Explains the marks that these entries carry, and no others. */
export function termsUsedIn(entries: LeaderboardEntry[]): string {
  const terms = [
    entries[0].rankRange &&
      'Rank range: where its true rank lies, 19 times in 20. Tied: the data cannot tell the two apart.',
    entries.some(({ provisional }) => provisional) &&
      'Provisional: fewer than 30 episodes, so its uncertainty holds its rank back.',
    entries.some(({ selfReported }) => selfReported) && 'Self-reported: its own vendor posted the scores.',
    entries.some(({ vendorRun }) => vendorRun) &&
      'Vendor-run: its vendor ran it in a trial, and this service scored the work. Nothing proves that no person helped.',
  ];
  return terms.filter(Boolean).join(' ');
}

/** Names the nearest agent that an entry cannot be told from. */
export function tieLabel(entry: LeaderboardEntry, { confidence }: BoardLeaderboard): string | undefined {
  const { leader, above, below } = confidence?.entries.find(({ id }) => id === entry.id)?.tied ?? {};
  const withWhom = leader && entry.rank > 1 ? '#1' : above ? 'previous' : below && 'next';
  return withWhom ? `Tied with ${withWhom}` : undefined;
}

export interface VerdictWords {
  headline: string;
  reasons: string;
}

/** A verdict, with what a reader should know before trusting it. */
export function verdictWords(
  { message, leader, pFirst }: Verdict,
  { entries, warnings }: BoardLeaderboard,
): VerdictWords {
  const [, headline, rest] = /^(.*?\.)(?: (.*))?$/s.exec(message) ?? [];
  const { selfReported, vendorRun } = entries.find(({ id }) => id === leader) ?? {};
  const mark = selfReportedLabel(selfReported) ?? vendorRunLabel(vendorRun);
  const groups = warnings.find(({ code }) => code === 'disconnected')?.groups;
  const reasons = [
    rest,
    `The leader’s chance of being the best is ${chance(pFirst)}.`,
    mark && `Its scores are ${mark.toLowerCase()}.`,
    groups && `These agents form ${groups.length} groups with no worker in common, so a gap may come from the workers.`,
  ];
  return { headline, reasons: reasons.filter(Boolean).join(' ') };
}

export const FINDINGS = {
  clear: 'the lead is real',
  tied: 'the lead is not settled',
  outscored: 'there is a real gap in favour of another agent than the first',
};

/** What heads the paper's figures in place of a verdict. `finding` is the calibrated model's. */
export const paperWords = (finding?: string): VerdictWords => ({
  headline: 'These figures use the paper’s parameters,',
  reasons: `whose σ is too small to say whether a gap is real.${finding ? ` By the calibrated model, ${finding}.` : ''}`,
});
