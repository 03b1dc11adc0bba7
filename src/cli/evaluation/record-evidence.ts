import { existsSync, openAsBlob } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { BoardClient } from '../../client/index.ts';
import type { MeasuredSession } from '../../evaluation/evaluate-session.ts';
import { readSession } from '../../evaluation/folders/session.ts';
import { FAILURE_KINDS } from '../../evaluation/judges/failures.ts';
import { marksText, sessionEvidence } from '../../evidence/session-evidence.ts';
import { MARKS_FILE } from '../../evidence/store.ts';
import { readJsonFile } from '../../files/json-records.ts';
import type { Score } from '../../gym/runtime/environment.ts';
import type { Recorded } from '../../importing/upload.ts';

/** Attaches a session's log, deliverables and marks to its episode. A repeat sends only what is missing, and a judge's labels. */
export async function attachSession(
  board: BoardClient,
  { number, isNew }: Recorded,
  session: MeasuredSession,
): Promise<void> {
  const { log } = readSession(session.path) ?? {};
  if (!log) return;
  const { files, marks } = sessionEvidence([...log], scoreOf(session));
  const { failures } = session;
  for (const kind of failures ? FAILURE_KINDS : []) marks.failures[kind] = failures?.some((one) => one.kind === kind);
  marks.details = { ...(marks.details as object), failures };

  const present = new Set(isNew ? [] : (await board.evidence(number)).files.map(({ name }) => name));
  if (failures || !present.has(MARKS_FILE))
    await board.attachEvidence(number, MARKS_FILE, new Blob([marksText(marks)]));
  for (const { name, kind, content } of files.filter((file) => !present.has(file.name))) {
    const file =
      typeof content === 'string' ? new Blob([content]) : await openAsBlob(join(session.path, 'files', content.hash));
    if (file.size > 0) await board.attachEvidence(number, name, file, { kind });
  }
}

/** The folder's details explain the score only if it has not been scored again since. */
function scoreOf({ path, result }: MeasuredSession): Score {
  if (result.status === 'unrated') return { status: 'unscored', reason: 'It has no score.' };
  const file = join(path, 'task_performance.json');
  if (result.status !== 'scored' || !existsSync(file)) return result;
  const { outcome: _, query: __, ...details } = readJsonFile(file, z.record(z.string(), z.json()));
  return details.performance_rating === result.performance ? { ...result, details } : result;
}
