import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { Field } from '../../../leaderboard-ui/src/components/controls.tsx';
import { Outcome } from '../../../leaderboard-ui/src/components/notices.tsx';
import { fileSize } from '../../../leaderboard-ui/src/format.ts';
import type { Connection } from '../../../leaderboard-ui/src/pages/live/connection.ts';
import { Follow } from '../../../leaderboard-ui/src/pages/live/follow.tsx';
import { useOutbox } from '../../../leaderboard-ui/src/pages/live/outbox.ts';
import { whoIs } from '../../../leaderboard-ui/src/pages/live/words.ts';
import { useAction } from '../../../leaderboard-ui/src/use-action.ts';
import { FOLDER_ACTIONS, pathFault } from '../../../src/gym/folder/protocol.ts';
import { type FileList, fileAt } from '../../../src/gym/runtime/files.ts';
import { type Change, firstFiles, folderOf, verbOf } from './changes.ts';
import { FileButton } from './file-pane.tsx';
import type { OpenTexts } from './open-texts.ts';
import { downloadAll, nameOf, type Uploads } from './transfers.ts';

const TABS = ['Files', 'Changes', 'Commands'] as const;
const CHANGES_IN_A_ROUND = 50;
/** A folder with more starts closed. */
const FILES_IN_AN_OPEN_FOLDER = 30;

interface Props {
  connection: Connection;
  texts: OpenTexts;
  uploads: Uploads;
  changes: Change[];
  /** The one under way. */
  round: number;
  openPath?: string;
  onOpen(path: string, change?: number): void;
}

export function FolderPane(props: Props): JSX.Element {
  const [tab, setTab] = useState<(typeof TABS)[number]>('Files');
  return (
    <>
      <div class="folder-tabs tabs">
        {TABS.map((name) => (
          <button type="button" key={name} aria-pressed={tab === name} onClick={() => setTab(name)}>
            {name}
          </button>
        ))}
      </div>
      {tab === 'Files' && <Files {...props} />}
      {tab === 'Changes' && <Rounds {...props} />}
      <div class="pane-stack" hidden={tab !== 'Commands'}>
        <Commands {...props} />
      </div>
    </>
  );
}

function Files({ connection, uploads, openPath, onOpen }: Props): JSX.Element {
  const { files } = folderOf(connection);
  const action = useAction();
  const tree = useMemo(
    () => (
      <Tree
        files={files}
        first={firstFiles(connection)}
        paths={Object.keys(files)}
        openPath={openPath}
        onOpen={onOpen}
      />
    ),
    [files, openPath],
  );

  async function create({ path }: Record<string, string>, form: HTMLFormElement): Promise<string> {
    const fault = pathFault(path);
    if (fault) throw new Error(`That file cannot be made: ${fault}.`);
    const action = {
      type: 'task',
      name: FOLDER_ACTIONS.write,
      args: { path, text: '' },
      basedOn: connection.state.revision,
    } as const;
    if (!fileAt(files, path)) await connection.perform(action);
    form.reset();
    onOpen(path);
    return '';
  }

  return (
    <div class="pane-body">
      <nav class="tree" aria-label="Files">
        {Object.keys(files).length > 0 ? tree : <small>The folder is empty.</small>}
      </nav>
      <div class="file-actions">
        <FileButton label="Upload" isMultiple onPick={uploads.add} />
        <button type="button" disabled={action.isBusy} onClick={() => action.run(() => downloadAll(connection, files))}>
          Download all
        </button>
      </div>
      <form class="controls snippet" onSubmit={action.submit(create)}>
        <Field label="New text file">
          <input name="path" required placeholder="notes.md" autocomplete="off" />
        </Field>
        <button type="submit" disabled={action.isBusy}>
          Create
        </button>
      </form>
      <Outcome action={action} />
    </div>
  );
}

interface TreeProps extends Pick<Props, 'openPath' | 'onOpen'> {
  files: FileList;
  first: FileList;
  /** All begin with the `prefix`. */
  paths: string[];
  prefix?: string;
}

