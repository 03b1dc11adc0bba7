import { join, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import { faultsOf, Refusal } from '../../core/errors.ts';
import type { FileTree } from '../../files/file-tree.ts';
import { isSafeName } from '../documents/named-file.ts';
import { FILE_LISTS, LARGEST_REFERENCE, type TaskContent, taskContentSchema, taskId } from '../task.ts';

export interface LocalFile {
  name: string;
  path: string;
  size: number;
}

/** A task as its source has it: unchecked, with files by their paths, and occupations by code or by title. */
export interface TaskDraft {
  id: string;
  /** Where it is, for messages. */
  place: string;
  fields: { occupations: string[] } & { [Field in keyof TaskContent]?: unknown };
  files: LocalFile[];
  checkFiles?: LocalFile[];
  solutionFiles?: LocalFile[];
  /** Warnings for the task's author. */
  notes?: string[];
}

export function checkedAt<Schema extends z.ZodType>(place: string, schema: Schema, value: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(value);
  if (error) throw new Error(`${place}: ${Refusal.of('invalid', faultsOf(error)).message}`);
  return data;
}

/** Checks all but the content of its files, so that a bad task is found before anything is stored. */
export function checkDraft(draft: TaskDraft): { id: string; content: TaskContent } {
  const { id, place, fields } = draft;
  const lists = fileListsOf(draft).map(([list, files]) => [
    list,
    files.map(({ name, path, size }) => {
      if (size > LARGEST_REFERENCE) throw new Error(`${path} is larger than ${LARGEST_REFERENCE / 2 ** 20} MB.`);
      return { name, size, hash: '0'.repeat(64) };
    }),
  ]);
  return {
    id: checkedAt(`${place}, id`, taskId, id),
    content: checkedAt(place, taskContentSchema, { ...fields, ...Object.fromEntries(lists) }),
  };
}

/** Its files, by the fields of the task that will list them. */
export const fileListsOf = (draft: TaskDraft): [(typeof FILE_LISTS)[number], LocalFile[]][] =>
  FILE_LISTS.flatMap((list) => {
    const files = list === 'referenceFiles' ? draft.files : draft[list];
    return files?.length ? [[list, files]] : [];
  });

/** What operating systems and editors leave in a folder. */
export const isClutter = (name: string): boolean => /^(\.|~\$|Thumbs\.db$|desktop\.ini$)|~$/.test(name);

/** Workers download these, so a link, which could lead anywhere on this machine, is refused. */
export function filesUnder(tree: FileTree, folder: string, prefix = ''): LocalFile[] {
  if (!tree.isFolder(folder)) return [];
  if (tree.isLink(folder)) throw linkError(folder);
  return tree
    .namesIn(folder)
    .filter((name) => !isClutter(name))
    .sort()
    .flatMap((entry) => {
      const [name, path] = [prefix + entry, join(folder, entry)];
      if (tree.isFolder(path)) return filesUnder(tree, path, `${name}/`);
      if (tree.isLink(path) || !tree.isFile(path)) throw linkError(path);
      return fileAt(tree, path, name);
    });
}

const fileAt = (tree: FileTree, path: string, name: string): LocalFile => ({ name, path, size: tree.sizeOf(path) });

const linkError = (path: string): Error => new Error(`${path} is a link. Put a copy in its place.`);

/** Sorts the paths that a data set names into the files that are there, below `root`, and those that are not. */
export function locate(tree: FileTree, root: string, paths: string[]): { files: LocalFile[]; missingFiles: string[] } {
  const wanted = [...new Set(paths.map((path) => path.trim().replaceAll('\\', '/').replace(/^\.\//, '')))].filter(
    Boolean,
  );
  const unsafe = wanted.find((path) => !isSafeName(path));
  if (unsafe)
    throw new Error(`The file name ${JSON.stringify(unsafe)} must be a short path within the data set's folder.`);
  const found = wanted.filter((path) => tree.isFile(join(root, path)));
  const stray = found.find((path) => !isWithinDownload(tree, root, join(root, path)));
  if (stray) throw linkError(join(root, stray));
  const lastPart = (path: string): string => path.replace(/^.*\//, '');
  // Prompts call a file by its name alone.
  const nameOf = (path: string): string =>
    found.some((other) => other !== path && lastPart(other) === lastPart(path)) ? path : lastPart(path);
  return {
    files: found.map((path) => fileAt(tree, join(root, path), nameOf(path))),
    missingFiles: wanted.filter((path) => !found.includes(path)),
  };
}

/** Hugging Face's cache links each file of a snapshot to a folder of blobs, two levels up. */
function isWithinDownload(tree: FileTree, root: string, path: string): boolean {
  const [realRoot, realPath] = [tree.realPathOf(root), tree.realPathOf(path)];
  return [realRoot, resolve(realRoot, '../../blobs')].some(
    (folder) => relative(folder, realPath).split(sep)[0] !== '..',
  );
}

/** Data sets hold a nested value as it is, or as a string of JSON. */
export const orJson = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  z.preprocess((value, context) => {
    try {
      return typeof value === 'string' ? JSON.parse(value) : value;
    } catch {
      context.addIssue('is not JSON');
      return z.NEVER;
    }
  }, schema);
