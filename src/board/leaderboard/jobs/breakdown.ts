import { groupOf } from '../../../occupations/groups.ts';
import type { ModelName } from '../../../rating/models.ts';
import { type LedgerData, NONE } from '../../ledger/columns.ts';
import { rateEpisodes } from '../ledger-fit.ts';
import { entryAt, namedById } from '../present.ts';
import type { LeaderboardEntry } from '../schema.ts';
import { selectEpisodes } from '../selection.ts';

export type Breakdown = Record<'occupations' | 'sectors', { code: string; entries: LeaderboardEntry[] }[]>;

/** The model refitted within each occupation group and each sector, as a filter would show it. */
export function breakDown(data: LedgerData, sequence: number, model: ModelName): Breakdown {
  const episodes = selectEpisodes(data, sequence, {});
  const within = (column: ArrayLike<number>, codes: string[]): Breakdown['sectors'] => {
    const groups = new Map(codes.toSorted().map((code): [string, number[]] => [code, []]));
    for (const number of episodes) if (column[number] !== NONE) groups.get(codes[column[number]])?.push(number);
    return [...groups].map(([code, numbers]) => {
      const standings = rateEpisodes(data, sequence, numbers, { model, of: 'agents' });
      const { ids, order } = standings;
      return { code, entries: Array.from(order, (index) => entryAt(standings, index, namedById(ids[index]))) };
    });
  };
  return {
    occupations: within(data.columns.occupation, data.occupations.map(groupOf)),
    sectors: within(data.columns.sector, data.sectors),
  };
}
