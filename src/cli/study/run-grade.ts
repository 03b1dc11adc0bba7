import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { TaskBankClient } from '../../client/task-bank-client.ts';
import { sha256 } from '../../core/hash.ts';
import { disk } from '../../files/disk.ts';
import { checkFile } from '../../files/text-file.ts';
import { type GradingSettings, openPanel, openReader } from '../../platform/judges.ts';
import { DOCUMENT_LIMITS } from '../../task-bank/documents/content.ts';
import type { NamedFile } from '../../task-bank/documents/named-file.ts';
import { Grader, type JudgePanel } from '../../task-bank/grading/grader.ts';
import type { GradeOutcome } from '../../task-bank/grading/outcome.ts';
import { withVerdict } from '../../task-bank/grading/outcome.ts';
import { checkDraft, filesUnder, type LocalFile } from '../../task-bank/import/draft.ts';
import { readTaskFolder } from '../../task-bank/import/folder.ts';
import { type DraftRubric, ownRubric, STANDARD_RUBRIC, type TaskRubric } from '../../task-bank/rubric.ts';
import type { Task } from '../../task-bank/task.ts';
import { type ServiceOptions, withClient } from '../connect.ts';
import { tell } from '../output.ts';
import { VerdictFile } from './verdict-file.ts';

export interface GradeOptions extends ServiceOptions, GradingSettings {
  verdicts?: string;
}

type Result = GradeOutcome & { task: string; rubric: TaskRubric | null };
type FileOnDisk = NamedFile & LocalFile;

/** A task, whether from its folder or from the bank. */
interface TaskSource {
  task: Task;
  rubric: TaskRubric | null;
  freezeRubric(fallback: DraftRubric): Promise<TaskRubric>;
  bytesOf(file: NamedFile): Promise<Uint8Array>;
}

export async function runGrade(task: string, paths: string[], options: GradeOptions): Promise<Result> {
  const files = paths.flatMap((path) =>
    disk.isFolder(path) ? filesUnder(disk, path) : { name: basename(path), path, size: checkFile(path).size },
  );
  const [deliverables, panel] = await Promise.all([hashed(files, DOCUMENT_LIMITS.fileBytes), openPanel(options)]);
  if (disk.isFolder(task)) return grade(await inFolder(task), deliverables, panel, options);
  if (!options.url && !existsSync(options.db))
    throw new Error(`${task} is not a task's folder, and there is no database ${options.db} to find it in.`);
  return withClient(options, async ({ taskBank }) => grade(await inBank(taskBank, task), deliverables, panel, options));
}

async function grade(
  source: TaskSource,
  deliverables: FileOnDisk[],
  panel: JudgePanel,
  options: GradeOptions,
): Promise<Result> {
  const { task } = source;
  if (task.live) throw new Error(`${task.id} is played in the live workspace, which scores it.`);
  const subject = [task.id, task.version, task.prompt, task.graderInformation, task.rubric];
  const files = [...task.referenceFiles, ...deliverables].map(({ name, hash }) => [name, hash]);
  const record = new VerdictFile(options.verdicts, sha256(JSON.stringify([subject, files])));
  const grader = new Grader(
    panel,
    {
      rubricOf: async () => record.content.rubric ?? source.rubric,
      async freezeRubric(_task, fallback = STANDARD_RUBRIC) {
        const rubric = record.content.rubric ?? (await source.freezeRubric(fallback));
        record.save({ rubric });
        return rubric;
      },
    },
    {
      read: openReader((message) => tell(`warning: ${message}`)),
      bytesOf: (file) => bytesIn(deliverables, file) ?? source.bytesOf(file),
    },
  );
  const outcome = await grader.grade({
    task,
    deliverables,
    kept: record.content.verdicts,
    keep: async (verdict) => record.save({ verdicts: withVerdict(record.content.verdicts, verdict) }),
  });
  return { task: task.id, ...outcome, rubric: record.content.rubric };
}

function bytesIn(files: FileOnDisk[], { hash }: NamedFile): Promise<Uint8Array> | undefined {
  const file = files.find((file) => file.hash === hash);
  return file && readFile(file.path);
}

async function inFolder(folder: string): Promise<TaskSource> {
  const draft = readTaskFolder(disk, folder);
  // Occupations play no part in grading, and titles would need the database.
  const { id, content } = checkDraft({ ...draft, fields: { ...draft.fields, occupations: [] } });
  const [rubric, referenceFiles] = [ownRubric(content), await hashed(draft.files)];
  return {
    task: { ...content, id, version: 1, createdAt: '', retired: false, published: false, referenceFiles },
    rubric,
    freezeRubric: async (fallback) => rubric ?? { ...fallback, frozen: true },
    bytesOf: (file) => bytesIn(referenceFiles, file) as Promise<Uint8Array>,
  };
}

async function inBank(bank: TaskBankClient, id: string): Promise<TaskSource> {
  const { task, rubric } = await bank.task({ id });
  return {
    task,
    rubric,
    freezeRubric: async (fallback) => (await bank.freezeRubric(task, fallback)).rubric as TaskRubric,
    bytesOf: async ({ hash }) => new Uint8Array(await (await bank.file(task, hash)).arrayBuffer()),
  };
}

/** A file of more than `mostRead` bytes is hashed by its size alone, since it will be refused without being read. */
export async function hashed(files: LocalFile[], mostRead = Number.POSITIVE_INFINITY): Promise<FileOnDisk[]> {
  const results: FileOnDisk[] = [];
  for (const file of files) {
    const [{ size }, hash] = [file, createHash('sha256')];
    if (size > mostRead) hash.update(`${size} bytes`);
    else for await (const chunk of createReadStream(file.path)) hash.update(chunk);
    results.push({ ...file, hash: hash.digest('hex') });
  }
  return results;
}
