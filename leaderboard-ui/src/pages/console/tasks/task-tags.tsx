import type { JSX } from 'preact';
import type { TaskSummary } from '../../../../../src/task-bank/task.ts';
import { count } from '../../../format.ts';

export function TaskTags({ task: { synthetic, live, retired, missingFiles } }: { task: TaskSummary }): JSX.Element {
  return (
    <>
      {synthetic && <span class="tag caution">Synthetic</span>} {live && <span class="tag tie">Live</span>}{' '}
      {retired && <span class="tag">Retired</span>}{' '}
      {missingFiles.length > 0 && <span class="tag caution">Lacks {count(missingFiles.length, 'file')}</span>}
    </>
  );
}
