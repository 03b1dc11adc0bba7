import { groupOf } from '../../../occupations/groups.ts';
import { DEFAULT_MODEL } from '../../../rating/models.ts';
import { type LedgerData, NONE, parametersAt } from '../../ledger/columns.ts';
import { designOf, selectEpisodes } from '../selection.ts';
import { rateDesign, type Standings } from '../standings.ts';

export type Breakdown = Record<'occupations' | 'sectors', { code: string; standings: Standings }[]>;

/** The default model refitted within each occupation group and each sector, as a filter would show it. */
export function breakDown(data: LedgerData, sequence: number): Breakdown {
  const episodes = selectEpisodes(data, sequence, {});
  const within = (column: ArrayLike<number>, codes: string[]): Breakdown['sectors'] => {
    const groups = new Map(codes.toSorted().map((code): [string, number[]] => [code, []]));
    for (const number of episodes) if (column[number] !== NONE) groups.get(codes[column[number]])?.push(number);
    return [...groups].map(([code, numbers]) => {
      const design = designOf(data, sequence, numbers);
      return {
        code,
        standings: rateDesign(design, parametersAt(data, sequence), { model: DEFAULT_MODEL, of: 'agents' }),
      };
    });
  };
  return {
    occupations: within(data.columns.occupation, data.occupations.map(groupOf)),
    sectors: within(data.columns.sector, data.sectors),
  };
}
