import { messageOf, Refusal } from '../core/errors.ts';
import { SHARED_FOLDER } from '../gym/folder/protocol.ts';
import { modelAgent } from '../gym/members/model-agent.ts';
import { simulatedUser } from '../gym/members/simulated-user.ts';
import type { Environment, EnvironmentInfo, ScoreContext } from '../gym/runtime/environment.ts';
import type { SessionBytes } from '../gym/runtime/files.ts';
import type { Member, MemberFactory } from '../gym/runtime/member.ts';
import { workspaceFaults } from '../gym/runtime/shape.ts';
import type { Workspace } from '../gym/runtime/workspace.ts';
import { connect, type ModelConnection } from '../llm/connect.ts';
import type { Model } from '../llm/model.ts';
import type { SandboxedAgent } from './sandboxed-agent.ts';
import type { LiveCatalog, NewLiveSession } from './schema.ts';
import type { SessionPlan, StoredSession } from './store.ts';

export interface CatalogEntry {
  info: EnvironmentInfo;
  load(): Promise<Environment>;
}

/** A member that this service runs itself. */
export interface Player {
  name: string;
  connection?: ModelConnection;
  create(context: { random: () => number; model?: Model; notes?: Record<string, string> }): Member;
}

/** A bank's task that has a check is scored by it, unless a study marks it `byRubric`. */
export interface Marking {
  byRubric?: boolean;
}

/** The task bank, as the cases of the shared folder. */
export interface BankTasks {
  /** Those that can be started. */
  list(): Promise<{ id: string; title: string }[]>;
  /** The newest version unless one is named. Refuses a task that cannot be played. */
  open(
    id: string,
    version?: number,
    marking?: Marking,
  ): Promise<{ version: number; title: string; retired: boolean; item: unknown }>;
  /** The models that mark its rubrics. There may be none. */
  judges: Model[];
}

export interface CatalogOptions {
  environments: CatalogEntry[];
  bank: BankTasks;
  bytesOf(session: string): SessionBytes;
  models: ModelConnection[];
  /** The operator's own programs and modules, which are offered in every environment. */
  agents: Player[];
  /** Offered on the bank's tasks only. */
  sandboxed: SandboxedAgent[];
  judge?: ModelConnection;
  seededRandom(seed: number): () => number;
  /** Puts a person's files where a workspace can read them. */
  unpack(files: StoredSession['files']): Promise<{ paths: string[]; remove(): Promise<void> }>;
}

type Listing = LiveCatalog['tasks'][number];
type Loaded = { environment: Environment; cases: Listing['cases'] };

const BASELINE = 'baseline';

const invalid = (field: string, message: string): Refusal => Refusal.of('invalid', [{ field, message }]);

const titleOf = ({ name, title }: EnvironmentInfo): string =>
  title ?? name[0].toUpperCase() + name.slice(1).replaceAll('-', ' ');

const baselinePlayer = (name: string, create: MemberFactory): Player => ({
  name,
  create: ({ random }) => create({ random }),
});

/**
 * The environments and agents that this service can run. An environment loads when it is first asked for.
 * The API and stored sessions call its name `task`.
 */
export class Catalog {
  readonly #options: CatalogOptions;
  readonly #entries: Map<string, CatalogEntry>;
  readonly #loaded = new Map<string, Promise<Loaded>>();

  constructor(options: CatalogOptions) {
    this.#options = options;
    this.#entries = new Map(options.environments.map((entry) => [entry.info.name, entry]));
  }

  /** A bank's task is marked by the bank's judges, if there are any. */
  scoreContext({ id, bankTask }: StoredSession): ScoreContext {
    const { bank, judge: connection, bytesOf } = this.#options;
    const [judge = connection && connect(connection), secondJudge] = bankTask ? bank.judges : [];
    return { judge, secondJudge, files: bytesOf(id) };
  }

  /** The model for an environment's own actions, where the agent has none. */
  get writer(): ModelConnection | undefined {
    return this.#options.models[0];
  }

  /** Nothing, if it is not served. A stored session may name one that was served before a restart. */
  find(name: string): EnvironmentInfo | undefined {
    return this.#entries.get(name)?.info;
  }

