import { constants, getPriority, setPriority } from 'node:os';
import { workerData } from 'piscina';
import { type JobName, type Runner, runInline } from '../board/leaderboard/jobs/index.ts';

// Requests get the processor before slow analyses do. Only on Linux is a priority the thread's own, not the process's.
if (process.platform === 'linux' && workerData.lane === 'slow')
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

export default function runJob({ name, inputs }: { name: JobName; inputs: Parameters<Runner>[1] }): Promise<unknown> {
  return runInline(name, inputs);
}
