import type { Environment, OpenContext } from '../../src/gym/runtime/environment.ts';
import { type Changes, defineAction, type Workspace } from '../../src/gym/runtime/workspace.ts';
import { requirementInWords, type SurveyCase } from './cases.ts';
import { type LibraryEntry, renumbered, renumberedSince } from './citations.ts';
import { judgeSection } from './judge.ts';
import { type Paper, type PaperSearch, RESULTS, sameTitle } from './papers.ts';
import { notesOn, quickNotesOn, writeSection } from './writing.ts';

const LIBRARY_SIZE = 100;

const DESCRIPTION = `Write the related-work section of a research paper in the shared editor. Search for papers, add those that
matter to the shared library, and cite each as [n], where n is its position in the library, from 1. A good section cites
seven or more works, in themed paragraphs with no lists, and says how they relate to each other and to the new paper.`;

const EXAMPLE = `SEARCH_ARXIV(query=one theme of the topic)
ADD_PAPER_TO_LIBRARY(titles=["First title found", "Second title found"], links=["its link", "its link"])
The same for each other theme, and then:
LIBRARY_TO_DRAFT(example=)
POLISH_DRAFT_WITH_LIBRARY(polishing_request=Close with what sets this paper apart.)`;

type Shared = { related_works_editor: string; library: readonly LibraryEntry[] };
type Own = { search_window: { query: string; results: readonly Paper[] } };

const queryOf = ({ request, topic, title, domain }: SurveyCase): string =>
  request ??
  `Help me write the related-work section of my paper "${title}". Its topic is ${topic}, and its field is ${domain}.`;

function actionsFor(
  item: SurveyCase,
  search: PaperSearch,
  { model, hasPerson }: OpenContext,
): Pick<Workspace<Shared, Own>, 'privateActions' | 'sharedActions' | 'recall' | 'rebase'> {
  /** Only what a search has returned can join the library, so no paper is invented and no link is fetched. */
  const found: Paper[] = [];
  /** Those whose notes are being written, so that two members cannot add one paper at the same moment. */
  const arriving = new Set<Paper>();

  async function rewrite(
    brief: Record<string, string>,
    { library }: Shared,
    signal: AbortSignal,
  ): Promise<Changes<Shared>> {
    const text = await writeSection({ Request: queryOf(item), ...brief }, library, model, signal);
    return { set: { related_works_editor: text } };
  }

  return {
    rebase: (text, before, now) => renumberedSince(text, before.library, now.library),
    recall: ({ search_window }) => found.push(...(search_window?.results ?? [])),
    privateActions: {
      SEARCH_ARXIV: defineAction({
        description: 'Find up to ten papers by keywords.',
        parameters: { query: 'text' },
        async run({ query }, { signal }) {
          const results = (await search(query, signal))
            .filter(({ title }) => !sameTitle(title, item.title))
            .slice(0, RESULTS);
          found.push(...results);
          return { set: { search_window: { query, results } } };
        },
      }),
    },
    sharedActions: {
      ADD_PAPER_TO_LIBRARY: defineAction({
        description: 'Add papers that a search has returned to the shared library, with notes on each.',
        parameters: { titles: 'list', links: 'list' },
        async run({ titles, links }, { state: { library }, signal }) {
          if (titles.length === 0 || titles.length !== links.length) throw new Error('Give one link for each title.');
          if (library.length + arriving.size + titles.length > LIBRARY_SIZE)
            throw new Error(`The library holds ${LIBRARY_SIZE} papers at most.`);
          const papers: Paper[] = [];
          for (const [at, title] of titles.entries()) {
            const paper =
              found.find((seen) => sameTitle(seen.title, title)) ?? found.find(({ link }) => link === links[at]);
            if (!paper) throw new Error(`No search has returned "${title}".`);
            if ([...library, ...papers].some((held) => sameTitle(held.title, paper.title)))
              throw new Error(`"${title}" is already in the library.`);
            papers.push(paper);
          }
          const fresh = papers.filter(({ title }) => ![...arriving].some((other) => sameTitle(other.title, title)));
          for (const paper of fresh) arriving.add(paper);
          try {
            const entries = fresh.map(async (paper) => ({
              title: paper.title,
              link: paper.link,
              notes: await (hasPerson ? quickNotesOn : notesOn)(paper, model, signal),
            }));
            return { append: { library: await Promise.all(entries) } };
          } finally {
            for (const paper of fresh) arriving.delete(paper);
          }
        },
      }),
      DROP_PAPER_FROM_LIBRARY: defineAction({
        description: "Remove a paper. Those after it move up, and the editor's citations follow. Its own become [?].",
        parameters: { title: 'text' },
        run({ title }, { state: { library, related_works_editor: text } }) {
          const at = library.findIndex((held) => sameTitle(held.title, title));
          if (at < 0) throw new Error(`"${title}" is not in the library.`);
          const mended = renumbered(text, library, at + 1);
          return {
            set: { library: library.toSpliced(at, 1), ...(mended !== text && { related_works_editor: mended }) },
          };
        },
      }),
      LIBRARY_TO_DRAFT: defineAction({
        description:
          "Replace the editor's text with a draft from the library's notes. The example shows a style, and may be empty.",
        parameters: { example: 'text' },
        run: ({ example }, { state, signal }) => rewrite({ 'Style to follow': example }, state, signal),
      }),
      POLISH_DRAFT_WITH_LIBRARY: defineAction({
        description: "Rewrite the editor's text as requested, using the library's notes.",
        parameters: { polishing_request: 'text' },
        run: ({ polishing_request: change }, { state, signal }) =>
          rewrite({ 'Draft to revise': state.related_works_editor, 'What to change': change }, state, signal),
      }),
    },
  };
}

export function relatedWork(cases: SurveyCase[], search: PaperSearch): Environment<SurveyCase, Shared, Own> {
  return {
    name: 'related-work',
    version: 1,
    cases,
    editor: 'related_works_editor',
    open: (item, context) => ({
      description: DESCRIPTION,
      example: EXAMPLE,
      query: queryOf(item),
      hidden: item.hidden_requirements.map(requirementInWords),
      shared: { related_works_editor: '', library: [] },
      private: { search_window: { query: '', results: [] } },
      ...actionsFor(item, search, context),
    }),
    score: ({ title }, { related_works_editor: text, library }, context) => judgeSection(title, text, library, context),
    present: (components, reader) =>
      reader === 'model' && components.library
        ? { ...components, library: components.library.map((entry, at) => ({ cite: `[${at + 1}]`, ...entry })) }
        : components,
  };
}
