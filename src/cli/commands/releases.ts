import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Answer, Release } from '../../client/index.ts';
import { readMarkdownFile } from '../../files/text-file.ts';
import { type BoardOptions, boardLinkCommand, withBoard } from '../connect.ts';
import { leaderboardText } from '../leaderboard-text.ts';
import { parsePath } from '../options.ts';
import { count, report, table, tell } from '../output.ts';

interface CreateOptions extends BoardOptions {
  notes?: string;
  notesFile?: string;
  author?: string[];
  asOf?: string;
}

/** Notes are permanent, so a file's name is not published in place of its text. */
function notesIn({ notes, notesFile }: CreateOptions): string | undefined {
  if (notesFile !== undefined) return readMarkdownFile(notesFile);
  if (notes && /\.\w+$/.test(notes) && existsSync(notes))
    throw new Error(`--notes takes the text itself. To read the file, give --notes-file ${notes}`);
  return notes;
}

/** A release is permanent, so a date is not taken silently as the start of its day. */
function parseMoment(text: string): string {
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) return text;
  throw new InvalidArgumentError(`Add a time, such as ${text}T23:59:59Z for the end of that day in UTC.`);
}

const isLocal = (url: string): boolean => ['127.0.0.1', 'localhost', '[::1]'].includes(new URL(url).hostname);

function changesText({ changes }: Release): string | undefined {
  if (!changes) return undefined;
  const { since, agents, episodes, rating } = changes;
  const moved = agents.filter(({ from, to }) => from && to && from.rank !== to.rank).length;
  return [
    `Since ${since}: ${count(episodes.added, 'episode')} added, ${count(episodes.voided)} voided and ${count(episodes.regraded)} regraded.`,
    `${count(agents.filter(({ from }) => !from).length, 'agent')} entered, and ${count(moved)} changed rank.`,
    ...(rating ? ['The model or its parameters changed.'] : []),
  ].join(' ');
}

function tellUndecided({ pendingEpisodes, openDisputes }: Answer<'previewRelease'>): void {
  if (pendingEpisodes > 0) tell(`The release leaves out ${count(pendingEpisodes, 'pending episode')}.`);
  if (openDisputes > 0)
    tell(`The release keeps the scores that are in question in ${count(openDisputes, 'open dispute')}.`);
}

export function addReleases(program: Command): void {
  const releases = program
    .command('releases')
    .description('make, list and export permanent, citable releases of a board');

  boardLinkCommand(releases, 'create <name>', 'release the board under a name such as v1.0; this cannot be undone')
    .addOption(new Option('--notes <markdown>', 'public and permanent').conflicts('notesFile'))
    .option('--notes-file <file>', 'read the notes from a Markdown file', parsePath)
    .option(
      '--author <name>',
      "whom the citation credits; repeat it for several (default: the site's name)",
      (name: string, earlier: string[] = []) => [...earlier, name],
    )
    .option('--as-of <moment>', 'an earlier ledger sequence or recording time (default: the last entry)', parseMoment)
    .action(async (name: string, options: CreateOptions) => {
      const { author: authors, asOf } = options;
      const notes = notesIn(options)?.trim() || undefined;
      await withBoard(options, async (board) => {
        const preview = await board.previewRelease({ asOf });
        const release = await board.createRelease({ name, notes, authors, asOf: preview.sequence });
        const ranks = leaderboardText(await board.leaderboard({ release: name }));
        const heading = `Release ${release.name} is "${release.title}" at entry ${count(release.sequence)}.\n${release.url}`;
        report(release, options, () =>
          [heading, ranks, changesText(release), release.citation.bibtex].filter(Boolean).join('\n\n'),
        );
        tellUndecided(preview);
      });
    });

  boardLinkCommand(releases, 'list', "list a board's releases, newest first").action(async (options: BoardOptions) => {
    report(await withBoard(options, (board) => board.releases()), options, (listed) =>
      table(listed, {
        name: ({ name }) => name,
        date: ({ recordedAt }) => recordedAt.slice(0, 10),
        entry: ({ sequence }) => sequence,
        title: ({ title }) => title,
        address: ({ url }) => url,
      }),
    );
  });

  boardLinkCommand(releases, 'export <name>', 'write a release as a static site, with its data and ledger')
    .requiredOption('--out <folder>', 'a new or empty folder, or an earlier export of this release', parsePath)
    .action(async (name: string, options: BoardOptions & { out: string }) => {
      const { exportRelease } = await import('../releases/export-release.ts');
      const release = await withBoard(options, (board) => exportRelease(board, name, options.out));
      const folder = resolve(options.out);
      report({ ...release, folder }, options, () =>
        [
          `Exported and verified release ${release.name}. Open ${join(folder, 'index.html')}, or upload its folder to any file host.`,
          `Anyone can check it offline, in that folder: collabskill verify . --hash ${release.entry.hash}`,
          ...(isLocal(release.url)
            ? [
                `Its citation names ${release.url}, which only this computer can open. Set --public-url before you publish it.`,
              ]
            : []),
        ].join('\n'),
      );
    });
}
