import type { JSX } from 'preact';
import { FileList } from '../../../leaderboard-ui/src/components/file-list.tsx';
import { Outcome } from '../../../leaderboard-ui/src/components/notices.tsx';
import type { Connection } from '../../../leaderboard-ui/src/pages/live/connection.ts';
import { useAction } from '../../../leaderboard-ui/src/use-action.ts';
import { differences } from '../../../src/gym/runtime/files.ts';
import { firstFiles, folderOf } from './changes.ts';
import { download, downloadAll } from './transfers.ts';

export function Delivered({ connection }: { connection: Connection }): JSX.Element {
  const action = useAction();
  const { files } = folderOf(connection);
  const delivered = differences(firstFiles(connection), files).flatMap(({ path, after }) =>
    after ? { name: path, ...after } : [],
  );
  if (delivered.length === 0) return <p>No file was added or changed.</p>;
  return (
    <>
      <FileList
        files={delivered}
        verb="Download"
        isBusy={action.isBusy}
        onPress={({ name, hash }) => action.run(() => download(connection, name, hash))}
      />
      <div class="controls">
        <button type="button" disabled={action.isBusy} onClick={() => action.run(() => downloadAll(connection, files))}>
          Download the whole folder
        </button>
      </div>
      <Outcome action={action} />
    </>
  );
}
