import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import type { FileTree } from '../../files/file-tree.ts';
import { checkedAt, filesUnder, isClutter, type LocalFile, type TaskDraft } from './draft.ts';
import { readRubricFile, readToml } from './rubric-file.ts';

const PARTS = {
  task: /^task\.toml$/i,
  prompt: /^prompt\.(md|txt)$/i,
  grader: /^grader\.(md|txt)$/i,
  rubric: /^rubric\.(toml|json)$/i,
  reference: /^references?$/i,
  user: /^user\.(md|txt)$/i,
  check: /^check$/i,
  solution: /^solutions?$/i,
  readMe: /^readme\b/i,
};

const text = z.union([z.string(), z.number().transform(String)], 'must be text');
const list = z.union([z.array(z.string()), z.string().transform((one) => [one])], 'must be a list of text').default([]);

const taskFileSchema = z.strictObject({
  id: text.optional(),
  title: z.unknown().optional(),
  occupations: list,
  sector: text.optional(),
  software: list,
  deliverables: list,
  live: z.unknown().optional(),
  synthetic: z.unknown().optional(),
});

/** Python leaves one when an author tries a check or a solution. */
const isNotCache = ({ name }: LocalFile): boolean => !name.split('/').includes('__pycache__');

export const isTaskFolder = (tree: FileTree, path: string): boolean =>
  tree.isFolder(path) && tree.namesIn(path).some((name) => PARTS.task.test(name));

/** One task's folder, or a folder of them. */
export function readTaskFolders(tree: FileTree, path: string): TaskDraft[] {
  if (isTaskFolder(tree, path)) return [readTaskFolder(tree, path)];
  const folders = tree
    .namesIn(path)
    .sort()
    .filter((name) => !isClutter(name))
    .map((name) => join(path, name))
    .filter(tree.isFolder);
  if (!folders.some((folder) => isTaskFolder(tree, folder)))
    throw new Error(`There is no task.toml in ${path}, or in a folder within it.`);
  return folders.map((folder) => readTaskFolder(tree, folder));
}

export function readTaskFolder(tree: FileTree, folder: string): TaskDraft {
  const names = tree.namesIn(folder).filter((name) => !isClutter(name));
  const find = (part: keyof typeof PARTS): string | undefined => {
    const [name, twin] = names.filter((name) => PARTS[part].test(name));
    if (twin) throw new Error(`${folder} has both ${name} and ${twin}. Keep one.`);
    return name && join(folder, name);
  };
  const [task, prompt, grader, rubric, reference] = (['task', 'prompt', 'grader', 'rubric', 'reference'] as const).map(
    find,
  );
  const [user, check, solution] = (['user', 'check', 'solution'] as const).map(find);
  if (!task) throw new Error(`${folder} has no task.toml.`);
  if (!prompt) throw new Error(`${folder} has no prompt.md.`);
  const checkFiles = check ? filesUnder(tree, check).filter(isNotCache) : undefined;
  if (checkFiles && !checkFiles.some(({ name }) => name === 'run'))
    throw new Error(`${check} must be a folder with a program named "run", with no extension.`);

  const { id = basename(resolve(folder)), ...fields } = checkedAt(task, taskFileSchema, readToml(tree, task));
  return {
    id,
    place: folder,
    fields: {
      ...fields,
      prompt: tree.textOf(prompt),
      graderInformation: grader && tree.textOf(grader),
      userBrief: user && tree.textOf(user),
      rubric: rubric && readRubricFile(tree, rubric),
    },
    files: reference ? filesUnder(tree, reference) : [],
    checkFiles,
    solutionFiles: solution ? filesUnder(tree, solution).filter(isNotCache) : undefined,
    notes: names
      .filter((name) => !Object.values(PARTS).some((pattern) => pattern.test(name)))
      .map((name) => `${join(folder, name)} is left out. Files for the worker go in reference/.`),
  };
}
