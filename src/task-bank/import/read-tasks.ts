import { existsSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { z } from 'zod';
import { readJsonRecords } from '../../files/json-records.ts';
import { readApex, readApexAgents } from './apex.ts';
import { isFolder, type TaskDraft } from './draft.ts';
import { readTaskFolder, readTaskFolders } from './folder.ts';
import { readGdpval } from './gdpval.ts';

/** `root` is the folder that a data set's paths start from. */
export function readTasks(path: string, root = rootOf(path)): TaskDraft[] {
  if (!existsSync(path)) throw new Error(`There is no file or folder ${path}.`);
  if (isFolder(path)) return readTaskFolders(path);
  if (!isFolder(root)) throw new Error(`There is no folder ${root}.`);
  const extension = extname(path).toLowerCase();
  if (extension === '.toml') return [readTaskFolder(dirname(path))];
  if (['.csv', '.tsv', '.txt'].includes(extension)) return readApex(path, root);
  if (!['.json', '.jsonl', '.ndjson'].includes(extension))
    throw new Error(
      `${path} must be a task folder, GDPval as JSON or JSON Lines, APEX as CSV, or APEX-Agents as JSON.`,
    );
  return readJsonRecords(path, z.looseObject({})).map((record, at) =>
    ('domain' in record ? readApexAgents : readGdpval)(record, `${path}, record ${at + 1}`, root),
  );
}

/** On Hugging Face the records lie in data/, beside the folders of files. */
function rootOf(path: string): string {
  const folders = [dirname(path), join(dirname(path), '..')];
  return (
    folders.find((folder) => ['reference_files', 'documents'].some((name) => isFolder(join(folder, name)))) ??
    folders[0]
  );
}
