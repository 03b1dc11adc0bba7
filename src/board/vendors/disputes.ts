import { z } from 'zod';
import { Refusal } from '../../core/errors.ts';
import { isoTime } from '../../core/time.ts';
import { canSeePrivate } from '../access/caller.ts';
import { prose, score } from '../episodes/fields.ts';
import type { BoardView } from '../leaderboard/view.ts';
import type { BoardState } from '../ledger/board-state.ts';
import { isEpisode, scoreAt, statusAt } from '../ledger/columns.ts';
import {
  DISPUTE_STATUSES,
  type DisputeFilter,
  type SettledDispute,
  type StoredDispute,
} from '../ledger/dispute-store.ts';
import { changesAnything, noSuchEpisode, type Revision } from '../ledger/revisions.ts';
import { LIMITS } from '../limits.ts';

export const disputeStatus = z.enum(DISPUTE_STATUSES);

export const disputeSchema = z
  .object({
    id: z.string(),
    episode: z.int(),
    agent: z.string(),
    vendor: z.string(),
    openedAt: z.string(),
    status: disputeStatus.describe('`upheld` means that the score stands.'),
    reason: z
      .string()
      .optional()
      .describe("The vendor's. Only with its key or the operator's, and only until the episode's worker is erased."),
    settlement: z
      .object({
        at: z.string(),
        reason: z.string().describe("The operator's."),
        score: z.number().describe("The episode's score once it was settled."),
      })
      .optional(),
  })
  .meta({ id: 'Dispute' });

export const disputePageSchema = z.object({
  counts: z
    .object({ open: z.int(), regraded: z.int(), voided: z.int(), upheld: z.int() })
    .describe('Of all pages, and whatever `status` is asked for.'),
  disputes: z.array(disputeSchema),
});

const publicReason = prose.describe('Public and permanent, so name nobody.');

export const decisionSchema = z.discriminatedUnion('action', [
  z.strictObject({ action: z.literal('regrade'), score, reason: publicReason }),
  z.strictObject({ action: z.enum(['void', 'uphold']), reason: publicReason }),
]);

export type Dispute = z.output<typeof disputeSchema>;
export type DisputePage = z.output<typeof disputePageSchema>;
export type Decision = z.output<typeof decisionSchema>;

const OUTCOMES = { regrade: 'regraded', void: 'voided', uphold: 'upheld' } as const;

function shownTo({ caller, board }: BoardView, { reason, settlement, ...dispute }: StoredDispute): Dispute {
  const isParty = canSeePrivate(caller, board, dispute.vendor);
  return { ...dispute, reason: (isParty && reason) || undefined, settlement: settlement ?? undefined };
}

export async function listDisputes(
  view: BoardView,
  { offset, limit, status, ...asked }: Omit<DisputeFilter, 'asOf'> & { offset: number; limit: number },
): Promise<DisputePage> {
  // Disputes change while the ledger does not, so the answer must not be cached.
  view.isBehind = true;
  const { disputes: store } = view.ledger.store;
  const filter = { ...asked, asOf: view.isLatest ? undefined : view.sequence };
  const [counts, disputes] = await Promise.all([
    store.count(view.board, filter),
    store.list(view.board, { ...filter, status }, { offset, limit }),
  ]);
  return { counts, disputes: disputes.map((dispute) => shownTo(view, dispute)) };
}

