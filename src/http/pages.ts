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
  '/robustness': { title: 'Robustness', description: 'How far the ranking survives other luck, workers and tasks.' },
  '/episodes': { title: 'Episodes', description: 'Every episode behind the ranking, to browse and download.' },
  '/tasks': { title: 'Tasks', description: 'The tasks that teams work on, by occupation, with their difficulty.' },
  '/transparency': { title: 'Transparency', description: 'What is pending, voided, regraded or retired, and why.' },
  '/method': { title: 'Method', description: 'How agents and workers are rated, and how sure the ranks are.' },
  '/docs': { title: 'API', description: 'Every route of the HTTP API.' },
  '/console': { title: 'Console', description: 'Run studies, review episodes, and manage agents and keys.' },
  '/study': { title: 'Study', description: 'Take part in a study of how people work with agents.' },
  '/live': { title: 'Workspace', description: 'Work on a task together with an agent.' },
} as const;

export type PagePath = keyof typeof PAGES;

/** These work with no board to show, as when every board is private. */
export const NEED_NO_BOARD: string[] = ['/method', '/docs', '/console', '/study', '/live'];

/** These show no ranks and no links to them, so that a participant is not swayed. */
export const STAND_ALONE: string[] = ['/study', '/live'];

export const pageTitle = (...parts: (string | undefined)[]): string =>
  [...parts, 'CollabSkill'].filter(Boolean).join(' · ');

export const agentPath = (id: string): string => `/agents/${encodeURIComponent(id)}`;

/** With no board in the URL: `main`, or the demo until `main` has episodes. */
export function defaultBoard<Board extends { id: string; episodes: number }>(boards: Board[]): Board | undefined {
  const [main, demo] = ['main', 'demo'].map((wanted) => boards.find(({ id }) => id === wanted));
  return (main?.episodes ? main : demo) ?? main ?? boards[0];
}
