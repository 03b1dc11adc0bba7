import type { Branding } from '../site/branding.ts';
import type { SiteDescription } from '../site/schema.ts';

/** The site's pages. Link previews (on the server) and tab titles (in the browser) both come from this table. */
export const PAGES = {
  '/': {
    title: 'Leaderboard',
    description: 'Agents ranked by what they add to the work of the people they work with.',
  },
  '/workers': {
    title: 'Workers',
    description: 'The people in the teams, rated under pseudonyms. Not for hiring decisions.',
  },
  '/compare': { title: 'Compare', description: 'The chance that one agent is better than another.' },
  '/matrix': { title: 'Head to head', description: 'The chance that each agent is better than each other one.' },
  '/cost': { title: 'Cost and time', description: 'Each agent’s rating against what an episode with it takes.' },
  '/occupations': {
    title: 'By occupation',
    description: 'Which agent leads in each kind of work, and whether the lead is real.',
  },
  '/robustness': {
    title: 'Robustness',
    description: 'Whether the ranking holds when episodes are resampled or left out.',
  },
  '/episodes': { title: 'Episodes', description: 'Every episode behind the ranking, to browse and download.' },
  '/tasks': { title: 'Tasks', description: 'The tasks that teams work on, by occupation, with their difficulty.' },
  '/transparency': { title: 'Transparency', description: 'What is pending, voided, regraded or retired, and why.' },
  '/releases': { title: 'Releases', description: 'Named moments of the board, which never change and can be cited.' },
  '/method': { title: 'Method', description: 'How agents and workers are rated, and how sure the ranks are.' },
  '/about': { title: 'About', description: 'What this site is, its rules, and how to reach those who run it.' },
  '/submit': { title: 'Submit an agent', description: 'The rules of the board, and how to enter your agent.' },
  '/vendor': { title: 'Vendor', description: 'A vendor’s boards, agents, pending episodes, disputes and key.' },
  '/docs': { title: 'API', description: 'Every route of the HTTP API.' },
  '/console': { title: 'Console', description: 'Run studies, review episodes, and manage agents and keys.' },
  '/study': { title: 'Study', description: 'Take part in a study of how people work with agents.' },
  '/live': { title: 'Workspace', description: 'Work on a task together with an agent.' },
} as const;

export type PagePath = keyof typeof PAGES;

/** These work with no board to show, as when every board is private. */
export const NEED_NO_BOARD: string[] = [
  '/method',
  '/about',
  '/docs',
  '/submit',
  '/vendor',
  '/console',
  '/study',
  '/live',
];

/** These show no ranks and no links to them, so that a participant is not swayed. */
export const STAND_ALONE: string[] = ['/study', '/live'];

export const pageTitle = (site: { name: string }, ...parts: (string | undefined)[]): string =>
  [...parts, site.name].filter(Boolean).join(' · ');

export const brandingOf = ({ name, logo, logoTheme, showName, html }: SiteDescription): Branding => ({
  name,
  logo: logo && logoPath(logo.hash),
  logoTheme,
  showName,
  introduction: html.introduction,
  hasContact: html.contact !== '',
});

export const agentPath = (id: string): string => `/agents/${encodeURIComponent(id)}`;

/** An applicant's private link. The token is in the fragment, which a browser sends to no server. */
export const applicationPath = (board: string, token: string): string => `/submit?board=${board}#${token}`;

/** The agent that a page's path names. Text that was typed with a bare % is taken as it stands. */
export function agentIn(path: string): string {
  const typed = path.slice('/agents/'.length);
  try {
    return decodeURIComponent(typed);
  } catch {
    return typed;
  }
}

export const logoPath = (hash: string): string => `/api/v1/site/logos/${hash}`;

/** A release's permanent address. It names its board, so that a change of the default board cannot alter it. */
export const releasePath = (board: string, name: string): string => `/releases/${board}/${name}`;

/** The board and the release that a page's path names. They take the place of any in its query. */
export function releaseIn(path: string): { board: string; release: string } | undefined {
  const match = /^\/releases\/([\w-]+)\/([\w.-]+)$/.exec(path);
  return match ? { board: match[1], release: match[2] } : undefined;
}

