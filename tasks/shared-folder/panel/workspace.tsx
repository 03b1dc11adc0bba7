import type { JSX } from 'preact';
import { useMemo, useReducer, useState } from 'preact/hooks';
import { Passage } from '../../../leaderboard-ui/src/components/markdown.tsx';
import { count } from '../../../leaderboard-ui/src/format.ts';
import type { Phrases, WorkspaceProps } from '../../../leaderboard-ui/src/pages/live/panel.ts';
import { type Pane, WorkspaceFrame } from '../../../leaderboard-ui/src/pages/live/workspace.tsx';
import { useKept } from '../../../leaderboard-ui/src/use-kept.ts';
import { FOLDER_ACTIONS, type FolderNotice } from '../../../src/gym/folder/protocol.ts';
import type { SessionEvent } from '../../../src/gym/runtime/events.ts';
import { differences } from '../../../src/gym/runtime/files.ts';
import { changesOf, firstFiles, folderOf } from './changes.ts';
import { FilePane } from './file-pane.tsx';
import { FolderPane } from './folder-pane.tsx';
import { OpenTexts } from './open-texts.ts';
import { Request } from './request.tsx';
import { useUploads } from './transfers.ts';

const NAMED = 3;

const listed = (paths: string[]): string =>
  paths.length > 0 && paths.length <= NAMED ? paths.join(', ') : count(paths.length, 'file');

const phrases: Phrases = {
  [FOLDER_ACTIONS.read]: ({ path }) => ['read', 'reading', String(path)],
  [FOLDER_ACTIONS.readPage]: ({ path }) => ['read', 'reading', String(path)],
  [FOLDER_ACTIONS.write]: ({ path }) => ['edited', 'editing', String(path)],
  [FOLDER_ACTIONS.delete]: ({ path }) => ['deleted', 'deleting', String(path)],
  [FOLDER_ACTIONS.run]: () => ['ran', 'running', 'a command'],
  [FOLDER_ACTIONS.restore]: ({ round }) => [
    'restored',
    'restoring',
    round === 0 ? 'the first files' : `round ${round}`,
  ],
  [FOLDER_ACTIONS.save]: ({ paths }) => ['saved', 'saving', listed(paths as string[])],
};

const noticesOf = ({ patch }: SessionEvent): string[] =>
  ((patch.shared?.append?.notices ?? []) as FolderNotice[]).map(({ text }) => text);

export function FolderWorkspace({ connection, seat }: WorkspaceProps): JSX.Element {
  const [, redraw] = useReducer<number, void>((draws) => draws + 1, 0);
  const [texts] = useState(() => new OpenTexts(connection, redraw));
  const uploads = useUploads(connection);
  const [pane, setPane] = useState<Pane>('chat');
  const [lastPath, keepPath] = useKept<string | undefined>(`${connection.keptAs} open file`, undefined);
  const [open, setOpen] = useState<{ path?: string; change?: number }>({ path: lastPath });
  const { files } = folderOf(connection);
  const { changes, round } = useMemo(() => changesOf(connection), [connection.events.length]);
  const shared = { connection, texts, uploads };

  function show(path: string, change?: number): void {
    setOpen({ path, change });
    keepPath(path);
    setPane('editor');
  }

  // A hosted agent's files are saved only as its tools end, so finishing now could leave some out.
  const { status, state } = connection;
  const isInTurn = seat.isHosted && status?.agent === 'thinking' && state.pending.size === 0 && !state.asleep;
  const unsettled = texts.unsaved.filter(([path, { clash, refusal }]) => (clash || refusal) && path !== open.path);
  return (
    <WorkspaceFrame
      connection={connection}
      seat={seat}
      class="folder"
      phrases={phrases}
      noticesOf={noticesOf}
      pane={pane}
      setPane={setPane}
      names={{ editor: 'Open file', tool: 'Folder' }}
      holds={{ editor: texts.clash, tool: changes.findLast(({ member }) => member !== 'user')?.at }}
      work={texts}
      delivery={{
        noun: 'folder',
        isEmpty: texts.isSaved && differences(firstFiles(connection), files).length === 0,
        waits: [
          ...uploads.waiting.map((path) => `${path} is being uploaded.`),
          ...(isInTurn ? ['The agent is still at work.'] : []),
        ],
      }}
      alerts={
        <>
          {uploads.waiting.length > 0 && <p class="notice">Uploading {listed(uploads.waiting)}…</p>}
          {uploads.faults.length > 0 && <p class="notice error">{uploads.faults.join(' ')}</p>}
          {unsettled.map(([path]) => (
            <p class="notice caution">
              Your edit of {path} is not saved.{' '}
              <button type="button" onClick={() => show(path)}>
                Open it
              </button>
            </p>
          ))}
        </>
      }
      requests={[...connection.state.pending.values()].map((request) => (
        <Request key={request.id} {...shared} phrases={phrases} request={request} />
      ))}
      editor={
        open.path === undefined ? (
          <>
            <div class="pane-head">
              <h2>No file is open</h2>
            </div>
            <div class="pane-body">
              <Passage text={connection.start.description} />
              <p>
                Choose a file in the folder to read or edit it. To work in your own Excel or Word, download it and
                upload the new version.
              </p>
            </div>
          </>
        ) : (
          <FilePane
            key={JSON.stringify(open)}
            {...shared}
            path={open.path}
            change={open.change}
            changes={changes.filter(({ path }) => path === open.path)}
          />
        )
      }
      tool={<FolderPane {...shared} changes={changes} round={round} openPath={open.path} onOpen={show} />}
    />
  );
}
