import { messageOf, Refusal } from '../core/errors.ts';
import type { Environment } from '../gym/runtime/environment.ts';
import type { MemberKind } from '../gym/runtime/events.ts';
import type { Member } from '../gym/runtime/member.ts';
import type { ActionDefinition, Workspace } from '../gym/runtime/workspace.ts';
import { withinContext } from '../llm/context.ts';
import type { Catalog } from './catalog.ts';
import { type RestartableMember, sandboxedMember } from './sandboxed-agent.ts';
import { SessionBudget } from './session-budget.ts';
import type { Progress, StoredSession } from './store.ts';

/** What a session is played with. A seat with no member is taken by a person or a remote agent. */
export interface SessionSetup {
  environment: Environment;
  workspace: Workspace;
  members: { agent?: RestartableMember; user?: Member };
  labels: Record<MemberKind, string>;
}

/** `save` is called after each call to a model, so that the tokens spent and the agent's notes survive a restart. */
export async function setUpSession(
  session: StoredSession,
  catalog: Catalog,
  tokenLimit: number,
  save: (progress: Progress) => void,
): Promise<SessionSetup> {
  if (!catalog.find(session.task))
    throw new Refusal(
      'conflict',
      `This session is kept, but ${session.task} is no longer served. It resumes once the server is started with its --environment.`,
    );
  const { environment } = await catalog.load(session.task);
  const sandboxed = catalog.sandboxed(session);
  const agent = session.remote || sandboxed ? undefined : await catalog.agent(session);
  const user = session.simulatedUser ? await catalog.simulatedUser(session.task) : undefined;
  const budget = new SessionBudget(tokenLimit, session.tokens);
  const onCall = (): void => {
    const notes = agent?.connection && (members.agent?.records?.().scratchpad as Progress['notes']);
    save({ tokens: { ...budget.spent }, notes, outage: undefined });
  };
  const members: SessionSetup['members'] = {
    agent: sandboxed
      ? sandboxedMember(sandboxed, session, save)
      : agent?.create({
          random: Math.random,
          model: withinContext(budget.model(agent.connection, onCall)),
          notes: session.notes,
        }),
    user: user?.create({ random: Math.random, model: withinContext(budget.model(user.connection, onCall)) }),
  };
  const workspace = await catalog.open(session, budget.model(agent?.connection ?? catalog.writer, onCall));
  const { sharedActions, privateActions } = workspace;
  return {
    environment,
    workspace: user
      ? workspace
      : { ...workspace, sharedActions: withoutOutages(sharedActions), privateActions: withoutOutages(privateActions) },
    members,
    labels: { agent: session.agent, user: user?.name ?? 'person' },
  };
}

/** Turns an action's `Outage`, which would end the session, into an ordinary error, so that a person can try again. */
function withoutOutages(actions: Record<string, ActionDefinition> = {}): Record<string, ActionDefinition> {
  const guard = (action: ActionDefinition): ActionDefinition => ({
    ...action,
    run(args, context) {
      const changes = action.run(args, context);
      return changes instanceof Promise
        ? changes.catch((error) => Promise.reject(new Error(messageOf(error))))
        : changes;
    },
  });
  return Object.fromEntries(Object.entries(actions).map(([name, action]) => [name, guard(action)]));
}
