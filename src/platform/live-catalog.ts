import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, parse, resolve } from 'node:path';
import { z } from 'zod';
import { BUILT_IN } from '../../tasks/index.ts';
import { occupation, sector } from '../board/episodes/fields.ts';
import type { FileStore } from '../files/store.ts';
import { SHARED_FOLDER } from '../gym/folder/protocol.ts';
import { lineAgent } from '../gym/members/line-agent.ts';
import { callable, faultsIn } from '../gym/runtime/shape.ts';
import { Catalog, type CatalogEntry, type CatalogOptions, type Player } from '../live/catalog.ts';
import { TokenBudget } from '../llm/budget.ts';
import type { ModelConnection } from '../llm/connect.ts';
import { seededRandom } from '../rating/random.ts';
import { launchProgram, programName } from './agent-program.ts';
import { type HostedAgentSettings, openHostedAgents } from './agents/hosted-agents.ts';
import { builtIn, type EnvironmentSettings, loadEnvironment } from './environments.ts';
import { openModel } from './models.ts';
import { importMember } from './user-module.ts';

export interface CatalogSettings extends HostedAgentSettings {
  /** Paths of modules. */
  environment?: string[];
  liveAgent?: string[];
  liveModel?: string[];
  liveJudge?: string;
  liveCases?: Record<string, string>;
  liveData?: Record<string, string>;
  arxiv?: string;
  unsafeNoSandbox?: boolean;
  agentCmd?: string;
  agentName?: string;
}

/** The fields that only a server reads. `simulate` does not check them, since an older module may use the names. */
const liveFields = z
  .object({
    title: z.string().min(1),
    note: z.string(),
    occupation,
    sector,
    takesFiles: z.boolean(),
    ownCase: callable,
    proofread: callable,
    rewriters: z.array(z.string()),
    lostOnResume: z.string(),
    baselines: z.object({ agent: callable, user: callable, solo: callable }).partial(),
  })
  .partial();

/** What the operator has named is loaded now, so that a wrong path stops the server and not a person later. */
export async function openCatalog(
  settings: CatalogSettings,
  files: FileStore,
  { entry, ...folder }: { entry: CatalogEntry } & Pick<CatalogOptions, 'bank' | 'bytesOf'>,
): Promise<Catalog> {
  const { liveModel = [], liveJudge = liveModel[0], liveBaseUrl: baseUrl } = settings;
  const open = (id: string): Promise<ModelConnection> =>
    openModel(id, { baseUrl, maxOutputTokens: 8192, timeoutMs: 300_000, budget: new TokenBudget() });
  const models = await Promise.all(liveModel.map(open));
  const modules = await loadModules(settings);
  const builtIns = BUILT_IN.map(
    (info): CatalogEntry => ({ info, load: () => loadEnvironment(info.name, settingsFor(info.name, settings)) }),
  );
  const [agents, sandboxed] = [await ownAgents(settings, models[0]), await openHostedAgents(settings)];
  const names = [...agents, ...sandboxed].map(({ name }) => name);
  const twin = names.find((name, at) => names.indexOf(name) < at);
  if (twin) throw new Error(`Two agents are named ${twin}, and would share one rating. Rename one, or leave it out.`);
  const catalog = new Catalog({
    environments: [...modules.values(), ...builtIns, entry],
    ...folder,
    models,
    judge: liveJudge === undefined ? undefined : await open(liveJudge),
    agents,
    sandboxed,
    seededRandom,
    unpack: unpackerOf(files),
  });

  const fileNames = [...modules.keys()].map(fileNameOf);
  const withData = Object.keys({ ...settings.liveCases, ...settings.liveData }).filter(
    (key) => !fileNames.includes(key),
  );
  for (const name of [...[...modules.values()].map(({ info }) => info.name), ...withData]) await catalog.preload(name);
  return catalog;
}

function settingsFor(
  key: string,
  { liveCases, liveData, arxiv, unsafeNoSandbox }: CatalogSettings,
): EnvironmentSettings {
  const [cases, data] = [liveCases, liveData].map((paths) => new Map(Object.entries(paths ?? {})).get(key));
  return { cases, data, rules: 'standard', arxiv, unsafeNoSandbox };
}

const fileNameOf = (path: string): string => parse(path).name.replaceAll('_', '-');

/** By path. A module that is named twice is served once. */
async function loadModules(settings: CatalogSettings): Promise<Map<string, CatalogEntry>> {
  const modules = new Map<string, CatalogEntry>();
  for (const path of settings.environment ?? []) {
    if (modules.has(resolve(path))) continue;
    // A function may need its cases before it can give its name, so they are first looked up by the file's name.
    let environment = await loadEnvironment(path, settingsFor(fileNameOf(path), settings));
    const { name } = environment;
    const byName = settingsFor(name, settings);
    if (name !== fileNameOf(path) && (byName.cases ?? byName.data)) environment = await loadEnvironment(path, byName);

    const faults = faultsIn(liveFields, environment);
    if (faults.length > 0) throw new Error(`${path} cannot be served. ${faults.join('; ')}`);
    const clash =
      builtIn(name) || name === SHARED_FOLDER
        ? 'a built-in one'
        : [...modules].find(([, { info }]) => info.name === name)?.[0];
    if (clash) throw new Error(`The environment in ${path} is named ${name}, as is ${clash}. Give it another name.`);
    modules.set(resolve(path), { info: environment, load: async () => environment });
  }
  return modules;
}

/** A module is given the first model, if there is one. */
async function ownAgents(
  { agentCmd, agentName, liveAgent }: CatalogSettings,
  connection?: ModelConnection,
): Promise<Player[]> {
  const agents: Player[] = agentCmd
    ? [{ name: agentName ?? programName(agentCmd), create: () => lineAgent(() => launchProgram(agentCmd)) }]
    : [];
  for (const path of liveAgent ?? []) {
    const name = basename(path);
    if (agents.some((agent) => agent.name === name))
      throw new Error(`Two agents are named ${name}, and would share one rating. Rename ${path}.`);
    const create = await importMember(path);
    agents.push({ name, connection, create: ({ model, random }) => create({ model, random }) });
  }
  return agents;
}

const unpackerOf =
  (store: FileStore): CatalogOptions['unpack'] =>
  async (files) => {
    const folder = await mkdtemp(join(tmpdir(), 'collabskill-tables-'));
    for (const { name, hash } of files) await writeFile(join(folder, name), store.read(hash));
    return { paths: files.map(({ name }) => join(folder, name)), remove: () => rm(folder, { recursive: true }) };
  };
