import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../core/errors.ts';
import type { Model } from '../../llm/model.ts';
import { type Action, EDIT } from './action.ts';
import { formatAction } from './action-string.ts';
import { systemClock } from './clock.ts';
import type { Environment } from './environment.ts';
import type { ActEvent, MemberKind, SessionEvent } from './events.ts';
import type { Member, MemberFactory } from './member.ts';
import { scoreState } from './score.ts';
import { runSession, type SessionOptions, type SessionResult } from './session.ts';
import { environmentFaults, workspaceFaults } from './shape.ts';

const RULES = { maxSteps: 100, deadlineMs: 120_000, idleMs: 10, turnTaking: false };

/** How long a member may take to return once its session has ended. */
const GRACE_MS = 1000;

export interface EnvironmentCheck {
  /** Actions that should succeed, in this order, on the first case. Include each action at least once. */
  script: readonly (Action | string)[];
  /** For actions that write, and as the judge. */
  model?: Model;
}

/**
 * Plays the script twice on the first case. Resolves to what is wrong, so an empty list is a pass.
 *
 * @example expect(await checkEnvironment(quiz, { script: ['LOOK_UP(word=tide)', 'EDITOR_UPDATE(text=moon)'] })).toEqual([]);
 */
export async function checkEnvironment(
  environment: Environment,
  { script, model }: EnvironmentCheck,
): Promise<string[]> {
  const faults = environmentFaults(environment);
  if (faults.length > 0) return faults;
  const scripted: Member = {
    async play(seat) {
      for (const action of [...script, 'FINISH()']) await seat.submit(action);
    },
  };
  const playOnce = (): Promise<Trial> => trial(environment, scripted, 'agent', model);

  try {
    const [first, second] = [await playOnce(), await playOnce()];
    faults.push(...failuresIn(first));
    const used = new Set(first.acts.map(({ action }) => action.type === 'task' && action.name));
    for (const name of [...first.actionNames, EDIT])
      if (!used.has(name)) faults.push(`The script never tries ${name}.`);
    if (!isDeepStrictEqual(first.trace, second.trace))
      faults.push('Two sessions with one seed differ. Use the given random, and keep no state outside the workspace.');
    const score = await scoreState(environment, environment.cases[0], first.state.shared, { judge: model });
    if (score.status === 'unscored') faults.push(`The result could not be scored. ${score.reason}`);
    return faults;
  } catch (error) {
    return [messageOf(error)];
  }
}

export interface MemberCheck {
  environment: Environment;
  kind: MemberKind;
  model?: Model;
}

/**
 * Seats the member on the first case, beside a teammate who asks one question. Resolves to what is wrong.
 *
 * @example expect(await checkMember(myAgent, { environment: quiz, kind: 'agent' })).toEqual([]);
 */
export async function checkMember(create: MemberFactory, { environment, kind, model }: MemberCheck): Promise<string[]> {
  try {
    const member = create({ random: evenlySpread(), model });
    let playing = Promise.resolve();
    const watched: Member = {
      play(seat) {
        playing = member.play(seat);
        return playing;
      },
    };
    const played = await trial(environment, watched, kind, model, 'How shall we go about this?');
    const faults = failuresIn(played);
    if (played.acts.length === 0) faults.push('The member never acted.');
    if (!(await settlesInTime(playing))) faults.push('The member kept playing after the session ended.');
    JSON.stringify(member.records?.());
    return faults;
  } catch (error) {
    return [messageOf(error)];
  }
}

interface Trial extends SessionResult {
  /** Those of the member under test. */
  acts: ActEvent[];
  actionNames: string[];
  trace: unknown[];
}

async function trial(
  environment: Environment,
  member: Member,
  kind: MemberKind,
  model?: Model,
  question?: string,
): Promise<Trial> {
  const workspace = await environment.open(environment.cases[0], { random: evenlySpread(), model });
  try {
    const faults = workspaceFaults(workspace, environment.editor);
    if (faults.length > 0) throw new Error(faults.join('; '));
    const teammate: Member = {
      async play(seat) {
        if (question) await seat.submit({ type: 'message', text: question });
      },
    };
    const team: SessionOptions['team'] = [
      { name: 'teammate', kind: kind === 'agent' ? 'user' : 'agent', label: 'script', member: teammate },
      { name: 'subject', kind, label: 'under test', member },
    ];
    const events: SessionEvent[] = [];
    const sink = (event: SessionEvent): void => void events.push(event);
    const result = await runSession({ environment, workspace, team, rules: RULES, clock: systemClock, sink });
    const acts = events.filter((event): event is ActEvent => event.type === 'act' && event.member === 'subject');
    const { query, hidden, shared, sharedActions, privateActions } = workspace;
    const trace = [query, hidden, shared, ...acts.map(({ patch }) => [patch.shared, patch.private])];
    return { ...result, acts, trace, actionNames: Object.keys({ ...sharedActions, ...privateActions }) };
  } finally {
    await workspace?.close?.();
  }
}

function failuresIn({ acts, ending }: Trial): string[] {
  const faults = acts.flatMap(({ action, error }) => (error ? `${formatAction(action)} failed. ${error}` : []));
  if (ending.detail || ending.reason === 'deadline')
    faults.push(`The session broke off: ${ending.detail ?? 'deadline'}`);
  return [...new Set(faults)];
}

/** The golden-ratio sequence: repeatable, which is all that a check needs. */
function evenlySpread(): () => number {
  let draws = 0;
  return () => (++draws * 0.6180339887498949) % 1;
}

function settlesInTime(work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const cancel = systemClock.after(GRACE_MS, () => resolve(false));
    void Promise.allSettled([work]).then(() => {
      cancel();
      resolve(true);
    });
  });
}
