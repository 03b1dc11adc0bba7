import { z } from 'zod';
import { occupation } from '../../../board/episodes/fields.ts';
import type { Occupations } from '../../../occupations/occupations.ts';
import { occupationSchema, releaseSchema } from '../../../occupations/release.ts';
import { wholeNumber } from '../../query.ts';
import { API, route } from '../../route.ts';

const credit = z.string().describe("To be shown with O*NET's titles.");

const foundOccupationsSchema = z.object({ occupations: z.array(occupationSchema), credit });
const importedOccupationsSchema = z.object({ occupations: z.int(), titles: z.int(), credit });

export const occupationRoutes = (occupations: Occupations) => [
  route({
    name: 'importOccupations',
    method: 'put',
    path: `${API}/occupations`,
    role: 'operator',
    summary: 'Replace the occupations with a release of O*NET',
    body: releaseSchema,
    returns: importedOccupationsSchema,
    async handle({ body }) {
      await occupations.import(body);
      const titles = body.occupations.flatMap((entry) => [...entry.reportedTitles, ...entry.alternateTitles]);
      return { occupations: body.occupations.length, titles: titles.length, credit: await occupations.credit() };
    },
  }),
  route({
    name: 'searchOccupations',
    method: 'get',
    path: `${API}/occupations`,
    role: 'operator',
    summary: 'Find occupations by job title or code, best first',
    query: z.strictObject({
      search: z.string().max(200).default('').describe('With none, the 23 major groups.'),
      limit: wholeNumber(1, 2_000).default(10),
    }),
    returns: foundOccupationsSchema,
    handle: async ({ query }) => ({
      occupations: await occupations.search(query.search, query.limit),
      credit: await occupations.credit(),
    }),
  }),
  route({
    name: 'relatedOccupations',
    method: 'get',
    path: `${API}/occupations/{code}/related`,
    role: 'operator',
    summary: 'List related occupations, closest first',
    params: z.object({ code: occupation }),
    returns: foundOccupationsSchema,
    async handle({ params }) {
      const related = await occupations.related(params.code);
      const titled = related.map(async (code) => ({ code, title: await occupations.titleOf(code) }));
      return { occupations: await Promise.all(titled), credit: await occupations.credit() };
    },
  }),
];
