import { statSync } from 'node:fs';
import { join } from 'node:path';
import MiniSearch from 'minisearch';
import { z } from 'zod';
import { readJsonRecords } from '../../src/files/json-records.ts';
import { oneLine, type Paper, type PaperSearch, RESULTS } from './papers.ts';

/** A record of arXiv's metadata snapshot has an `id` in place of a link. */
const paperSchema = z
  .object({
    title: z.string().min(1),
    abstract: z.string(),
    link: z.string().optional(),
    id: z.coerce.string().optional(),
  })
  .refine(({ link, id }) => link || id, 'needs a "link" or an arXiv "id"')
  .transform(
    ({ title, abstract, link, id }): Paper => ({
      title: oneLine(title),
      link: link || `https://arxiv.org/pdf/${id}`,
      abstract: oneLine(abstract),
    }),
  );

export const WHERE_TO_GET_PAPERS =
  "A corpus is JSON Lines of { title, abstract, link }, or a part of arXiv's metadata snapshot. Or search arXiv itself with --arxiv.";

/** `path` is the corpus, or a folder with a `papers.jsonl`. */
export function corpusSearch(path: string): PaperSearch {
  const file = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? join(path, 'papers.jsonl') : path;
  const papers = readJsonRecords(file, paperSchema, WHERE_TO_GET_PAPERS);
  const index = new MiniSearch({
    fields: ['title', 'abstract'],
    searchOptions: { boost: { title: 2 }, prefix: (term) => term.length > 3 },
  });
  index.addAll(papers.map((paper, id) => ({ id, ...paper })));
  return async (query) =>
    index
      .search(query)
      .slice(0, RESULTS + 1)
      .map(({ id }) => papers[id]);
}
