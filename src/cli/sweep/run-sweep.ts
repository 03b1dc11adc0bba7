import { setMaxListeners } from 'node:events';
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { engineOf } from '../../../db/location.ts';
import { parseSuite } from '../../evaluation/suite.ts';
import { readTextFile } from '../../files/text-file.ts';
import { claimRunFolder, releaseIfUnplayed } from '../../gym/simulation/run-folder.ts';
import { SessionFiles } from '../../gym/simulation/session-files.ts';
import { BatchPlayer, type SessionSummary } from '../../gym/simulation/simulate.ts';
import { INTERRUPTED, interruption } from '../gym/leave.ts';
import { isBankTask, lastingName } from '../gym/open-task.ts';
import { tellOfFlagged } from '../gym/run-simulation.ts';
import { isSettled } from '../gym/run-summary.ts';
import { sessionProgress } from '../gym/session-progress.ts';
import { count, report, tell } from '../output.ts';
import { evaluateSweep } from './evaluate-sweep.ts';
import { planSweep, type Sweep, type SweepOptions, type SweepRun, type SweepSession } from './plan-sweep.ts';
import { holdShard } from './shard-lock.ts';
import { planOf, planText, resultOf, resultText } from './sweep-text.ts';

const FAILURE = 1;

export async function runSweep(path: string, given: SweepOptions): Promise<void> {
  const suite = parseSuite(readTextFile(path), path);
  const options = {
    ...given,
    out: resolve(given.out),
    db: engineOf(given.db) === 'sqlite' ? resolve(given.db) : given.db,
  };
  if (existsSync(join(options.out, 'run.json')))
    throw new Error(`${given.out} holds a run of simulate. Choose another --out.`);
  // A suite's paths and commands then mean the same from anywhere, and on any machine that it is copied to.
  process.chdir(dirname(path));

  const sweep = await planSweep(suite, options);
  const [index, shards] = options.shard ?? [1, 1];
  const sessions = sweep.sessions.filter((_, at) => at % shards === index - 1);
  const plan = planOf(sweep, sessions.length, sessions.filter(isDone).length, options);
  if (options.dryRun) return report(plan, options, planText);

  const release = holdShard(options.out, [index, shards]);
  try {
    for (const { simulation, conditions, task } of sweep.runs) {
      // Other shards may be at work on a run that has no result yet.
      if (shards === 1) releaseIfUnplayed(simulation.out);
      claimRunFolder(simulation.out, conditions, isBankTask(task.source) ? lastingName(task.source) : undefined);
    }
    tell(planText(plan));
    const signal = interruption();
    const played = await play(sweep, sessions, options.concurrency, signal);
    const evaluated = signal.aborted ? undefined : await evaluateSweep(sweep, sessions, options);
    report(resultOf(sweep, played.summaries, evaluated), options, resultText);

    const left = played.summaries.filter((session) => !isSettled(session)).length;
    for (const line of played.stops) tell(line);
    tellOfFlagged(played.flagged);
    if (left > played.flagged.length) tell(`${count(left, 'session')} to go. Run the same command again to resume.`);
    if (left > 0 || signal.aborted) process.exitCode = signal.aborted ? INTERRUPTED : FAILURE;
    if (shards > 1) tell('When every shard is done, run the command without --shard for the report.');
    if (options.record) await evaluated?.record();
  } finally {
    release();
  }
}

function isDone({ folder }: SweepSession): boolean {
  const status = new SessionFiles(folder).readResult()?.score.status;
  return status !== undefined && status !== 'unscored';
}

/** A failure that stops one run, such as its agent's wrong key, leaves the others to play on. */
async function play(
  { runs, budget }: Sweep,
  sessions: SweepSession[],
  concurrency: number,
  signal: AbortSignal,
): Promise<{ summaries: SessionSummary[]; stops: string[]; flagged: string[] }> {
  setMaxListeners(0, signal);
  const nameOf = (run: SweepRun): string => basename(run.simulation.out);
  const bar = sessionProgress(sessions.length);
  const players = new Map(
    runs.map((run) => [run, new BatchPlayer(run.simulation, signal, (session) => bar.add(session, nameOf(run)))]),
  );
  const summaries = await pLimit(concurrency)
    .map(sessions, ({ run, numbered }) => {
      const player = players.get(run) as BatchPlayer;
      if (budget.outage) player.stopped ??= budget.outage.message;
      return player.play(numbered);
    })
    .finally(bar.stop);

  const stoppedBy = (reason?: string): SweepRun[] => runs.filter((run) => players.get(run)?.stopped === reason);
  const reasons = new Set([...players.values()].flatMap(({ stopped }) => stopped ?? []));
  const stops = [...reasons].map((reason) => {
    const [first, ...others] = stoppedBy(reason);
    return `Stopped early: ${nameOf(first)}${others.length > 0 ? ` and ${count(others.length, 'other run')}` : ''}. ${reason}`;
  });
  const flagged = [...players].flatMap(([run, player]) =>
    player.flagged.map((number) => `${number} of ${nameOf(run)}`),
  );
  return { summaries, stops: summaries.every(isSettled) ? [] : stops, flagged };
}
