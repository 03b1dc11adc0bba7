import { z } from 'zod';
import { assignmentSchema, boardKind, modelSchema, parametersSchema } from '../../ledger/board.ts';
import { newestFirst, type Release, releaseBefore } from '../../ledger/releases.ts';
import { episodeChangesSchema } from '../jobs/episode-changes.ts';
import { stampSchema } from '../schema.ts';
import { findRanked, type Standings } from '../standings.ts';
import type { BoardView } from '../view.ts';

export const releaseSummarySchema = z
  .object({
    name: z.string(),
    sequence: z.int().describe('The last ledger entry that it covers.'),
    recordedAt: z.string().describe('When it was made.'),
    title: z.string().describe("The board's title when it was made."),
  })
  .meta({ id: 'ReleaseSummary' });

const ratingSchema = z.object({
  model: modelSchema,
  assignment: assignmentSchema.optional(),
  parameters: parametersSchema,
});

const standingSchema = z.object({ rank: z.int(), conservative: z.number() }).nullable().describe('Null if unranked.');

const changesSchema = z
  .object({
    since: z.string().describe('The name of the release before.'),
    agents: z
      .array(
        z.object({
          id: z.string(),
          name: z.string(),
          from: standingSchema,
          to: standingSchema,
          formerName: z.string().optional().describe('If it was renamed in between.'),
          status: z.enum(['retired', 'reinstated']).optional().describe('If that happened in between.'),
        }),
      )
      .describe('Every agent that either release ranks, in the order of the later one.'),
    episodes: episodeChangesSchema,
    rating: z
      .object({ from: ratingSchema, to: ratingSchema })
      .nullable()
      .describe('Null if the model, assignment and parameters are the same.'),
  })
  .meta({ id: 'ReleaseChanges' });

const contentsSchema = z.object({
  ...stampSchema.shape,
  episodes: z.int().describe('The episodes that are rated.'),
  ranked: z.int().describe('How many agents are ranked.'),
  changes: changesSchema.nullable().describe('Null for the first release.'),
});

export const releaseSchema = z.object({
  ...releaseSummarySchema.shape,
  ...contentsSchema.shape,
  kind: boardKind,
  authors: z.array(z.string()),
  notes: z.string().describe('Markdown.'),
  entry: stampSchema
    .omit({ board: true })
    .describe('The later ledger entry that records the release. Its hash also vouches for the name and the notes.'),
});

export const releasePreviewSchema = contentsSchema.extend({
  pendingEpisodes: z.int().describe('Not yet accepted, and so left out.'),
  openDisputes: z.int().describe('Their episodes count with the disputed scores.'),
});

export type ReleaseSummary = z.output<typeof releaseSummarySchema>;
export type ReleaseAnswer = z.output<typeof releaseSchema>;
export type ReleasePreview = z.output<typeof releasePreviewSchema>;
type Changes = z.output<typeof changesSchema>;

export const listReleases = ({ ledger }: BoardView): ReleaseSummary[] =>
  newestFirst(ledger.state.releases).map(({ name, sequence, recordedAt, title }) => ({
    name,
    sequence,
    recordedAt,
    title,
  }));

/** Built from the ledger up to the release's own entry, so it never changes. */
export async function answerRelease(view: BoardView, release: Release): Promise<ReleaseAnswer> {
  const { name, title, recordedAt, authors, notes = '', entry } = release;
  return {
    name,
    title,
    kind: view.settings.kind,
    recordedAt,
    authors,
    notes,
    ...(await contentsOf(view, release)),
    entry: { sequence: entry, hash: await view.ledger.hashAt(entry) },
  };
}

/** What a release of the view's sequence would hold, and what is still undecided there. */
export async function previewRelease(view: BoardView): Promise<ReleasePreview> {
  const { board, sequence, isLatest, ledger } = view;
  const [contents, counts, disputes] = await Promise.all([
    contentsOf(view, { sequence, entry: Number.POSITIVE_INFINITY }),
    view.ask('episodeCounts'),
    ledger.store.disputes.count(board, { asOf: isLatest ? undefined : sequence }),
  ]);
  const pendingEpisodes = counts.value.agents.reduce((sum, agent) => sum + agent.counts.pending, 0);
  return { ...contents, pendingEpisodes, openDisputes: disputes.open };
}

async function contentsOf(
  asked: BoardView,
  release: Pick<Release, 'sequence' | 'entry'>,
): Promise<z.output<typeof contentsSchema>> {
  const view = asked.pinnedTo(release.sequence);
  const before = releaseBefore(view.ledger.state.releases, release);
  const { value: standings } = await view.standings();
  return {
    ...(await view.stamp()),
    episodes: standings.episodes,
    ranked: standings.order.length,
    changes: before ? await changesSince(before, view, standings) : null,
  };
}

async function changesSince(before: Release, view: BoardView, standings: Standings): Promise<Changes> {
  const earlierView = view.pinnedTo(before.sequence);
  const [{ value: earlier }, { value: episodes }] = await Promise.all([
    earlierView.standings(),
    view.ask('episodeChanges', before.sequence),
  ]);
  const rankedIds = ({ ids, order }: Standings): string[] => Array.from(order, (index) => ids[index]);
  const agents = [...new Set([...rankedIds(standings), ...rankedIds(earlier)])].map((id): Changes['agents'][number] => {
    const { name, retired } = view.agent(id);
    const former = view.ledger.state.agents.get(id, before.sequence);
    return {
      id,
      name,
      from: standingOf(earlier, id),
      to: standingOf(standings, id),
      formerName: former?.name === name ? undefined : former?.name,
      status: Boolean(retired) === Boolean(former?.retired) ? undefined : retired ? 'retired' : 'reinstated',
    };
  });
  const [from, to] = [earlierView.rating, view.rating];
  const rating = JSON.stringify(from) === JSON.stringify(to) ? null : { from, to };
  return { since: before.name, agents, episodes, rating };
}

function standingOf(standings: Standings, id: string): z.output<typeof standingSchema> {
  const index = findRanked(standings, id);
  return index === undefined ? null : { rank: standings.rank[index], conservative: standings.conservative[index] };
}
