import { type JobName, type Runner, runInline } from '../board/leaderboard/jobs/index.ts';

export default function runJob({ name, inputs }: { name: JobName; inputs: Parameters<Runner>[1] }): Promise<unknown> {
  return runInline(name, inputs);
}
