import { z } from 'zod';
import { groupOf, OCCUPATION_GROUPS } from '../../../occupations/groups.ts';
import { SECTORS } from '../../../occupations/sectors.ts';
import { isEpisode, type LedgerData, NONE, statusAt, typeOf } from '../../ledger/columns.ts';
import { type Filter, selectEpisodes } from '../selection.ts';

const REASONS_LISTED = 20;

export const countsSchema = z
  .object({
    counted: z.int().describe('Team episodes that are rated.'),
    solo: z.int().describe('Accepted baselines, which are never rated.'),
    pending: z.int(),
    rejected: z.int(),
    voided: z.int(),
    regraded: z.int().describe('Episodes regraded at least once.'),
    vendorPosted: z.int().describe('Counted episodes that a vendor posted.'),
    vendorRun: z.int().describe('Counted episodes of a trial.'),
  })
  .meta({ id: 'EpisodeCounts' });

export const reasonsSchema = z
  .array(z.object({ action: z.enum(['reject', 'void', 'regrade']), reason: z.string(), count: z.int() }))
  .describe(`The ${REASONS_LISTED} commonest. The ledger has them all.`);

export const facetSchema = z.object({ code: z.string(), title: z.string(), episodes: z.int() });

export type Counts = z.output<typeof countsSchema>;
export type Facet = z.output<typeof facetSchema>;
type Reasons = z.output<typeof reasonsSchema>;

export interface EpisodeCounts {
  /** By agent index. */
  agents: { counts: Counts; reasons: Reasons }[];
  /** By agent index: the entry from which its latest rated episode counts, or 0. */
  lastCountedAt: number[];
  /** Rated episodes by full O*NET code. */
  byOccupation: Omit<Facet, 'title'>[];
  occupations: Facet[];
  sectors: Facet[];
}

const noCounts = (): Counts => ({
  counted: 0,
  solo: 0,
  pending: 0,
  rejected: 0,
  voided: 0,
  regraded: 0,
  vendorPosted: 0,
  vendorRun: 0,
});

/** Counts each agent's episodes by status, and the rated episodes by occupation and sector. */
export function countEpisodes(data: LedgerData, sequence: number): EpisodeCounts {
  const { columns } = data;
  const counts = data.agents.map(noCounts);
  const lastCountedAt = data.agents.map(() => 0);
  const byOccupation = data.occupations.map(() => 0);
  const bySector = data.sectors.map(() => 0);
  for (let number = 1; number <= sequence; number++) {
    if (!isEpisode(columns, number)) continue;
    const agent = columns.agent[number];
    const own = counts[agent];
    const status = statusAt(columns, number, sequence);
    const kind = status === 'counted' && columns.worker[number] === NONE ? 'solo' : status;
    own[kind]++;
    if (columns.regradedAt[number] !== 0 && columns.regradedAt[number] <= sequence) own.regraded++;
    if (kind !== 'counted') continue;
    lastCountedAt[agent] = Math.max(lastCountedAt[agent], columns.countedAt[number]);
    if (columns.countedAt[number] !== number) own.vendorPosted++;
    own.vendorRun += columns.vendorRun[number];
    if (columns.occupation[number] !== NONE) byOccupation[columns.occupation[number]]++;
    if (columns.sector[number] !== NONE) bySector[columns.sector[number]]++;
  }

  const reasons = reasonsByAgent(data, sequence);
  return {
    agents: counts.map((own, agent) => ({ counts: own, reasons: reasons[agent] })),
    byOccupation: data.occupations
      .map((code, index) => ({ code, episodes: byOccupation[index] }))
      .filter(({ episodes }) => episodes > 0),
    lastCountedAt,
    occupations: facets(OCCUPATION_GROUPS, data.occupations.map(groupOf), byOccupation),
    sectors: facets(SECTORS, data.sectors, bySector),
  };
}

/** The rated episodes under the filter, by full O*NET code. Those with no occupation are under `undefined`. */
export function countByOccupation(data: LedgerData, sequence: number, filter: Filter): Map<string | undefined, number> {
  const counts = new Map<string | undefined, number>();
  for (const number of selectEpisodes(data, sequence, filter)) {
    const code = data.occupations[data.columns.occupation[number]];
    counts.set(code, (counts.get(code) ?? 0) + 1);
  }
  return counts;
}

function reasonsByAgent({ columns, agents, reasons }: LedgerData, sequence: number): Reasons[] {
  const tallies = agents.map(() => new Map<string, Reasons[number]>());
  for (let at = 1; at <= sequence; at++) {
    const action = typeOf(columns, at);
    if (action !== 'reject' && action !== 'void' && action !== 'regrade') continue;
    const own = tallies[columns.agent[columns.episode[at]]];
    const key = `${action} ${columns.reason[at]}`;
    own.set(key, { action, reason: reasons[columns.reason[at]], count: (own.get(key)?.count ?? 0) + 1 });
  }
  return tallies.map((own) => [...own.values()].sort((a, b) => b.count - a.count).slice(0, REASONS_LISTED));
}

function facets(titles: ReadonlyMap<string, string>, codes: string[], counts: number[]): Facet[] {
  return [...titles].flatMap(([code, title]) => {
    const episodes = counts.reduce((sum, count, index) => (codes[index] === code ? sum + count : sum), 0);
    return episodes > 0 ? { code, title, episodes } : [];
  });
}
