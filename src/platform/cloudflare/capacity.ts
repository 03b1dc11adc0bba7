import { SqlLedgerStore } from '../../../db/ledger-store.ts';
import { JOBS, type JobName, type LedgerInputs, type Runner, runInline } from '../../board/leaderboard/jobs/index.ts';
import { selectDesign } from '../../board/leaderboard/selection.ts';
import type { LedgerData } from '../../board/ledger/columns.ts';
import type { PrivateRows } from '../../board/ledger/store.ts';
import { Refusal } from '../../core/errors.ts';

/** A Durable Object has 128 MB and one thread. One that outgrew them could not start again, so these limits stop it first. */
export const CAPACITY = {
  /** Over all boards. */
  entries: 250_000,
  /** A release holds a file in memory several times over. */
  evidenceFileBytes: 5 * 2 ** 20,
  cacheBytes: 8 * 2 ** 20,
  /** For the calibrated model, robustness, histories and the feed. */
  analysedEntries: 20_000,
  analysedAgentsAndTasks: 800,
} as const;

const figure = (value: number): string => value.toLocaleString('en-US');

/** A full store still takes voids, regrades and erasures. */
export class BoundedStore extends SqlLedgerStore {
  override async append(board: string, expectedHead: number, lines: string[], rows: PrivateRows): Promise<boolean> {
    const held = rows.episodes?.length ? (await this.boards()).reduce((sum, { head }) => sum + head, 0) : 0;
    if (held + lines.length > CAPACITY.entries) {
      const limit = `${figure(CAPACITY.entries)} ledger entries`;
      throw new Refusal('conflict', `On Cloudflare the service holds at most ${limit}. Run it on Node to hold more.`);
    }
    return super.append(board, expectedHead, lines, rows);
  }
}

/** A fit holds only those of its own time, so later ones cannot put a release out of reach. */
function agentsAndTasksIn(job: JobName, data: LedgerData, sequence: number): number {
  const { agents, tasks } = job === 'slowFit' ? selectDesign(data, sequence, {}) : data;
  return agents.length + tasks.length;
}

export const runWithinCapacity: Runner = async (name, inputs) => {
  // There are no studies here, so every job is of a ledger.
  const [data, sequence] = inputs as LedgerInputs;
  const { analysedEntries, analysedAgentsAndTasks } = CAPACITY;
  if (
    (JOBS[name].lane === 'slow' || name === 'followFit') &&
    (sequence > analysedEntries || agentsAndTasksIn(name, data, sequence) > analysedAgentsAndTasks)
  ) {
    const limit = `${figure(analysedEntries)} entries and ${analysedAgentsAndTasks} agents and tasks`;
    throw new Refusal(
      'conflict',
      `On Cloudflare the calibrated model and the analyses are offered for boards of up to ${limit}.`,
    );
  }
  return runInline(name, inputs);
};