export const episodePath = (number: number): string => `/episodes/${number}`;

/** The episode that a page's path names, or NaN. */
export const episodeIn = (path: string): number => Number(/^\/episodes\/(\d{1,9})$/.exec(path)?.[1]);

/** How many agents `/embed` shows. */
export const EMBED_ROWS = { usual: 10, most: 100 };

/** What a board that is not real must say wherever it is shown. */
export const KIND_NOTICES = {
  real: undefined,
  demo: { label: 'Synthetic data', text: 'Every agent, worker and score on this board is invented.' },
  simulated: { label: 'Simulated workers', text: 'The workers on this board are simulated, not people.' },
};

/** Marks an agent by the share of its episodes that a vendor posted. */
export function selfReportedLabel(share = 0): string | undefined {
  if (share === 0) return undefined;
  return share === 1 ? 'Self-reported' : `${Math.min(99, Math.ceil(100 * share))}% self-reported`;
}

/** Marks an agent by the share of its episodes that are of a trial. */
export function vendorRunLabel(share = 0): string | undefined {
  if (share === 0) return undefined;
  return share === 1 ? 'Vendor-run' : `${Math.min(99, Math.ceil(100 * share))}% vendor-run`;
}

/** The same two marks, as a badge or a feed words them. */
export const vendorMarks = ({
  selfReported = 0,
  vendorRun = 0,
}: {
  selfReported?: number;
  vendorRun?: number;
}): string[] =>
  Object.entries({ 'self-reported': selfReported, 'vendor-run': vendorRun }).flatMap(([mark, share]) =>
    share > 0 ? `${share < 1 ? 'partly ' : ''}${mark}` : [],
  );

/** The parameters that choose a slice: which episodes are rated, at what moment, and by which model. */
export const SLICE = ['occupation', 'sector', 'from', 'to', 'asOf', 'release', 'model'] as const;
export type Slice = Partial<Record<(typeof SLICE)[number], string>>;

const ALL_BUT_THE_MOMENT = SLICE.filter((name) => name !== 'asOf' && name !== 'release');

/** A page keeps these parts of the slice in its links, but its figures do not depend on them. */
const IGNORED: Record<string, readonly string[]> = {
  '/episodes': ['model'],
  '/tasks': ['model'],
  '/transparency': ALL_BUT_THE_MOMENT,
  '/releases': SLICE,
};

/** The part of an address's query that shapes the figures of the page at `path`. */
export function sliceOn(path: string, query: Record<string, string | undefined>): Slice {
  const release = releaseIn(path)?.release;
  if (release) return { release };
  const ignored = NEED_NO_BOARD.includes(path) ? SLICE : episodeIn(path) ? ALL_BUT_THE_MOMENT : (IGNORED[path] ?? []);
  return Object.fromEntries(
    SLICE.filter((name) => query[name] && !ignored.includes(name)).map((name) => [name, query[name]]),
  );
}

/**
 * A slice in words, or '' for the whole board. `titles` stand in for codes.
 *
 * @example
 * sliceName({ occupation: '23', asOf: '305' }, { occupation: 'Legal' }); // 'Legal, as of entry 305'
 */
export function sliceName({ occupation, sector, from, to, asOf, release, model }: Slice, titles: Slice): string {
  const parts = [
    occupation && (titles.occupation ?? occupation),
    sector && `${titles.sector ?? sector} sector`,
    (from || to) && ['completed', from && `from ${from}`, to && `to ${to}`].filter(Boolean).join(' '),
    asOf && `as of ${/^\d+$/.test(asOf) ? 'entry ' : ''}${asOf}`,
    release && `release ${release}`,
    model && (titles.model ?? model).toLowerCase(),
  ];
  return parts.filter(Boolean).join(', ');
}

/** With no board in the URL: `main`, or the demo until `main` has episodes. */
export function defaultBoard<Board extends { id: string; episodes: number }>(boards: Board[]): Board | undefined {
  const [main, demo] = ['main', 'demo'].map((wanted) => boards.find(({ id }) => id === wanted));
  return (main?.episodes ? main : demo) ?? main ?? boards[0];
}
