import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { z } from 'zod';
import { isOutage, type Outage } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';
import { readJsonFile } from '../../files/json-records.ts';
import { writeJson } from '../../files/write-json.ts';
import { Flagged, TooLong } from '../../llm/failure.ts';
import { answerOf, askJudge, isReusable, type Judged, type Judgement, type Unjudged } from '../../llm/judgement.ts';
import type { Model, Question } from '../../llm/model.ts';

/** After this many outages in a row, the service is taken to be down and is asked nothing more. */
const OUTAGES_IN_A_ROW = 5;

type Outcome = Judged<unknown> | Unjudged;

/** A file in the cache, as `save` writes it. */
const fileSchema = z.union([
  z
    .object({ ungraded: z.object({ reason: z.string(), reply: z.string() }) })
    .transform(({ ungraded }): Outcome => ({ status: 'unjudged', cause: 'bad-reply', ...ungraded })),
  z.object({ answer: z.looseObject({}) }).transform(({ answer }): Outcome => ({ status: 'judged', answer })),
]);

function save(path: string, purpose: string, judgement: Judgement<unknown>): void {
  const { model, promptVersion } = judgement;
  const outcome =
    judgement.status === 'judged'
      ? { answer: judgement.answer }
      : { ungraded: { reason: judgement.reason, reply: judgement.reply } };
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeJson(path, { model, purpose, promptVersion, ...outcome });
}

interface JudgeOptions {
  /** Where judgements are kept, a file each. Without it they are kept in memory only. */
  folder?: string;
  concurrency: number;
  /** Ask again where the stored reply was of no use. */
  retryUngraded?: boolean;
}

/** Asks a model each question only once. A bad reply is kept too, so that a resumed run gives the same figures. */
export class CachedJudge implements Model {
  readonly id: string;
  /** Set if any question went unanswered, and `Flagged` only if that was the sole cause. Those questions are asked again by the next run. */
  outage?: Outage;
  readonly #model: Model;
  readonly #options: JudgeOptions;
  readonly #limit: ReturnType<typeof pLimit>;
  readonly #outcomes = new Map<string, Promise<Outcome>>();
  #outagesInARow = 0;

  constructor(model: Model, options: JudgeOptions) {
    this.id = model.id;
    this.#model = model;
    this.#options = options;
    this.#limit = pLimit(options.concurrency);
  }

  async ask<Answer>(question: Question<Answer>): Promise<Answer> {
    const { purpose, system, prompt, images = [] } = question;
    const key = sha256(JSON.stringify([this.id, purpose, system, prompt, ...images])).slice(0, 32);
    const outcome = this.#outcomes.get(key) ?? this.#readOrAsk(question, key);
    this.#outcomes.set(key, outcome);
    return answerOf(await outcome) as Answer;
  }

  async #readOrAsk(question: Question<unknown>, key: string): Promise<Outcome> {
    const { folder, retryUngraded } = this.#options;
    const path = folder && join(folder, `${key}.json`);
    const stored = path && existsSync(path) ? readJsonFile(path, fileSchema) : undefined;
    if (stored && isReusable(stored) && !(retryUngraded && stored.status === 'unjudged')) return stored;

    // An environment of the user's own need not number its prompts, so a hash of the wording stands in.
    const { purpose, system, promptVersion = `${purpose}-${sha256(system).slice(0, 12)}` } = question;
    const judgement = await askJudge(this.#model, promptVersion, (ask) =>
      this.#limit(() => this.#unlessDown(() => ask(question))),
    );
    if (path && isReusable(judgement)) save(path, purpose, judgement);
    return judgement;
  }

  async #unlessDown(call: () => Promise<unknown>): Promise<unknown> {
    if (this.outage?.lasting || this.#outagesInARow >= OUTAGES_IN_A_ROW) throw this.outage;
    try {
      const answer = await call();
      this.#outagesInARow = 0;
      return answer;
    } catch (error) {
      // A question that is flagged or too long says nothing about the next one, and no resume would get it through.
      if (error instanceof Flagged) this.outage ??= error;
      else if (isOutage(error) && !(error instanceof TooLong))
        [this.outage, this.#outagesInARow] = [error, this.#outagesInARow + 1];
      throw error;
    }
  }
}
