import { z } from 'zod';
import { releaseAuthors, releaseName, releaseNotes } from '../../board/episodes/fields.ts';
import {
  listReleases,
  previewRelease,
  releasePreviewSchema,
  releaseSchema,
  releaseSummarySchema,
} from '../../board/leaderboard/answers/releases.ts';
import { citedRelease } from '../formats/citation.ts';
import { releasePath } from '../pages.ts';
import { askedRelease, moment, momentQuery } from '../query.ts';
import { BOARD, Created, route } from '../route.ts';

const url = z.string().describe('Its permanent address.');

const citedReleaseSchema = releaseSchema
  .extend({ url, citation: z.object({ bibtex: z.string(), text: z.string() }) })
  .meta({ id: 'Release' });

export const releaseRoutes = [
  route({
    name: 'listReleases',
    method: 'get',
    path: `${BOARD}/releases`,
    role: 'public',
    summary: "A board's releases, newest first",
    returns: z.object({ releases: z.array(z.object({ ...releaseSummarySchema.shape, url })) }),
    handle: ({ view, origin }) => ({
      releases: listReleases(view).map((release) => ({
        ...release,
        url: origin() + releasePath(view.board, release.name),
      })),
    }),
  }),
  route({
    name: 'getRelease',
    method: 'get',
    path: `${BOARD}/releases/{name}`,
    role: 'public',
    summary: "A release's notes and citation, and what changed since the one before",
    description: 'For its ranks, ask for the leaderboard with `release`.',
    params: z.object({ name: askedRelease }),
    returns: citedReleaseSchema,
    handle: ({ view, params, origin }) => citedRelease(view, params.name, origin()),
  }),
  route({
    name: 'previewRelease',
    method: 'get',
    path: `${BOARD}/release-preview`,
    role: 'operator',
    summary: 'What a new release would hold, and what is still undecided',
    description: 'To release exactly this, send its `sequence` as `asOf`.',
    query: z.strictObject(momentQuery),
    returns: releasePreviewSchema,
    handle: ({ view }) => previewRelease(view),
  }),
  route({
    name: 'createRelease',
    keptReply: 'anonymous',
    method: 'post',
    path: `${BOARD}/releases`,
    role: 'operator',
    summary: 'Give a permanent name to the board as it stands',
    description:
      'A release is a ledger entry, so it cannot be changed or removed. A repeat gets the same release, and any ' +
      'other use of its name is a 409.',
    body: z.strictObject({
      name: releaseName,
      notes: releaseNotes.optional().describe('Markdown. Public and permanent.'),
      authors: releaseAuthors.optional().describe("Whom its citation credits. Default: the site's name."),
      asOf: z
        .union(
          [
            z
              .int()
              .positive()
              .transform((sequence) => ({ sequence })),
            moment,
          ],
          'must be a sequence or a time',
        )
        .optional()
        .describe('The sequence or recording time to release. Default: the last entry.'),
    }),
    returns: citedReleaseSchema,
    creates: true,
    async handle({ view, body, siteSettings, origin }) {
      const { name, notes, asOf, authors = [(await siteSettings.get()).name] } = body;
      if (notes) (await import('../../site/markdown.ts')).checkRenderedSize('notes', notes);
      const sequence = asOf ? view.sequenceOf(asOf, 'asOf') : view.sequence;
      // The board's own model must be able to rank it, before anything permanent is written.
      const released = view.pinnedTo(sequence);
      await released.standings({ model: released.rating.model });
      const isNew = await view.ledger.release({ name, asOf: sequence, title: view.settings.title, authors, notes });
      const release = await citedRelease(view, name, origin());
      return isNew ? new Created(release) : release;
    },
  }),
];
