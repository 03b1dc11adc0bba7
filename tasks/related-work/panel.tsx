import type { JSX } from 'preact';
import { Field } from '../../leaderboard-ui/src/components/controls.tsx';
import { Markdown } from '../../leaderboard-ui/src/components/markdown.tsx';
import { Outcome } from '../../leaderboard-ui/src/components/notices.tsx';
import type { Panel, PanelProps, Phrases } from '../../leaderboard-ui/src/pages/live/panel.ts';
import { useAction } from '../../leaderboard-ui/src/use-action.ts';
import { useKeptForm } from '../../leaderboard-ui/src/use-kept.ts';
import { type LibraryEntry, withReferences } from './citations.ts';
import type { Paper } from './papers.ts';

function Title({ title, link }: Pick<Paper, 'title' | 'link'>): JSX.Element {
  return (
    <a class="name" href={/^https?:\/\//.test(link) ? link : undefined} target="_blank" rel="noopener noreferrer">
      {title}
    </a>
  );
}

const phrases: Phrases = {
  SEARCH_ARXIV: ({ query }) => ['searched for', 'searching for', `papers on “${query}”`],
  ADD_PAPER_TO_LIBRARY: ({ titles }) => ['added', 'adding', `“${[titles].flat().join('”, “')}” to the library`],
  DROP_PAPER_FROM_LIBRARY: ({ title }) => ['removed', 'removing', `“${title}” from the library`],
  LIBRARY_TO_DRAFT: () => ['drafted', 'drafting', 'the section from the library'],
  POLISH_DRAFT_WITH_LIBRARY: () => ['polished', 'polishing', 'the section'],
};

function Papers({ connection, insert, save }: PanelProps): JSX.Element {
  const library = connection.state.shared.library as LibraryEntry[];
  const { query, results } = connection.state.own('user').search_window as { query: string; results: Paper[] };
  const [search, change, writing] = [useAction(), useAction(), useAction()];
  const polishing = useKeptForm(`${connection.keptAs} polish`);
  const run: typeof connection.run = (name, args) => save().then(() => connection.run(name, args));
  const button = (label: string, text: string, name: string, args: Record<string, string | string[]>): JSX.Element => (
    <button type="button" aria-label={label} disabled={change.isBusy} onClick={() => change.run(() => run(name, args))}>
      {text}
    </button>
  );

  return (
    <>
      <form class="controls snippet" onSubmit={search.submit((fields) => connection.run('SEARCH_ARXIV', fields))}>
        <Field label="Keywords">
          <input name="query" required defaultValue={query} />
        </Field>
        <button type="submit" class="primary" disabled={search.isBusy}>
          Search
        </button>
      </form>
      <Outcome action={search} />
      {query && <small>{results.length > 0 ? 'Only you see these results.' : 'Nothing was found.'}</small>}
      <ul class="finds" aria-label="Results">
        {results.map(({ title, link, abstract }) => (
          <li key={link}>
            <div>
              <Title title={title} link={link} />
              <small>{abstract}</small>
            </div>
            {library.some((held) => held.title === title) ? (
              <span class="tag good">Added</span>
            ) : (
              button(`Add ${title}`, 'Add', 'ADD_PAPER_TO_LIBRARY', { titles: [title], links: [link] })
            )}
          </li>
        ))}
      </ul>

      <h3>Shared library</h3>
      {library.length === 0 && <small>Papers that you or the agent add are listed here, to be cited by number.</small>}
      <ul class="finds" aria-label="Library">
        {library.map(({ title, link, notes }, at) => (
          <li key={title}>
            <div>
              [{at + 1}] <Title title={title} link={link} />
              <details>
                <summary>Notes</summary>
                <Markdown text={notes} />
                {button(`Remove ${title}`, 'Remove, and renumber the rest', 'DROP_PAPER_FROM_LIBRARY', { title })}
              </details>
            </div>
            <button type="button" aria-label={`Cite ${title}`} onClick={() => insert(`[${at + 1}]`)}>
              Cite
            </button>
          </li>
        ))}
      </ul>
      {library.length > 0 && connection.text.trim() === '' && (
        <div class="controls">
          <button
            type="button"
            disabled={writing.isBusy}
            onClick={() => writing.run(() => run('LIBRARY_TO_DRAFT', { example: '' }))}
          >
            Draft from the library
          </button>
        </div>
      )}
      {library.length > 0 && connection.text.trim() !== '' && (
        <form
          {...polishing}
          class="controls snippet"
          onSubmit={writing.submit((fields) => run('POLISH_DRAFT_WITH_LIBRARY', fields))}
        >
          <Field label="Have a model rewrite the section">
            <input name="polishing_request" required placeholder="What should change?" />
          </Field>
          <button type="submit" disabled={writing.isBusy}>
            Polish
          </button>
        </form>
      )}
      {writing.isBusy && (
        <p class="notice" role="status">
          The model is writing. Keep typing if you like: where you both change a sentence, yours stays and the model's
          is added at the end.
        </p>
      )}
      <Outcome action={writing} />
      <Outcome action={change} />
    </>
  );
}

export default {
  title: 'Papers',
  editorTitle: 'Section',
  Content: Papers,
  phrases,
  forReading: (text, { state }) => withReferences(text, state.shared.library as LibraryEntry[]),
} satisfies Panel;
