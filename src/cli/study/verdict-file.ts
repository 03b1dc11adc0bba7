import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { readJsonFile } from '../../files/json-records.ts';
import { verdictSchema } from '../../task-bank/grading/outcome.ts';
import { taskRubricSchema } from '../../task-bank/rubric.ts';

const contentSchema = z.strictObject({
  /** A hash of the task and the deliverables. */
  digest: z.string(),
  rubric: taskRubricSchema.nullable(),
  verdicts: z.array(verdictSchema),
});

type Content = z.output<typeof contentSchema>;

/** The rubric and verdicts for one submission. With a path they are saved, so that `grade` can resume. */
export class VerdictFile {
  content: Content;
  readonly #path: string | undefined;

  constructor(path: string | undefined, digest: string) {
    this.#path = path;
    this.content = { digest, rubric: null, verdicts: [] };
    if (path && existsSync(path)) this.content = readJsonFile(path, contentSchema);
    // So that a path that cannot be written is found before any judge is paid.
    else this.save({});
    if (this.content.digest !== digest)
      throw new Error(
        `${path} holds the verdicts on other files, or on another version of the task. Name another file.`,
      );
  }

  save(changes: Partial<Content>): void {
    this.content = { ...this.content, ...changes };
    if (!this.#path) return;
    writeFileSync(`${this.#path}.part`, `${JSON.stringify(this.content, null, 2)}\n`, { mode: 0o600 });
    renameSync(`${this.#path}.part`, this.#path);
  }
}
