import { setMaxListeners } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import pLimit from 'p-limit';
import { ApiError, type CollabSkillClient } from '../../client/index.ts';
import { isOutage, messageOf } from '../../core/errors.ts';
import { agentPath } from '../../http/pages.ts';
import { lightFetch } from '../../platform/light-fetch.ts';
import type { SuiteSummary, TrialReport, TrialSession } from '../../trials/schema.ts';
import { remoteClient } from '../connect.ts';
import { INTERRUPTED, interruption } from '../gym/leave.ts';
import type { JsonOption } from '../options.ts';
import { count, progress, report, table, tell } from '../output.ts';
import { openAgent, printLink, type SeatingOptions, type SeatPlayer } from './seating.ts';

const FAILURE = 1;
/** After this many failures in a row, the rest of the trial is kept for an agent that works. */
const FAILURES_IN_A_ROW = 3;
const RETRY_MS = 1000;
const RETRYABLE_STATUSES = [429, 502, 503, 504];

export interface TrialOptions extends SeatingOptions, JsonOption {
  url: string;
  board: string;
  practice?: boolean;
  dryRun?: boolean;
  concurrency: number;
  session?: number;
  mcp?: boolean;
  remote?: boolean;
}

const isUnfinished = ({ state }: TrialSession): boolean => state === 'waiting' || state === 'playing';

/** A trial that has begun. Its requests wait out a broken connection or a restart of the server. */
class RemoteTrial {
  readonly #client: CollabSkillClient;
  readonly #params: { board: string; trial: string };
  readonly #signal: AbortSignal;
  #hasTold = false;

  constructor(client: CollabSkillClient, { board, id }: TrialReport, signal: AbortSignal) {
    this.#client = client;
    this.#params = { board, trial: id };
    this.#signal = signal;
  }

