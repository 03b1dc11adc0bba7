import { basename, join, parse, resolve } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';
import { plannedAgentId } from '../../evaluation/folders/identities.ts';
import {
  hashOfSuite,
  judgeOf,
  type Suite,
  type SuiteAgent,
  type SuiteTask,
  type SuiteUser,
  temperatureOf,
} from '../../evaluation/suite.ts';
import { readTextFile } from '../../files/text-file.ts';
import { isAgentKind } from '../../gym/members/agent-kinds.ts';
import type { NumberedCase, Simulation } from '../../gym/simulation/play-case.ts';
import { sessionName } from '../../gym/simulation/run-folder.ts';
import { TokenBudget } from '../../llm/budget.ts';
import type { ModelConnection } from '../../llm/connect.ts';
import { parseAgent, parsePersona, parseUser } from '../commands/simulate.ts';
import type { RecordOptions } from '../evaluation/record-options.ts';
import { openModels } from '../gym/models.ts';
import { ARXIV_URL, isModule, parseTask } from '../gym/options.ts';
import { buildSimulation, type OpenCases, openCases, plansFor } from '../gym/run-simulation.ts';
import { SCRIPTED_USER, type SimulateOptions } from '../gym/simulate-options.ts';
import { externalAgentIn } from '../gym/team.ts';
import { count } from '../output.ts';

const MOST_SESSIONS = 100_000;
const SOLO = 'solo';

/** The flags: how a sweep is run. All that bears on its results is in the suite. */
export interface SweepOptions
  extends RecordOptions,
    Pick<SimulateOptions, 'out' | 'format' | 'concurrency' | 'shard' | 'unsafeNoSandbox'>,
    Pick<SimulateOptions, 'baseUrl' | 'callTimeout' | 'tokenBudget' | 'judgeBudget'> {
  dryRun?: boolean;
}

export interface SweepTask extends OpenCases {
  name: string;
  settings: SimulateOptions;
}

/** One agent on one task with one user, or alone. Its folder is like one that `simulate` writes. */
export interface SweepRun {
  agent: string;
  task: SweepTask;
  /** Null for the solo baseline. */
  user: string | null;
  simulation: Simulation;
  /** For its `run.json`. */
  conditions: object;
}

export interface SweepSession {
  run: SweepRun;
  numbered: NumberedCase;
  folder: string;
}

export interface Sweep {
  suite: Suite;
  hash: string;
  tasks: SweepTask[];
  runs: SweepRun[];
  /** In the order of play. */
  sessions: SweepSession[];
  models: Map<string, ModelConnection>;
  budget: TokenBudget;
}

/** Opens every model, task, module and program that the suite names, and writes nothing. */
export async function planSweep(suite: Suite, options: SweepOptions): Promise<Sweep> {
  const { agents, users, repeats, solo } = suite;
  if (agents.length === 0) throw new Error('The suite has no agent. Add one, as in: agents = ["collaborative"]');
  if (users.length === 0 && !solo) throw new Error('The suite has no user, and solo is false, so nobody would play.');
  for (const [at, agent] of agents.entries()) await within(`agent ${at + 1}`, () => checkAgent(agent));

  const { tasks, hash } = await openSuite(suite, options);
  const total = agents.length * casesIn(tasks) * (users.length + Number(solo)) * repeats;
  if (total > MOST_SESSIONS)
    throw new Error(`The suite has ${count(total, 'session')}, and a sweep takes ${count(MOST_SESSIONS)} at most.`);
  refuseTwins(
    'tasks',
    'a name',
    tasks.map(({ name }) => name),
  );
  refuseTwins('users', 'a name', [...users.map(nameOfUser), SOLO]);

  const sweep: Sweep = {
    suite,
    hash,
    tasks,
    runs: [],
    sessions: [],
    models: new Map(),
    budget: new TokenBudget(options.tokenBudget),
  };

  const ids: string[] = [];
  for (const [at, agent] of agents.entries()) {
    const runs = await within(`agent ${at + 1}`, () => runsOf(agent, sweep));
    ids.push(runs[0].agent);
    sweep.runs.push(...runs);
  }
  refuseTwins('agents', 'an id', ids);
  const unused = Object.keys(suite.models).find((id) => !sweep.models.has(id));
  if (unused) throw new Error(`The suite has settings for the model ${unused}, which nobody in it uses.`);
  return { ...sweep, sessions: inOrderOfPlay(sweep) };
}

