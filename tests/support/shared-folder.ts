import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { bytesOnDisk } from '../../src/gym/folder/bytes-on-disk.ts';
import { saveAction } from '../../src/gym/folder/protocol.ts';
import { MirroredFolder } from '../../src/platform/sandbox/mirrored-folder.ts';
import { runSandboxed } from '../../src/platform/sandbox/sandbox.ts';
import { sharedFolder } from '../../tasks/shared-folder/environment.ts';
import { textOf } from './documents.ts';
import { openSession } from './gym.ts';
import { scratchPath } from './scratch.ts';

/** A running session in a shared folder that starts with these files. Its members are as for `openSession`. */
export async function openFolder(start = {}, { userBrief, ...options } = {}) {
  const [bank, files] = [bytesOnDisk(scratchPath('bank')), bytesOnDisk(scratchPath('files'))];
  const reference = {};
  for (const [path, content] of Object.entries(start)) reference[path] = await bank.put([Buffer.from(content)]);
  const item = {
    subject: { task: 'memo' },
    prompt: 'Write it.',
    deliverables: [],
    userBrief,
    reference,
    marking: '',
    readReference: bank.read,
    grade: async () => ({ status: 'scored', performance: 1 }),
  };
  const environment = sharedFolder([item], {
    sandbox: { run: runSandboxed },
    createDisk: () => MirroredFolder.create(),
    readDocument: textOf,
  });
  const workspace = await environment.open(item, { files });
  const stop = new AbortController();
  onTestFinished(() => {
    stop.abort();
    return workspace.close();
  });
  const opened = { ...environment, open: () => workspace };
  const session = await openSession({ environment: opened, signal: stop.signal, ...options });
  const shared = () => Object.values(session.seats)[0].view().shared;
  const hashOf = async (content) => content && (await files.put([Buffer.from(content)])).hash;
  return {
    ...session,
    shared,
    do: (member, name, args) => session.seats[member].submit({ type: 'task', name, args }),
    /** Saves `content`, or deletes the file, as a change to the content `base`. */
    save: async (member, path, content, base) =>
      session.seats[member].submit(saveAction([{ path, hash: await hashOf(content), base: await hashOf(base) }])),
    notices: () => shared().notices.map((notice) => notice.text),
    contents: async () =>
      Object.fromEntries(
        await Promise.all(
          Object.entries(shared().files).map(async ([path, { hash }]) => [path, await text(files.read(hash))]),
        ),
      ),
  };
}
