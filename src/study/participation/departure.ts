import { Refusal } from '../../core/errors.ts';
import { findIn, type Needs } from '../studies/context.ts';
import { feedStandingBoard } from '../studies/standing-board.ts';
import type { Participant } from '../studies/store.ts';
import { boardOf, episodesOf, pseudonymsOf } from '../studies/study-board.ts';
import { assignmentIds } from './situation.ts';

/*
 * A withdrawal or exclusion changes the study's records, the ledger and the files, which share no transaction. So one
 * transaction marks the worker as gone and schedules a clean-up, which is repeated until it has run in full.
 */

/** The clean-up runs once more after this long, to catch an upload or an episode that was in flight. */
const FINAL_CLEAN_UP_MS = 15 * 60_000;

/** These go in the public ledger, so they say nothing of the person. */
const VOID_REASONS = {
  withdrawn: 'The worker withdrew from the study.',
  excluded: 'The operator excluded the worker from the study.',
};

/** Erases the worker's identity, answers and files, and voids their episodes. A random id and a count remain. */
export async function withdraw(
  context: Needs<'store' | 'boards' | 'files' | 'evidence' | 'live' | 'host' | 'logFailure'>,
  study: string,
  id: string,
): Promise<void> {
  await deleteRecords(context, study, id, false);
  await cleanUpAfterLeaving(context, id).catch(context.logFailure);
}

/** Erases a worker, given by name or by random id, from every study or those behind one board. It voids nothing. */
export async function eraseFromStudies(
  context: Needs<'store' | 'boards' | 'files' | 'evidence' | 'live' | 'host'>,
  worker: string,
  board?: string,
): Promise<{ studies: number }> {
  const { store } = context;
  let studies = 0;
  for (const { id: study, definition } of await store.allStudies()) {
    if (board !== undefined && board !== study && board !== definition.feeds) continue;
    for (const { id, standingId, name, state } of await store.participants.where('study', study)) {
      // Enrolment ignores letter case too.
      const isNamed = id === worker || name?.toLowerCase() === worker.toLowerCase();
      if (state === 'withdrawn' || !(isNamed || (standingId === worker && board !== study))) continue;
      await deleteRecords(context, study, id, true);
      await cleanUpAfterLeaving(context, id);
      studies++;
    }
  }
  return { studies };
}

async function deleteRecords(
  context: Needs<'store' | 'host'>,
  study: string,
  id: string,
  mayKeepScores: boolean,
): Promise<void> {
  await context.store.write(study, async ({ participants, assignments, submissions }) => {
    const worker = await findIn(participants, study, 'worker', id);
    for (const assignment of assignmentIds(worker)) {
      await assignments.delete(assignment);
      await submissions.delete(assignment);
    }
    const { assigned, hasLiveTasks } = worker;
    const erased = { id, study, tokenHash: null, consents: [], answers: {}, assigned, hasLiveTasks };
    const keepsScores = mayKeepScores && worker.state !== 'excluded';
    await participants.save({ ...erased, keepsScores, state: 'withdrawn', ...leaving(context) });
  });
}

/** Voids the worker's episodes, and records no new ones. Their records stay. */
export async function exclude(
  context: Needs<'store' | 'boards' | 'files' | 'evidence' | 'live' | 'host' | 'logFailure'>,
  study: string,
  id: string,
  reason: string,
): Promise<void> {
  await context.store.write(study, async ({ participants, assignments, submissions }) => {
    const worker = await findIn(participants, study, 'worker', id);
    if (worker.state === 'withdrawn') throw new Refusal('conflict', 'That worker has withdrawn.');
    for (const assignment of await assignments.where('participant', id))
      await assignments.save({ ...assignment, isVoid: true });
    for (const submission of await submissions.where('participant', id))
      await submissions.save({ ...submission, state: 'dropped', dueAt: null, lease: null });
    await participants.save({ ...worker, state: 'excluded', exclusion: reason, ...leaving(context) });
  });
  await cleanUpAfterLeaving(context, id).catch(context.logFailure);
}

function leaving({ host }: Needs<'host'>): Pick<Participant, 'leftAt' | 'dueAt'> {
  const now = host.now();
  return { leftAt: now, dueAt: now };
}

/** Clears up after a worker who has left. For anyone else it does nothing. */
export async function cleanUpAfterLeaving(
  context: Needs<'store' | 'boards' | 'files' | 'evidence' | 'live' | 'host'>,
  id: string,
): Promise<void> {
  const startedAt = context.host.now();
  const worker = await context.store.participants.get(id);
  if (worker?.state !== 'withdrawn' && worker?.state !== 'excluded') return;

  if (!worker.keepsScores) await voidEpisodes(context, worker, VOID_REASONS[worker.state]);
  if (worker.state === 'withdrawn') await erase(context, worker);
  await feedStandingBoard(context, worker.study, { onlyCorrections: true });

  await context.store.write(worker.study, async ({ participants }) => {
    const current = await participants.get(id);
    if (current?.state !== worker.state) return;
    const finalAt = (current.leftAt ?? 0) + FINAL_CLEAN_UP_MS;
    await participants.save({ ...current, dueAt: startedAt < finalAt ? finalAt : null });
  });
}

async function voidEpisodes(context: Needs<'boards'>, worker: Participant, reason: string): Promise<void> {
  const view = await boardOf(context, worker.study);
  const episodes = [...(await episodesOf(view, assignmentIds(worker))).values()];
  await view.ledger.revise(episodes.map(({ number }) => ({ type: 'void', episode: number, reason })));
}

async function erase(
  context: Needs<'store' | 'boards' | 'files' | 'evidence' | 'live'>,
  worker: Participant,
): Promise<void> {
  for (const assignment of assignmentIds(worker)) {
    await context.files.release(assignment);
    if (worker.hasLiveTasks) await context.live.erase(assignment);
  }
  const view = await boardOf(context, worker.study);
  for (const pseudonym of (await pseudonymsOf(view, [worker.id])).values()) await view.ledger.eraseWorker(pseudonym);
  await context.evidence.store.eraseSession(worker.id);
  await context.store.scrub();
}
