import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ReleasePreview } from '../../../../src/board/leaderboard/answers/releases.ts';
import type { BoardLeaderboard } from '../../../../src/client/index.ts';
import { announceBoardsChanged, type PageProps } from '../../api.ts';
import { Field } from '../../components/controls.tsx';
import { Section } from '../../components/figures.tsx';
import { Disclosure, Entry } from '../../components/form.tsx';
import { Empty, Loaded } from '../../components/loaded.tsx';
import { Outcome, Warnings } from '../../components/notices.tsx';
import { FieldError } from '../../errors.ts';
import { count } from '../../format.ts';
import { href } from '../../location.ts';
import { type Action, useAction } from '../../use-action.ts';
import { useKept } from '../../use-kept.ts';
import { useLoad } from '../../use-load.ts';
import { Bars } from '../leaderboard/bars.tsx';
import { Changes, Notes } from '../releases/contents.tsx';
import { ReleaseTable } from '../releases/releases.tsx';
import { ShareRelease } from '../releases/share.tsx';

const PREVIEWED_AGENTS = 20;
const BLANK = { name: '', notes: '', authors: '' };

export function ReleasesTab({ board, api }: PageProps): JSX.Element {
  const load = useLoad(async () => {
    const [preview, releases] = await Promise.all([api.previewRelease(), api.releases()]);
    return { preview, releases, ranks: await api.leaderboard({ asOf: preview.sequence, limit: PREVIEWED_AGENTS }) };
  }, []);
  const action = useAction(load.reload);

  return (
    <Loaded load={load} waiting="Rating the episodes…">
      {({ preview, releases, ranks }) => (
        <>
          {preview.ranked === 0 ? (
            <Empty>No agent is ranked on this board, so there is nothing to release yet.</Empty>
          ) : (
            <>
              <Preview board={board} preview={preview} ranks={ranks} reload={load.reload} />
              <ReleaseForm
                board={board}
                api={api}
                sequence={preview.sequence}
                taken={releases.map(({ name }) => name)}
                action={action}
              />
            </>
          )}
          {releases.length > 0 && (
            <>
              <Section title="Published releases">
                <ReleaseTable board={board.id} releases={releases} />
              </Section>
              <Sharing board={board} names={releases.map(({ name }) => name)} />
            </>
          )}
        </>
      )}
    </Loaded>
  );
}

/** Of the newest release, until another is chosen. */
function Sharing({ board, names }: Pick<PageProps, 'board'> & { names: string[] }): JSX.Element {
  const [name = names[0], setName] = useState<string>();
  return (
    <Section title="Share a release">
      <div class="card panel">
        <div class="controls">
          <Field label="Release to share">
            <select value={name} onChange={({ currentTarget }) => setName(currentTarget.value)}>
              {names.map((each) => (
                <option key={each}>{each}</option>
              ))}
            </select>
          </Field>
        </div>
        <ShareRelease board={board} name={name} />
      </div>
    </Section>
  );
}

interface PreviewProps extends Pick<PageProps, 'board'> {
  preview: ReleasePreview;
  ranks: BoardLeaderboard;
  reload(): void;
}

function Preview({ board, preview, ranks, reload }: PreviewProps): JSX.Element {
  const { sequence, episodes, ranked, changes, pendingEpisodes, openDisputes } = preview;
  return (
    <Section
      title="The next release"
      about={`It would rank ${count(ranked, 'agent')} from ${count(episodes, 'episode')}, up to ledger entry ${count(sequence)}. What arrives after this preview is left out.`}
    >
      <button type="button" onClick={reload}>
        Refresh the preview
      </button>
      {pendingEpisodes > 0 && (
        <p class="notice caution">
          It would leave out {count(pendingEpisodes, 'pending episode')}.{' '}
          <a href={href('/console', { tab: 'review' })}>Review pending episodes</a>
        </p>
      )}
      {openDisputes > 0 && (
        <p class="notice caution">
          It would keep the scores that are in question in {count(openDisputes, 'open dispute')}.{' '}
          <a href={href('/console', { tab: 'disputes' })}>Settle disputes</a>
        </p>
      )}
      <Bars leaderboard={ranks} />
      {ranked > PREVIEWED_AGENTS && (
        <p>
          <a href={href('/', { asOf: sequence, release: undefined })}>See all {count(ranked, 'agent')}</a>
        </p>
      )}
      <Warnings warnings={ranks.warnings} />
      {changes && (
        <Disclosure summary={`Changes since ${changes.since}`}>
          <Changes changes={changes} kind={board.kind} />
        </Disclosure>
      )}
    </Section>
  );
}

/** Nobody should confirm a permanent step that is sure to be refused. The service checks the name fully. */
function faultOfName(name: string, taken: string[]): string | undefined {
  if (taken.some((other) => other.toLowerCase() === name.toLowerCase()))
    return 'is taken. A release never changes, so choose another name';
  return /^[\w.-]+$/.test(name) ? undefined : 'may have only the letters A to Z, digits, dots, hyphens and underscores';
}

function ReleaseForm(
  props: Omit<PageProps, 'query'> & { sequence: number; taken: string[]; action: Action },
): JSX.Element {
  const { board, api, sequence, taken, action } = props;
  const [draft, setDraft, clearDraft] = useKept(`console release ${board.id}`, BLANK);
  const bind = (name: keyof typeof BLANK) => ({
    name,
    value: draft[name],
    onInput: ({ currentTarget: { value } }: { currentTarget: { value: string } }) =>
      setDraft((last) => ({ ...last, [name]: value })),
  });

  const publish = async ({ name, notes, authors }: Record<string, string>): Promise<string> => {
    const credited = authors.split(';').filter((author) => author.trim());
    const { url } = await api.createRelease({
      name,
      notes: notes || undefined,
      authors: credited.length > 0 ? credited : undefined,
      asOf: sequence,
    });
    clearDraft();
    announceBoardsChanged();
    return `Release ${name} is published at ${url}`;
  };
  // Declining is no action, so the preview stays as it is.
  const confirmAndPublish = (event: SubmitEvent): void => {
    const name = draft.name.trim();
    const message = faultOfName(name, taken);
    const audience = board.visibility === 'public' ? 'public' : 'public whenever the board is';
    const question = `Publish release ${name} of “${board.title}”? It is permanent and ${audience}. Its name, notes and ranks can never be changed or removed.`;
    if (message) action.submit(() => Promise.reject(new FieldError([{ field: 'name', message }])))(event);
    else if (confirm(question)) action.submit(publish)(event);
    else event.preventDefault();
  };

  return (
    <form class="card panel" onSubmit={confirmAndPublish}>
      <h2>Publish it</h2>
      <Entry label="Name" hint="Such as v1.0 or spring-2027. It becomes part of the release’s address.">
        <input {...bind('name')} required maxLength={64} autocomplete="off" />
      </Entry>
      <Entry label="Notes" hint="Optional, in Markdown. They cannot be edited later, so name no worker.">
        <textarea {...bind('notes')} rows={6} />
      </Entry>
      {draft.notes.trim() && (
        <Disclosure summary="Preview the notes">
          <Notes text={draft.notes} />
        </Disclosure>
      )}
      <Entry
        label="Authors"
        hint="Whom the citation credits, separated by semicolons. Leave it empty to credit the site."
      >
        <input {...bind('authors')} />
      </Entry>
      <div class="controls">
        <button type="submit" class="primary" disabled={action.isBusy}>
          Publish release
        </button>
      </div>
      <Outcome action={action} />
    </form>
  );
}
