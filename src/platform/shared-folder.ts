import { availableParallelism } from 'node:os';
import { buffer } from 'node:stream/consumers';
import pLimit from 'p-limit';
import {
  type FolderCase,
  type FolderEnvironment,
  referenceFault,
  sharedFolder,
} from '../../tasks/shared-folder/environment.ts';
import { Refusal } from '../core/errors.ts';
import { sha256 } from '../core/hash.ts';
import { pointsByCategory, TASK_CHECK } from '../evidence/marks.ts';
import type { Bytes } from '../files/store.ts';
import type { Score, ScoreContext } from '../gym/runtime/environment.ts';
import { differences, type FileList, type SessionBytes } from '../gym/runtime/files.ts';
import { NO_JUDGE } from '../gym/runtime/score.ts';
import { asText, type DocumentReader } from '../task-bank/documents/content.ts';
import type { NamedFile } from '../task-bank/documents/named-file.ts';
import { gradeSession } from '../task-bank/grading/session-grade.ts';
import { type Rubric, STANDARD_RUBRIC } from '../task-bank/rubric.ts';
import type { TaskContent } from '../task-bank/task.ts';
import { GRADING_DEFAULTS, openReader } from './judges.ts';
import { type CheckResult, type FileToCopy, runCheck } from './sandbox/check.ts';
import { MirroredFolder } from './sandbox/mirrored-folder.ts';
import { openSandbox } from './sandbox/sandbox.ts';

/** A task of the bank, or one read from its folder, with its files. */
export interface PlayableTask {
  task: TaskContent & { id: string };
  /** Without one, the paper's four categories are marked. */
  rubric?: Rubric | null;
  /** Any of its files: those for reference, and the check's. */
  read(hash: string): Bytes;
}

/** A check's time is limited, so it must not have to share a processor with many others. */
const checks = pLimit(availableParallelism());

/** Tells the operator, and nobody else, why something failed. */
type Warn = (message: string) => void;

/**
 * Rejects, saying what to install, if there is no sandbox.
 *
 * @example const environment = await openSharedFolder([caseOf({ task, rubric, read }, warn)], warn);
 */
export async function openSharedFolder(cases: FolderCase[], warn: Warn): Promise<FolderEnvironment> {
  return sharedFolder(cases, {
    sandbox: await openSandbox(),
    createDisk: () => MirroredFolder.create(),
    readDocument: (name, bytes, signal) => documentText(openReader(warn), name, bytes, signal),
  });
}

/**
 * Refuses a task that cannot be played in a shared folder. A score's `details` and `reply` may quote the rubric or the
 * check, so they are for the operator alone.
 */
export function caseOf(playable: PlayableTask, warn: Warn): FolderCase {
  const { task, rubric, read } = playable;
  const { id, prompt, deliverables, userBrief, graderInformation, checkFiles, missingFiles } = task;
  const reference = Object.fromEntries(task.referenceFiles.map(({ name, hash, size }) => [name, { hash, size }]));
  const fault = task.live
    ? `it is a case of ${task.live.environment}`
    : missingFiles.length > 0
      ? `its reference file ${missingFiles[0]} is missing. Import it again with its files`
      : referenceFault(reference);
  if (fault) throw new Refusal('conflict', `The task ${id} cannot be played in a shared folder: ${fault}.`);
  const marking = checkFiles?.length ? checkFiles : [graderInformation, rubric?.partialCredit, rubric?.criteria];
  return {
    subject: { task: id, occupation: task.occupations[0], sector: task.sector ?? undefined },
    prompt,
    deliverables,
    userBrief,
    reference,
    marking: sha256(JSON.stringify(marking)),
    readReference: read,
    async grade(files, context) {
      const score = await (checkFiles?.length
        ? scoreByCheck(playable, files, context)
        : scoreByRubric(playable, changedFiles(reference, files), context, openReader(warn)));
      if (score.status === 'unscored' && score.reply) warn(`${id}: ${score.reason} ${score.reply}`);
      return score;
    },
  };
}

/** The deliverables: untouched reference files are none. */
export const changedFiles = (reference: FileList, files: FileList): NamedFile[] =>
  differences(reference, files).flatMap(({ path, after }) => (after ? { name: path, ...after } : []));

function bytesIn({ files }: ScoreContext): SessionBytes {
  if (!files) throw new Error("The session's files are needed to score it.");
  return files;
}

/** Runs the task's check on `work`, once a processor is free. */
export function checkWork(
  { task, read }: PlayableTask,
  work: FileToCopy[],
  signal?: AbortSignal,
): Promise<CheckResult> {
  const check = (task.checkFiles ?? []).map(({ name, hash }) => ({ name, read: () => read(hash) }));
  return checks(runCheck, check, work, signal);
}

async function scoreByCheck(playable: PlayableTask, files: FileList, context: ScoreContext): Promise<Score> {
  const bytes = bytesIn(context);
  const work = Object.entries(files).map(([name, { hash }]) => ({ name, read: () => bytes.read(hash) }));
  const result = await checkWork(playable, work, context.signal);
  if (result.kind === 'broken') return { status: 'unscored', reason: "The task's check failed.", reply: result.reason };
  const details = {
    scored_by: 'check',
    notes: result.notes,
    checks: [{ name: TASK_CHECK, score: result.score }],
  };
  return { status: 'scored', performance: result.score / 100, details };
}

async function scoreByRubric(
  { task, rubric, read }: PlayableTask,
  deliverables: NamedFile[],
  context: ScoreContext,
  reader: DocumentReader,
): Promise<Score> {
  const { judge, secondJudge, signal } = context;
  if (!judge) return NO_JUDGE;
  const bytes = bytesIn(context);
  const isDelivered = (hash: string): boolean => deliverables.some((file) => file.hash === hash);
  const grade = await gradeSession({
    task,
    rubric: rubric ?? STANDARD_RUBRIC,
    deliverables,
    judges: secondJudge ? [judge, secondJudge] : [judge],
    files: { read: reader, bytesOf: ({ hash }) => whole(isDelivered(hash) ? bytes.read(hash) : read(hash)) },
    mostCharacters: GRADING_DEFAULTS.judgeCharacters,
    signal,
  });
  if (grade.kind === 'undelivered') return { status: 'undelivered' };
  if (grade.kind === 'graded') {
    const graders = grade.verdicts.flatMap((verdict) => ('marks' in verdict ? [verdict.marks] : []));
    const categories = pointsByCategory((rubric ?? STANDARD_RUBRIC).criteria, graders);
    const details = { scored_by: 'rubric', verdicts: grade.verdicts, not_shown: grade.notShown, categories };
    return { status: 'scored', performance: grade.score / 100, details };
  }
  return grade.kind === 'unreadable'
    ? { status: 'unscored', reason: `No file can be shown to a judge. ${grade.message}` }
    : { status: 'unscored', reason: 'The judge gave no marks.', reply: grade.message };
}

const whole = (bytes: Bytes): Promise<Uint8Array> => buffer(bytes as AsyncIterable<Uint8Array>);

async function documentText(
  read: DocumentReader,
  name: string,
  bytes: Uint8Array,
  signal: AbortSignal,
): Promise<string> {
  let text = '';
  await read([{ name, size: bytes.length, bytes: async () => bytes }], signal, (_, reading) => {
    text = 'parts' in reading ? asText(name, reading.parts) : `[${reading.message}]`;
  });
  return text;
}
