import { z } from 'zod';
import { readJsonRecords } from '../../src/files/json-records.ts';
import type { Rules } from '../../src/gym/runtime/manifest.ts';
import type { Model } from '../../src/llm/model.ts';
import { BadReply } from '../../src/llm/model.ts';
import type { TravelCase } from './data/cases.ts';
import type { TravelDatabase } from './data/database.ts';
import { nameKey } from './data/names.ts';
import { planSchema } from './plan/plan.ts';
import { judgePlan } from './rules/judge-plan.ts';
import { type CheckResult, performanceOf } from './rules/verdicts.ts';
import { type ReadPlan, readPlan } from './score.ts';

const lineSchema = z
  .object({
    idx: z.union([z.int(), z.string().regex(/^\d+$/).transform(Number)], 'must be a whole number'),
    query: z.string().nullish(),
    plan: planSchema.nullish(),
    text: z.string().nullish(),
  })
  .refine(({ plan, text }) => plan !== undefined || text !== undefined, 'needs a "plan" or a "text"');

type Line = z.infer<typeof lineSchema>;

export interface PlanScore {
  idx: number;
  delivered: boolean;
  /** Null if the model that was to read the prose would not. */
  performance: number | null;
  checks: Record<string, CheckResult>;
  /** For a `text`. */
  readBy?: ReadPlan['readBy'];
  /** Why checks are absent. */
  notes?: string[];
}

export interface Scorer {
  cases: TravelCase[];
  database: TravelDatabase;
  rules: Rules;
  judge?: Model;
}

/** `unmatched` lists the lines, by `idx`, whose query is that of no case. */
export async function scorePlanFile(
  path: string,
  scorer: Scorer,
): Promise<{ scores: PlanScore[]; unmatched: number[] }> {
  const { cases } = scorer;
  const byQuery = new Map(cases.map((trip) => [nameKey(trip.fullQuery), trip]));
  const paired = readJsonRecords(path, lineSchema).map((line) => {
    if (line.query) return { line, trip: byQuery.get(nameKey(line.query)) };
    if (line.idx >= 1 && line.idx <= cases.length) return { line, trip: cases[line.idx - 1] };
    throw new Error(
      `${path}: idx ${line.idx} names no case. Without a query, idx counts the cases from 1 to ${cases.length}.`,
    );
  });
  const scores: PlanScore[] = [];
  for (const { line, trip } of paired) if (trip) scores.push(await scoreLine(line, trip, scorer));
  return { scores, unmatched: paired.filter(({ trip }) => !trip).map(({ line }) => line.idx) };
}

async function scoreLine(
  { idx, plan, text }: Line,
  trip: TravelCase,
  { database, rules, judge }: Scorer,
): Promise<PlanScore> {
  if (!plan?.length && !text?.trim()) return { idx, delivered: false, performance: 0, checks: {} };
  try {
    const read = plan?.length ? { plan, readBy: undefined } : await readPlan(String(text), database, { judge });
    const judgement = judgePlan(read.plan, trip, database, rules);
    return {
      idx,
      delivered: true,
      performance: performanceOf(judgement),
      checks: { ...judgement.commonsense, ...judgement.hard },
      readBy: read.readBy,
      notes: judgement.voided.length > 0 ? judgement.voided : undefined,
    };
  } catch (error) {
    if (!(error instanceof BadReply)) throw error;
    return { idx, delivered: true, performance: null, checks: {}, notes: [error.message] };
  }
}