/** The agent's vendor disputes an episode, or the operator does on its behalf. A repeat gets the same dispute. */
export async function openDispute(
  view: BoardView,
  episode: number,
  reason: string,
): Promise<{ dispute: Dispute; isNew: boolean }> {
  const { board, caller, data, ledger, sequence } = view;
  if (episode > sequence || !isEpisode(data.columns, episode)) throw noSuchEpisode(episode);
  const { id: agent, vendor } = view.agent(data.agents[data.columns.agent[episode]]);
  if (caller.role === 'vendor' && caller.vendor !== vendor)
    throw new Refusal('forbidden', `Episode ${episode} is of "${agent}", and only that agent's vendor can dispute it.`);
  if (!vendor) throw new Refusal('conflict', `"${agent}" has no vendor to dispute it. Regrade or void it yourself.`);

  const dispute: StoredDispute = {
    id: ledger.host.randomHex(6),
    episode,
    agent,
    vendor,
    reason,
    openedAt: isoTime(ledger.host.now()),
    status: 'open',
    settlement: null,
  };
  const refuse = (message: string): Refusal => new Refusal('conflict', message);
  const stored = await ledger.store.disputes.open(board, dispute, sequence + 1, (latest, open) => {
    const isScoreAsSettled = latest?.settlement?.score === scoreAt(data.columns, episode, sequence);
    const stands = latest && (latest.status === 'open' || isScoreAsSettled);
    if (stands && latest.vendor === vendor && latest.reason === reason) return latest;
    const status = statusAt(data.columns, episode, sequence);
    if (status === 'voided' || status === 'rejected') throw refuse(`Episode ${episode} is ${status}, which is final.`);
    if (latest?.status === 'open') throw refuse(`Episode ${episode} is already disputed. Wait for the operator.`);
    if (stands) throw refuse(`Episode ${episode} has been settled. It can be disputed again if its score changes.`);
    if (open >= LIMITS.openDisputesPerVendor)
      throw refuse(
        `A vendor can have ${LIMITS.openDisputesPerVendor} open disputes on a board. Wait for the operator.`,
      );
    return undefined;
  });
  return { dispute: shownTo(view, stored), isNew: stored.id === dispute.id };
}

/** The regrade or void and the settlement are one transaction. Repeating a decision changes nothing. */
export async function settleDispute(view: BoardView, id: string, decision: Decision): Promise<Dispute> {
  const { board, ledger } = view;
  const read = async (): Promise<StoredDispute> => {
    const [dispute] = await ledger.store.disputes.list(board, { id }, { offset: 0, limit: 1 });
    if (!dispute) throw new Refusal('not-found', `There is no dispute "${id}" on this board.`);
    return dispute;
  };

  const dispute = await read();
  const { status, settlement } = dispute;
  if (settlement) {
    const isSameScore = decision.action !== 'regrade' || decision.score === settlement.score;
    if (status === OUTCOMES[decision.action] && settlement.reason === decision.reason && isSameScore)
      return shownTo(view, dispute);
    throw new Refusal('conflict', `This dispute is already settled: the episode was ${status}.`);
  }
  await ledger.settleDispute((state) => planSettlement(state, dispute, decision, isoTime(ledger.host.now())));
  return shownTo(view, await read());
}

/** The episode may have been corrected since it was disputed. The outcome must still say what became of it. */
function planSettlement(
  state: BoardState,
  { id, episode }: StoredDispute,
  decision: Decision,
  at: string,
): { events: Revision[]; settledDispute: SettledDispute } {
  const { columns, head } = state;
  const { action, reason } = decision;
  const score = action === 'regrade' ? decision.score : scoreAt(columns, episode, head.sequence);
  const revision: Revision | undefined =
    action === 'uphold'
      ? undefined
      : action === 'void'
        ? { type: action, episode, reason }
        : { type: action, episode, score, reason };
  const events = revision && changesAnything(state, revision) ? [revision] : [];

  if (action === 'uphold' && statusAt(columns, episode, head.sequence) === 'voided')
    throw new Refusal('conflict', `Episode ${episode} has been voided meanwhile, so settle its dispute as void.`);
  if (action === 'regrade' && events.length === 0 && columns.regradedAt[episode] === 0)
    throw Refusal.of('invalid', [{ field: 'score', message: 'is the score that it has. To keep that, uphold it' }]);
  return {
    events,
    settledDispute: { id, status: OUTCOMES[action], settlement: { at, reason, score }, sequence: head.sequence + 1 },
  };
}
