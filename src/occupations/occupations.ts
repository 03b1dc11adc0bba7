import { BUILT_IN_OCCUPATIONS, builtInTitle, groupCodeOf, ONET_CREDIT } from './built-in.ts';
import { EVERYDAY_TITLES } from './everyday-titles.ts';
import { OCCUPATION_GROUPS, parseOccupation, parseOccupationPrefix } from './groups.ts';
import type { Occupation, OccupationEntry, Release } from './release.ts';
import type { TitleIndex } from './title-index.ts';

export type { Occupation } from './release.ts';

export interface OccupationStore {
  /** Changes with each import. Nothing before the first. */
  revision(): Promise<number | undefined>;
  read(): Promise<Release | undefined>;
  replace(release: Release): Promise<void>;
}

interface Loaded {
  version: string | null;
  entries: Map<string, OccupationEntry>;
  index?: Promise<TitleIndex>;
}

const MATCHES = 10;

const GROUPS: Occupation[] = [...OCCUPATION_GROUPS.keys()]
  .map(groupCodeOf)
  .map((code) => ({ code, title: builtInTitle(code) }));

/** What is known before an import: the built-in occupations, and the groups, each with its occupations' everyday titles. */
function builtInEntries(): OccupationEntry[] {
  const everyday = Object.entries(EVERYDAY_TITLES);
  const titlesWithin = (group: string): string[] =>
    everyday.flatMap(([code, titles]) => (groupCodeOf(code) === group ? titles : []));
  return [...[...BUILT_IN_OCCUPATIONS].map(([code, title]) => ({ code, title })), ...GROUPS].map((occupation) => ({
    ...occupation,
    reportedTitles: titlesWithin(occupation.code),
    alternateTitles: [],
    related: [],
  }));
}

/** O*NET as last imported, by any process. */
export class Occupations {
  readonly #store: OccupationStore;
  #cache: { revision: number | undefined; loaded: Loaded } | undefined;

  constructor(store: OccupationStore) {
    this.#store = store;
  }

  import(release: Release): Promise<void> {
    return this.#store.replace(release);
  }

  /** By job title, or by a code or its start. Best first. With no text, the 23 groups. */
  async search(typed: string, limit = MATCHES): Promise<Occupation[]> {
    const text = typed.trim();
    if (text === '') return GROUPS;
    const loaded = await this.#load();
    return (await codesFor(text, loaded, limit)).map((code) => ({ code, title: titleIn(loaded, code) }));
  }

  /** That of its group, if the code's own is not known. */
  async titleOf(code: string): Promise<string> {
    return titleIn(await this.#load(), code);
  }

  /** Closest first: O*NET's list, and then those that share its SOC code, as 11-3031.01 and 11-3031.00 do. */
  async related(code: string): Promise<string[]> {
    const { entries } = await this.#load();
    const siblings = [...entries.keys()].filter((other) => other !== code && other.startsWith(code.slice(0, 7)));
    return [...new Set([...(entries.get(code)?.related ?? []), ...siblings])];
  }

  /** What O*NET's licence asks to be shown beside its titles. */
  async credit(): Promise<string> {
    const { version } = await this.#load();
    return version ? ONET_CREDIT.replace('O*NET Database', () => `O*NET ${version} Database`) : ONET_CREDIT;
  }

  async #load(): Promise<Loaded> {
    const revision = await this.#store.revision();
    if (!this.#cache || this.#cache.revision !== revision) {
      this.#cache = { revision, loaded: load(await this.#store.read()) };
    }
    return this.#cache.loaded;
  }
}

let builtIn: Loaded | undefined;

/** For a host with no task bank, and so no import of O*NET. Codes, best first. */
export function searchBuiltIn(text: string): Promise<string[]> {
  builtIn ??= load(undefined);
  return codesFor(text, builtIn, MATCHES);
}

function load(release: Release | undefined): Loaded {
  const { version = null, occupations = builtInEntries() } = release ?? {};
  return { version, entries: new Map(occupations.map((entry) => [entry.code, entry])) };
}

const codesFor = async (text: string, loaded: Loaded, limit: number): Promise<string[]> =>
  (codesLike(text, loaded) ?? (await indexOf(loaded)).search(text)).slice(0, limit);

const titleIn = ({ entries }: Loaded, code: string): string => entries.get(code)?.title ?? builtInTitle(code);

function indexOf(loaded: Loaded): Promise<TitleIndex> {
  loaded.index ??= import('./title-index.ts').then(({ TitleIndex }) => new TitleIndex([...loaded.entries.values()]));
  return loaded.index;
}

function codesLike(text: string, { entries }: Loaded): string[] | undefined {
  const prefix = parseOccupationPrefix(text);
  if (prefix === undefined) return undefined;
  const known = [...entries.keys()].filter((code) => code.startsWith(prefix));
  if (prefix.length === 2) return [...new Set([groupCodeOf(prefix), ...known])];
  return known.length > 0 ? known : [parseOccupation(text) ?? groupCodeOf(prefix)];
}
