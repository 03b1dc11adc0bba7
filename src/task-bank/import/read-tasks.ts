import { dirname, extname, join } from 'node:path';
import { z } from 'zod';
import type { FileTree } from '../../files/file-tree.ts';
import { jsonRecordReaders } from '../../files/parse-json.ts';
import { readApex, readApexAgents } from './apex.ts';
import { isClutter, type TaskDraft } from './draft.ts';
import { isTaskFolder, readTaskFolder, readTaskFolders } from './folder.ts';
import { readGdpval } from './gdpval.ts';

/** `root` is the folder that a data set's paths start from. */
export function readTasks(tree: FileTree, path: string, root = rootOf(tree, path)): TaskDraft[] {
  if (!tree.isFile(path) && !tree.isFolder(path)) throw new Error(`There is no file or folder ${path}.`);
  if (tree.isFolder(path)) return readTaskFolders(tree, path);
  if (!tree.isFolder(root)) throw new Error(`There is no folder ${root}.`);
  const extension = extname(path).toLowerCase();
  if (extension === '.toml') return [readTaskFolder(tree, dirname(path))];
  if (['.csv', '.tsv', '.txt'].includes(extension)) return readApex(tree, path, root);
  if (!['.json', '.jsonl', '.ndjson'].includes(extension))
    throw new Error(
      `${path} must be a task folder, GDPval as JSON or JSON Lines, APEX as CSV, or APEX-Agents as JSON.`,
    );
  const records = jsonRecordReaders(tree.textOf(path), path, z.looseObject({})).map((read) => read());
  return records.map((record, at) =>
    ('domain' in record ? readApexAgents : readGdpval)(tree, record, `${path}, record ${at + 1}`, root),
  );
}

/** What to give `readTasks` of a download: the folder of its task folders, or else its file of records. */
export function findTasks(tree: FileTree, folder: string): string {
  const pathsIn = (parent: string): string[] =>
    tree.isFolder(parent) ? tree.namesIn(parent).flatMap((name) => (isClutter(name) ? [] : join(parent, name))) : [];
  const paths = pathsIn(folder);
  if ([folder, ...paths].some((path) => isTaskFolder(tree, path))) return folder;
  if (paths.length === 1 && tree.isFolder(paths[0])) return findTasks(tree, paths[0]);

  const records = [...paths, ...pathsIn(join(folder, 'data'))].filter((path) =>
    /\.(csv|tsv|jsonl?|ndjson)$/i.test(path),
  );
  const likely = records.length > 1 ? records.filter((path) => /(task|train)[^/]*$/i.test(path)) : records;
  if (likely.length === 1) return likely[0];
  throw new Error(
    records.length > 1
      ? `Several files could hold the tasks: ${records.join(', ')}. Keep one of them in the folder.`
      : `${folder} holds no task.toml, and no CSV or JSON file of tasks.`,
  );
}

/** On Hugging Face the records lie in data/, beside the folders of files. */
function rootOf(tree: FileTree, path: string): string {
  const folders = [dirname(path), join(dirname(path), '..')];
  return (
    folders.find((folder) => ['reference_files', 'documents'].some((name) => tree.isFolder(join(folder, name)))) ??
    folders[0]
  );
}
