import { z } from 'zod';
import { isRatedAt, type LedgerData, scoreAt } from '../../ledger/columns.ts';

export const episodeChangesSchema = z.object({
  added: z.int().describe('Rated now, and not before.'),
  voided: z.int().describe('Rated before, and not now.'),
  regraded: z.int().describe('Rated both times, with different scores.'),
});

export type EpisodeChanges = z.output<typeof episodeChangesSchema>;

/** How the rated episodes at `sequence` differ from those at the earlier `since`. */
export function countEpisodeChanges({ columns }: LedgerData, sequence: number, since: number): EpisodeChanges {
  const changes = { added: 0, voided: 0, regraded: 0 };
  for (let number = 1; number <= sequence; number++) {
    const [wasRated, isRated] = [isRatedAt(columns, number, since), isRatedAt(columns, number, sequence)];
    if (wasRated !== isRated) changes[isRated ? 'added' : 'voided']++;
    else if (isRated && scoreAt(columns, number, since) !== scoreAt(columns, number, sequence)) changes.regraded++;
  }
  return changes;
}
