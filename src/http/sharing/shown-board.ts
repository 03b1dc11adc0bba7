import { z } from 'zod';
import type { Boards } from '../../board/boards.ts';
import { label } from '../../board/episodes/fields.ts';
import { describeBoard } from '../../board/leaderboard/answers/board.ts';
import { filterTitles } from '../../board/leaderboard/answers/coverage.ts';
import {
  answerLeaderboard,
  type BoardLeaderboard,
  type LeaderboardQuestion,
} from '../../board/leaderboard/answers/leaderboard.ts';
import type { Access, BoardView } from '../../board/leaderboard/view.ts';
import { type BoardSettings, boardId } from '../../board/ledger/board.ts';
import type { Release } from '../../board/ledger/releases.ts';
import { parseOrRefuse, Refusal } from '../../core/errors.ts';
import { MODELS, PAPER_MODEL } from '../../rating/models.ts';
import type { SiteDescription } from '../../site/schema.ts';
import type { SiteSettings } from '../../site/settings.ts';
import { defaultBoard, SLICE, type Slice, sliceName } from '../pages.ts';
import { datesInOrder, filterQuery, modelQuery } from '../query.ts';

/** A request for a board that is shown outside the site. */
export interface SharingRequest {
  boards: Boards;
  siteSettings: SiteSettings;
  /** Always the public's, whatever key was sent. */
  access: Access;
  query: Record<string, string>;
}

/** A slice of a board or of a release, with all that is needed to draw it. */
export interface ShownBoard {
  site: SiteDescription;
  board: BoardSettings;
  release?: Release;
  slice: Slice;
  /** The slice in words, without the release. */
  sliceText: string;
  leaderboard: BoardLeaderboard;
}

/** Other sites add parameters of their own, which are ignored. */
const shownQuery = z.object({ board: label.optional(), model: modelQuery, ...filterQuery }).check(datesInOrder);

export async function readShownBoard(request: SharingRequest, limit: number): Promise<ShownBoard> {
  const { boards, siteSettings, access, query } = request;
  const { board, asOf, release, ...question } = parseOrRefuse(shownQuery, query);
  const latest = await publicBoard(boards, access, board);
  if (!latest) throw new Refusal('not-found', 'There is no public board here.');
  const view = latest.asOf({ asOf, release });

  const slice: Slice = Object.fromEntries(SLICE.filter((name) => query[name]).map((name) => [name, query[name]]));
  const model = question.model && MODELS[question.model].labels.title;
  const titles = { ...(await filterTitles(view, question)), model };
  return {
    site: await siteSettings.get(),
    board: view.settings,
    release: release === undefined ? undefined : view.releaseNamed(release),
    slice,
    sliceText: sliceName({ ...slice, release: undefined }, titles),
    leaderboard: await rankAgents(view, { ...question, limit }),
  };
}

/** The board that was asked for, or else the site's default. */
export async function publicBoard(boards: Boards, access: Access, asked?: string): Promise<BoardView | undefined> {
  if (asked) return boardId.safeParse(asked).success ? boards.view(asked, access).catch(undefinedIfMissing) : undefined;
  const views = await boards.views(access);
  const id = defaultBoard(views.map(describeBoard))?.id;
  return views.find(({ board }) => board === id);
}

function undefinedIfMissing(error: unknown): undefined {
  if (error instanceof Refusal && error.kind === 'not-found') return undefined;
  throw error;
}

/** With the verdict and the ties, unless the figures are of the paper's model, which never wait for another fit. */
export async function rankAgents(
  view: BoardView,
  asked: Partial<LeaderboardQuestion> & { limit: number },
): Promise<BoardLeaderboard> {
  const question: LeaderboardQuestion = { of: 'agents', offset: 0, pairs: false, include: [], ...asked };
  const answer = await answerLeaderboard(view, question);
  return answer.model === PAPER_MODEL ? answer : answerLeaderboard(view, { ...question, include: ['confidence'] });
}
