import { z } from 'zod';
import { agentId } from '../../board/episodes/fields.ts';
import { episodesCsv } from '../formats/episodes-csv.ts';
import { rankFeed } from '../formats/rank-feed.ts';
import { datesInOrder, momentQuery } from '../query.ts';
import { BOARD, route } from '../route.ts';
import { episodeFilterQuery, statusQuery } from './episodes.ts';

export const exportRoutes = [
  route({
    name: 'exportEpisodes',
    method: 'get',
    path: `${BOARD}/episodes.csv`,
    role: 'public',
    summary: 'Download episodes as CSV',
    description: 'Text that a spreadsheet would run as a formula gets a leading apostrophe.',
    query: z.strictObject({ ...episodeFilterQuery, status: statusQuery.default('counted') }).check(datesInOrder),
    returns: 'text/csv',
    download: 'episodes.csv',
    handle({ view, query }) {
      // Once the download has begun it is too late to answer 404.
      if (query.agent) view.agent(query.agent);
      view.checkRateLimit();
      return episodesCsv(view, query);
    },
  }),
  route({
    name: 'exportLedger',
    method: 'get',
    path: `${BOARD}/ledger.jsonl`,
    role: 'public',
    summary: 'Download the hash-chained ledger',
    description: '`collabskill verify` checks it and recomputes the board offline.',
    query: z.strictObject(momentQuery),
    returns: 'application/x-ndjson',
    download: 'ledger.jsonl',
    handle({ view }) {
      view.checkRateLimit();
      return view.ledger.export(view.sequence);
    },
  }),
  route({
    name: 'rankFeed',
    method: 'get',
    path: `${BOARD}/feed.atom`,
    role: 'public',
    summary: 'An Atom feed of rank changes and releases',
    // Feed readers add parameters of their own.
    query: z.object({ agent: agentId.optional().describe("Only this agent's changes.") }),
    returns: 'application/atom+xml',
    showsSiteSettings: true,
    handle: async ({ view, query, origin, siteSettings }) =>
      rankFeed(view, await siteSettings.get(), origin(), query.agent),
  }),
];
