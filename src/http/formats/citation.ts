import { answerRelease, type ReleaseAnswer } from '../../board/leaderboard/answers/releases.ts';
import type { BoardView } from '../../board/leaderboard/view.ts';
import { KIND_NOTICES, releasePath } from '../pages.ts';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** A brace is spelled out, since BibTeX counts it even after a backslash. */
const TEX_COMMANDS: Record<string, string> = {
  '\\': 'textbackslash',
  '{': 'textbraceleft',
  '}': 'textbraceright',
  '~': 'textasciitilde',
  '^': 'textasciicircum',
  '<': 'textless',
  '>': 'textgreater',
  '|': 'textbar',
};

const escapeTex = (text: string): string =>
  text.replace(/[\\{}~^<>|#$%&_]/g, (mark) => (TEX_COMMANDS[mark] ? `\\${TEX_COMMANDS[mark]}{}` : `\\${mark}`));

/** How to cite a release, as BibTeX and as a line of text. Both say so if the board is not real. */
function citationOf(release: ReleaseAnswer, url: string): { bibtex: string; text: string } {
  const { board, name, kind, authors, recordedAt, sequence, hash } = release;
  const notice = KIND_NOTICES[kind]?.label.toLowerCase();
  const title = `${release.title}, release ${name}${notice ? ` (${notice})` : ''}`;
  const note = `Ledger entry ${sequence}, SHA-256 ${hash}`;
  const [year, month] = recordedAt.split('-');
  const address = url.replace(/[{}]/g, encodeURIComponent);
  // The inner braces keep a name whole, and a title's capitals.
  const fields = {
    author: `{${authors.map((author) => `{${escapeTex(author)}}`).join(' and ')}}`,
    title: `{{${escapeTex(title)}}}`,
    year: `{${year}}`,
    month: MONTHS[Number(month) - 1],
    howpublished: `{\\url{${address}}}`,
    note: `{${note}}`,
  };
  const lines = Object.entries(fields).map(([field, value]) => `  ${field} = ${value}`);
  return {
    bibtex: `@misc{${board}-${name},\n${lines.join(',\n')}\n}`,
    text: `${new Intl.ListFormat('en-GB').format(authors)} (${year}). ${title}. ${note}. ${url}`,
  };
}

export type CitedRelease = ReleaseAnswer & { url: string; citation: ReturnType<typeof citationOf> };

/** A release with its permanent address and its citation. */
export async function citedRelease(view: BoardView, name: string, origin: string): Promise<CitedRelease> {
  const release = await answerRelease(view, view.releaseNamed(name));
  const url = origin + releasePath(release.board, release.name);
  return { ...release, url, citation: citationOf(release, url) };
}
