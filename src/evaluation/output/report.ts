import { createHash } from 'node:crypto';
import type { RunEvaluation } from '../evaluate-run.ts';
import type { MeasuredSession } from '../evaluate-session.ts';
import type { AgentFailure } from '../judges/failures.ts';
import { scoreOf } from '../metrics/compare.ts';
import type { EvaluationSummary } from '../metrics/summary.ts';
import { toScore } from '../rounds/episode-effort.ts';
import type { SessionLog } from '../rounds/rounds.ts';

/** The report's own page, as built from leaderboard-ui/src/report. */
export interface ReportAssets {
  script: string;
  style: string;
}

export interface ReportSession {
  name: string;
  /** The bank's task, which a session's name does not give. */
  task?: string;
  status: MeasuredSession['result']['status'];
  score?: number;
  rounds: number;
  /** From 0 to 100, as the viewer takes it. */
  utility?: number[];
  failures?: AgentFailure[];
}

export interface ReportRun {
  summary: EvaluationSummary;
  sessions: ReportSession[];
}

/** `<` is escaped, so that a member's text cannot close the script element. */
const dataBlock = (id: string, value: unknown): string =>
  `<script type="application/json" id="${id}">${JSON.stringify(value).replaceAll('<', '\\u003c')}</script>\n`;

/** The content security policy allows the report's own script, and no network request. */
export function reportOpening({ script, style }: ReportAssets): string {
  const hash = createHash('sha256').update(script).digest('base64');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Evaluation · CollabSkill</title>
<style>${style}</style>
</head>
<body>
<div id="app"></div>
<noscript>This report needs JavaScript. Its figures are also in figures.csv.</noscript>
`;
}

/** The page parses a log only when its session is opened. */
export const reportLog = (run: number, session: number, log: SessionLog): string =>
  dataBlock(`log-${run}-${session}`, log);

export function reportClosing(
  { script }: ReportAssets,
  evaluations: RunEvaluation[],
  summaries: EvaluationSummary[],
): string {
  const runs = evaluations.map(
    ({ sessions }, at): ReportRun => ({
      summary: summaries[at],
      sessions: sessions.map((session) => ({
        name: session.name,
        task: session.subject?.task,
        status: session.result.status,
        score: scoreOf(session),
        rounds: session.tokens.length,
        utility: session.utility?.map(toScore),
        failures: session.failures,
      })),
    }),
  );
  return `${dataBlock('runs', runs)}<script>${script}</script>\n</body>\n</html>\n`;
}