  /** Nothing, if the session is over. */
  async link(position: number): Promise<string | undefined> {
    const input = { params: { ...this.#params, position } };
    const { link } = await this.#withRetries(() =>
      this.#client.call('POST /api/v1/boards/{board}/trials/{trial}/sessions/{position}/seats', input),
    );
    return link ?? undefined;
  }

  /** Once no finished session is being scored. */
  async scored(): Promise<TrialReport> {
    for (let waitMs = 20; ; waitMs = Math.min(2 * waitMs, RETRY_MS)) {
      const trial = await this.#withRetries(() =>
        this.#client.call('GET /api/v1/boards/{board}/trials/{trial}', { params: this.#params }),
      );
      if (trial.results.every(({ state }) => state !== 'scoring')) return trial;
      await pause(waitMs, undefined, { signal: this.#signal });
    }
  }

  async #withRetries<Result>(request: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        const result = await request();
        this.#hasTold = false;
        return result;
      } catch (error) {
        if (error instanceof ApiError && !RETRYABLE_STATUSES.includes(error.status)) throw error;
        if (!this.#hasTold) tell(`${messageOf(error)} Trying again until it answers.`);
        this.#hasTold = true;
        await pause(RETRY_MS, undefined, { signal: this.#signal });
      }
    }
  }
}

export async function runTrial(options: TrialOptions): Promise<void> {
  const { url, board, agent, practice = false } = options;
  const client = remoteClient(url, lightFetch);
  const params = { board };
  // The first needs a key for the board, so a wrong one is found before anything else.
  await client.board(board).agents();
  const suite = await client.call('GET /api/v1/boards/{board}/suite', { params });
  const part = practice ? suite.practice : suite.trial;
  const player =
    options.mcp || options.remote
      ? printLink
      : await openAgent(options, { ...part, sessionSeconds: suite.sessionSeconds });
  if (options.session !== undefined && options.session > part.sessions)
    throw new Error(`--session can be ${part.sessions} at most.`);
  if (options.dryRun) return report(suite, options, () => suiteText(suite, practice));

  const begun = await client.call('POST /api/v1/boards/{board}/trials', { params, body: { agent, practice } });
  const left = begun.results
    .filter((result) => isUnfinished(result) && (options.session ?? result.position) === result.position)
    // Those under way go first, since they hold the trial's places.
    .sort((a, b) => Number(b.state === 'playing') - Number(a.state === 'playing'))
    .map(({ position }) => position);
  tell(openingText(begun));
  if (options.mcp) return serveMcp(client, begun, left[0], url);

  const signal = interruption();
  setMaxListeners(0, signal);
  const trial = new RemoteTrial(client, begun, signal);
  const positions = begun.state === 'playing' ? left : [];
  const stopped = await play(trial, positions, player, {
    atOnce: Math.min(options.concurrency, suite.atOnce),
    signal,
    url,
  });
  const result = signal.aborted
    ? undefined
    : await trial.scored().catch((error) => (signal.aborted ? undefined : Promise.reject(error)));
  if (!result) {
    tell(`Stopped. Run the same command again to resume, before ${begun.deadline}.`);
    process.exitCode = INTERRUPTED;
    return;
  }

  const { rating, ranked } = practice ? {} : await client.board(board).agent(agent, { brief: true });
  const standing = { ...result, rank: rating?.rank ?? null, ranked: ranked ?? null };
  // Standard output holds the links.
  if (options.remote) tell(resultText(standing));
  else report(standing, options, resultText);
  if (rating) tell(`Its episodes, and once you sign in what to improve: ${url}${agentPath(agent)}?board=${board}`);
  if (stopped) tell(`Stopped early. ${stopped}`);
  const { sessions, finished, scored, deadline, state } = result;
  if (state === 'playing')
    tell(`${count(sessions - finished, 'session')} to go. Run the same command again to resume, before ${deadline}.`);
  if (scored < finished)
    tell(
      `The service could not yet score ${count(finished - scored, 'session')}. It tries again by itself, and needs nothing from you.`,
    );
  if (result.results.some((session) => isUnfinished(session) && positions.includes(session.position)))
    process.exitCode = FAILURE;
}

/** Resolves to why it stopped early, if it did. */
async function play(
  trial: RemoteTrial,
  positions: number[],
  player: SeatPlayer,
  { atOnce, signal, url }: { atOnce: number; signal: AbortSignal; url: string },
): Promise<string | undefined> {
  const show = progress('Sessions:', positions.length);
  let [done, failures] = [0, 0];
  let stopped: string | undefined;
  await pLimit(atOnce).map(positions, async (position) => {
    if (signal.aborted || stopped) return;
    let problem: string | undefined;
    try {
      const link = await trial.link(position);
      const failure = link && (await player({ link: reachedAt(url, link), position, signal }));
      problem = failure && `The agent failed, and its work so far is scored. ${failure}`;
    } catch (error) {
      if (signal.aborted) return;
      problem = `It is left unfinished. ${messageOf(error)}`;
      if (error instanceof ApiError || (isOutage(error) && error.lasting)) stopped ??= messageOf(error);
    }
    if (problem) tell(`Session ${position}: ${problem}`);
    failures = problem ? failures + 1 : 0;
    if (failures >= FAILURES_IN_A_ROW) stopped ??= `${FAILURES_IN_A_ROW} sessions in a row went wrong.`;
    show(++done);
  });
  return stopped;
}

/** A server behind a proxy may not know its own address, and --url is known to work. */
const reachedAt = (url: string, link: string): string => url + link.slice(link.lastIndexOf('/live#'));

/** Each start of the server plays one session, since a client keeps what it has read. */
async function serveMcp(
  client: CollabSkillClient,
  begun: TrialReport,
  position: number | undefined,
  url: string,
): Promise<void> {
  const { disconnectSignal, serveSeat } = await import('../live/run-mcp.ts');
  const signal = disconnectSignal();
  const trial = new RemoteTrial(client, begun, signal);
  const link = position === undefined ? undefined : await trial.link(position);
  if (position === undefined || !link) throw new Error('There is no such session left to play.');
  await serveSeat(reachedAt(url, link), signal, async () => {
    const { results, sessions, finished } = await trial.scored();
    const { score } = results[position - 1];
    const verdict = score === null ? 'has no score yet' : `scored ${score.toFixed(1)} of 100`;
    return `Session ${position} ${verdict}. The trial has ${count(sessions - finished, 'session')} to go, one for each start of these tools.`;
  });
}

function suiteText(
  { trial, practice, hours, maxSteps, sessionSeconds, hash }: SuiteSummary,
  isPractice: boolean,
): string {
  const { environments, cases, sessions, perVendor } = isPractice ? practice : trial;
  return [
    `Suite         ${hash.slice(0, 12)}: ${environments.join(', ') || 'no cases for practice'}`,
    `Sessions      ${count(sessions)}, on ${count(cases, 'case')}, within ${count(hours, 'hour')}`,
    `Each session  ${count(maxSteps, 'step')} and ${count(sessionSeconds, 'second')} at most`,
    `A vendor has  ${count(perVendor, isPractice ? 'practice run' : 'trial')}`,
  ].join('\n');
}

function openingText({ practice, agent, sessions, finished, deadline, state }: TrialReport): string {
  if (state !== 'playing') return `${agent} has had its trial. To play another version, give it another id.`;
  const size = `${count(sessions, 'session')}${finished > 0 ? `, with ${count(finished)} finished` : ''}`;
  return practice
    ? `A practice run of ${agent}: ${size}. Nothing is recorded.`
    : `The trial of ${agent}: ${size}. Each counts, and one that is not finished by ${deadline} scores 0.`;
}

function resultText(trial: TrialReport & { rank: number | null; ranked: number | null }): string {
  const { agent, board, sessions, scored, overdue, meanScore, rank, ranked, results, practice } = trial;
  const rows = table(results, {
    session: ({ position }) => position,
    state: (session) => (session.overdue ? 'overdue' : session.state),
    score: ({ score }) => score?.toFixed(1),
  });
  return [
    practice && `${rows}\n`,
    `${count(scored)} of ${count(sessions, 'session')} scored${meanScore === null ? '' : `, with a mean of ${meanScore.toFixed(1)} before any regrade`}.`,
    overdue > 0 && `${count(overdue)} missed the deadline, and scored 0.`,
    rank !== null && `${agent} ranks ${rank} of ${ranked} on ${board}, marked as vendor-run.`,
  ]
    .filter(Boolean)
    .join('\n');
}
