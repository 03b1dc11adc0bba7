import { isOutage, messageOf } from '../../core/errors.ts';
import { TooLong } from '../../llm/failure.ts';
import { type ActionOffer, actionFault, EDIT, type EnvironmentAction } from './action.ts';
import type { Patch } from './events.ts';
import { isFileList } from './files.ts';
import { changedNames, type SessionState } from './state.ts';
import {
  type ActionContext,
  type ActionDefinition,
  type Changes,
  type Components,
  defineAction,
  type Workspace,
} from './workspace.ts';

export type Effect = { isShared: boolean } & ({ patch: Patch; error?: undefined } | { error: string });

/**
 * Merges an edit of an older revision into the editor's text. Undefined if both changed the same passage.
 * `isOvertaken` means that the action began on the newest text, which changed while it ran.
 */
export type Merge = (edited: string, basedOn: number, isOvertaken: boolean) => string | undefined;

/**
 * Runs a workspace's actions. They hold no lock, so a slow one never holds up a teammate. Instead, one that would
 * overwrite a component that changed meanwhile is refused.
 */
export class ActionRunner {
  readonly offers: ActionOffer[];
  readonly #definitions: Map<string, ActionDefinition>;
  readonly #shared: Set<string>;
  readonly #editor: string;
  readonly #merge?: Merge;
  /** The revision at the end of each round, from round 0, which is the start. */
  readonly #roundEnds = [0];
  /** Resolves once every action that has asked for a turn has ended. */
  #turns = Promise.resolve();
  readonly #rebase: Workspace['rebase'];

  constructor(workspace: Workspace, editor: string, merge?: Merge) {
    this.#editor = editor;
    this.#merge = merge;
    this.#rebase = workspace.rebase;
    const edit = defineAction({
      description: 'Replace the whole text of the shared editor, which holds what the team delivers.',
      parameters: { text: 'text' },
      run: ({ text }) => ({ set: { [editor]: text } }),
    });
    const shared = { ...workspace.sharedActions, ...(!isFileList(workspace.shared[editor]) && { [EDIT]: edit }) };
    this.#shared = new Set(Object.keys(shared));
    this.#definitions = new Map(Object.entries({ ...workspace.privateActions, ...shared }));
    this.offers = [...this.#definitions].map(([name, { description, parameters, unlisted }]) => ({
      name,
      description,
      scope: this.#shared.has(name) ? 'shared' : 'private',
      parameters,
      ...(unlisted && { unlisted }),
    }));
  }

  endRound(revision: number): void {
    this.#roundEnds.push(revision);
  }

  /** Calls `commit` in the same tick as the check for conflicts, and at once for an action that does not wait. */
  run<Result>(
    action: EnvironmentAction,
    { member, state, signal }: { member: string; state: SessionState; signal: AbortSignal },
    commit: (effect: Effect) => Result,
  ): Result | Promise<Result> {
    const definition = this.#definitions.get(action.name);
    const fault = actionFault(action, this.offers);
    if (!definition || fault) return commit({ isShared: false, error: String(fault) });

    const isShared = this.#shared.has(action.name);
    const current = (): Components => (isShared ? state.shared : state.own(member));
    const components = current();
    const basedOn = Math.min(action.basedOn ?? state.revision, state.revision);
    const isUpToDate = !state.changedSince(this.#editor, basedOn);

    const fail = (error: unknown): Result => {
      // The team can do without an action whose prompt is too long, and must not escape a score by causing one.
      if (isOutage(error) && !(error instanceof TooLong)) throw error;
      return commit({ isShared, error: messageOf(error) });
    };
    const apply = (changes: Changes = {}): Result => {
      const error = unwrappedChange(changes) ?? strayChange(changes, components);
      if (error) return commit({ isShared, error });
      let { set, append, entries } = changes;
      if (!isShared) return commit({ isShared, patch: { private: { member, set, append, entries } } });
      if (this.#rebase && set?.[this.#editor] !== undefined) {
        const before = action.name === EDIT ? state.sharedAt(basedOn) : components;
        set = { ...set, [this.#editor]: this.#rebase(String(set[this.#editor]), before, state.shared) };
      }
      for (const [name, value] of Object.entries(set ?? {})) {
        if (!state.changedSince(name, basedOn)) continue;
        const merged = name === this.#editor ? this.#merge?.(String(value), basedOn, isUpToDate) : undefined;
        if (merged === undefined)
          return commit({ isShared, error: `${name} has changed since. Read it again, then redo the edit.` });
        set = { ...set, [name]: merged };
      }
      return commit({ isShared, patch: { shared: { set, append, entries } } });
    };

    let endTurn = (): void => {};
    const takeTurn = (): Promise<Components> => {
      const earlier = this.#turns;
      const ended = new Promise<void>((resolve) => (endTurn = resolve));
      this.#turns = earlier.then(() => ended);
      return earlier.then(current);
    };
    const context: ActionContext<Components> = {
      state: components,
      shared: state.shared,
      member,
      signal,
      current,
      takeTurn,
      seen: () => (action.basedOn === undefined ? undefined : state.sharedAt(basedOn)),
      afterRound: (round) => (round in this.#roundEnds ? state.sharedAt(this.#roundEnds[round]) : undefined),
    };

    let changes: Changes | Promise<Changes>;
    try {
      changes = definition.run(action.args, context);
    } catch (error) {
      return fail(error);
    }
    return changes instanceof Promise ? changes.then(apply, fail).finally(() => endTurn()) : apply(changes);
  }
}

const BROKEN_ACTION = 'The environment is at fault:';

/** An action may return nothing, or other fields beside its changes. Other fields alone are changes that would be lost. */
function unwrappedChange(changes: Changes): string | undefined {
  if (
    typeof changes !== 'object' ||
    Array.isArray(changes) ||
    ['set', 'append', 'entries'].some((key) => key in changes)
  )
    return undefined;
  const [name] = Object.keys(changes);
  return (
    name &&
    `${BROKEN_ACTION} the action returns { ${name}: … }, which changes nothing. Return { set: { ${name}: … } } or { append: { ${name}: […] } }.`
  );
}

function strayChange(changes: Changes, components: Components): string | undefined {
  const unknown = changedNames(changes).find((name) => !Object.hasOwn(components, name));
  if (unknown) return `${BROKEN_ACTION} the action changes ${unknown}, which is not a component in its scope.`;
  const scalar = Object.keys(changes.append ?? {}).find((name) => !Array.isArray(components[name]));
  return scalar && `${BROKEN_ACTION} the action appends to ${scalar}, which is not a list.`;
}
