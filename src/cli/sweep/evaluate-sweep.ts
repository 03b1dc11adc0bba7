import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { evaluateRun, type RunEvaluation } from '../../evaluation/evaluate-run.ts';
import { findRuns } from '../../evaluation/folders/run.ts';
import { type EvaluationSummary, summarise } from '../../evaluation/metrics/summary.ts';
import { REPORT_FILE } from '../../evaluation/output/out-folder.ts';
import { judgeOf } from '../../evaluation/suite.ts';
import { builtIn } from '../../platform/environments.ts';
import { cachedJudge, reportOutage } from '../evaluation/judge.ts';
import { record } from '../evaluation/record.ts';
import { openOutFolder } from '../evaluation/run-evaluation.ts';
import { scorers } from '../evaluation/scorers.ts';
import { progress, tell } from '../output.ts';
import type { Sweep, SweepOptions, SweepRun, SweepSession } from './plan-sweep.ts';

export interface EvaluatedSweep {
  /** Of the runs that have begun. */
  summaries: Map<SweepRun, EvaluationSummary>;
  /** A shard writes none. */
  report?: string;
  record(): Promise<void>;
}

/**
 * Evaluates the given sessions, and none that an earlier form of the suite left in the same folders.
 * As in `simulate --record`, the judge scores earlier drafts and labels nothing.
 */
export async function evaluateSweep(
  sweep: Sweep,
  sessions: SweepSession[],
  options: SweepOptions,
): Promise<EvaluatedSweep> {
  const { suite, models } = sweep;
  const { concurrency, shard } = options;
  const out = join(options.out, 'report');
  const [judge, secondJudge] = [judgeOf(suite), suite.secondJudge].map((id) =>
    cachedJudge(models.get(id ?? ''), { out, concurrency }),
  );
  const scorersByTask = new Map(
    sweep.tasks.map((task) => {
      const sources = { ...task.settings, task: builtIn(task.source) ? undefined : task.source };
      return [task, scorers(sources, judge, secondJudge)];
    }),
  );

  const begun = sessions.filter(({ folder }) => existsSync(folder));
  const chosen = sweep.runs.flatMap((planned) => {
    const names = new Set(begun.filter(({ run }) => run === planned).map(({ folder }) => basename(folder)));
    if (names.size === 0) return [];
    const [run] = findRuns([planned.simulation.out]);
    const findScorer = scorersByTask.get(planned.task) as ReturnType<typeof scorers>;
    return { planned, findScorer, run: { ...run, sessions: run.sessions.filter((path) => names.has(basename(path))) } };
  });

  const isReported = (shard?.[1] ?? 1) === 1 && chosen.length > 0;
  const folder = isReported
    ? openOutFolder(
        out,
        chosen.map(({ run }) => run),
      )
    : undefined;
  const show = progress('Runs evaluated:', chosen.length);
  const evaluations: RunEvaluation[] = [];
  try {
    for (const [position, { run, findScorer }] of chosen.entries()) {
      const sessionsAtOnce = judge ? concurrency : 1;
      evaluations.push(
        await evaluateRun(run, { findScorer, sessionsAtOnce, onSession: (session) => folder?.add(position, session) }),
      );
      if (judge) show(position + 1);
    }
    const summaries = summarise(evaluations, { tau: 1 });
    folder?.finish(evaluations, summaries);
    for (const { run, notes } of evaluations) for (const note of notes) tell(`${run.name}: ${note}`);
    const down = [judge, secondJudge].find((one) => one?.outage);
    reportOutage(down);
    return {
      summaries: new Map(chosen.map(({ planned }, at) => [planned, summaries[at]])),
      report: folder && join(out, REPORT_FILE),
      async record() {
        if (down || evaluations.every((evaluation) => evaluation.sessions.length === 0)) tell('Nothing was recorded.');
        else
          await record(
            evaluations,
            options,
            sweep.tasks.map(({ environment }) => environment),
          );
      },
    };
  } finally {
    folder?.close();
  }
}
