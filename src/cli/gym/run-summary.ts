import { leftOutInWords } from '../../evaluation/metrics/left-out.ts';
import type { Teammate } from '../../gym/runtime/events.ts';
import type { SessionSummary } from '../../gym/simulation/simulate.ts';
import type { Usage } from '../../llm/provider.ts';
import { count, percent } from '../output.ts';

export interface RunSummary {
  task: string;
  rules: string;
  team: Teammate[];
  out: string;
  /** Over the sessions with a result. Null if there is none. */
  deliveryRate: number | null;
  /** Over delivered sessions. */
  taskPerformance: number | null;
  collaborationScore: number | null;
  /** Used by this command. */
  tokens: Usage;
  sessions: SessionSummary[];
}

export const mean = (values: number[]): number | null =>
  values.length === 0 ? null : values.reduce((sum, value) => sum + value, 0) / values.length;

export const isSettled = ({ status }: SessionSummary): boolean => status === 'scored' || status === 'undelivered';

export function figuresOf(
  sessions: SessionSummary[],
): Pick<RunSummary, 'deliveryRate' | 'taskPerformance' | 'collaborationScore'> {
  const settled = sessions.filter(isSettled);
  return {
    deliveryRate: mean(settled.map(({ status }) => Number(status === 'scored'))),
    taskPerformance: mean(settled.flatMap(({ performance }) => performance ?? [])),
    collaborationScore: mean(settled.map(({ performance }) => performance ?? 0)),
  };
}

function tally(names: string[]): string {
  return [...new Set(names)]
    .map((name) => `${count(names.filter((other) => other === name).length)} ${name}`)
    .join(', ');
}

export function summaryText(summary: RunSummary): string {
  const { sessions, team, tokens, deliveryRate, taskPerformance, collaborationScore } = summary;
  const reused = sessions.filter((session) => session.reused).length;
  const settled = sessions.filter(isSettled).length;
  return labelledLines({
    Task: `${summary.task}, ${summary.rules} rules`,
    Team: team.map(({ name, label }) => `${name}: ${label}`).join('; '),
    Sessions: `${tally(sessions.map(({ status }) => status)) || 'none'}${reused > 0 ? ` (${count(reused)} from earlier runs)` : ''}`,
    Endings: tally(sessions.flatMap(({ ending }) => ending ?? [])),
    'Delivery rate': deliveryRate !== null && percent(deliveryRate),
    'Task performance': taskPerformance?.toFixed(3),
    'Collaboration score': collaborationScore?.toFixed(3),
    'Left out': leftOutInWords(collaborationScore, settled, sessions.length - settled),
    Tokens: tokens.input > 0 && `${count(tokens.input)} in, ${count(tokens.output)} out`,
    Results: summary.out,
  });
}

/** A line for each label that has a value. */
export function labelledLines(lines: Record<string, string | false | null | undefined>): string {
  return Object.entries(lines)
    .flatMap(([name, value]) => (value ? `${name.padEnd(21)}${value}` : []))
    .join('\n');
}
