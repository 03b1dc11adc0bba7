import { findEpisodes, type RecordedEpisode, readPublicEpisodes } from '../../board/leaderboard/answers/episodes.ts';
import type { BoardView } from '../../board/leaderboard/view.ts';
import { parseLine } from '../../board/ledger/entry.ts';
import type { Revision } from '../../board/ledger/revisions.ts';
import { OPERATOR_SOURCE } from '../../board/ledger/store.ts';
import { Refusal } from '../../core/errors.ts';
import type { Marks } from '../../evidence/marks.ts';
import { findStudy, type Needs } from './context.ts';
import type { StudyDefinition } from './definition.ts';
import type { Participant, Study, StudyStore } from './store.ts';
import { boardOf, episodesOf } from './study-board.ts';

/*
 * A study always rates on its own board. Once that is public, its episodes are copied to the standing board that it
 * `feeds`, and its later corrections follow. A copy names its worker only by a random id.
 */

/** The id of an episode's copy. It is made from the number, which outlasts an erasure. */
const copyId = (study: string, number: number): string => `study ${study} ${number}`;

export async function studiesFeeding(store: StudyStore, board: string): Promise<Study[]> {
  return (await store.allStudies()).filter(({ definition }) => definition.feeds === board);
}

/** Refuses, before any work is done, a board that could not take the study's episodes. */
export async function checkStandingBoard(
  context: Needs<'store' | 'boards'>,
  { id, feeds, agents }: StudyDefinition,
): Promise<void> {
  const refuse = (message: string): Refusal => Refusal.of('conflict', [{ field: 'feeds', message }]);
  const earlier = await context.store.studies.get(id);
  if (earlier?.fed && feeds !== earlier.definition.feeds)
    throw refuse(`must stay "${earlier.definition.feeds}", which holds this study's episodes`);
  if (feeds === undefined) return;
  if (feeds === id || (await context.store.studies.get(feeds))) throw refuse("must not be a study's own board");

  const episodes = agents.map(({ id: agent }) => ({ id: `${copyId(id, 0)} ${agent}`, agent, worker: id, score: 0 }));
  try {
    const { settings, ledger } = await boardOf(context, feeds);
    if (settings.kind !== 'real') throw new Refusal('conflict', `"${feeds}" is a ${settings.kind} board.`);
    await ledger.dryRun({ source: OPERATOR_SOURCE, episodes, allowsRetired: true });
  } catch (error) {
    throw error instanceof Refusal && error.kind !== 'unavailable' ? refuse(error.message) : error;
  }
}

/** The participants of some studies, as a list for each person's name. */
async function peopleIn(store: StudyStore, studies: Study[]): Promise<(participant: Participant) => Participant[]> {
  const byName = new Map<string | undefined, Participant[]>();
  for (const { id } of studies) {
    for (const participant of await store.participants.where('study', id)) {
      // Enrolment ignores letter case too.
      const name = participant.name?.toLowerCase();
      if (name) byName.set(name, [...(byName.get(name) ?? []), participant]);
    }
  }
  return (participant) => byName.get(participant.name?.toLowerCase()) ?? [participant];
}

/** The tasks that a worker has been given by the other studies that feed the same board. */
export async function tasksMetOnBoard(store: StudyStore, study: Study, worker: Participant): Promise<string[]> {
  const { feeds } = study.definition;
  if (feeds === undefined) return [];
  const others = (await studiesFeeding(store, feeds)).filter(({ id }) => id !== study.id);
  const selves = (await peopleIn(store, others))(worker);
  const assignments = await Promise.all(selves.map(({ id }) => store.assignments.where('participant', id)));
  return assignments.flat().map(({ task }) => task);
}

/** Brings the standing board up to date with a study's own. It is safe to repeat, on any node. */
export async function feedStandingBoard(
  context: Needs<'store' | 'boards' | 'evidence'>,
  id: string,
  { onlyCorrections = false } = {},
): Promise<void> {
  const study = await findStudy(context.store, id);
  if (study.definition.feeds === undefined) return;
  const own = await boardOf(context, id);
  const takesNew = own.settings.visibility === 'public' && !onlyCorrections;
  const { copied, corrected } = study.fed ?? { copied: 0, corrected: own.sequence };
  const fed = { copied: takesNew ? own.sequence : copied, corrected: own.sequence };
  if (fed.copied === copied && fed.corrected === corrected) return;

  const save = (progress: Study['fed']): Promise<void> =>
    context.store.write(id, async (records) =>
      records.studies.save({ ...(await findStudy(records, id)), fed: progress }),
    );
  // Saved first, so that no correction is missed if the first copying is cut short.
  if (!study.fed) await save({ copied, corrected });
  const revised = await copyCorrections(await boardOf(context, study.definition.feeds), own, corrected);
  const added = takesNew ? findEpisodes(own, { status: 'counted', after: copied }, Number.POSITIVE_INFINITY) : [];
  await copyEpisodes(context, study, own, added);
  await copyEvidence(context, study, [...revised, ...added]);
  await save(fed);
}

