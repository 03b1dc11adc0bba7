import { createReadStream, existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InvalidArgumentError } from 'commander';
import { engineOf } from '../../../db/location.ts';
import { ApiError } from '../../client/index.ts';
import type { TaskBankClient } from '../../client/task-bank-client.ts';
import { disk } from '../../files/disk.ts';
import type { Environment } from '../../gym/runtime/environment.ts';
import { BUILT_IN_OCCUPATIONS } from '../../occupations/built-in.ts';
import { builtIn, type EnvironmentSettings, loadEnvironment } from '../../platform/environments.ts';
import type { PlayableTask } from '../../platform/shared-folder.ts';
import { checkDraft, type TaskDraft } from '../../task-bank/import/draft.ts';
import { readTaskFolders } from '../../task-bank/import/folder.ts';
import { type ServiceOptions, withClient } from '../connect.ts';
import { tell } from '../output.ts';
import { hashed } from '../study/run-grade.ts';
import { isModule, TASK_CHOICES } from './options.ts';

export type TaskSettings = EnvironmentSettings & Partial<ServiceOptions>;

const warn = (message: string): void => tell(`warning: ${message}`);

/** Whether it names a task's folder or an id in the bank, and no environment. */
export const isBankTask = (source: string): boolean => !builtIn(source) && (!isModule(source) || disk.isFolder(source));

/** A name for the task that holds from any working folder. */
export const lastingName = (source: string): string => (disk.isFolder(source) ? resolve(source) : source);

/** Opens what `simulate` is given: an environment, or else a shared folder for a task's folder, a folder of those, or an id. */
export async function openTask(source: string, settings: TaskSettings): Promise<Environment> {
  if (!isBankTask(source)) return loadEnvironment(source, settings);
  const stray =
    (['cases', 'data'] as const).find((flag) => settings[flag]) ?? (settings.rules !== 'standard' && 'rules');
  if (stray) throw new Error(`--${stray} is for the built-in environments, and ${source} is none of them.`);
  const tasks = disk.isFolder(source) ? await inFolders(source) : [await inBank(source, settings)];
  const { caseOf, openSharedFolder } = await import('../../platform/shared-folder.ts');
  if (tasks.every(({ task }) => task.synthetic)) tell('The scenario and its data are synthetic.');
  for (const { task, rubric } of tasks)
    if (!rubric && !task.checkFiles?.length)
      tell(`${task.id} has no check and no rubric, so a judge marks the four standard categories.`);
  const cases = tasks.map((task) => caseOf(task, warn));
  return (await openSharedFolder(cases, warn)) as unknown as Environment;
}

async function inFolders(path: string): Promise<PlayableTask[]> {
  const drafts = readTaskFolders(disk, path);
  const twin = drafts.find(({ id }, at) => drafts.findIndex((other) => other.id === id) < at);
  if (twin) throw new Error(`Two tasks in ${path} have the id "${twin.id}".`);
  const tasks: PlayableTask[] = [];
  for (const draft of drafts) {
    const { id, content } = checkDraft({ ...draft, fields: { ...draft.fields, occupations: occupationOf(draft) } });
    const [reference, check] = [await hashed(draft.files), await hashed(draft.checkFiles ?? [])];
    const paths = new Map([...reference, ...check].map(({ hash, path }) => [hash, path]));
    const [referenceFiles, checkFiles] = [reference, check].map((files) =>
      files.map(({ name, hash, size }) => ({ name: name.normalize(), hash, size })),
    );
    tasks.push({
      task: { ...content, id, referenceFiles, checkFiles },
      rubric: content.rubric,
      read: (hash) => createReadStream(paths.get(hash) as string),
    });
  }
  return tasks;
}

/** An episode takes only the first. With no database at hand, a title must be one that is built in. */
function occupationOf({ fields, place }: TaskDraft): string[] {
  return fields.occupations.slice(0, 1).map((text) => {
    if (/^\s*\d\d-/.test(text)) return text;
    const [code] =
      [...BUILT_IN_OCCUPATIONS].find(([, title]) => title.toLowerCase() === text.trim().toLowerCase()) ?? [];
    if (code) return code;
    throw new Error(`${place}: give the O*NET code of "${text}", or import the task and name it by its id.`);
  });
}

async function inBank(id: string, settings: TaskSettings): Promise<PlayableTask> {
  const { db = '', url } = settings;
  const unknown = new InvalidArgumentError(
    `There is no folder ${id}, and no such task in the bank. Choose ${TASK_CHOICES}.`,
  );
  if (/[/\\]/.test(id) || (!url && engineOf(db) === 'sqlite' && !existsSync(db))) throw unknown;
  return withClient({ db, url }, ({ taskBank }) => download(taskBank, id)).catch((error) => {
    throw error instanceof ApiError && error.status === 404 ? unknown : error;
  });
}

/** All at once, so that sessions do not depend on the bank while they run. */
async function download(bank: TaskBankClient, id: string): Promise<PlayableTask> {
  const { task, rubric } = await bank.task({ id });
  const { caseOf } = await import('../../platform/shared-folder.ts');
  const files = new Map<string, Uint8Array>();
  const playable = { task, rubric, read: (hash: string) => [files.get(hash) as Uint8Array] };
  // Refuses a task that is too large before any of it is fetched.
  caseOf(playable, warn);
  for (const { hash } of [...task.referenceFiles, ...(task.checkFiles ?? [])])
    files.set(hash, new Uint8Array(await (await bank.file(task, hash)).arrayBuffer()));
  return playable;
}
