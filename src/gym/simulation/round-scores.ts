import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { isOutage } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';
import { readJsonFile } from '../../files/json-records.ts';
import { writeJson } from '../../files/write-json.ts';
import type { Model } from '../../llm/model.ts';
import type { Score, ScoreContext } from '../runtime/environment.ts';
import type { SessionEvent, StartEvent } from '../runtime/events.ts';
import { deliveredText } from '../runtime/files.ts';
import { isHandOff } from '../runtime/hand-off.ts';
import { replay } from '../runtime/replay.ts';
import type { Components } from '../runtime/workspace.ts';

/** For one session's files, over all its rounds. */
export const JUDGE_BUDGET = 30;

const fileSchema = z.object({
  judgeCalls: z.int().min(0),
  /** By the hash of a round's `deliveredText`. */
  scores: z.record(
    z.string(),
    z.discriminatedUnion('status', [
      z.object({
        status: z.literal('scored'),
        performance: z.number().min(0).max(1),
        details: z.record(z.string(), z.json()).optional(),
      }),
      z.object({ status: z.literal('undelivered') }),
      z.object({ status: z.literal('unscored'), reason: z.string(), reply: z.string().optional() }),
    ]),
  ),
});

export type Scorer = (shared: Components, context: ScoreContext) => Promise<Score>;

/** The scores of a session's files round by round, which its folder keeps so that none is paid for twice. */
export class RoundScoreFile {
  readonly #path: string;
  readonly #start: StartEvent;
  readonly #content: { judgeCalls: number; scores: Record<string, Score> };

  /** A `fresh` one ignores what the folder holds. */
  constructor(folder: string, start: StartEvent, { fresh = false } = {}) {
    this.#path = join(folder, 'round_scores.json');
    this.#start = start;
    const isKept = !fresh && existsSync(this.#path);
    this.#content = isKept ? readJsonFile(this.#path, fileSchema) : { judgeCalls: 0, scores: {} };
  }

  scoreOf(shared: Components): Score | undefined {
    return this.#content.scores[this.#keyOf(shared)];
  }

  /** The same context, whose judges refuse once the session has had `budget` answers from them. */
  within(budget: number, context: ScoreContext): ScoreContext {
    const limited = (judge: Model): Model => ({
      id: judge.id,
      ask: async (question) => {
        if (this.#content.judgeCalls >= budget)
          throw new Error(`The session has had its ${budget} calls to a judge. Raise --judge-budget.`);
        this.#content.judgeCalls++;
        return judge.ask(question).catch((error) => {
          if (isOutage(error)) this.#content.judgeCalls--;
          throw error;
        });
      },
    });
    const { judge, secondJudge } = context;
    return { ...context, judge: judge && limited(judge), secondJudge: secondJudge && limited(secondJudge) };
  }

  /** Scores and saves each round that has no score yet. The last comes first, and its score is the result. */
  async scoreAll(events: SessionEvent[], score: Scorer, context: ScoreContext): Promise<Score> {
    const ends = new Map<string, Components>();
    let last = this.#start.shared;
    for (const { event, state } of replay(events)) {
      if (isHandOff(event, this.#start.team)) ends.set(this.#keyOf(last), last);
      last = state.shared;
    }
    const result = this.#keyOf(last);
    ends.delete(result);
    const { scores } = this.#content;
    for (const [key, shared] of [[result, last] as const, ...ends]) {
      if (scores[key] && scores[key].status !== 'unscored') continue;
      const given = await score(shared, context);
      context.signal?.throwIfAborted();
      scores[key] = given;
      writeJson(this.#path, this.#content);
      // The budget is kept for another try at the result.
      if (scores[result].status === 'unscored') break;
    }
    return scores[result];
  }

  #keyOf(shared: Components): string {
    const { editor, shared: first } = this.#start;
    return sha256(deliveredText(first[editor], shared[editor]));
  }
}