function Tree(props: TreeProps): JSX.Element {
  const { files, first, paths, prefix = '', openPath, onOpen } = props;
  const [folders, own] = [new Map<string, string[]>(), [] as string[]];
  for (const path of paths.toSorted(new Intl.Collator(undefined, { numeric: true }).compare)) {
    const folder = path.slice(0, path.indexOf('/', prefix.length) + 1);
    if (folder && !folders.has(folder)) folders.set(folder, []);
    (folders.get(folder) ?? own).push(path);
  }
  return (
    <ul>
      {[...folders].map(([folder, within]) => (
        <li key={folder}>
          <details open={within.length <= FILES_IN_AN_OPEN_FOLDER}>
            <summary>{folder.slice(prefix.length, -1)}</summary>
            <Tree {...props} paths={within} prefix={folder} />
          </details>
        </li>
      ))}
      {own.map((path) => {
        const before = fileAt(first, path);
        return (
          <li key={path}>
            <button type="button" aria-current={path === openPath} onClick={() => onOpen(path)}>
              <span>{nameOf(path)}</span>
              {before?.hash !== files[path].hash && <span class="tag good">{before ? 'changed' : 'new'}</span>}
              <small>{fileSize(files[path].size)}</small>
            </button>
          </li>
        );
      })}
    </ul>
  );
}

function Rounds({ connection, texts, changes, round: present, onOpen }: Props): JSX.Element {
  const action = useAction();
  const rounds = [...new Set(changes.map(({ round }) => round))].reverse();
  const restore = (round: number, label: string): JSX.Element => (
    <button
      type="button"
      aria-label={label}
      disabled={action.isBusy}
      onClick={() =>
        action.run(async () => {
          await texts.save();
          await connection.run(FOLDER_ACTIONS.restore, { round });
          return "The files are restored. Each file's history still has its later versions.";
        })
      }
    >
      Restore
    </button>
  );
  if (rounds.length === 0)
    return (
      <div class="pane-body">
        <small>
          What you and the agent change will be listed here. Each message or answer of yours begins a round.
        </small>
      </div>
    );
  return (
    <div class="pane-body rounds">
      <Outcome action={action} />
      {rounds.map((round) => {
        const own = changes.filter((change) => change.round === round).reverse();
        return (
          <section key={round}>
            <header>
              <h3>
                Round {round}
                {round === present && ', under way'}
              </h3>
              {round < present &&
                round !== rounds[0] &&
                restore(round, `Restore the files as round ${round} left them`)}
            </header>
            <ul class="tree">
              {own.slice(0, CHANGES_IN_A_ROUND).map((change) => (
                <li key={`${change.id} ${change.path}`}>
                  <button type="button" onClick={() => onOpen(change.path, change.id)}>
                    <span>{change.path}</span>
                    <small>
                      {whoIs(change.member)} {verbOf(change)} it
                    </small>
                  </button>
                </li>
              ))}
            </ul>
            {own.length > CHANGES_IN_A_ROUND && <small>And {own.length - CHANGES_IN_A_ROUND} more.</small>}
          </section>
        );
      })}
      <header>
        <h3>The start</h3>
        {restore(0, 'Restore the files as they were at the start')}
      </header>
    </div>
  );
}

function Commands({ connection, texts }: Props): JSX.Element {
  const actionOf = (command: string) => ({ type: 'task', name: FOLDER_ACTIONS.run, args: { command } }) as const;
  const outbox = useOutbox(connection, 'command', actionOf, () => texts.save());
  function send(event: Event): void {
    event.preventDefault();
    outbox.send();
  }
  return (
    <>
      <Follow label="Commands">
        <small>A command runs in bash, on the shared files, with no network. What it changes is saved.</small>
        {folderOf(connection).commands.map(({ by, command, output, exitCode }) => (
          <div class="command">
            <span class="speaker">
              {whoIs(by)} ran{exitCode !== 0 && `, with exit code ${exitCode}`}
            </span>
            <pre class="file-text">
              <strong>{command}</strong>
              {output && `\n${output}`}
            </pre>
          </div>
        ))}
        {outbox.waiting.map((command) => (
          <div class="command">
            <span class="speaker">Running…</span>
            <pre class="file-text">{command}</pre>
          </div>
        ))}
        {outbox.refusal && <p class="notice error">{outbox.refusal}</p>}
      </Follow>
      <form class="composer" onSubmit={send}>
        <input
          aria-label="Command"
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={outbox.read()}
          onInput={({ currentTarget }) => outbox.type(currentTarget.value)}
        />
        <button type="submit">Run</button>
      </form>
    </>
  );
}
