import type { Warning } from '../board/leaderboard/schema.ts';
import type { Verdict } from '../board/leaderboard/verdict.ts';
import type { ModelName } from '../rating/models.ts';
import type { LeaveOneOut, Robustness, SoloComparison } from '../rating/robustness/result.ts';
import { count, percent, table } from './output.ts';

const tau = (value: number | null): string => `Kendall's τ ${value?.toFixed(2) ?? 'undefined'}`;

export function robustnessText({
  model,
  verdict,
  warnings,
  ...robustness
}: Robustness & { model: ModelName; verdict: Verdict | null; warnings: Warning[] }): string {
  const { episodes, agents, averageTau, bootstrap, leaveOneWorkerOut, leaveOneTaskOut, variance, solo } = robustness;
  const range = (test: LeaveOneOut | null, place: number): string | undefined =>
    test ? `${test.agents[place].best}–${test.agents[place].worst}` : undefined;
  const rows = agents.map((agent, place) => ({ ...agent, place, draws: bootstrap?.agents[place] }));
  const shares = variance && Object.entries(variance).map(([source, share]) => `${source} ${percent(share)}`);

  const findings = [
    bootstrap &&
      `Bootstrap: ${count(bootstrap.draws, 'draw')} with seed ${bootstrap.seed}; mean ${tau(bootstrap.meanTau)}.`,
    leftOutText('worker', leaveOneWorkerOut),
    leftOutText('task', leaveOneTaskOut),
    `Plain average against the ranked order: ${tau(averageTau)}.`,
    shares && `Where the variance lies: ${shares.join(', ')}.`,
  ];
  return [
    `${count(episodes, 'episode')}, ${model} model`,
    verdict?.message,
    table(rows, {
      rank: ({ rank }) => rank,
      agent: ({ id }) => id,
      'bootstrap first': ({ draws }) => draws && percent(draws.firstShare),
      'mean rank': ({ draws }) => draws?.meanRank.toFixed(2),
      'less a worker': ({ place }) => range(leaveOneWorkerOut, place),
      'less a task': ({ place }) => range(leaveOneTaskOut, place),
      average: ({ meanScore }) => meanScore.toFixed(2),
      'rank by average': ({ averageRank }) => averageRank,
    }),
    findings.filter(Boolean).join('\n'),
    solo ? soloText(solo) : 'No solo baseline shares its agent and task with a team episode.',
    warnings.map(({ message }) => `warning: ${message}`).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function leftOutText(unit: string, test: LeaveOneOut | null): string {
  if (!test) return `Too few ${unit}s to leave one out.`;
  const holds = `the leader holds in ${percent(test.leaderHolds)}, the whole order in ${percent(test.orderHolds)}`;
  return `Leaving out one ${unit} (${count(test.tried)} of ${count(test.total)}): ${holds}; mean ${tau(test.meanTau)}.`;
}

function soloText({ overall, quartiles }: SoloComparison): string {
  const rows = [
    ...quartiles.map((record) => ({ ...record, name: `quartile ${record.quartile}` })),
    { ...overall, name: 'all' },
  ];
  return `Teams against the same agent alone on the same task (quartile 4 is the strongest):\n${table(rows, {
    workers: ({ name }) => name,
    episodes: ({ episodes }) => episodes,
    'team wins': ({ winRate }) => (winRate === null ? '' : percent(winRate)),
    'mean gain': ({ meanGain }) => meanGain?.toFixed(1),
  })}`;
}
