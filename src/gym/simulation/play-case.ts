import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { abortable } from '../../core/abortable.ts';
import { isOutage } from '../../core/errors.ts';
import type { ModelConnection } from '../../llm/connect.ts';
import { withinContext } from '../../llm/context.ts';
import type { Clock } from '../runtime/clock.ts';
import type { Environment, Score } from '../runtime/environment.ts';
import { ENVIRONMENT, type StartEvent } from '../runtime/events.ts';
import { replay } from '../runtime/replay.ts';
import { scoreState } from '../runtime/score.ts';
import { runSession, type SessionRules } from '../runtime/session.ts';
import { workspaceFaults } from '../runtime/shape.ts';
import { JUDGE } from '../runtime/team.ts';
import type { SessionRecord } from './result-files.ts';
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
  seed: number;
  seededRandom(seed: number): () => number;
  clock: Clock;
  out: string;
  format: LogFormat;
}

export interface NumberedCase {
  number: number;
  item: unknown;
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
  const name = sessionName(simulation.environment.name, numbered.number);
  const files = new SessionFiles(join(simulation.out, 'results', name));
  const earlier = files.readResult();
  if (earlier && earlier.score.status !== 'unscored') return { record: earlier, reused: true };
  if (signal.aborted) return { record: earlier };
  if (!earlier) setAside(simulation.out, name);
  return score(simulation, numbered, files, earlier ?? (await play(simulation, numbered, files, signal)), signal);
}

async function play(
  simulation: Simulation,
  { number, item }: NumberedCase,
  files: SessionFiles,
  signal: AbortSignal,
): Promise<Played> {
  const { environment, rules, clock, models } = simulation;
  // Each member and the environment get their own random stream, so sharding and the order of sessions change no draw.
  const randomFor = (part: string): (() => number) =>
    simulation.seededRandom(createHash('sha256').update(`${simulation.seed} ${number} ${part}`).digest().readInt32BE());

  const team = simulation.team.map(({ create, model, ...teammate }) => ({
    ...teammate,
    member: create({
      random: randomFor(teammate.name),
      model: withinContext(files.modelFor(teammate.name, models.get(model ?? ''))),
      folder: join(files.folder, teammate.name),
    }),
  }));
  const context = { random: randomFor(ENVIRONMENT), model: files.modelFor(ENVIRONMENT, simulation.writer) };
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
  { environment, judge: connection }: Simulation,
  { item }: NumberedCase,
  files: SessionFiles,
  played: Played,
  signal: AbortSignal,
): Promise<CaseOutcome> {
  const events = files.readLog();
  const shared = [...replay(events)][events.length - 1].state.shared;
  const judge = files.modelFor(JUDGE, connection);
  const save = (score: Score): SessionRecord => {
    const record = { ...played, score };
    files.saveRecords(JUDGE);
    files.saveResult(record, { outcome: String(shared[environment.editor]), query: (events[0] as StartEvent).query });
    return record;
  };

  // Saved first, so that a run that stops now does not pay for the session again.
  const waiting = save({ status: 'unscored', reason: 'The run stopped before the score was given.' });
  try {
    const scoring = scoreState(environment, item, shared, { judge, signal });
    return { record: save(await abortable(scoring, signal)) };
  } catch (error) {
    return { record: isOutage(error) ? save({ status: 'unscored', reason: error.message }) : waiting, error };
  }
}
