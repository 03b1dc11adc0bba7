import { buffer } from 'node:stream/consumers';
import type { Effort } from '../../board/episodes/episode.ts';
import { effort as effortSchema } from '../../board/episodes/fields.ts';
import { Refusal } from '../../core/errors.ts';
import type { Bytes } from '../../files/store.ts';
import { fileName } from '../../task-bank/documents/named-file.ts';
import { type Needs, timeNow } from '../studies/context.ts';
import { MB, STUDY_LIMITS } from '../studies/limits.ts';
import type { Assignment, Participant, Upload } from '../studies/store.ts';
import { atTask, openTask } from './situation.ts';

export const uploadName = fileName.refine((name) => !name.includes('/'), 'must be a file name, without a folder');

/** It leaves room for a number and an extension within the longest name. */
const LONGEST_STEM = 230;

export type UploadKey = Pick<Upload, 'kind' | 'name'>;

const without = (uploads: Upload[], key: UploadKey): Upload[] =>
  uploads.filter(({ kind, name }) => kind !== key.kind || name !== key.name);

/** `report.docx`, then `report (2).docx` and so on: one more name than a task has room for files. */
function namesLike(name: string): string[] {
  const [, stem, extension] = /^(.+?)((?:\.\w{1,8}){0,2})$/su.exec(name) as RegExpExecArray;
  const short = stem.slice(0, LONGEST_STEM).replace(/\p{Cs}$/u, '');
  return [name, ...Array.from({ length: STUDY_LIMITS.filesPerTask }, (_, at) => `${short} (${at + 2})${extension}`)];
}

/** Names that differ only in letter case would overwrite each other once downloaded. */
const named = (uploads: Upload[], kind: Upload['kind'], name: string): Upload | undefined =>
  uploads.find((upload) => upload.kind === kind && upload.name.toLowerCase() === name.toLowerCase());

function withUpload(assignment: Assignment, upload: Upload): Upload[] {
  const { uploads } = assignment;
  const names = namesLike(upload.name);
  if (names.some((name) => named(uploads, upload.kind, name)?.hash === upload.hash)) return uploads;
  checkRoom(assignment, upload.size);
  return [...uploads, { ...upload, name: names.find((name) => !named(uploads, upload.kind, name)) as string }];
}

/** It replaces nothing: another file of the same name gets a number, and the same file again changes nothing. */
export async function addUpload(
  context: Needs<'store' | 'files' | 'host' | 'checkUpload'>,
  holder: Participant,
  position: number,
  key: UploadKey,
  bytes: Bytes,
): Promise<void> {
  const assignment = await openTask(context, holder, position);
  // Only its content can tell whether a file of a known name is a repeat, which needs no room.
  if (!named(assignment.uploads, key.kind, key.name)) checkRoom(assignment, 0);
  const file = { name: key.name, ...(await context.files.put(assignment.id, bytes)) };
  try {
    if (file.size === 0) throw new Refusal('invalid', `"${key.name}" is empty.`);
    await context.checkUpload(file);
    const upload = { ...file, ...key, effort: key.kind === 'log' ? await effortOfLog(context, file.hash) : undefined };
    await changeUploads(context, holder, position, (current) => withUpload(current, upload));
  } catch (error) {
    await releaseUnused(context, assignment.id, [file.hash]);
    throw error;
  }
}

export function removeUpload(
  context: Needs<'store' | 'files' | 'host'>,
  holder: Participant,
  position: number,
  key: UploadKey,
): Promise<void> {
  return changeUploads(context, holder, position, ({ uploads }) => without(uploads, key));
}

async function changeUploads(
  context: Needs<'store' | 'files' | 'host'>,
  holder: Participant,
  position: number,
  change: (assignment: Assignment) => Upload[],
): Promise<void> {
  const before = await atTask(context, holder, position, async (assignment, { assignments }) => {
    await assignments.save({ ...assignment, uploads: change(assignment), activeAt: timeNow(context) });
    return assignment;
  });
  const hashes = before.uploads.map(({ hash }) => hash);
  await releaseUnused(context, before.id, hashes);
}

async function releaseUnused({ store, files }: Needs<'store' | 'files'>, id: string, hashes: string[]): Promise<void> {
  const assignment = await store.assignments.get(id);
  const unused = hashes.filter((hash) => !assignment?.uploads.some((upload) => upload.hash === hash));
  if (unused.length > 0) await files.release(id, unused);
  // The worker withdrew while the file was on its way.
  if (!assignment) await store.scrub();
}

function checkRoom({ uploads, isLive }: Assignment, addedBytes: number): void {
  if (isLive) throw new Refusal('conflict', 'This task is done in its workspace, and takes no files.');
  const { filesPerTask, megabytesPerTask } = STUDY_LIMITS;
  if (uploads.length >= filesPerTask) throw new Refusal('too-large', `A task takes at most ${filesPerTask} files.`);
  if (uploads.reduce((total, { size }) => total + size, addedBytes) > megabytesPerTask * MB)
    throw new Refusal('too-large', `A task takes at most ${megabytesPerTask} MB of files in all.`);
}

/** Nothing for a log of another format, and no figures for one that is damaged. */
async function effortOfLog({ files }: Needs<'files'>, hash: string): Promise<Effort | undefined> {
  const { readEffort } = await import('../../transcripts/read-transcript.ts');
  const log = readEffort(await buffer(files.read(hash)));
  if (log?.damagedLines) return {};
  // A sub-agent works within its parent's minutes.
  return (
    log && {
      rounds: log.humanTurns,
      minutes: log.isSubagent ? 0 : log.minutes,
      tokens: log.tokens.input + log.tokens.output,
    }
  );
}

/** The sum over the logs whose format is known. A damaged log, or figures out of range, give no effort. */
export function effortIn(logs: Upload[]): Effort | undefined {
  const efforts = [...new Map(logs.map(({ hash, effort }) => [hash, effort])).values()].filter(
    (one) => one !== undefined,
  );
  if (efforts.length === 0 || efforts.some(({ tokens }) => tokens === undefined)) return undefined;
  const total = (key: 'rounds' | 'minutes' | 'tokens'): number =>
    efforts.reduce((sum, effort) => sum + (effort[key] ?? 0), 0);
  return effortSchema.safeParse({ rounds: total('rounds'), minutes: total('minutes'), tokens: total('tokens') }).data;
}
