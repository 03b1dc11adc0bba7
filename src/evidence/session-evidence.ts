import type { StoredFile } from '../files/store.ts';
import type { Score } from '../gym/runtime/environment.ts';
import type { SessionEvent, StartEvent } from '../gym/runtime/events.ts';
import { differences, isFileList } from '../gym/runtime/files.ts';
import { replay } from '../gym/runtime/replay.ts';
import { categoriesSchema, checksSchema, type Marks } from './marks.ts';
import { EVIDENCE_LIMITS, type EvidenceRecord } from './store.ts';

/** What stands behind a piece of work that the service itself scored. */
export interface WorkEvidence extends Pick<EvidenceRecord, 'origin' | 'session'> {
  /** Each is a text, or a file that is stored already. */
  files: { name: string; kind: 'transcript' | 'deliverable'; content: string | StoredFile }[];
  marks?: Marks;
  /** Shows the files to the agent's vendor at once. It has no effect where the worker is a person. */
  showsVendor?: boolean;
}

/**
 * A finished session's log, deliverables and marks.
 *
 * @example
 * const evidence = { ...sessionEvidence(events, score), showsVendor: true };
 */
export function sessionEvidence(events: SessionEvent[], score: Score): Required<Pick<WorkEvidence, 'files' | 'marks'>> {
  const log = events.map((event) => `${JSON.stringify(event)}\n`).join('');
  return {
    files: [{ name: 'transcript.jsonl', kind: 'transcript', content: log }, ...deliverablesOf(events)],
    marks: marksOf(events, score),
  };
}

function deliverablesOf(events: SessionEvent[]): WorkEvidence['files'] {
  const { editor, shared } = events[0] as StartEvent;
  const [first, last] = [shared[editor], [...replay(events)][events.length - 1].state.shared[editor]];
  if (!isFileList(first) || !isFileList(last)) {
    const content = String(last ?? '');
    return content.trim() ? [{ name: 'result.md', kind: 'deliverable', content }] : [];
  }
  // The smallest first, so that bulky by-products are what a limit leaves out. The log and the marks need a place too.
  return differences(first, last)
    .flatMap(({ path, after }) => (after ? { name: `delivered/${path}`, content: after } : []))
    .sort((a, b) => a.content.size - b.content.size)
    .slice(0, EVIDENCE_LIMITS.filesPerEpisode - 2)
    .map((file) => ({ ...file, kind: 'deliverable' }));
}

/** A scorer names its parts in `details.categories` and `details.checks`. All its other details are the operator's. */
function marksOf(events: SessionEvent[], score: Score): Marks {
  const { categories, checks, notes, ...details } = (score.status === 'scored' && score.details) || {};
  const end = events.findLast((event) => event.type === 'end');
  const isAgent = (events[0] as StartEvent).team.some(({ name, kind }) => name === end?.member && kind === 'agent');
  return {
    categories: categoriesSchema.safeParse(categories).data ?? [],
    checks: checksSchema.safeParse(checks).data ?? [],
    failures: {
      undelivered: score.status === 'undelivered',
      ...(end && {
        outOfSteps: end.reason === 'step-limit',
        outOfTime: end.reason === 'deadline',
        crashed: end.reason === 'member-failed' && isAgent,
      }),
    },
    notes: typeof notes === 'string' && notes ? notes : undefined,
    details,
  };
}

/** The text of a marks file. Details that would take it past its limit are left out. */
export function marksText(marks: Marks): string {
  const text = JSON.stringify(marks, null, 2);
  const fits = new TextEncoder().encode(text).length <= EVIDENCE_LIMITS.marksBytes;
  return fits ? text : JSON.stringify({ ...marks, details: undefined }, null, 2);
}
