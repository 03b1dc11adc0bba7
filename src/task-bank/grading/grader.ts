import { isOutage, Refusal } from '../../core/errors.ts';
import { isReusable } from '../../llm/judgement.ts';
import type { Model } from '../../llm/model.ts';
import { NO_CONTENT } from '../documents/content.ts';
import type { NamedFile } from '../documents/named-file.ts';
import type { DraftRubric, TaskRubric } from '../rubric.ts';
import type { Task } from '../task.ts';
import { Evidence, type FileAccess } from './evidence.ts';
import { type GradingInput, markSubmission } from './judge.ts';
import type { GradeOutcome, Verdict } from './outcome.ts';
import { writeRubric } from './write-rubric.ts';

const WIDEST_GAP = 20;

export interface GradingRequest {
  task: Task;
  /** Without the interaction log, which would name the agent. */
  deliverables: NamedFile[];
  /** The verdicts that `keep` was given in earlier attempts. Those judges are not asked again. */
  kept: Verdict[];
  /** Called with each new verdict as soon as it is in. */
  keep(verdict: Verdict): Promise<void>;
  signal?: AbortSignal;
}

export interface JudgePanel {
  /** Two, or none. The first writes the rubrics. */
  judges: Model[];
  /** The most text from files that goes into one question. */
  mostCharacters: number;
}

export interface Rubrics {
  rubricOf(task: Task): Promise<TaskRubric | null>;
  /** Freezes the rubric that the version has, or else `fallback`. */
  freezeRubric(task: Task, fallback?: DraftRubric): Promise<TaskRubric>;
}

type Reason = Extract<GradeOutcome, { kind: 'needs-operator' }>['reason'];

const forOperator = (reason: Reason, message: string, verdicts: Verdict[] = []): GradeOutcome => ({
  kind: 'needs-operator',
  reason,
  message,
  verdicts,
});

export class Grader {
  readonly #panel: JudgePanel;
  readonly #rubrics: Rubrics;
  readonly #files: FileAccess;

  constructor(panel: JudgePanel, rubrics: Rubrics, files: FileAccess) {
    this.#panel = panel;
    this.#rubrics = rubrics;
    this.#files = files;
  }

  get judges(): string[] {
    return this.#panel.judges.map(({ id }) => id);
  }

  /** Changes with the judges, and with how much they are shown. */
  get setUp(): string {
    return [...this.judges.toSorted(), this.#panel.mostCharacters].join(' ');
  }

  /** Rejects with `Outage` if a model cannot be reached. */
  async grade({ task, deliverables, kept, keep, signal }: GradingRequest): Promise<GradeOutcome> {
    const { judges } = this.#panel;
    if (judges.length === 0) return forOperator('no-judges', 'No judges are set up.');
    const earlier = judges.map(({ id }) => kept.find((verdict) => verdict.model === id && isReusable(verdict)));
    if (earlier.every((verdict) => verdict !== undefined)) return combine(earlier);

    const submitted = await this.#prepare(task, deliverables, signal);
    if ('kind' in submitted) return submitted;
    const asking = judges.map(async (judge, at) => {
      if (earlier[at]) return earlier[at];
      const verdict = await markSubmission(judge, submitted, signal);
      await keep(verdict);
      return verdict;
    });
    // One judge's outage must not lose the other's verdict.
    await Promise.allSettled(asking);
    return combine(await Promise.all(asking));
  }

  /** Whether no file holds any text or picture. It asks no judge. */
  async looksBlank(files: NamedFile[]): Promise<boolean> {
    for (const file of files) {
      const { isBlank, omissions } = await new Evidence(this.#files, this.#panel.mostCharacters).quote([file]);
      if (!isBlank && omissions[0]?.message !== `${file.name} ${NO_CONTENT}.`) return false;
    }
    return true;
  }

  /** A rubric for the operator to review. Refuses if none can be had now. */
  draftRubric(task: Task, signal?: AbortSignal): Promise<DraftRubric> {
    return this.#writeRubric(task, signal).catch((error) => {
      throw isOutage(error) ? new Refusal('unavailable', error.message) : error;
    });
  }

  async #writeRubric(task: Task, signal: AbortSignal | undefined): Promise<DraftRubric> {
    const [writer] = this.#panel.judges;
    if (!writer) throw new Refusal('conflict', 'No model is set up to write a rubric. Start the service with --judge.');
    const cannot = (why: string): Refusal => new Refusal('conflict', `No rubric can be written: ${why}`);
    if (task.missingFiles.length > 0) throw cannot(`the reference file ${task.missingFiles[0]} is missing.`);
    const evidence = new Evidence(this.#files, this.#panel.mostCharacters);
    const { lines, omissions } = await evidence.quote(task.referenceFiles, signal);
    if (omissions.length > 0) throw cannot(omissions[0].message);
    const written = await writeRubric(writer, task, { lines, images: evidence.images }, signal);
    if (written.status === 'unjudged') throw cannot(written.reason);
    return { ...written.answer, origin: 'generated', model: written.model, promptVersion: written.promptVersion };
  }

  /** What the judges are shown, or the outcome if they cannot or need not be asked. */
  async #prepare(
    task: Task,
    files: NamedFile[],
    signal: AbortSignal | undefined,
  ): Promise<GradingInput | GradeOutcome> {
    const evidence = new Evidence(this.#files, this.#panel.mostCharacters);
    const { lines: deliverables, omissions, isBlank } = await evidence.quote(files, signal, { wantsPages: true });
    if (omissions.length > 0)
      return forOperator(omissions[0].reason, omissions.map(({ message }) => message).join(' '));
    if (isBlank) return { kind: 'undelivered', score: 0, verdicts: [] };

    let written: DraftRubric | undefined;
    try {
      if (!(await this.#rubrics.rubricOf(task))) written = await this.#writeRubric(task, signal);
    } catch (error) {
      if (error instanceof Refusal) return forOperator('no-rubric', error.message);
      throw error;
    }
    const rubric = await this.#rubrics.freezeRubric(task, written);
    const references = await evidence.quote(task.referenceFiles, signal);
    const notShown = [...task.missingFiles, ...references.omissions.map(({ name }) => name)];
    return {
      task,
      rubric,
      references: references.lines,
      notShown,
      deliverables,
      images: evidence.images,
      pages: evidence.quotePages(),
    };
  }
}

function combine(verdicts: Verdict[]): GradeOutcome {
  const failures = verdicts.flatMap((verdict) => (verdict.kind === 'failed' ? verdict.message : []));
  if (failures.length > 0) return forOperator('judge-failed', failures.join(' '), verdicts);
  const [first, second] = verdicts.flatMap((verdict) => (verdict.kind === 'scored' ? verdict.score : []));
  // Shares that are exactly 20 points apart can come out a rounding error more.
  if (Math.abs(first - second) <= WIDEST_GAP + 1e-9) return { kind: 'graded', score: (first + second) / 2, verdicts };
  const scores = `${first.toFixed(1)} and ${second.toFixed(1)}`;
  return forOperator('disagreement', `The judges gave ${scores}, more than ${WIDEST_GAP} points apart.`, verdicts);
}
