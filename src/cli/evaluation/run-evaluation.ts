import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { evaluateRun, type RunEvaluation } from '../../evaluation/evaluate-run.ts';
import { findRuns, type Run } from '../../evaluation/folders/run.ts';
import { type EvaluationSummary, summarise } from '../../evaluation/metrics/summary.ts';
import { figuresCsv } from '../../evaluation/output/csv.ts';
import { OutFolder, REPORT_FILE } from '../../evaluation/output/out-folder.ts';
import type { Rules } from '../../gym/runtime/manifest.ts';
import { packageFile } from '../../platform/package-files.ts';
import type { ModelOptions } from '../gym/options.ts';
import { count, progress, report, tell } from '../output.ts';
import { openJudge, reportOutage } from './judge.ts';
import { record } from './record.ts';
import type { RecordOptions } from './record-options.ts';
import { type EnvironmentSources, scorers } from './scorers.ts';
import { summariesText } from './summary-text.ts';

export interface EvaluateOptions extends ModelOptions, RecordOptions, Omit<EnvironmentSources, 'db'> {
  out?: string;
  tau: number;
  csv?: boolean;
  rules?: Rules;
  rescore?: boolean;
  concurrency: number;
  retryUngraded?: boolean;
  simulatedUser?: string;
}

const PROBLEMS_LISTED = 20;

const builtFile = (name: string): string => readFileSync(packageFile(`dist/${name}`), 'utf8');

export const openOutFolder = (out: string, runs: Run[]): OutFolder =>
  new OutFolder(out, runs, { script: builtFile('report.js'), style: builtFile('report.css') });

export async function runEvaluation(paths: string[], options: EvaluateOptions): Promise<void> {
  const { out, rules, rescore, concurrency } = options;
  const runs = findRuns(paths);
  const judge = await openJudge(options.judgeModel, options);
  if (judge && !out) tell("With no --out, the judge's verdicts are not kept, and another run will pay for them again.");

  const secondJudge = await openJudge(options.secondJudge, options);
  const findScorer = scorers(options, judge, secondJudge);
  const total = runs.reduce((sum, { sessions }) => sum + sessions.length, 0);
  const show = judge ? progress('Judged', total) : undefined;
  const folder = out ? openOutFolder(out, runs) : undefined;
  const evaluations: RunEvaluation[] = [];
  let done = 0;
  try {
    for (const [position, run] of runs.entries()) {
      const evaluation = await evaluateRun(run, {
        findScorer,
        rules,
        rescore,
        judge,
        sessionsAtOnce: judge ? concurrency : 1,
        onSession(evaluated) {
          folder?.add(position, evaluated);
          show?.(++done);
        },
      });
      evaluations.push(evaluation);
    }
    if (done < total) show?.(total);
    const summaries = summarise(evaluations, options);
    folder?.finish(evaluations, summaries);
    if (options.csv) process.stdout.write(figuresCsv(summaries));
    else report(summaries, options, summariesText);
    summaries.forEach(tellProblems);
  } finally {
    folder?.close();
  }

  if (!judge) tell('Initiative, controlled autonomy and failures need a model. Name one with --judge-model.');
  if (out) tell(`The report is ${join(out, REPORT_FILE)}`);
  const down = judge?.outage ? judge : secondJudge;
  reportOutage(down);
  if (evaluations.some(({ sessions }) => sessions.length === 0)) process.exitCode = 1;
  if (options.record && !down?.outage) await record(evaluations, options);
}

function tellProblems({ run, problems, notes }: EvaluationSummary): void {
  for (const { session, problem } of problems.slice(0, PROBLEMS_LISTED)) tell(`${run}/${session}: ${problem}`);
  if (problems.length > PROBLEMS_LISTED)
    tell(`… and ${count(problems.length - PROBLEMS_LISTED)} more. --json lists them all.`);
  for (const note of notes) tell(`${run}: ${note}`);
}
