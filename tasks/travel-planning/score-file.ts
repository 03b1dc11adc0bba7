import { z } from 'zod';
import { messageOf } from '../../src/core/errors.ts';
import { jsonRecordReaders } from '../../src/files/parse-json.ts';
import { readTextFile } from '../../src/files/text-file.ts';
import type { Rules } from '../../src/gym/runtime/manifest.ts';
import { BadReply, TooLong } from '../../src/llm/failure.ts';
import type { Model } from '../../src/llm/model.ts';
import type { TravelCase } from './data/cases.ts';
import type { TravelDatabase } from './data/database.ts';
import { nameKey } from './data/names.ts';
import { planSchema } from './plan/plan.ts';
import { judgePlan } from './rules/judge-plan.ts';
import { type CheckResult, performanceOf } from './rules/verdicts.ts';
import { type ReadPlan, readPlan } from './score.ts';

/** In place of a list of days, a submission may hold the model's text, or an error. */
const withListOrText = z.looseObject({}).transform(({ plan, ...line }) => {
  if (plan === undefined || Array.isArray(plan)) return { ...line, plan };
  return { ...line, plan: null, ...(typeof plan === 'string' && !line.text && { text: plan }) };
});

const lineSchema = z.preprocess(
  (line) => withListOrText.safeParse(line).data ?? line,
  z
    .object({
      idx: z.union([z.int(), z.string().regex(/^\d+$/).transform(Number)], 'must be a whole number'),
      query: z.string().nullish(),
      plan: planSchema.nullish(),
      text: z.string().nullish(),
    })
    .refine(({ plan, text }) => plan !== undefined || text !== undefined, 'needs a "plan" or a "text"'),
);

type Line = z.infer<typeof lineSchema>;

export interface PlanScore {
  idx: number;
  delivered: boolean;
  /** Null if the model that was to read the prose would not. */
  performance: number | null;
  checks: Record<string, CheckResult>;
  /** For a `text`. */
  readBy?: ReadPlan['readBy'];
  /** The lines of a `text` that nothing read. */
  unread?: ReadPlan['unread'];
  /** Why checks are absent. */
  notes?: string[];
}

export interface Scorer {
  cases: TravelCase[];
  database: TravelDatabase;
  rules: Rules;
  judge?: Model;
}

export interface FileScores {
  scores: PlanScore[];
  /** The lines, by `idx`, whose query is that of no case. */
  unmatched: number[];
  /** What is wrong with each other line that was skipped. */
  faults: string[];
}

/** A bad line is skipped. Only a file with no good line is refused. */
export async function scorePlanFile(path: string, scorer: Scorer): Promise<FileScores> {
  const { cases } = scorer;
  const byQuery = new Map(cases.map((trip) => [nameKey(trip.fullQuery), trip]));
  function caseOf({ idx, query }: Line): TravelCase | undefined {
    if (query) return byQuery.get(nameKey(query));
    if (idx >= 1 && idx <= cases.length) return cases[idx - 1];
    throw new Error(
      `${path}: idx ${idx} names no case. Without a query, idx counts the cases from 1 to ${cases.length}.`,
    );
  }

  const faults: string[] = [];
  const paired = jsonRecordReaders(readTextFile(path), path, lineSchema).flatMap((read) => {
    try {
      const line = read();
      return { line, trip: caseOf(line) };
    } catch (error) {
      faults.push(messageOf(error));
      return [];
    }
  });
  if (paired.length === 0) throw new Error(faults[0]);

  const scores: PlanScore[] = [];
  for (const { line, trip } of paired) if (trip) scores.push(await scoreLine(line, trip, scorer));
  return { scores, unmatched: paired.filter(({ trip }) => !trip).map(({ line }) => line.idx), faults };
}

async function scoreLine(line: Line, trip: TravelCase, { database, rules, judge }: Scorer): Promise<PlanScore> {
  const [idx, plan, text] = [line.idx, line.plan ?? [], line.text ?? ''];
  if (plan.length === 0 && !text.trim()) return { idx, delivered: false, performance: 0, checks: {} };
  try {
    const read: Partial<ReadPlan> & Pick<ReadPlan, 'plan'> =
      plan.length > 0 ? { plan } : await readPlan(text, trip, database, { judge });
    const judgement = judgePlan(read.plan, trip, database, rules);
    return {
      idx,
      delivered: true,
      performance: performanceOf(judgement),
      checks: { ...judgement.commonsense, ...judgement.hard },
      readBy: read.readBy,
      unread: read.unread,
      notes: judgement.voided.length > 0 ? judgement.voided : undefined,
    };
  } catch (error) {
    if (!(error instanceof BadReply || error instanceof TooLong)) throw error;
    return { idx, delivered: true, performance: null, checks: {}, notes: [error.message] };
  }
}
