import { messageOf, Refusal } from '../core/errors.ts';
import { modelAgent } from '../gym/members/model-agent.ts';
import { simulatedUser } from '../gym/members/simulated-user.ts';
import type { Environment } from '../gym/runtime/environment.ts';
import type { Member } from '../gym/runtime/member.ts';
import type { Workspace } from '../gym/runtime/workspace.ts';
import type { Baselines } from '../gym/simulation/team-plan.ts';
import type { Connection } from '../llm/connect.ts';
import type { Model } from '../llm/model.ts';
import type { LiveCatalog, NewLiveSession } from './schema.ts';
import type { StoredSession } from './store.ts';

export interface PlayableTask {
  title: string;
  /** Tells the person what the task can and cannot reach. */
  note: string;
  takesFiles: boolean;
  /** Its own actions that replace the editor's text. */
  rewriters?: string[];
  /** Tells the team what a restart costs them. */
  lostOnResume?: string;
  load(): Promise<{ environment: Environment; baselines?: Baselines }>;
  ownCase(request: string, tables: string[], environment: Environment): unknown;
}

/** A member that this service runs itself. */
export interface Player {
  name: string;
  connection?: Connection;
  create(context: { model?: Model; notes?: Record<string, string> }): Member;
}

export interface CatalogOptions {
  tasks: Record<string, PlayableTask>;
  models: Connection[];
  /** Agents that the operator named on the command line. */
  programs: Player[];
  judge?: Connection;
  /** Puts a person's files where a workspace can read them. */
  unpack(files: StoredSession['files']): Promise<{ paths: string[]; remove(): Promise<void> }>;
}

type Loaded = Awaited<ReturnType<PlayableTask['load']>> & { cases: LiveCatalog['tasks'][number]['cases'] };

const BASELINE = 'baseline';
const random = Math.random;

/** The tasks and agents that this service can run. A task loads when it is first asked for. */
export class Catalog {
  readonly #options: CatalogOptions;
  readonly #loaded = new Map<string, Promise<Loaded>>();

  constructor(options: CatalogOptions) {
    this.#options = options;
  }

  get judge(): Connection | undefined {
    return this.#options.judge;
  }

  /** For a task's own actions, where the agent has no model. */
  get writer(): Connection | undefined {
    return this.#options.models[0];
  }

  task(name: string): PlayableTask {
    const { tasks } = this.#options;
    if (Object.hasOwn(tasks, name)) return tasks[name];
    throw Refusal.of('invalid', [{ field: 'task', message: `must be one of ${Object.keys(tasks).join(', ')}` }]);
  }

  async load(name: string): Promise<Loaded> {
    const task = this.task(name);
    const loading = this.#loaded.get(name) ?? loadWithQueries(task);
    this.#loaded.set(name, loading);
    return loading.catch((error) => {
      this.#loaded.delete(name);
      throw Refusal.of('invalid', [{ field: 'task', message: `${name} cannot run here. ${messageOf(error)}` }]);
    });
  }

  async describe(): Promise<LiveCatalog> {
    const tasks = Object.entries(this.#options.tasks).map(async ([name, { title, note, takesFiles }]) => {
      const about = { name, title, note, takesFiles };
      try {
        const agents = (await this.#agents(name)).map((agent) => agent.name);
        return { ...about, cases: (await this.load(name)).cases, agents, problem: null };
      } catch (error) {
        return { ...about, cases: [], agents: [], problem: messageOf(error) };
      }
    });
    return { tasks: await Promise.all(tasks) };
  }

