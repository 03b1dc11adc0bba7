import { readFileSync } from 'node:fs';

export const SURFACE_FILE = 'tests/releases/surface.txt';

/** Marks an input that a caller must give. Unlike any other fact, it may go, and may not come to something released. */
export const REQUIRED = ' is required';

/** Facts read `KIND PLACE: DETAIL`, as in `command keys create --role: value`. */
export interface Surface {
  offered: Set<string>;
  /** The part of it that users are told about, and so are promised. */
  shown: Set<string>;
}

export const recordedFacts = (): string[] => readFileSync(SURFACE_FILE, 'utf8').match(/^[^#\n].*/gm) ?? [];

const placeOf = (fact: string): string => fact.replace(REQUIRED, '').split(': ')[0];

/** The place, then all that it is within: `command keys create --role`, `command keys create`, `command keys`. */
function placesAround(place: string): string[] {
  const owner = place.replace(/[. ][^. ]+$/, '');
  return owner === place ? [] : [place, ...placesAround(owner)];
}

/** What users call it: `keys create --role`. */
const nameOf = (place: string): string => place.replace(/^(export \S+|\w+) /, '');

/** The text under each "Breaking changes" heading, newest first. */
export const breakingChangesIn = (changelog: string): string[] =>
  changelog.split(/^(?=#+ )/m).filter((section) => /^#+ Breaking changes/.test(section));

/** The names that `notes` lacks. It must name each fact's place in backticks, or something around it that has gone whole. */
export function unannounced(facts: string[], offered: Set<string>, notes = ''): string[] {
  const remaining = new Set([...offered].flatMap((fact) => placesAround(placeOf(fact))));
  const isNamed = (place: string): boolean =>
    [place, ...placesAround(place).filter((owner) => !remaining.has(owner))].some((named) =>
      notes.includes(`\`${nameOf(named)}\``),
    );
  return [...new Set(facts.map(placeOf))].filter((place) => !isNamed(place)).map(nameOf);
}

/** How the product differs from its record. Whatever is `removed` or `demanded` can break a user's program. */
export function changesTo(
  recorded: string[],
  { offered, shown }: Surface,
): Record<'added' | 'removed' | 'demanded', string[]> {
  const [known, places] = [new Set(recorded), new Set(recorded.map(placeOf))];
  const added = [...shown].filter((fact) => !known.has(fact));
  return {
    added,
    removed: recorded.filter((fact) => !offered.has(fact) && !fact.endsWith(REQUIRED)),
    demanded: added.filter((fact) => fact.endsWith(REQUIRED) && places.has(placesAround(placeOf(fact))[1])),
  };
}

/** The next record. Throws unless the changelog's newest "Breaking changes" tell users of all that can break a program. */
export function nextRecord(recorded: string[], surface: Surface, changelog: string): string[] {
  const { added, removed, demanded } = changesTo(recorded, surface);
  const missing = unannounced([...removed, ...demanded], surface.offered, breakingChangesIn(changelog)[0]);
  if (missing.length > 0)
    throw new Error(
      `Undo these changes, or name each in backticks under "Breaking changes" in CHANGELOG.md, with its upgrade step:\n${missing.join('\n')}`,
    );
  return [...recorded.filter((fact) => surface.offered.has(fact)), ...added].sort();
}
