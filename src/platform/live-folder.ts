import { SHARED_FOLDER } from '../gym/folder/protocol.ts';
import type { Environment } from '../gym/runtime/environment.ts';
import type { BankTasks, CatalogEntry } from '../live/catalog.ts';
import type { TaskBankFeature } from './task-bank.ts';

/** The shared folder as a live environment, whose cases are the bank's tasks. Its code loads when it is first needed. */
export function liveFolder(
  { tasks, judges }: Pick<TaskBankFeature, 'tasks' | 'judges'>,
  warn: (message: string) => void,
): { entry: CatalogEntry; bank: BankTasks } {
  const load = async (): Promise<Environment> =>
    (await (await import('./shared-folder.ts')).openSharedFolder([], warn)) as unknown as Environment;
  return {
    entry: { info: { name: SHARED_FOLDER, title: 'A task in a shared folder' }, load },
    bank: {
      judges,
      list: async () =>
        (await tasks.list()).filter(
          ({ retired, live, missingFiles }) => !retired && !live && missingFiles.length === 0,
        ),
      async open(id, version, marking) {
        const { task, rubric } = await tasks.record(id, version);
        const { caseOf } = await import('./shared-folder.ts');
        const marked = marking?.byRubric ? { ...task, checkFiles: undefined } : task;
        return { ...task, item: caseOf({ task: marked, rubric, read: (hash) => tasks.readFile(hash) }, warn) };
      },
    },
  };
}
