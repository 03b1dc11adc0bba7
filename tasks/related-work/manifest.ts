import { join } from 'node:path';
import { systemClock } from '../../src/gym/runtime/clock.ts';
import type { Manifest } from '../../src/gym/runtime/manifest.ts';

export default {
  name: 'related-work',
  title: 'Write related work',
  // Computer research scientists, in professional and scientific services.
  occupation: '15-1221.00',
  sector: '54',

  async load({ cases, data, arxiv, samples, fetch }) {
    const { loadSurveyCases } = await import('./cases.ts');
    const { corpusSearch, WHERE_TO_GET_PAPERS } = await import('./corpus.ts');
    const { arxivSearch } = await import('./arxiv.ts');
    const { relatedWork } = await import('./environment.ts');
    if (cases && !data && !arxiv) throw new Error(`--cases needs papers to search, in --data. ${WHERE_TO_GET_PAPERS}`);
    const items = loadSurveyCases(cases ?? join(samples, 'cases.json'));
    const search = arxiv ? arxivSearch({ url: arxiv, fetch, clock: systemClock }) : corpusSearch(data ?? samples);
    const corpus = data ? 'the loaded papers, not the web' : 'a few synthetic sample papers';
    return {
      ...relatedWork(items, search),
      isSample: !cases,
      note: `Searches cover ${arxiv ? 'arXiv' : corpus}.`,
      ownCase: (request) => ({ request, title: '', topic: '', domain: '', hidden_requirements: [] }),
      rewriters: ['LIBRARY_TO_DRAFT', 'POLISH_DRAFT_WITH_LIBRARY', 'DROP_PAPER_FROM_LIBRARY'],
    } satisfies ReturnType<typeof relatedWork>;
  },
} satisfies Manifest;
