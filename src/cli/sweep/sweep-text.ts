import type { EvaluationSummary } from '../../evaluation/metrics/summary.ts';
import { formatInterval, formatValue } from '../../evaluation/output/measures.ts';
import { judgeOf } from '../../evaluation/suite.ts';
import type { SessionSummary } from '../../gym/simulation/simulate.ts';
import type { Usage } from '../../llm/provider.ts';
import { isSettled, labelledLines } from '../gym/run-summary.ts';
import { count, table } from '../output.ts';
import type { EvaluatedSweep } from './evaluate-sweep.ts';
import { casesIn, type Sweep, type SweepOptions } from './plan-sweep.ts';

/** What a sweep says before it plays, and all that `--dry-run` prints. */
export interface SweepPlan {
  suite: string;
  agents: string[];
  tasks: { name: string; cases: number; isSample: boolean }[];
  cases: number;
  users: string[];
  solo: boolean;
  repeats: number;
  judges: string[];
  /** In the whole suite. */
  sessions: number;
  /** In this shard, and of those, how many earlier commands have finished. */
  own: number;
  done: number;
  tokenBudget: number | null;
}

export function planOf(sweep: Sweep, own: number, done: number, { tokenBudget }: SweepOptions): SweepPlan {
  const { suite, hash, tasks, runs, sessions } = sweep;
  return {
    suite: hash,
    agents: [...new Set(runs.map(({ agent }) => agent))],
    tasks: tasks.map(({ name, cases, environment }) => ({
      name,
      cases: cases.length,
      isSample: environment.isSample === true,
    })),
    cases: casesIn(tasks),
    users: [...new Set(runs.flatMap(({ user }) => user ?? []))],
    solo: suite.solo,
    repeats: suite.repeats,
    judges: [judgeOf(suite), suite.secondJudge].filter((id) => id !== undefined),
    sessions: sessions.length,
    own,
    done,
    tokenBudget: tokenBudget ?? null,
  };
}

export function planText(plan: SweepPlan): string {
  const { agents, tasks, users, solo, repeats, judges, sessions, own, done, tokenBudget } = plan;
  const company = solo ? `(${count(users.length, 'user')} + alone)` : count(users.length, 'user');
  const factors = [count(agents.length, 'agent'), count(plan.cases, 'case'), company, count(repeats, 'repeat')];
  const parts = [own < sessions && `${count(own)} are this shard's`, done > 0 && `${count(done)} are done`].filter(
    Boolean,
  );
  return labelledLines({
    Suite: plan.suite,
    Agents: agents.join('; '),
    Tasks: tasks
      .map(({ name, cases, isSample }) => `${name} (${count(cases, isSample ? 'synthetic sample' : 'case')})`)
      .join('; '),
    Users: users.join('; '),
    Judges: judges.join('; ') || 'none, so work that needs one stays unscored',
    Sessions: `${factors.join(' × ')} = ${count(sessions)}`,
    'To play': `${count(own - done)}${parts.length > 0 ? ` (${parts.join(', and ')})` : ''}`,
    'Token budget': tokenBudget === null ? 'none' : count(tokenBudget),
  });
}

export interface SweepResult {
  suite: string;
  sessions: number;
  /** Unfinished or unscored. */
  left: number;
  /** Used by this command. */
  tokens: Usage;
  report: string | null;
  /** `user` is null for a solo baseline. `summary` is what `evaluate --json` prints for the folder. */
  runs: { agent: string; task: string; user: string | null; folder: string; summary: EvaluationSummary }[];
}

export const resultOf = (
  { hash, budget }: Sweep,
  sessions: SessionSummary[],
  evaluated?: EvaluatedSweep,
): SweepResult => ({
  suite: hash,
  sessions: sessions.length,
  left: sessions.filter((session) => !isSettled(session)).length,
  tokens: budget.spent,
  report: evaluated?.report ?? null,
  runs: [...(evaluated?.summaries ?? [])].map(([{ agent, task, user, simulation }, summary]) => ({
    agent,
    task: task.name,
    user,
    folder: simulation.out,
    summary,
  })),
});

export function resultText({ sessions, left, tokens, report, runs }: SweepResult): string {
  const tasks = [...new Set(runs.map(({ task }) => task))];
  const rows = table(
    runs.toSorted((a, b) => tasks.indexOf(a.task) - tasks.indexOf(b.task)),
    {
      task: ({ task }) => task,
      agent: ({ agent }) => agent,
      user: ({ user }) => user ?? '(alone)',
      sessions: ({ summary: { counts } }) => counts.scored + counts.undelivered,
      delivered: ({ summary: { deliveryRate } }) => deliveryRate && formatValue(deliveryRate.value, 'share'),
      score: ({ summary: { collaborationScore: score } }) => score && formatValue(score.value, 'utility'),
      '95% interval': ({ summary: { collaborationScore: score } }) => score && formatInterval(score, 'utility'),
      'beats solo': ({ summary: { winRate } }) => winRate && formatValue(winRate.value, 'share'),
    },
  );
  const totals = labelledLines({
    Sessions: `${count(sessions - left)} of ${count(sessions)} done`,
    Tokens: tokens.input > 0 && `${count(tokens.input)} in, ${count(tokens.output)} out`,
    Report: report,
  });
  return runs.length > 0 ? `${rows}\n\n${totals}` : totals;
}
