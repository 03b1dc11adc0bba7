import type { Leaderboard } from '../board/leaderboard/schema.ts';
import { selfReportedLabel, vendorRunLabel } from '../http/pages.ts';
import { count, percent, table } from './output.ts';

export function leaderboardText({
  model,
  of,
  episodes,
  parameters,
  entries,
  unranked,
  warnings,
  pairs,
}: Leaderboard): string {
  const settings = Object.entries(parameters).map(([name, value]) => `${name} ${Number(value.toPrecision(4))}`);
  const ranks = table(entries, {
    rank: ({ rank }) => rank,
    [of === 'agents' ? 'agent' : 'worker']: ({ name }) => name,
    [`μ−${parameters.k}σ`]: ({ conservative }) => conservative.toFixed(2),
    μ: ({ mu }) => mu.toFixed(2),
    σ: ({ sigma }) => sigma.toFixed(2),
    episodes: ({ n }) => n,
    average: ({ meanScore }) => meanScore.toFixed(2),
    '95% interval': ({ interval }) => interval?.map((end) => end.toFixed(1)).join(' to '),
    'rank range': ({ rankRange }) => rankRange?.join('–'),
    first: ({ pFirst }) => (pFirst === undefined ? '' : percent(pFirst)),
    '': ({ selfReported, vendorRun, provisional, retired }) =>
      [
        selfReportedLabel(selfReported),
        vendorRunLabel(vendorRun),
        provisional && of === 'agents' && 'provisional',
        retired && 'retired',
      ]
        .filter(Boolean)
        .join(', ')
        .toLowerCase(),
  });
  const comparisons =
    pairs &&
    table(pairs, {
      a: ({ a }) => a,
      b: ({ b }) => b,
      'a − b': ({ difference }) => difference.toFixed(2),
      sd: ({ sd }) => sd.toFixed(2),
      'a is better': ({ pBetter }) => percent(pBetter),
    });
  return [
    `${count(episodes, 'episode')}, ${model} model (${settings.join(', ')})`,
    entries.length > 0 && ranks,
    unranked.length > 0 && `Unranked, with no rated episode: ${unranked.map(({ name }) => name).join(', ')}`,
    comparisons,
    warnings.map(({ message }) => `warning: ${message}`).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