  /** Refuses a name that is not served. */
  entry(name: string): CatalogEntry {
    const entry = this.#entries.get(name);
    if (entry) return entry;
    const names = [...this.#entries.keys()].filter((other) => other !== SHARED_FOLDER).join(', ');
    throw invalid(
      'task',
      `must be one of ${names}, or a task of the bank. To add ${name}, name its module with --environment`,
    );
  }

  /** Turns the id of a bank's task, given as the `task`, into a plan for the shared folder. Refuses a name that is neither. */
  async resolve<Plan extends Pick<SessionPlan, 'task' | 'case'>>(
    plan: Plan,
  ): Promise<Plan & Pick<SessionPlan, 'bankTask'>> {
    return this.find(plan.task) ? plan : this.inFolder(plan);
  }

  /** The same for a `task` that is known to be the bank's. A named version can be played even once it is retired. */
  async inFolder<Plan extends Pick<SessionPlan, 'task' | 'case'>>(
    plan: Plan,
    version?: number,
  ): Promise<Plan & Pick<SessionPlan, 'bankTask'>> {
    const { task: id } = plan;
    const found = await this.#options.bank.open(id, version).catch((error) => {
      if (error instanceof Refusal && error.kind === 'not-found') this.entry(id);
      throw error;
    });
    if (found.retired && version === undefined) throw invalid('task', `${id} is retired`);
    if (plan.case) throw invalid('case', `${id} is a task of the bank, which has no cases`);
    return { ...plan, task: SHARED_FOLDER, case: 0, bankTask: { id, version: found.version, title: found.title } };
  }

  /** For a request, whose `task` is refused if it does not load. */
  async load(name: string): Promise<Loaded> {
    return this.preload(name).catch((error) => {
      throw error instanceof Refusal ? error : invalid('task', messageOf(error));
    });
  }

  /** As `load`, where no request's field is to blame. */
  async preload(name: string): Promise<Loaded> {
    const loading = this.#loaded.get(name) ?? this.#loadWithQueries(this.entry(name));
    this.#loaded.set(name, loading);
    return loading.catch((error) => {
      this.#loaded.delete(name);
      throw new Error(`${name} cannot run here. ${messageOf(error)}`);
    });
  }

  /** The shared folder is listed once the bank has a task for it. */
  async describe(): Promise<LiveCatalog> {
    const bankTasks = (await this.#options.bank.list()).map(({ id, title }) => ({ id, title }));
    const names = [...this.#entries.keys()].filter((name) => name !== SHARED_FOLDER);
    const tasks = await Promise.all(names.map((name) => this.listing(name)));
    return { tasks: bankTasks.length > 0 ? [...tasks, { ...(await this.listing(SHARED_FOLDER)), bankTasks }] : tasks };
  }

  /** Never refuses: an environment that is not served, or does not load, has a `problem`. */
  async listing(name: string): Promise<Listing> {
    const info = this.find(name) ?? { name };
    const about = { name, title: titleOf(info), takesFiles: info.takesFiles ?? false };
    try {
      const { environment, cases } = await this.preload(name);
      const agents = await this.#agentNames(name);
      const takesRequests = environment.ownCase !== undefined;
      return { ...about, note: environment.note ?? '', takesRequests, cases, agents, problem: null };
    } catch (error) {
      return { ...about, note: '', takesRequests: false, cases: [], agents: [], problem: messageOf(error) };
    }
  }

  /** Refuses what could not be played. */
  async check(plan: SessionPlan): Promise<void> {
    const { task, request, remote, simulatedUser, bankTask } = plan;
    if (task === SHARED_FOLDER && !bankTask)
      throw invalid('task', 'for a shared folder, give the id of a task in the bank');
    if (bankTask && request !== undefined) throw invalid('request', `${bankTask.id} takes no own requests`);
    if ((plan.case === undefined) === (request === undefined)) throw invalid('case', 'give either a case or a request');
    if (simulatedUser && !remote) throw invalid('simulatedUser', 'is for a remote agent; others use `simulate`');
    if (simulatedUser && request) throw invalid('simulatedUser', 'needs a case, whose preferences it holds');
    if (request === undefined) await this.item(plan);
    else await this.#ownCaseMaker(task);
    if (simulatedUser) await this.simulatedUser(task);
    if (!remote && !this.sandboxed(plan)) await this.agent(plan);
    if (remote && (await this.#agentNames(task)).includes(plan.agent))
      throw invalid('agent', 'is the name of a built-in agent, whose rating a remote one must not move');
  }

  /** Refuses an agent that is served for other tasks only. One that is unknown here may be served by another process. */
  async checkPair(task: string, agent: string): Promise<void> {
    const { tasks } = await this.describe();
    const able = tasks.filter(({ agents }) => agents.includes(agent)).map(({ name }) => name);
    if (able.length > 0 && !able.includes(task))
      throw invalid('agent', `${agent} cannot do ${task}. It can do ${able.join(', ')}`);
  }

  async item(
    { task, case: number, bankTask }: Pick<SessionPlan, 'task' | 'case' | 'bankTask'>,
    marking?: Marking,
  ): Promise<unknown> {
    const { environment, cases } = await this.load(task);
    if (bankTask) return (await this.#options.bank.open(bankTask.id, bankTask.version, marking)).item;
    const position = cases.findIndex((candidate) => candidate.number === number);
    if (position >= 0) return environment.cases[position];
    throw invalid('case', `there is no case ${number}. They run from ${cases[0].number} to ${cases.at(-1)?.number}`);
  }

  /** Nothing, unless the session's agent is one that runs in a sandbox here. */
  sandboxed({ task, agent, remote }: NewLiveSession): SandboxedAgent | undefined {
    return task === SHARED_FOLDER && !remote ? this.#options.sandboxed.find(({ name }) => name === agent) : undefined;
  }

  /** One that is not sandboxed. */
  async agent({ task, agent }: Pick<NewLiveSession, 'task' | 'agent'>): Promise<Player> {
    const found = (await this.#agents(task)).find(({ name }) => name === agent);
    if (found) return found;
    const names = await this.#agentNames(task);
    if (names.length > 0) throw invalid('agent', `must be one of ${names.join(', ')}`);
    const hosted = task === SHARED_FOLDER ? '--hosted-agent, ' : '';
    const advice = `Serve with ${hosted}--live-model, --live-agent or --agent-cmd. A command needs --url to know of them`;
    throw invalid('agent', `${task} has none here. ${advice}`);
  }

  async simulatedUser(task: string): Promise<Player> {
    const [connection] = this.#options.models;
    const persona = { proactiveFeedback: true, proactiveAction: false };
    if (connection) {
      const name = `simulated user (${connection.id})`;
      return { name, connection, create: ({ model }) => simulatedUser(model as Model, persona) };
    }
    const { baselines } = (await this.load(task)).environment;
    if (baselines?.user) return baselinePlayer('rule-based baseline', baselines.user);
    throw invalid('simulatedUser', `for ${task}, serve with --live-model`);
  }

  /** The agent that does the same request alone, for the blind comparison. It has the team's model, if there is one. */
  async soloAgent({ task, agent }: NewLiveSession): Promise<Player | undefined> {
    // Two folders cannot be set side by side as two texts are.
    if (!this.find(task) || task === SHARED_FOLDER) return undefined;
    const agents = await this.#agents(task);
    const connection = agents.find(({ name }) => name === agent)?.connection ?? this.#options.models[0];
    const solo = (await this.load(task)).environment.baselines?.solo;
    if (!connection || agent === BASELINE) return solo && baselinePlayer(BASELINE, solo);
    const create: Player['create'] = ({ model }) => modelAgent(model as Model, { kind: 'autonomous' });
    return { name: `autonomous:${connection.id}`, connection, create };
  }

  async open(session: StoredSession, model: Model | undefined): Promise<Workspace> {
    const { task, request, files } = session;
    const { environment } = await this.load(task);
    // Seeded by the case, so that it opens as it was listed, and alike again after a restart.
    const context = {
      random: this.#options.seededRandom(session.case ?? 0),
      model,
      hasPerson: !session.simulatedUser,
      files: this.#options.bytesOf(session.id),
    };
    if (request === undefined) return environment.open(await this.item(session), context);

    const ownCase = await this.#ownCaseMaker(task);
    const { paths, remove } = await this.#options.unpack(files);
    try {
      const workspace = await environment.open(ownCase(request, paths), context);
      const close = async (): Promise<void> => Promise.resolve(workspace.close?.()).finally(remove);
      return { ...workspace, query: request, hidden: [], close };
    } catch (error) {
      await remove();
      throw error;
    }
  }

  async #ownCaseMaker(task: string): Promise<NonNullable<Environment['ownCase']>> {
    const { environment } = await this.load(task);
    if (!environment.ownCase) throw invalid('request', `${task} takes no own requests. Give one of its cases`);
    return environment.ownCase.bind(environment);
  }

  async #agentNames(task: string): Promise<string[]> {
    const sandboxed = task === SHARED_FOLDER ? this.#options.sandboxed : [];
    return [...sandboxed, ...(await this.#agents(task))].map(({ name }) => name);
  }

  async #agents(task: string): Promise<Player[]> {
    const { baselines } = (await this.load(task)).environment;
    const withModels = this.#options.models.flatMap((connection) =>
      (['situational-planning', 'collaborative'] as const).map(
        (kind): Player => ({
          name: `${kind}:${connection.id}`,
          connection,
          create: ({ model, notes }) => modelAgent(model as Model, { kind, notes }),
        }),
      ),
    );
    const baseline = baselines?.agent ? [baselinePlayer(BASELINE, baselines.agent)] : [];
    return [...this.#options.agents, ...withModels, ...baseline];
  }

  /** Only an open workspace gives a case's query. The first is also checked, so that a faulty module fails early. */
  async #loadWithQueries(entry: CatalogEntry): Promise<Loaded> {
    const environment = await entry.load();
    const cases: Listing['cases'] = [];
    for (const [position, item] of environment.cases.entries()) {
      const number = environment.numberOf?.(item) ?? position;
      const workspace = await environment.open(item, { random: this.#options.seededRandom(number) });
      const faults = position === 0 ? workspaceFaults(workspace, environment.editor) : [];
      await workspace?.close?.();
      if (faults.length > 0) throw new Error(`What open() gives is not a workspace. ${faults.join('; ')}`);
      cases.push({ number, query: workspace.query });
    }
    return { environment, cases };
  }
}
