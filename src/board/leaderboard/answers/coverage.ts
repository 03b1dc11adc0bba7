import { z } from 'zod';
import { builtInTitle } from '../../../occupations/built-in.ts';
import { groupOf, OCCUPATION_GROUPS, parseOccupation } from '../../../occupations/groups.ts';
import { SECTORS } from '../../../occupations/sectors.ts';
import { facetSchema } from '../jobs/episode-counts.ts';
import type { Filter } from '../selection.ts';
import type { BoardView } from '../view.ts';

export const coverageSchema = z.object({
  occupations: z.array(facetSchema.extend({ members: z.array(facetSchema).describe("The group's occupations.") })),
  sectors: z.array(facetSchema),
  filter: z
    .object({ occupation: z.string().optional(), sector: z.string().optional() })
    .describe('The titles of the codes that this request filters by.'),
});

export type Coverage = z.output<typeof coverageSchema>;

/** What a visitor can filter by: the occupations and sectors that have rated episodes. */
export async function answerCoverage(view: BoardView, filter: Filter): Promise<Coverage> {
  const { byOccupation, occupations, sectors } = (await view.ask('episodeCounts')).value;
  const members = await Promise.all(
    byOccupation.map(async (facet) => ({ ...facet, title: await occupationTitle(view, facet.code) })),
  );
  members.sort((a, b) => a.title.localeCompare(b.title, 'en'));
  return {
    occupations: occupations.map((group) => ({
      ...group,
      members: members.filter(({ code }) => groupOf(code) === group.code),
    })),
    sectors,
    filter: await filterTitles(view, filter),
  };
}

export async function filterTitles(view: BoardView, { occupation, sector }: Filter): Promise<Coverage['filter']> {
  return { occupation: occupation && (await occupationTitle(view, occupation)), sector: sector && SECTORS.get(sector) };
}

/** `prefix` is a group, an occupation, or something between them, such as 13-2. */
export async function occupationTitle({ ledger }: BoardView, prefix: string): Promise<string> {
  const code = parseOccupation(prefix);
  if (code) return (await ledger.catalogue?.occupationTitle(code)) ?? builtInTitle(code);
  const group = OCCUPATION_GROUPS.get(groupOf(prefix)) as string;
  return prefix === groupOf(prefix) ? group : `${group} (${prefix})`;
}