  /** Refuses what could not be played. */
  async check(plan: NewLiveSession): Promise<void> {
    const refuse = (field: string, message: string): never => {
      throw Refusal.of('invalid', [{ field, message }]);
    };
    if ((plan.case === undefined) === (plan.request === undefined)) refuse('case', 'give either a case or a request');
    if (plan.simulatedUser && !plan.remote) refuse('simulatedUser', 'is for a remote agent; others use `simulate`');
    if (plan.simulatedUser && plan.request) refuse('simulatedUser', 'needs a case, whose preferences it holds');
    await this.load(plan.task);
    if (plan.case !== undefined) await this.item(plan);
    if (plan.simulatedUser) await this.simulatedUser(plan.task);
    if (!plan.remote) await this.agent(plan);
    else if ((await this.#agents(plan.task)).some(({ name }) => name === plan.agent))
      refuse('agent', 'is the name of a built-in agent, whose rating a remote one must not move');
  }

  async item({ task, case: number }: Pick<NewLiveSession, 'task' | 'case'>): Promise<unknown> {
    const { environment, cases } = await this.load(task);
    const position = cases.findIndex((candidate) => candidate.number === number);
    if (position >= 0) return environment.cases[position];
    const message = `there is no case ${number}. They run from ${cases[0].number} to ${cases.at(-1)?.number}`;
    throw Refusal.of('invalid', [{ field: 'case', message }]);
  }

  async agent({ task, agent }: Pick<NewLiveSession, 'task' | 'agent'>): Promise<Player> {
    const agents = await this.#agents(task);
    const found = agents.find(({ name }) => name === agent);
    if (found) return found;
    const names = agents.map(({ name }) => name).join(', ');
    const message = names ? `must be one of ${names}` : `${task} has none here. Serve with --live-model or --agent-cmd`;
    throw Refusal.of('invalid', [{ field: 'agent', message }]);
  }

  async simulatedUser(task: string): Promise<Player> {
    const [connection] = this.#options.models;
    const persona = { proactiveFeedback: true, proactiveAction: false };
    if (connection) {
      const name = `simulated user (${connection.id})`;
      return { name, connection, create: ({ model }) => simulatedUser(model as Model, persona) };
    }
    const { baselines } = await this.load(task);
    if (baselines) return { name: 'rule-based baseline', create: () => baselines.user({ random }) };
    throw Refusal.of('invalid', [{ field: 'simulatedUser', message: `for ${task}, serve with --live-model` }]);
  }

  /** Who does the same request alone: the agent's own model if it has one. */
  async soloAgent({ task, agent }: NewLiveSession): Promise<Player | undefined> {
    const agents = await this.#agents(task);
    const connection = agents.find(({ name }) => name === agent)?.connection ?? this.#options.models[0];
    if (!connection || agent === BASELINE) return agents.find(({ name }) => name === BASELINE);
    const create: Player['create'] = ({ model }) => modelAgent(model as Model, { kind: 'autonomous' });
    return { name: `autonomous:${connection.id}`, connection, create };
  }

  async open(session: StoredSession, model: Model | undefined): Promise<Workspace> {
    const { task, request, files } = session;
    const { environment } = await this.load(task);
    if (request === undefined) return environment.open(await this.item(session), { random, model });

    const { paths, remove } = await this.#options.unpack(files);
    const workspace = await environment.open(this.task(task).ownCase(request, paths, environment), { random, model });
    return {
      ...workspace,
      query: request,
      hidden: [],
      close: async () => Promise.resolve(workspace.close?.()).finally(remove),
    };
  }

  async #agents(task: string): Promise<Player[]> {
    const { baselines } = await this.load(task);
    const withModels = this.#options.models.flatMap((connection) =>
      (['situational-planning', 'collaborative'] as const).map(
        (kind): Player => ({
          name: `${kind}:${connection.id}`,
          connection,
          create: ({ model, notes }) => modelAgent(model as Model, { kind, notes }),
        }),
      ),
    );
    const baseline = baselines ? [{ name: BASELINE, create: () => baselines.agent({ random }) }] : [];
    return [...this.#options.programs, ...withModels, ...baseline];
  }
}

async function loadWithQueries(task: PlayableTask): Promise<Loaded> {
  const loaded = await task.load();
  const { environment } = loaded;
  const cases = environment.cases.map(async (item, position) => {
    const workspace = await environment.open(item, { random });
    await workspace.close?.();
    return { number: environment.numberOf?.(item) ?? position, query: workspace.query };
  });
  return { ...loaded, cases: await Promise.all(cases) };
}
