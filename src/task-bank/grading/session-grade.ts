import type { Model } from '../../llm/model.ts';
import type { NamedFile } from '../documents/named-file.ts';
import type { Rubric } from '../rubric.ts';
import type { TaskContent } from '../task.ts';
import { Evidence, type FileAccess } from './evidence.ts';
import { markSubmission } from './judge.ts';
import type { Verdict } from './outcome.ts';

export interface SessionWork {
  task: TaskContent;
  rubric: Rubric;
  deliverables: NamedFile[];
  /** One or two. */
  judges: Model[];
  files: FileAccess;
  /** The most text from files that goes into one question. */
  mostCharacters: number;
  signal?: AbortSignal;
}

export type SessionGrade =
  | { kind: 'graded'; score: number; verdicts: Verdict[]; notShown: string[] }
  | { kind: 'undelivered' }
  | { kind: 'unreadable' | 'judge-failed'; message: string };

/**
 * Grades a gym session's files, for which no operator stands by. So the score is the judges' mean however far apart they
 * are, and a stray file that cannot be shown is only named: a judge who needs it says so. Rejects with `Outage` if one is down.
 */
export async function gradeSession(work: SessionWork): Promise<SessionGrade> {
  const { task, rubric, judges, signal } = work;
  const evidence = new Evidence(work.files, work.mostCharacters);
  // The smallest first, so that one bulky by-product cannot crowd out the rest.
  const files = work.deliverables.toSorted((a, b) => a.size - b.size);
  const { lines, omissions, isBlank } = await evidence.quote(files, signal, { wantsPages: true });
  if (isBlank) return { kind: 'undelivered' };
  if (omissions.length === files.length)
    return { kind: 'unreadable', message: omissions.map(({ message }) => message).join(' ') };

  const references = await evidence.quote(task.referenceFiles, signal);
  const named = omissions.map(({ name, message }) => JSON.stringify({ file: name, text: `[Not shown. ${message}]` }));
  const input = {
    task,
    rubric,
    references: references.lines,
    notShown: [...task.missingFiles, ...references.omissions.map(({ name }) => name)],
    deliverables: [lines, ...named].join('\n'),
    images: evidence.images,
    pages: evidence.quotePages(),
  };
  const verdicts: Verdict[] = [];
  let sum = 0;
  for (const judge of judges) {
    const verdict = await markSubmission(judge, input, signal);
    if (verdict.kind === 'failed') return { kind: 'judge-failed', message: verdict.message };
    verdicts.push(verdict);
    sum += verdict.score;
  }
  return { kind: 'graded', score: sum / judges.length, verdicts, notShown: omissions.map(({ name }) => name) };
}
