import { connectedGroups } from '../../rating/published/connectivity.ts';
import type { Tallies } from '../../rating/published/tallies.ts';
import { lookAlikeFinder } from '../episodes/names.ts';
import type { Identity, Warning } from './schema.ts';

const NAMED_IN_MESSAGE = 8;

function abridged(items: string[], separator: string): string {
  const rest = items.length - NAMED_IN_MESSAGE;
  return [...items.slice(0, NAMED_IN_MESSAGE), ...(rest > 0 ? [`and ${rest} more`] : [])].join(separator);
}

export function disconnectedWarning(tallies: Tallies, agents: string[]): Warning[] {
  const groups = connectedGroups(tallies)
    .map((group) => group.map((agent) => agents[agent]).sort())
    .sort((a, b) => b.length - a.length || (a[0] < b[0] ? -1 : 1));
  return groups.length < 2 ? [] : [describeGroups(groups, (id) => id)];
}

function describeGroups(groups: string[][], nameOf: (id: string) => string): Warning {
  const named = abridged(
    groups.map((group) => `[${abridged(group.map(nameOf), ', ')}]`),
    ' ',
  );
  const message = `No worker links these ${groups.length} groups of agents, so a gap between groups may be a gap between their workers: ${named}`;
  return { code: 'disconnected', message, groups };
}

const FEWEST_FOR_CEILING = 10;

export function ceilingWarning({ episodes, fullMarks }: Tallies): Warning[] {
  if (episodes < FEWEST_FOR_CEILING || fullMarks <= episodes / 2) return [];
  const share = Math.round((100 * fullMarks) / episodes);
  const message = `${share}% of the scores are 100, so these tasks no longer tell agents apart. Harder tasks would.`;
  return [{ code: 'ceiling', message }];
}

/** The warnings with agents' display names in place of their ids. */
export function withNames(warnings: Warning[], agents: Identity[]): Warning[] {
  const names = new Map(agents.map(({ id, name }) => [id, name]));
  return warnings.map((warning) =>
    warning.groups ? describeGroups(warning.groups, (id) => names.get(id) ?? id) : warning,
  );
}

/** Warns of look-alike ids. A ledger or a file refuses them, while the library ranks them separately. */
export function similarIdsWarning(agents: string[]): Warning[] {
  const lookAlikeOf = lookAlikeFinder();
  return agents.flatMap((id) => {
    const lookAlike = lookAlikeOf(id);
    const message = `"${lookAlike}" and "${id}" differ only by letter case or spacing, and are ranked as two agents.`;
    return lookAlike === undefined ? [] : { code: 'similar-ids', message };
  });
}