/** Checks the users, and opens the tasks that the hash covers: all but those for practice. */
export async function openSuite(suite: Suite, options: SweepOptions): Promise<{ tasks: SweepTask[]; hash: string }> {
  for (const [at, user] of suite.users.entries()) await within(`user ${at + 1}`, () => checkUser(user));
  const tasks = await openSuiteTasks(suite, options, { practice: false });
  if (tasks.length === 0) throw new Error('Every task of the suite is marked for practice, so none would count.');
  const hash = hashOfSuite(suite, {
    tasks: tasks.map(({ conditions, cases, settings: { arxiv, cellTimeout } }) => ({
      ...conditions,
      numbers: cases.map(({ number }) => number),
      searchesArxiv: arxiv !== undefined,
      cellTimeout,
    })),
    hashOfModule: (path) => (isModule(path) ? sha256(readTextFile(path).replaceAll('\r\n', '\n')) : undefined),
  });
  return { tasks, hash };
}

export async function openSuiteTasks(
  suite: Suite,
  options: SweepOptions,
  wanted: { practice: boolean },
): Promise<SweepTask[]> {
  const { agents: _, users: __, models: ___, tasks: listed, ...limits } = suite;
  const common = { ...options, ...limits, shard: undefined, rules: 'standard' } as const;
  const tasks: SweepTask[] = [];
  for (const [at, { practice = false, ...task }] of listed.entries())
    if (practice === wanted.practice) tasks.push(await within(`task ${at + 1}`, () => openSuiteTask(task, common)));
  return tasks;
}

export const casesIn = (tasks: SweepTask[]): number => tasks.reduce((sum, { cases }) => sum + cases.length, 0);

/** Says in which of the suite's tables a fault lies. */
export async function within<Result>(place: string, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw new Error(`In the suite's ${place}: ${messageOf(error)}`);
  }
}

function checkAgent({ agent = [], agentCmd, agentAcp }: SuiteAgent): void {
  for (const kind of agent) parseAgent(kind);
  if ([agent[0], agentCmd, agentAcp].filter(Boolean).length > 1)
    throw new Error('Give only one of agent, agentCmd and agentAcp.');
  if (agent.includes('autonomous'))
    throw new Error('Write collaborative: its solo baseline is the autonomous agent. For that alone, add users = [].');
}

function checkUser({ user, model, persona }: SuiteUser): void {
  if (user === 'none') throw new Error('Leave this one out: every agent also plays alone, unless solo = false.');
  if (user !== undefined) parseUser(user);
  if (persona !== undefined) parsePersona(persona);
  if (user === SCRIPTED_USER && model) throw new Error('The scripted user takes no model.');
  if (persona !== undefined && (user !== undefined || !model))
    throw new Error('A persona is for a user that has a model, and no module.');
}

async function openSuiteTask({ task, name, arxiv, ...given }: SuiteTask, common: SimulateOptions): Promise<SweepTask> {
  const source = parseTask(task);
  const settings = { ...common, ...given, arxiv: arxiv === true ? ARXIV_URL : arxiv };
  if (arxiv && given.data) throw new Error('Give arxiv or data, not both.');
  const own = isModule(source) ? parse(source).name : basename(resolve(source));
  return { ...(await openCases(source, settings)), name: name ?? own, settings };
}

function nameOfUser({ name, user, model, persona }: SuiteUser): string {
  const trait = persona && (/^\w+$/.test(persona) ? persona : `persona ${sha256(persona).slice(0, 8)}`);
  return name ?? ([user && basename(user), model, trait].filter(Boolean).join(' ') || SCRIPTED_USER);
}

/** A third of a folder's name, on any file system. */
function slugOf(name: string): string {
  const letters = [...name.toLowerCase().replace(/[^\p{L}\p{M}\p{N}.]+/gu, '-')];
  while (Buffer.byteLength(letters.join('')) > 80) letters.pop();
  return letters.join('').replace(/^[-.]+|[-.]+$/g, '') || sha256(name).slice(0, 8);
}

