import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { scoreState } from '../../src/gym/runtime/score.ts';
import { arxivSearch } from '../../tasks/related-work/arxiv.ts';
import { loadSurveyCases } from '../../tasks/related-work/cases.ts';
import { renumbered, withReferences } from '../../tasks/related-work/citations.ts';
import { corpusSearch } from '../../tasks/related-work/corpus.ts';
import { relatedWork } from '../../tasks/related-work/environment.ts';
import { fakeModel, openSession } from '../support/gym.ts';
import { scratchFile } from '../support/scratch.ts';

const cases = loadSurveyCases('tasks/related-work/samples/cases.json');
const environment = relatedWork(cases, corpusSearch('tasks/related-work/samples'));
const TRUST = 'Do Growers Trust Frost Warnings?';
const add = (title) => `ADD_PAPER_TO_LIBRARY(titles=["${title}"], links=["https://example.org/made-up"])`;

it('searches, keeps a library of found papers, drafts and polishes', async () => {
  const model = fakeModel({
    paper_notes: () => ({ notes: ['False alarms hurt.'] }),
    section_text: ({ prompt }) => ({ text: prompt.includes('Shorter') ? 'Trust [1].' : 'A draft on trust [1].' }),
  });
  const { act, seats } = await openSession({ environment, model });
  expect((await act('agent', 'LIBRARY_TO_DRAFT(example=)')).error).toMatch(/library is empty/);
  expect((await act('agent', add(TRUST))).error).toMatch(/No search has returned/);
  await act('agent', 'SEARCH_ARXIV(query=growers trust)');
  await act('agent', add(TRUST));
  expect((await act('user', add(TRUST.toUpperCase()))).error).toMatch(/already in the library/);
  await act('agent', 'LIBRARY_TO_DRAFT(example=)');
  await act('user', 'POLISH_DRAFT_WITH_LIBRARY(polishing_request=Shorter)');
  expect(model.asked.at(-1).prompt).toMatch(/A draft on trust.*\[1\] Do Growers.*False alarms/s);
  expect(seats.user.view().shared).toEqual({
    related_works_editor: 'Trust [1].',
    library: [{ title: TRUST, link: 'https://example.org/synthetic/8', notes: '- False alarms hurt.' }],
  });
  expect((await act('user', 'DROP_PAPER_FROM_LIBRARY(title=Other)')).ok).toBe(false);
  await act('user', `DROP_PAPER_FROM_LIBRARY(title=${TRUST})`);
  expect(seats.agent.view().shared).toEqual({ library: [], related_works_editor: 'Trust [?].' });
});

describe('citations', () => {
  const library = ['A', 'B', 'C *star*', 'D'].map((title, at) => ({ title, link: `https://example.org/${at + 1}` }));

  it.each([
    ['[1], [2] and [3][4]', '[1], [?] and [2][3]'],
    ['[1, 2,4]', '[1, 3]'],
    ['[1-4] [2–4] [1-2] [2-3]', '[1-3] [2–3] [1] [2]'],
    ['[0, 3] [2020] [3](https://example.org)', '[0, 3] [2020] [3](https://example.org)'],
  ])('follow their papers when the second is removed: %s', (before, after) => {
    expect(renumbered(before, library, 2)).toBe(after);
  });

  it('are listed as references', () => {
    expect(withReferences('See [3], [1] and [9].\n', library)).toBe(
      'See [3], [1] and [9].\n\n## References\n\n[1] A <https://example.org/1>\n\n[3] C \\*star\\* <https://example.org/3>',
    );
    expect(withReferences('No citation.', library)).toBe('No citation.');
  });
});

it("reads arXiv's snapshot as a corpus, and hides the paper being written", async () => {
  const papers = [
    { id: '9901.00001', title: 'Frost\n  maps', abstract: '' },
    { id: '9901.00002', title: cases[0].title, abstract: '' },
  ];
  const search = corpusSearch(scratchFile('papers.jsonl', papers.map((paper) => JSON.stringify(paper)).join('\n')));
  const { act, seats } = await openSession({ environment: relatedWork(cases, search) });
  await act('agent', 'SEARCH_ARXIV(query=frost)');
  expect(seats.agent.view().private.search_window.results).toEqual([
    { title: 'Frost maps', link: 'https://arxiv.org/pdf/9901.00001', abstract: '' },
  ]);
});

