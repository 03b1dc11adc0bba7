import type { NamedFile } from '../../task-bank/documents/named-file.ts';
import type { Task } from '../../task-bank/task.ts';
import type { StudyDefinition } from './definition.ts';

/** Whether the study scores work on this task by the task's check. Whose agent it was, and where it ran, play no part. */
export const isChecked = ({ scoring }: StudyDefinition, { checkFiles, live }: Task): boolean =>
  scoring === 'check' && !live && checkFiles !== undefined;

const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/**
 * Uploads as the shared folder that a check expects: laid over the reference files. An upload has no folder, so it takes
 * the place of the reference file of its name, if there is just one.
 */
export function folderOfUploads(reference: NamedFile[], uploads: NamedFile[]): NamedFile[] {
  const placed = uploads.map((upload) => {
    const namesakes = reference.filter(({ name }) => baseName(name) === upload.name);
    return namesakes.length === 1 ? { ...upload, name: namesakes[0].name } : upload;
  });
  const isReplaced = (path: string): boolean => placed.some(({ name }) => `${path}/`.startsWith(`${name}/`));
  return [...reference.filter(({ name }) => !isReplaced(name)), ...placed];
}
