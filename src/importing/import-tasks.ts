import type { TaskBankClient } from '../client/task-bank-client.ts';
import type { FileTree } from '../files/file-tree.ts';
import { BUILT_IN_OCCUPATIONS } from '../occupations/built-in.ts';
import { checkDraft, fileListsOf, type TaskDraft } from '../task-bank/import/draft.ts';
import type { SavedTask } from '../task-bank/task-bank.ts';

export type ImportedTask = SavedTask & { missingFiles: string[] };

/** Nothing is stored unless every task is valid. An import that is cut short can be run again. */
export async function importTasks(
  bank: TaskBankClient,
  tree: FileTree,
  drafts: TaskDraft[],
  onProgress?: (done: number) => void,
): Promise<ImportedTask[]> {
  const tasks = new Map<string, ReturnType<typeof checkDraft> & TaskDraft>();
  for (const draft of drafts) {
    const occupations = await Promise.all(draft.fields.occupations.map((text) => codeOf(bank, text, draft.place)));
    const task = { ...draft, ...checkDraft({ ...draft, fields: { ...draft.fields, occupations } }) };
    const twin = tasks.get(task.id);
    if (twin) throw new Error(`${twin.place} and ${task.place} have the same id, "${task.id}".`);
    tasks.set(task.id, task);
  }

  const imported: ImportedTask[] = [];
  // Many tasks of APEX-Agents share one large file.
  const uploads = new Map<string, ReturnType<TaskBankClient['uploadFile']>>();
  for (const task of tasks.values()) {
    const { id, content } = task;
    for (const [list, files] of fileListsOf(task))
      for (const [at, file] of (content[list] ?? []).entries()) {
        const { path } = files[at];
        if (!uploads.has(path)) uploads.set(path, bank.uploadFile(await tree.blobOf(path)));
        Object.assign(file, await uploads.get(path));
      }
    imported.push({ ...(await bank.putTask(id, content)), missingFiles: content.missingFiles });
    onProgress?.(imported.length);
  }
  return imported;
}

/** A code stays as it is. A title must be an occupation's own, since a guess would send the task to the wrong workers. */
async function codeOf(bank: TaskBankClient, text: string, place: string): Promise<string> {
  if (/^\s*\d\d-/.test(text)) return text;
  const isIt = (title: string): boolean => title.toLowerCase() === text.trim().toLowerCase();
  const [builtIn] = [...BUILT_IN_OCCUPATIONS].find(([, title]) => isIt(title)) ?? [];
  if (builtIn) return builtIn;
  const { occupations } = await bank.searchOccupations(text.slice(0, 200));
  const match = occupations.find(({ title }) => isIt(title));
  if (match) return match.code;
  const hint = occupations[0]
    ? `The closest is ${occupations[0].code}, ${occupations[0].title}.`
    : 'Give its O*NET code.';
  throw new Error(`${place}: no occupation has the title "${text}". ${hint}`);
}
