import { markdownLanguage } from '@codemirror/lang-markdown';
import { pythonLanguage } from '@codemirror/lang-python';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Field } from '../../../leaderboard-ui/src/components/controls.tsx';
import { Empty, Loaded } from '../../../leaderboard-ui/src/components/loaded.tsx';
import { Outcome } from '../../../leaderboard-ui/src/components/notices.tsx';
import { CodeEditor } from '../../../leaderboard-ui/src/pages/live/code-editor.tsx';
import type { Connection } from '../../../leaderboard-ui/src/pages/live/connection.ts';
import type { Draft } from '../../../leaderboard-ui/src/pages/live/draft.ts';
import { Clash, SaveState } from '../../../leaderboard-ui/src/pages/live/editor-pane.tsx';
import { whoIs } from '../../../leaderboard-ui/src/pages/live/words.ts';
import { useAction } from '../../../leaderboard-ui/src/use-action.ts';
import { useLoad } from '../../../leaderboard-ui/src/use-load.ts';
import { FOLDER_ACTIONS, saveAction } from '../../../src/gym/folder/protocol.ts';
import { fileAt } from '../../../src/gym/runtime/files.ts';
import { type Change, folderOf, verbOf } from './changes.ts';
import type { OpenTexts } from './open-texts.ts';
import { FileDiff, type Kind, kindOf, Preview, TextPreview } from './preview.tsx';
import { download, type Uploads } from './transfers.ts';

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });

type Mode = 'Edit' | 'Preview' | 'Cells' | 'Pages' | 'Text' | 'History';

/** The first is the one that a file opens in. */
const MODES: Record<Kind, Mode[]> = {
  workbook: ['Cells', 'Pages'],
  document: ['Pages', 'Text'],
  picture: ['Preview'],
  table: ['Cells', 'Edit'],
  markdown: ['Edit', 'Preview'],
  other: ['Edit'],
};

interface Props {
  connection: Connection;
  texts: OpenTexts;
  uploads: Uploads;
  path: string;
  /** This file's, oldest first. */
  changes: Change[];
  /** The id of the change to show first. */
  change?: number;
}

export function FilePane(props: Props): JSX.Element {
  const { connection, texts, uploads, path, change } = props;
  const [kind, file] = [kindOf(path), fileAt(folderOf(connection).files, path)];
  const mayBeText = MODES[kind].includes('Edit');
  const opening = useLoad(async () => !mayBeText || texts.open(path), []);
  const draft = texts.draftOf(path);
  const readOnly = kind === 'table' ? 'Cells' : 'Preview';
  const shown = MODES[kind].map((name) => (name === 'Edit' && opening.data && !draft ? readOnly : name));
  const modes = [...new Set<Mode>([...(file || draft ? shown : []), 'History'])];
  const [chosen, setMode] = useState<Mode | undefined>(change === undefined ? undefined : 'History');
  const mode = modes.find((name) => name === chosen) ?? modes[0];
  const action = useAction();

  const remove = (): Promise<string> =>
    connection.perform({
      type: 'task',
      name: FOLDER_ACTIONS.delete,
      args: { path },
      basedOn: connection.state.revision,
    });

  function content(): JSX.Element | undefined {
    if (mode === 'History') return <History {...props} onRestored={() => setMode(undefined)} />;
    if (draft) return <TextPreview path={path} text={draft.text} />;
    return file && <Preview connection={connection} path={path} file={file} asPages={mode === 'Pages'} />;
  }

  return (
    <>
      <div class="pane-head">
        <h2>{path}</h2>
        {draft ? <SaveState connection={connection} draft={draft} /> : !file && <small>Deleted</small>}
        <div class="tabs">
          {modes.map((name) => (
            <button type="button" key={name} aria-pressed={mode === name} onClick={() => setMode(name)}>
              {name}
            </button>
          ))}
        </div>
      </div>
      {file && (
        <div class="file-actions">
          <button
            type="button"
            disabled={action.isBusy}
            onClick={() =>
              action.run(async () => {
                await draft?.save();
                return download(connection, path, (fileAt(folderOf(connection).files, path) ?? file).hash);
              })
            }
          >
            Download
          </button>
          <FileButton label="Upload a new version" onPick={([picked]) => uploads.replace(path, picked)} />
          <button type="button" disabled={action.isBusy || draft?.isSaved === false} onClick={() => action.run(remove)}>
            Delete
          </button>
          <Outcome action={action} />
        </div>
      )}
      {draft && <Clash draft={draft} />}
      {draft && (
        <div
          class={kind === 'markdown' || /\.txt$/i.test(path) ? 'pane-editor' : 'pane-editor code'}
          hidden={mode !== 'Edit'}
        >
          <TextEditor path={path} draft={draft} onType={(text) => texts.type(path, text)} />
        </div>
      )}
      {!(draft && mode === 'Edit') && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be focusable
        <section class="pane-body" aria-label={mode} tabIndex={0}>
          <Loaded load={opening}>{content}</Loaded>
        </section>
      )}
    </>
  );
}

