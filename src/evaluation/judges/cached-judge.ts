import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { z } from 'zod';
import { isOutage, type Outage } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';
import { readJsonFile } from '../../files/json-records.ts';
import { writeJson } from '../../files/write-json.ts';
import { BadReply, type Model, type Question } from '../../llm/model.ts';

/** With no answer between them, so many outages mean that the service is down. */
const OUTAGES_IN_A_ROW = 5;

const verdictSchema = z.union([
  z.object({ ungraded: z.object({ reason: z.string(), reply: z.string() }) }),
  z.object({ answer: z.looseObject({}) }),
]);

type Verdict = { ungraded: { reason: string; reply: string } } | { answer: unknown };

interface JudgeOptions {
  /** Where verdicts are kept, a file each. With none they last as long as the judge. */
  folder?: string;
  concurrency: number;
  /** Ask again where the stored reply was of no use. */
  retryUngraded?: boolean;
}

/** Asks a model each question once, ever. A useless reply is kept too, so that a resumed run gives the same figures. */
export class CachedJudge implements Model {
  readonly id: string;
  /** The latest, if any question went unanswered. Those questions are asked again by the next run. */
  outage?: Outage;
  readonly #model: Model;
  readonly #options: JudgeOptions;
  readonly #limit: ReturnType<typeof pLimit>;
  readonly #verdicts = new Map<string, Promise<Verdict>>();
  #outagesInARow = 0;

  constructor(model: Model, options: JudgeOptions) {
    this.id = model.id;
    this.#model = model;
    this.#options = options;
    this.#limit = pLimit(options.concurrency);
  }

  async ask<Answer>(question: Question<Answer>): Promise<Answer> {
    const { purpose, system, prompt } = question;
    const key = sha256(JSON.stringify([this.id, purpose, system, prompt])).slice(0, 32);
    const pending = this.#verdicts.get(key) ?? this.#verdictOn(question, key);
    this.#verdicts.set(key, pending);
    const verdict = await pending;
    if ('ungraded' in verdict) throw new BadReply(verdict.ungraded.reason, verdict.ungraded.reply);
    return verdict.answer as Answer;
  }

  async #verdictOn(question: Question<unknown>, key: string): Promise<Verdict> {
    const { folder, retryUngraded } = this.#options;
    const path = folder && join(folder, `${key}.json`);
    const stored = path && existsSync(path) ? readJsonFile(path, verdictSchema) : undefined;
    if (stored && !(retryUngraded && 'ungraded' in stored)) return stored;

    const verdict = await this.#limit(() => this.#consult(question));
    if (path) {
      const { purpose, system } = question;
      mkdirSync(folder, { recursive: true });
      writeJson(path, { model: this.id, purpose, promptVersion: sha256(system).slice(0, 12), ...verdict });
    }
    return verdict;
  }

  async #consult(question: Question<unknown>): Promise<Verdict> {
    if (this.outage?.lasting || this.#outagesInARow >= OUTAGES_IN_A_ROW) throw this.outage;
    try {
      const answer = await this.#model.ask(question);
      this.#outagesInARow = 0;
      return { answer };
    } catch (error) {
      if (error instanceof BadReply) return { ungraded: { reason: error.message, reply: error.reply } };
      if (isOutage(error)) [this.outage, this.#outagesInARow] = [error, this.#outagesInARow + 1];
      throw error;
    }
  }
}