describe('the rubric', () => {
  const library = Array.from({ length: 8 }, (_, at) => ({
    title: `Paper ${at + 1}`,
    link: `link${at + 1}`,
    notes: '',
  }));
  const judge = fakeModel({ rubric_rating: () => ({ justification: '', rating: 5 }) });
  const score = (text, shared, context = { judge }) =>
    scoreState(environment, cases[0], { related_works_editor: text, library, ...shared }, context);

  it.each([
    ['[1][2, 3] and [4-7]', 1],
    ['[1-6] [8]', 0.6],
    ['[1-5]', 0.4],
    ['[1-4] [4] [9] [10] [11]', 0.2],
    ['[1-7]\n- a bullet', 0.2],
  ])('holds a generous judge to the countable rules: %j', async (text, performance) => {
    expect((await score(text)).performance).toBe(performance);
  });

  it('links the citations that are in range', async () => {
    expect((await score('See [2] and [9].')).details.outcome).toBe('See [[2](link2)] and [9].');
  });

  it('tells no delivery from no judge', async () => {
    const scores = [await score(' \n'), await score('Text.', { library: [] }), await score('Text.', {}, {})];
    expect(scores.map(({ status }) => status)).toEqual(['undelivered', 'undelivered', 'unscored']);
  });
});

describe('the arXiv client', () => {
  const FEED = `<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><title>Query</title><entry>
    <id>http://example.org/abs/1v1</id><title>Rain &amp;\n Frost</title><summary> 2030 </summary></entry></feed>`;

  async function client(statuses, feed = FEED) {
    let now = 0;
    const requests = [];
    const clock = {
      now: () => now,
      after(ms, run) {
        now += ms;
        setImmediate(run);
      },
    };
    const server = createServer((request, response) => {
      requests.push([now, new URL(request.url, 'http://127.0.0.1').searchParams.get('search_query')]);
      response.writeHead(statuses.shift() ?? 200).end(feed);
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const search = arxivSearch({ url: `http://127.0.0.1:${server.address().port}/query`, fetch, clock });
    return { requests, search: (query) => search(query, new AbortController().signal) };
  }

  it('sends one request in three seconds, retries included, and each query once', async () => {
    const { search, requests } = await client([503]);
    const [papers] = await Promise.all([search('rain) ti:"frost'), search('snow'), search('Snow')]);
    expect(papers).toEqual([{ title: 'Rain & Frost', link: 'http://example.org/pdf/1v1', abstract: '2030' }]);
    const words = 'all:rain OR all:ti OR all:frost';
    expect(requests).toEqual([
      [0, words],
      [3000, words],
      [6000, 'all:snow'],
    ]);
  });

  it('does not take an error with status 200 for a paper', async () => {
    const feed = `<feed><entry><id>http://arxiv.org/api/errors#bad_query</id><title>Error</title>
      <summary>malformed query</summary></entry></feed>`;
    await expect((await client([], feed)).search('rain')).rejects.toThrow('arXiv failed: malformed query');
  });

  it('calls a lasting failure an outage', async () => {
    await expect((await client([503, 503, 503])).search('rain')).rejects.toMatchObject({ name: 'Outage' });
  });

  it('fails only the search on a 429, until five fail in a row', async () => {
    const { search } = await client([...Array(3).fill(429), 200, ...Array(15).fill(429)]);
    const outcomes = [];
    for (const query of 'abcdefg')
      outcomes.push(
        await search(query).then(
          () => 'found',
          ({ name }) => name,
        ),
      );
    expect(outcomes).toEqual(['Error', 'found', 'Error', 'Error', 'Error', 'Error', 'Outage']);
  });
});
