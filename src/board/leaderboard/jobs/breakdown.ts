import { groupOf } from '../../../occupations/groups.ts';
import { type LedgerData, NONE, ratingAt } from '../../ledger/columns.ts';
import { rateEpisodes } from '../ledger-fit.ts';
import { selectEpisodes } from '../selection.ts';
import type { Standings } from '../standings.ts';

export type Breakdown = Record<'occupations' | 'sectors', { code: string; standings: Standings }[]>;

/** The board's model refitted within each occupation group and each sector, as a filter would show it. */
export function breakDown(data: LedgerData, sequence: number): Breakdown {
  const episodes = selectEpisodes(data, sequence, {});
  const { model } = ratingAt(data, sequence);
  const within = (column: ArrayLike<number>, codes: string[]): Breakdown['sectors'] => {
    const groups = new Map(codes.toSorted().map((code): [string, number[]] => [code, []]));
    for (const number of episodes) if (column[number] !== NONE) groups.get(codes[column[number]])?.push(number);
    return [...groups].map(([code, numbers]) => ({
      code,
      standings: rateEpisodes(data, sequence, numbers, { model, of: 'agents' }),
    }));
  };
  return {
    occupations: within(data.columns.occupation, data.occupations.map(groupOf)),
    sectors: within(data.columns.sector, data.sectors),
  };
}
