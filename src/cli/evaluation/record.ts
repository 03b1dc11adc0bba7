import type { PostedEpisode } from '../../board/episodes/episode.ts';
import { ApiError, type CollabSkillClient } from '../../client/index.ts';
import { messageOf } from '../../core/errors.ts';
import { episodeOf, type Names, type Omission } from '../../evaluation/episodes.ts';
import type { RunEvaluation } from '../../evaluation/evaluate-run.ts';
import type { Environment } from '../../gym/runtime/environment.ts';
import { Upload } from '../../importing/upload.ts';
import { builtIn, loadEnvironment } from '../../platform/environments.ts';
import { type BoardOptions, withClient } from '../connect.ts';
import { isBankTask } from '../gym/open-task.ts';
import { count, tell } from '../output.ts';
import { attachSession } from './record-evidence.ts';
import type { EnvironmentSources } from './scorers.ts';

const REFUSALS_LISTED = 10;

const OMISSIONS: Record<Omission, string> = {
  person: 'with a person, who has no place on a simulated board',
  'unknown-user': 'whose folder does not show that the user was simulated. If it was, name it with --simulated-user',
  'no-score': 'with no score',
};

/** Records what the board does not have yet, and says on standard error how it went. `loaded` are the sessions' environments, if they are at hand. */
export async function record(
  evaluations: RunEvaluation[],
  options: BoardOptions & Names & EnvironmentSources,
  loaded: Environment[] = [],
): Promise<void> {
  const teams = evaluations.filter(({ sessions }) => sessions.some(({ isSolo }) => !isSolo));
  if (options.agentId && teams.length > 1)
    throw new Error('--agent-id names one agent. Record one run at a time, with its autonomous run if it has one.');
  const own =
    options.task && !isBankTask(options.task)
      ? await loadEnvironment(options.task, { ...options, rules: 'standard' })
      : undefined;
  const candidates = evaluations.flatMap((evaluation) =>
    evaluation.sessions.map((session) => ({
      name: `${evaluation.run.name}/${session.name}`,
      environment: builtIn(session.task) ?? [own, ...loaded].find((one) => one?.name === session.task),
      session,
      episode: episodeOf(evaluation, session, options),
    })),
  );
  for (const [omission, why] of Object.entries(OMISSIONS)) {
    const { length } = candidates.filter(({ episode }) => episode === omission);
    if (length > 0) tell(`Not recorded: ${count(length, 'session')} ${why}.`);
  }
  const fit = candidates.filter(({ episode }) => typeof episode !== 'string');
  if (fit.length === 0) throw new Error('There is no session to record.');

  const episodes = fit.map(({ episode, environment }) => ({
    occupation: environment?.occupation,
    sector: environment?.sector,
    ...(episode as PostedEpisode),
  }));
  const file = { episodes, rows: [...fit.keys()], mapping: {} };
  const { counted, pending, duplicate, problems } = await withClient(options, async (client) => {
    await ensureSimulatedBoard(client, options.board);
    const board = client.board(options.board);
    const upload = new Upload(board, file);
    const outcome = await upload.send(false, () => {});
    let failed = 0;
    for (const [row, recorded] of upload.recorded) {
      await attachSession(board, recorded, fit[row].session).catch((error) => {
        if (failed++ < REFUSALS_LISTED) tell(`Some evidence of ${fit[row].name} was not attached: ${messageOf(error)}`);
        process.exitCode = 1;
      });
    }
    return outcome;
  });

  for (const { row, cause } of problems.slice(0, REFUSALS_LISTED)) tell(`${fit[row].name} was refused: ${cause}`);
  const parts = [
    `Recorded ${count(counted + pending, 'episode')} on the board ${options.board}.`,
    pending > 0 && `${count(pending)} await an operator's review.`,
    duplicate > 0 && `${count(duplicate)} ${duplicate === 1 ? 'was' : 'were'} already there.`,
    problems.length > 0 && `${count(new Set(problems.map(({ row }) => row)).size)} refused.`,
  ];
  tell(parts.filter(Boolean).join(' '));
  if (problems.length > 0) process.exitCode = 1;
}

async function ensureSimulatedBoard(client: CollabSkillClient, id: string): Promise<void> {
  const board = (await client.boards()).find((candidate) => candidate.id === id);
  if (board && board.kind !== 'simulated')
    throw new Error(`The board ${id} is ${board.kind}. Sessions are recorded only on a board of the simulated kind.`);
  if (board) return;
  try {
    const description = 'Agents with simulated users. No person took part.';
    await client.createBoard({ id, kind: 'simulated', title: 'Simulated teams', description });
  } catch (error) {
    // Another shard may have made it a moment ago.
    const isTaken = error instanceof ApiError && error.status === 409;
    if (!isTaken || !(await client.boards()).some((made) => made.id === id)) throw error;
    await ensureSimulatedBoard(client, id);
  }
}
