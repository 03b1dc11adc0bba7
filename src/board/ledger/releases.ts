import { Refusal } from '../../core/errors.ts';
import { isRatedAt, type LedgerData } from './columns.ts';
import type { EntryOf, EventOf, Head } from './entry.ts';

/** A permanent name for a board as it stood at one sequence. */
export interface Release {
  name: string;
  /** The last entry that it covers. */
  sequence: number;
  /** The later entry that records it. */
  entry: number;
  recordedAt: string;
  /** The board's title when the release was made. */
  title: string;
  authors: string[];
  /** Markdown. */
  notes?: string;
}

interface ReleasedBoard {
  data: Pick<LedgerData, 'columns'>;
  head: Head;
  /** In the order in which they were recorded. */
  releases: Release[];
}

const NAMES_LISTED = 20;

export function releaseOf(entry: EntryOf<'release'>): Release {
  const { name, asOf, sequence, recordedAt, title, authors, notes } = entry;
  return { name, sequence: asOf, entry: sequence, recordedAt, title, authors, notes };
}

/** By the moment that each names, so one that is made later for an earlier moment takes its place in the past. */
export const newestFirst = (releases: Release[]): Release[] =>
  releases.toSorted((a, b) => b.sequence - a.sequence || b.entry - a.entry);

const findRelease = (releases: Release[], name: string): Release | undefined =>
  releases.find((release) => release.name.toLowerCase() === name.toLowerCase());

/** Whatever its letter case. The refusal lists the names that there are. */
export function releaseNamed(releases: Release[], name: string): Release {
  const release = findRelease(releases, name);
  if (release) return release;
  const names = newestFirst(releases).map((known) => known.name);
  const more = names.length > NAMES_LISTED ? `, and ${names.length - NAMES_LISTED} older ones` : '';
  const known = names.length > 0 ? `Its releases are ${names.slice(0, NAMES_LISTED).join(', ')}${more}` : 'It has none';
  throw new Refusal('not-found', `There is no release "${name}" of this board. ${known}.`);
}

/** The release to compare one with. Only those recorded before it count, so the answer never changes. */
export const releaseBefore = (
  releases: Release[],
  { sequence, entry }: Pick<Release, 'sequence' | 'entry'>,
): Release | undefined => newestFirst(releases).find((other) => other.entry < entry && other.sequence <= sequence);

/** Throws unless the release may be the next entry. */
export function checkRelease({ data, head, releases }: ReleasedBoard, { name, asOf }: EventOf<'release'>): void {
  const taken = findRelease(releases, name);
  if (taken) {
    const message = `"${taken.name}" is already a release, of entry ${taken.sequence}. A release never changes, so choose another name`;
    throw Refusal.of('conflict', [{ field: 'name', message }]);
  }
  if (asOf > head.sequence)
    throw Refusal.of('invalid', [{ field: 'asOf', message: `is past the last entry, ${head.sequence}` }]);
  for (let number = 1; number <= asOf; number++) if (isRatedAt(data.columns, number, asOf)) return;
  throw new Refusal('conflict', `No agent is ranked at entry ${asOf}, so there is nothing to release.`);
}

/** No entry if this repeats a release that has been made. */
export function planRelease(board: ReleasedBoard, event: EventOf<'release'>): EventOf<'release'>[] {
  const made = findRelease(board.releases, event.name);
  if (made && isRepeat(board.releases, made, event)) return [];
  checkRelease(board, event);
  return [event];
}

/** A release moves the head, so a repeat may name a later sequence, as long as only releases lie between the two. */
function isRepeat(releases: Release[], made: Release, { name, asOf, notes, authors }: EventOf<'release'>): boolean {
  const between = releases.filter(({ entry }) => entry > made.sequence && entry <= asOf);
  return (
    between.length === asOf - made.sequence &&
    JSON.stringify([made.name, made.notes, made.authors]) === JSON.stringify([name, notes, authors])
  );
}