async function copyEpisodes(
  context: Needs<'store' | 'boards'>,
  study: Study,
  own: BoardView,
  numbers: number[],
): Promise<void> {
  const standing = await boardOf(context, study.definition.feeds as string);
  const { ledger } = standing;
  const copies = await episodesOf(
    standing,
    numbers.map((number) => copyId(study.id, number)),
  );
  // A copy of a vendor's episode would lose its mark.
  const fresh = (await readPublicEpisodes(own, numbers)).filter(
    ({ number, vendor }) => !vendor && !copies.has(copyId(study.id, number)),
  );
  if (fresh.length === 0) return;

  const joinsOthers = ledger.state.rated + fresh.length > own.ledger.state.rated;
  if (joinsOthers || own.ledger.state.rating.assignment === 'chosen')
    await ledger.change({ assignment: 'chosen', reason: 'Agents were drawn by lot only within each study.' });
  for (const { id, name = id, model = null, version = null } of study.definition.agents)
    if (!ledger.state.agents.get(id)) await ledger.describeAgent(OPERATOR_SOURCE, id, { name, model, version });

  const workers = await standingIds(context.store, own, standing.board, fresh);
  const episodes = fresh.map(({ number, agent, worker, solo, task, score, occupation, sector, date, effort }) => ({
    ...{ agent, solo, task, score, occupation, sector, effort },
    id: copyId(study.id, number),
    worker: worker && (workers.get(worker) ?? `${study.id} ${worker}`),
    completedAt: `${date}T00:00:00.000Z`,
  }));
  await ledger.post({ source: OPERATOR_SOURCE, episodes, allowsRetired: true });
}

/** Each participant's id on the standing board, by their pseudonym on the study's. A person keeps their first. */
async function standingIds(
  store: StudyStore,
  own: BoardView,
  board: string,
  episodes: RecordedEpisode[],
): Promise<Map<string, string>> {
  const pseudonyms = [...new Set(episodes.flatMap(({ worker }) => worker ?? []))];
  const workers = await own.ledger.store.workersByPseudonym(own.board, pseudonyms);
  const selvesOf = await peopleIn(store, await studiesFeeding(store, board));
  return store.write(own.board, async ({ participants }) => {
    const ids = new Map<string, string>();
    for (const { id, pseudonym } of workers) {
      const participant = await participants.get(id);
      if (!participant?.name) continue;
      const selves = selvesOf(participant);
      // The least id is the same for two studies that are published at once.
      const standingId = selves.find((self) => self.standingId)?.standingId ?? selves.map((self) => self.id).sort()[0];
      if (!participant.standingId) await participants.save({ ...participant, standingId });
      ids.set(pseudonym, participant.standingId ?? standingId);
    }
    return ids;
  });
}

/** Only new corrections are copied, so one that was made on the standing board itself stays. Gives their episodes. */
async function copyCorrections(standing: BoardView, own: BoardView, after: number): Promise<number[]> {
  const latest = new Map<string, Revision & { type: 'void' | 'regrade' }>();
  for (const entry of (await own.ledger.store.lines(own.board, after, own.sequence)).map(parseLine))
    if (entry.type === 'void' || entry.type === 'regrade') latest.set(copyId(own.board, entry.episode), entry);

  const revisions = [...(await episodesOf(standing, [...latest.keys()]))].flatMap(([id, copy]): Revision[] => {
    const correction = latest.get(id);
    if (!correction || copy.status !== 'counted') return [];
    const common = { episode: copy.number, reason: correction.reason };
    if (correction.type === 'void') return [{ ...common, type: 'void' }];
    return correction.score === copy.score ? [] : [{ ...common, type: 'regrade', score: correction.score }];
  });
  await standing.ledger.revise(revisions);
  return [...latest.values()].map(({ episode }) => episode);
}

/** Gives the copies of these episodes their evidence. The worker's choice holds for both, and each is released by itself. */
export async function copyEvidence(
  context: Needs<'boards' | 'evidence'>,
  { id, definition: { feeds } }: Study,
  numbers: number[],
): Promise<void> {
  if (feeds === undefined) return;
  const standing = await boardOf(context, feeds);
  const copies = await episodesOf(
    standing,
    numbers.map((number) => copyId(id, number)),
  );
  for (const number of numbers) {
    const [copy, record] = [copies.get(copyId(id, number)), await context.evidence.store.get(id, number)];
    if (!copy || !record?.origin) continue;
    const { score, ...marks } = record.breakdown ?? {};
    await context.evidence.attachWork(standing, copy.number, {
      origin: record.origin,
      session: record.session ?? record.origin.id,
      files: record.files.flatMap(({ name, kind, hash, size }) =>
        kind === 'marks' ? [] : { name, kind, content: { hash, size } },
      ),
      marks: score === copy.score ? (marks as Marks) : undefined,
    });
  }
}
