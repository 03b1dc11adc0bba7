import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../../core/errors.ts';
import { readJsonFile } from '../../files/json-records.ts';
import type { Score } from '../../gym/runtime/environment.ts';
import type { Round } from '../rounds/rounds.ts';
import type { RoundScores } from '../rounds/utility.ts';

export const PROGRESS_FILE = 'agent_progress_eval.json';
export const LIKERT_FILE = 'likert_score.json';

const progressSchema = z.object({
  performance_rating: z.number().min(0).max(1).nullish(),
  evaluation: z.object({ task_completion: z.unknown().optional() }).nullish(),
});

const likertSchema = z.object({
  rating: z.coerce.number().int().min(1).max(5).nullish(),
  explanation: z.string().nullish(),
});

/** A judge's rating of a round's progress, from 1 to 5. Null if nothing happened in the round. */
export type Likert = { rating: number; explanation: string } | null;

/** The scores that the effort-scaling scripts, or an earlier evaluation, left beside a run's sessions. */
export class StoredScores {
  /** Why a file could not be used. */
  readonly faults: string[] = [];
  readonly #progress: Map<string, z.output<typeof progressSchema>[] | undefined> | undefined;
  readonly #likert: Map<string, z.output<typeof likertSchema>[] | undefined> | undefined;

  constructor(results: string) {
    this.#progress = this.#read(join(results, PROGRESS_FILE), progressSchema);
    this.#likert = this.#read(join(results, LIKERT_FILE), likertSchema);
  }

  get hasScores(): boolean {
    return this.#progress !== undefined;
  }

  get hasLikert(): boolean {
    return this.#likert !== undefined;
  }

  /** Undefined unless the file has as many rounds. The original scripts rate only plain edits, so `result` may fill in the last draft. */
  scoresOf(session: string, rounds: Round[], result: Score | undefined): RoundScores | undefined {
    const stored = this.#progress?.get(session);
    if (stored?.length !== rounds.length) return undefined;
    const last = rounds.findLastIndex(({ draft }) => draft);
    return stored.map(({ performance_rating: performance, evaluation }, at): Score | undefined => {
      if (rounds[at].draft?.text.trim() === '') return { status: 'undelivered' };
      // A 0 that only stands for "no draft yet" is not a first draft.
      if (performance === 0 && !rounds[at].draft) return undefined;
      if (performance === null || performance === undefined) return at === last ? result : undefined;
      return evaluation?.task_completion === 0 ? { status: 'undelivered' } : { status: 'scored', performance };
    });
  }

  /** For every round but the last, which no reply of the user closes. */
  likertOf(session: string, rounds: Round[]): Likert[] | undefined {
    const stored = this.#likert?.get(session);
    if (stored?.length !== rounds.length - 1) return undefined;
    return stored.map(({ rating, explanation }) => (rating ? { rating, explanation: explanation ?? '' } : null));
  }

  #read<Item>(path: string, item: z.ZodType<Item>): Map<string, Item[] | undefined> | undefined {
    if (!existsSync(path)) return undefined;
    try {
      return new Map(
        Object.entries(readJsonFile(path, z.record(z.string(), z.array(item).optional().catch(undefined)))),
      );
    } catch (error) {
      this.faults.push(`${messageOf(error)}. The file was not used.`);
      return undefined;
    }
  }
}
