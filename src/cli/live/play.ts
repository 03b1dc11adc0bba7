import { disk } from '../../files/disk.ts';
import { SHARED_FOLDER } from '../../gym/folder/protocol.ts';
import { importTasks } from '../../importing/import-tasks.ts';
import type { ServerOptions } from '../../platform/server.ts';
import { readTaskFolders } from '../../task-bank/import/folder.ts';
import { withClient } from '../connect.ts';
import { runServer } from '../run-server.ts';

/** A server for one person at this machine, and an invitation to it. A `source` that is a folder is imported first. */
export async function play(options: ServerOptions & { worker: string }, source?: string): Promise<void> {
  const { db, worker } = options;
  const { link } = await withClient({ db }, async ({ live, taskBank }) => {
    const drafts = source && disk.isFolder(source) ? readTaskFolders(disk, source) : [];
    if (drafts.length > 0) await importTasks(taskBank, disk, drafts);
    const task = drafts.length > 1 ? SHARED_FOLDER : (drafts[0]?.id ?? source);
    // Only a hash of the last link is stored, so the new one must lead to what was left unfinished.
    return live.invite({ worker, task, sessions: 1000, days: 1, carriesOn: true });
  });
  await runServer(
    {
      ...options,
      hidden: source && disk.isFolder(source) ? [source] : [],
      host: '127.0.0.1',
      demo: false,
      logLevel: 'error',
    },
    ({ url }) => `Open this link to work with an agent. Ctrl-C stops the server, and loses nothing.

  ${url}/live${new URL(link).hash}

`,
  );
}