export function FileButton({
  label,
  isMultiple,
  onPick,
}: {
  label: string;
  isMultiple?: boolean;
  onPick(files: File[]): Promise<void>;
}): JSX.Element {
  async function pick(input: HTMLInputElement): Promise<void> {
    if (input.files?.length) await onPick([...input.files]);
    input.value = '';
  }
  return (
    <label class="button file-button">
      {label}
      <input type="file" multiple={isMultiple} onChange={({ currentTarget }) => pick(currentTarget)} />
    </label>
  );
}

/** A file with Windows' line ends, as Excel and Python write tables, is edited without them and saved with them. */
function TextEditor({ path, draft, onType }: { path: string; draft: Draft; onType(text: string): void }): JSX.Element {
  const hasCrlf = (): boolean => draft.text.includes('\r\n') && !/(?<!\r)\n/.test(draft.text);
  return (
    <CodeEditor
      label={path}
      hint="It is saved as you type."
      read={() => (hasCrlf() ? draft.text.replaceAll('\r\n', '\n') : draft.text)}
      onType={(text) => onType(hasCrlf() ? text.replaceAll('\n', '\r\n') : text)}
      extensions={kindOf(path) === 'markdown' ? markdownLanguage : /\.py$/i.test(path) ? pythonLanguage : []}
    />
  );
}

/** Undoing a change is a change like any other, so it loses no later version. */
function History({
  connection,
  texts,
  path,
  changes,
  change: first,
  onRestored,
}: Props & { onRestored(): void }): JSX.Element {
  const [id, choose] = useState(first);
  const action = useAction();
  const change = changes.find((candidate) => candidate.id === id) ?? changes.at(-1);
  if (!change) return <Empty>Nobody has changed this file yet.</Empty>;
  const { before, after } = change;
  const present = fileAt(folderOf(connection).files, path);

  const restore = (label: string, hash: string): JSX.Element | false =>
    hash !== present?.hash && (
      <button
        type="button"
        disabled={action.isBusy || texts.draftOf(path)?.isSaved === false}
        onClick={() =>
          action.run(async () => {
            await connection.perform(saveAction([{ path, hash, base: present?.hash }]));
            onRestored();
            return '';
          })
        }
      >
        {label}
      </button>
    );

  return (
    <div class="versions">
      <div class="controls">
        <Field label="Change">
          <select value={change.id} onChange={({ currentTarget }) => choose(Number(currentTarget.value))}>
            {changes.toReversed().map((one) => (
              <option value={one.id}>
                Round {one.round}, {TIME.format(one.at)}: {whoIs(one.member)} {verbOf(one)} it
              </option>
            ))}
          </select>
        </Field>
        {before && restore('Go back to before it', before.hash)}
        {after && restore('Go back to after it', after.hash)}
      </div>
      <Outcome action={action} />
      <FileDiff key={change.id} connection={connection} path={path} before={before} after={after} />
    </div>
  );
}
