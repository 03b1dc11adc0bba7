import { join } from 'node:path';
import { CachedJudge } from '../../evaluation/judges/cached-judge.ts';
import { connect, type ModelConnection } from '../../llm/connect.ts';
import { Flagged } from '../../llm/failure.ts';
import { openModels } from '../gym/models.ts';
import type { ModelOptions } from '../gym/options.ts';
import { tell } from '../output.ts';

interface JudgeOptions {
  out?: string;
  concurrency: number;
  retryUngraded?: boolean;
}

export async function openJudge(
  id: string | undefined,
  options: ModelOptions & JudgeOptions,
): Promise<CachedJudge | undefined> {
  const [connection] = (await openModels([id], options)).models.values();
  return cachedJudge(connection, options);
}

/** Its verdicts are kept in `judge`, under `out`. */
export const cachedJudge = (
  connection: ModelConnection | undefined,
  { out, concurrency, retryUngraded }: JudgeOptions,
): CachedJudge | undefined =>
  connection && new CachedJudge(connect(connection), { folder: out && join(out, 'judge'), concurrency, retryUngraded });

/** Nothing is recorded after an outage: an episode is permanent, and some would lack their utility per round. */
export function reportOutage(judge: CachedJudge | undefined): void {
  if (!judge?.outage) return;
  const advice =
    judge.outage instanceof Flagged
      ? "The provider's moderation is likely to reject them again. Read those sessions, and run `collabskill evaluate` with another --judge-model."
      : 'Run the same command again to resume.';
  tell(`The judge left questions unanswered. ${judge.outage.message}\n${advice}`);
  process.exitCode = 1;
}
