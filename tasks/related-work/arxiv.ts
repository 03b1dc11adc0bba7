import { XMLParser } from 'fast-xml-parser';
import pLimit from 'p-limit';
import { z } from 'zod';
import { messageOf, Outage } from '../../src/core/errors.ts';
import type { Clock } from '../../src/gym/runtime/clock.ts';
import { oneLine, type Paper, type PaperSearch, RESULTS } from './papers.ts';

/** arXiv's terms allow one request at a time, and one in three seconds. */
const PAUSE_MS = 3000;
const TIMEOUT_MS = 30_000;
const ATTEMPTS = 3;
/** arXiv answers 429 now and then, even below its stated rate. After this many such searches in a row, it is down. */
const BUSY_SEARCHES = 5;

class Busy extends Error {}

const parser = new XMLParser({ parseTagValue: false, isArray: (tag) => tag === 'entry' });

const feedSchema = z.object({
  feed: z.object({ entry: z.array(z.object({ id: z.string(), title: z.string(), summary: z.string() })).default([]) }),
});

export interface ArxivAccess {
  url: string;
  fetch: typeof fetch;
  clock: Clock;
}

/** All sessions share one queue, and a query is sent once. */
export function arxivSearch({ url, fetch, clock }: ArxivAccess): PaperSearch {
  const inTurn = pLimit(1);
  const answers = new Map<string, Paper[]>();
  let notBefore = 0;
  let busyInARow = 0;

  async function request(address: URL, signal: AbortSignal): Promise<Paper[]> {
    signal.throwIfAborted();
    const pause = notBefore - clock.now();
    if (pause > 0) await new Promise<void>((resume) => clock.after(pause, resume));
    try {
      const response = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT_MS) });
      const body = await response.text();
      if (!response.ok) throw new (response.status === 429 ? Busy : Error)(`status ${response.status}`);
      const { data } = feedSchema.safeParse(parser.parse(body));
      if (!data) throw new Error('the answer is not an Atom feed');
      // An error can come with status 200, dressed as the one paper found.
      const fault = data.feed.entry.find(({ id }) => id.includes('/api/errors'));
      if (fault) throw new Error(oneLine(fault.summary));
      return data.feed.entry.map(({ id, title, summary }) => ({
        title: oneLine(title),
        link: id.replace('/abs/', '/pdf/'),
        abstract: oneLine(summary),
      }));
    } finally {
      notBefore = clock.now() + PAUSE_MS;
    }
  }

  return (query, signal) =>
    inTurn(async () => {
      // Words only, so that nothing in a query is read as arXiv's syntax.
      const terms = (query.toLowerCase().match(/[\p{L}\d]+/gu) ?? [])
        .slice(0, 30)
        .map((word) => `all:${word}`)
        .join(' OR ');
      const address = new URL(url);
      address.search = String(
        new URLSearchParams({ search_query: terms, max_results: String(RESULTS + 1), sortBy: 'relevance' }),
      );
      for (let attempt = 1; terms !== '' && !answers.has(terms); attempt++) {
        try {
          answers.set(terms, await request(address, signal));
          busyInARow = 0;
        } catch (error) {
          if (attempt < ATTEMPTS) continue;
          if (error instanceof Busy && ++busyInARow < BUSY_SEARCHES) throw new Error('arXiv is busy. Search again.');
          throw new Outage(`arXiv failed: ${messageOf(error)}`);
        }
      }
      return answers.get(terms) ?? [];
    });
}
