import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { RunEvaluation } from '../evaluate-run.ts';
import type { EvaluatedSession } from '../evaluate-session.ts';
import type { Run } from '../folders/run.ts';
import { LIKERT_FILE, PROGRESS_FILE } from '../folders/stored-scores.ts';
import type { EvaluationSummary } from '../metrics/summary.ts';
import { likertEntry, progressEntry } from './cogym-files.ts';
import { csvFiles } from './csv.ts';
import { GrowingFile } from './growing-file.ts';
import { type ReportAssets, reportClosing, reportLog, reportOpening } from './report.ts';

/** The size of the logs in a report, so that a browser opens it in a second or two. The runs share it equally. */
const REPORT_LOG_CHARACTERS = 100 * 2 ** 20;

export const REPORT_FILE = 'report.html';

/** A JSON object that is written an entry at a time. */
class GrowingObject extends GrowingFile {
  #separator = '{\n';

  add(key: string, value: unknown): void {
    if (value === undefined) return;
    this.write(`${this.#separator}${JSON.stringify(key)}: ${JSON.stringify(value)}`);
    this.#separator = ',\n';
  }

  override finish(): void {
    this.write(this.#separator === ',\n' ? '\n}\n' : '{}\n');
    super.finish();
  }
}

/** Everything that `evaluate` writes. It takes each session while its log is in memory, and the figures at the end. */
export class OutFolder {
  readonly #path: string;
  readonly #assets: ReportAssets;
  readonly #report: GrowingFile;
  readonly #runs: { progress: GrowingObject; likert: GrowingObject; sessions: number; room: number }[];

  constructor(path: string, runs: Run[], assets: ReportAssets) {
    this.#path = path;
    this.#assets = assets;
    this.#report = new GrowingFile(join(path, REPORT_FILE));
    this.#report.write(reportOpening(assets));
    this.#runs = runs.map(({ name }) => ({
      progress: new GrowingObject(this.#cogymPath(name, PROGRESS_FILE)),
      likert: new GrowingObject(this.#cogymPath(name, LIKERT_FILE)),
      sessions: 0,
      room: REPORT_LOG_CHARACTERS / runs.length,
    }));
  }

  /** `position` is that of the session's run. */
  add(position: number, evaluated: EvaluatedSession): void {
    const run = this.#runs[position];
    run.progress.add(evaluated.measured.name, progressEntry(evaluated));
    run.likert.add(evaluated.measured.name, likertEntry(evaluated));
    const block = reportLog(position, run.sessions++, evaluated.log);
    if (block.length > run.room) return;
    run.room -= block.length;
    this.#report.write(block);
  }

  finish(evaluations: RunEvaluation[], summaries: EvaluationSummary[]): void {
    for (const [position, { run, sessions, progress }] of evaluations.entries()) {
      const files = this.#runs[position];
      // An empty file could be mistaken for a result, and so could one left by an earlier evaluation.
      if (sessions.some(({ utility }) => utility)) files.progress.finish();
      else rmSync(this.#cogymPath(run.name, PROGRESS_FILE), { force: true });
      if (progress === 'likert') files.likert.finish();
      else rmSync(this.#cogymPath(run.name, LIKERT_FILE), { force: true });
    }
    const texts = { ...csvFiles(evaluations, summaries), 'summary.json': `${JSON.stringify(summaries, null, 2)}\n` };
    for (const [name, text] of Object.entries(texts)) {
      const file = new GrowingFile(join(this.#path, name));
      file.write(text);
      file.finish();
    }
    this.#report.write(reportClosing(this.#assets, evaluations, summaries));
    this.#report.finish();
  }

  /** Removes what was left unfinished. */
  close(): void {
    for (const file of [this.#report, ...this.#runs.flatMap(({ progress, likert }) => [progress, likert])])
      file.abandon();
  }

  #cogymPath(run: string, file: string): string {
    return join(this.#path, 'cogym', run, file);
  }
}