function refuseTwins(list: string, remedy: string, names: string[]): void {
  const slugs = names.map(slugOf);
  const twin = names.find((_, at) => slugs.indexOf(slugs[at]) < at);
  if (twin) throw new Error(`Two of the suite's ${list} would both be called ${twin}. Give each ${remedy} of its own.`);
}

async function runsOf(agent: SuiteAgent, sweep: Sweep): Promise<SweepRun[]> {
  const { users, solo } = sweep.suite;
  const runs: SweepRun[] = [];
  // The solo baseline is recorded under the id of the agent that it is the baseline of.
  for (const task of sweep.tasks)
    for (const user of solo ? [...users, null] : users)
      runs.push(await runOf({ id: runs[0]?.agent, ...agent }, task, user, sweep));
  return runs;
}

/** The flags with which `simulate` would play it. A user never takes the agent's model, so that all agents meet the same. */
export function flagsFor({ id: _, ...agent }: SuiteAgent, user: SuiteUser | null): Partial<SimulateOptions> {
  if (user)
    return {
      ...agent,
      user: user.user ?? (user.model ? undefined : SCRIPTED_USER),
      userModel: user.model ?? null,
      persona: user.persona,
    };
  const isBuiltIn = !agent.agentCmd && !agent.agentAcp;
  const alone = (agent.agent ?? ['collaborative']).map((kind) => (isAgentKind(kind) ? 'autonomous' : kind));
  return { ...agent, ...(isBuiltIn && { agent: alone }), user: 'none', userControl: undefined };
}

async function runOf(agent: SuiteAgent, task: SweepTask, user: SuiteUser | null, sweep: Sweep): Promise<SweepRun> {
  const { suite, hash, models, budget } = sweep;
  const settings = { ...task.settings, ...flagsFor(agent, user) };
  const external = externalAgentIn(settings);
  const plans = plansFor(task.source, settings, external);
  const judge = judgeOf(suite);
  const used = [...plans.map(({ model }) => model), judge, suite.secondJudge].filter((id) => id !== undefined);
  for (const id of used.filter((other) => !models.has(other))) {
    const opened = await openModels([id], { ...settings, ...suite.models[id] }, budget);
    models.set(id, opened.models.get(id) as ModelConnection);
  }
  const hidden = sweep.tasks.map(({ source }) => source);
  const baseUrl = suite.models[agent.model ?? '']?.baseUrl ?? settings.baseUrl;
  const built = await buildSimulation(
    { task, plans, external, judge, models, budget, hidden },
    { ...settings, baseUrl },
  );

  const withUser = plansFor(task.source, { ...task.settings, ...flagsFor(agent, {}) }, external);
  const id = agent.id ?? plannedAgentId(withUser, built.simulation.team);
  const userName = user && nameOfUser(user);
  const out = join(settings.out, 'runs', [id, task.name, userName ?? SOLO].map(slugOf).join('_'));
  const { deadline, idle, maxOutputTokens, cellTimeout } = settings;
  const players = plans.flatMap(({ model }) => model ?? []);
  return {
    agent: id,
    task,
    user: userName,
    simulation: { ...built.simulation, out, suite: hash },
    conditions: {
      ...built.conditions,
      agentId: id,
      agentCmd: agent.agentCmd,
      temperature: players.map((model) => temperatureOf(suite, model)),
      ...{ deadline, idle, maxOutputTokens, cellTimeout },
    },
  };
}

/** Every team plays a case before any plays the next, so a sweep that is cut short can still be compared. */
function inOrderOfPlay({ suite, tasks, runs }: Sweep): SweepSession[] {
  const longest = Math.max(...tasks.map(({ cases }) => cases.length));
  const byTask = tasks.flatMap((task) => runs.filter((run) => run.task === task));
  const sessions: SweepSession[] = [];
  for (let repeat = 1; repeat <= suite.repeats; repeat++)
    for (let at = 0; at < longest; at++)
      for (const run of byTask.filter(({ task }) => at < task.cases.length)) {
        const { environment, out } = run.simulation;
        const numbered = { ...run.task.cases[at], repeat };
        sessions.push({
          run,
          numbered,
          folder: join(out, 'results', sessionName(environment.name, numbered.number, repeat)),
        });
      }
  return sessions;
}
