import pLimit from 'p-limit';
import { z } from 'zod';
import { ONET_CREDIT } from '../../../occupations/built-in.ts';
import { groupOf, OCCUPATION_GROUPS, parseOccupationPrefix } from '../../../occupations/groups.ts';
import { searchBuiltIn } from '../../../occupations/occupations.ts';
import type { ModelName } from '../../../rating/models.ts';
import { present } from '../present.ts';
import { entrySchema, leaderboardSchema, stampSchema } from '../schema.ts';
import type { Filter } from '../selection.ts';
import type { Standings } from '../standings.ts';
import { verdictSchema } from '../verdict.ts';
import type { BoardView } from '../view.ts';
import { entryOf } from './agent.ts';
import { Confidence } from './confidence.ts';
import { occupationTitle } from './coverage.ts';

/** Each takes a fit. It is enough for all 23 major groups. */
export const OCCUPATIONS_ON_PAGE = 25;

/** As many threads as one board can have. More would only fill the caller's share of the queue. */
const FITS_AT_ONCE = 2;

const namedSchema = z.object({
  code: z.string().describe('A value for the filter `occupation`.'),
  title: z.string(),
});

const occupationStandingsSchema = z
  .object({
    ...namedSchema.shape,
    sequence: z.int().describe("What these figures reflect. On a large board it can be behind the answer's."),
    ...leaderboardSchema.pick({ model: true, episodes: true, warnings: true }).shape,
    members: z.int().describe('How many single occupations within it have episodes. 0 for a single occupation.'),
    ranked: z.int().describe('How many agents are ranked here.'),
    entries: z.array(entrySchema).describe('The first `top` of them, and then `agent` if it ranks lower.'),
    verdict: verdictSchema
      .nullable()
      .describe("Null with one agent, or under the paper's model, which cannot give one."),
  })
  .meta({ id: 'OccupationStandings' });

export const byOccupationSchema = z
  .object({
    ...stampSchema.shape,
    total: z.int().describe('Occupations and groups on all pages.'),
    occupations: z.array(occupationStandingsSchema),
    withoutOccupation: z.int().describe('Rated episodes that name no occupation, and so count in none of these.'),
    closest: namedSchema.optional().describe('With `search`: the best match, whether or not it has episodes.'),
    credit: z.string().describe("To be shown with O*NET's titles."),
  })
  .meta({ id: 'AgentsByOccupation' });

export type AgentsByOccupation = z.output<typeof byOccupationSchema>;
export type OccupationStandings = z.output<typeof occupationStandingsSchema>;

interface OccupationsQuestion extends Filter {
  model?: ModelName;
  search?: string;
  agent?: string;
  top: number;
  offset: number;
  limit: number;
}

/**
 * The leaderboard within each major group, or within each occupation that `occupation` or `search` picks.
 * Each is the filtered leaderboard's own fit, so the two agree and share a cache. An episode is in one group and one
 * occupation, so a page fits it at most twice.
 */
export async function answerOccupations(view: BoardView, question: OccupationsQuestion): Promise<AgentsByOccupation> {
  const { occupation, sector, from, to, search, agent, offset, limit } = question;
  if (agent !== undefined) view.agent(agent);
  const { value: counts } = await view.ask('occupationCounts', { occupation, sector, from, to });
  const codes = [...counts.keys()].filter((code) => code !== undefined);
  const episodesIn = (prefix: string): number =>
    codes.reduce((sum, code) => (code.startsWith(prefix) ? sum + (counts.get(code) as number) : sum), 0);
  // A code such as 13-0000.00 names only a group, and as a filter means all of it.
  const singles = codes
    .filter((code) => parseOccupationPrefix(code) === code)
    .sort((a, b) => (counts.get(b) as number) - (counts.get(a) as number) || (a < b ? -1 : 1));
  const groups = [...OCCUPATION_GROUPS.keys()].sort((a, b) => episodesIn(b) - episodesIn(a));

  const found = search === undefined ? undefined : await matchesOf(view, search);
  const wanted = found ?? (occupation === undefined ? groups : [occupation, ...singles]);
  const listed = [...new Set(wanted)].filter((code) => code.startsWith(occupation ?? ''));
  const withEpisodes = listed.filter((code) => counts.has(code) || episodesIn(code) > 0);

  const occupations = await pLimit(FITS_AT_ONCE).map(withEpisodes.slice(offset, offset + limit), async (code) => ({
    ...(await standingsIn(view, code, question)),
    members: singles.filter((single) => single !== code && single.startsWith(code)).length,
  }));
  return {
    ...(await view.stamp()),
    total: withEpisodes.length,
    occupations,
    withoutOccupation: counts.get(undefined) ?? 0,
    closest: found?.length ? { code: found[0], title: await occupationTitle(view, found[0]) } : undefined,
    credit: ONET_CREDIT,
  };
}

/** The occupations that a job title may mean, best first, and then their groups, which stand in for those with no episodes. */
async function matchesOf(view: BoardView, search: string): Promise<string[]> {
  view.checkRateLimit();
  // The titles come from outside the ledger, and an import of O*NET changes them.
  view.isBehind = true;
  const codes = await (view.ledger.catalogue?.searchOccupations(search) ?? searchBuiltIn(search));
  const groups = [...OCCUPATION_GROUPS].filter(([, title]) => title.toLowerCase().includes(search.toLowerCase()));
  return [
    ...codes.map((code) => parseOccupationPrefix(code) ?? code),
    ...codes.map(groupOf),
    ...groups.map(([code]) => code),
  ];
}

async function standingsIn(
  view: BoardView,
  code: string,
  { model, sector, from, to, top, agent }: OccupationsQuestion,
): Promise<Omit<OccupationStandings, 'members'>> {
  const { sequence, value: standings } = await view.standings({ model }, { occupation: code, sector, from, to });
  const agents = view.agents(sequence);
  const { entries, total, episodes, warnings } = present(standings, { agents, limit: top });
  const followed = entries.some(({ id }) => id === agent) ? null : entryOf(view.at(sequence), standings, agent);
  const confidence =
    standings.model === 'calibrated'
      ? new Confidence({ sequence, value: standings as Standings<'calibrated'> }, agents)
      : undefined;
  return {
    code,
    title: await occupationTitle(view, code),
    sequence,
    model: standings.model,
    episodes,
    warnings,
    ranked: total,
    entries: followed ? [...entries, followed] : entries,
    verdict: confidence?.verdict(standings) ?? null,
  };
}
