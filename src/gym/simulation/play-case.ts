import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { abortable } from '../../core/abortable.ts';
import { isOutage } from '../../core/errors.ts';
import type { ModelConnection } from '../../llm/connect.ts';
import { withinContext } from '../../llm/context.ts';
import type { Clock } from '../runtime/clock.ts';
import type { Environment, Score, ScoreContext } from '../runtime/environment.ts';
import { ENVIRONMENT, type StartEvent } from '../runtime/events.ts';
import { deliveredText, isFileList } from '../runtime/files.ts';
import { replay } from '../runtime/replay.ts';
import { scoreState } from '../runtime/score.ts';
import { runSession, type SessionRules } from '../runtime/session.ts';
import { workspaceFaults } from '../runtime/shape.ts';
import { JUDGE, SECOND_JUDGE } from '../runtime/team.ts';
import type { Components } from '../runtime/workspace.ts';
import type { SessionRecord } from './result-files.ts';
import { JUDGE_BUDGET, RoundScoreFile } from './round-scores.ts';
import { sessionName, setAside } from './run-folder.ts';
import { type LogFormat, SessionFiles } from './session-files.ts';
import type { TeamMember } from './team-plan.ts';

export interface Simulation {
  environment: Environment;
  team: TeamMember[];
  rules: SessionRules;
  /** By id, for the members that name one. */
  models: Map<string, ModelConnection>;
  /** For the environment's own actions. */
  writer?: ModelConnection;
  judge?: ModelConnection;
  secondJudge?: ModelConnection;
  /** The most calls to judges for the rounds of one session in a shared folder. */
  judgeBudget?: number;
  seed: number;
  seededRandom(seed: number): () => number;
  clock: Clock;
  out: string;
  format: LogFormat;
  /** The hash of the suite that it plays a part of. */
  suite?: string;
}

export interface NumberedCase {
  number: number;
  item: unknown;
  /** Which play of the case it is, from 1. */
  repeat?: number;
}

export interface CaseOutcome {
  /** Absent if the session is unfinished. */
  record?: SessionRecord;
  /** An earlier run had already played and scored it. */
  reused?: boolean;
  /** Why it is unfinished or unscored. */
  error?: unknown;
}

type Played = Omit<SessionRecord, 'score'>;

/** Does only what an earlier run has not: a session that merely lacks its score is scored from its log. */
export async function playCase(
  simulation: Simulation,
  numbered: NumberedCase,
  signal: AbortSignal,
): Promise<CaseOutcome> {
  const name = sessionName(simulation.environment.name, numbered.number, numbered.repeat);
  const files = new SessionFiles(join(simulation.out, 'results', name));
  const earlier = files.readResult();
  if (earlier && earlier.score.status !== 'unscored') return { record: earlier, reused: true };
  if (signal.aborted) return { record: earlier };
  if (!earlier) setAside(simulation.out, name);
  return score(simulation, numbered, files, earlier ?? (await play(simulation, numbered, files, signal)), signal);
}

/** Each member and the environment get their own random stream, so sharding and the order of sessions change no draw. */
export function seedOf(seed: number, { number, repeat = 1 }: Omit<NumberedCase, 'item'>, part: string): number {
  const play = repeat > 1 ? `${number}.${repeat}` : number;
  return createHash('sha256').update(`${seed} ${play} ${part}`).digest().readInt32BE();
}

async function play(
  simulation: Simulation,
  { number, item, repeat }: NumberedCase,
  files: SessionFiles,
  signal: AbortSignal,
): Promise<Played> {
  const { environment, rules, clock, models } = simulation;
  const randomFor = (part: string): (() => number) =>
    simulation.seededRandom(seedOf(simulation.seed, { number, repeat }, part));

  const team = simulation.team.map(({ create, model, ...teammate }) => ({
    ...teammate,
    member: create({
      random: randomFor(teammate.name),
      model: withinContext(files.modelFor(teammate.name, models.get(model ?? ''))),
      folder: join(files.folder, teammate.name),
    }),
  }));
  const context = {
    random: randomFor(ENVIRONMENT),
    model: files.modelFor(ENVIRONMENT, simulation.writer),
    files: files.bytes,
  };
  const workspace = await abortable(Promise.resolve(environment.open(item, context)), signal);
  const faults = workspaceFaults(workspace, environment.editor);
  if (faults.length > 0) throw new Error(`The environment's workspace is faulty. ${faults.join('; ')}`);

  const log = files.openLog(simulation.format, environment);
  try {
    const { ending, steps, cause } = await runSession({
      environment,
      workspace,
      team,
      rules,
      clock,
      sink: log.sink,
      signal,
    });
    for (const { name, label, member } of team) {
      await member.close?.();
      const records = member.records?.();
      files.saveRecords(name, { ...records, info: { label, ...(records?.info as object) } });
    }
    files.saveRecords(ENVIRONMENT);
    if (ending.reason === 'outage') throw cause;
    if (ending.reason === 'interrupted') throw signal.reason;
    return { case: number, team: team.map(({ member: _, ...teammate }) => teammate), ending, steps };
  } finally {
    log.close();
    await workspace.close?.();
  }
}

async function score(
  { environment, judge, secondJudge, judgeBudget = JUDGE_BUDGET, suite }: Simulation,
  { item, repeat }: NumberedCase,
  files: SessionFiles,
  played: Played,
  signal: AbortSignal,
): Promise<CaseOutcome> {
  const events = files.readLog();
  const start = events[0] as StartEvent;
  const shared = [...replay(events)][events.length - 1].state.shared;
  const [first, last] = [start.shared[start.editor], shared[start.editor]];
  const context = {
    judge: files.modelFor(JUDGE, judge),
    secondJudge: files.modelFor(SECOND_JUDGE, secondJudge),
    files: files.bytes,
    signal,
  };
  const scorer = (state: Components, given: ScoreContext): Promise<Score> =>
    scoreState(environment, item, state, given);
  const save = (score: Score): SessionRecord => {
    const record = { ...played, ...(suite && { suite, repeat }), score };
    for (const owner of [JUDGE, SECOND_JUDGE]) files.saveRecords(owner);
    files.saveResult(record, { outcome: deliveredText(first, last), query: start.query });
    return record;
  };

  // Saved first, so that a run that stops now does not pay for the session again.
  const waiting = save({ status: 'unscored', reason: 'The run stopped before the score was given.' });
  try {
    if (!isFileList(first) || !isFileList(last))
      return { record: save(await abortable(scorer(shared, context), signal)) };
    await files.saveDelivered(first, last);
    // Every round is scored now, since the task's check and rubric may not be at hand when the run is evaluated.
    const rounds = new RoundScoreFile(files.folder, start);
    const scoring = rounds.scoreAll(events, scorer, rounds.within(judgeBudget, context));
    return { record: save(await abortable(scoring, signal)) };
  } catch (error) {
    return { record: isOutage(error) ? save({ status: 'unscored', reason: error.message }) : waiting, error };
  }
}
