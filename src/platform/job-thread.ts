import { constants, getPriority, setPriority } from 'node:os';
import { move, transferableSymbol, valueSymbol, workerData } from 'piscina';
import { type JobName, type Runner, runInline } from '../board/leaderboard/jobs/index.ts';

// Requests get the processor before slow analyses do. Only on Linux is a priority the thread's own, not the process's.
if (process.platform === 'linux' && workerData.lane === 'slow')
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

export default async function runJob(job: { name: JobName; inputs: Parameters<Runner>[1] }): Promise<unknown> {
  const result = await runInline(job.name, job.inputs);
  // A copy would hold a large fit's arrays three times over: here, in transit, and on the main thread.
  return move({ [valueSymbol]: result as object, [transferableSymbol]: [...buffersIn(result, new Set())] });
}

/** The ledger's columns are shared, and so are not among them. */
function buffersIn(value: unknown, found: Set<ArrayBuffer>): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) {
    if (value.buffer instanceof ArrayBuffer) found.add(value.buffer);
  } else if (typeof value === 'object' && value !== null) {
    for (const part of Object.values(value)) buffersIn(part, found);
  }
  return found;
}
