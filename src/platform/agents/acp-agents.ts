import { existsSync, realpathSync, statSync } from 'node:fs';
import { quote } from 'shell-quote';
import { messageOf, Outage } from '../../core/errors.ts';
import { type AcpAgentOptions, type AcpMember, acpAgent } from '../../gym/acp/acp-agent.ts';
import { type AcpAgentChoice, AGENT_PRESETS, AGENT_TOKENS, type AgentPreset, SCRIPTED } from '../../gym/acp/presets.ts';
import { checkTokenLimit, ModelProxy, type ProxyOptions, type Upstream } from '../../llm/proxy/model-proxy.ts';
import { programName } from '../agent-program.ts';
import { accountAt, parseModelId } from '../models.ts';
import { packageFile } from '../package-files.ts';
import { failureOf, openSandbox } from '../sandbox/sandbox.ts';
import { removeAgentFolders } from './agent-folders.ts';
import { exposedBy, type Installation, prepareSandbox } from './agent-sandbox.ts';
import { filesFor, findProgram, insideOf, locateCommand } from './programs.ts';

export interface AcpAgentSettings {
  /** As PROVIDER/NAME. A preset without one uses its own default, and a command without one has no model. */
  model?: string;
  /** The server of a `compatible` model. */
  baseUrl?: string;
  /** Further files and folders of the host that the agent may read. */
  mounts?: string[];
  /** What it must not see. Within a folder that it may read, such a folder is covered, and such a file is an error. */
  hidden?: string[];
}

export interface AcpSessionOptions extends Omit<AcpAgentOptions, 'prepare' | 'version'> {
  /** For this session. Passing it is the agent's fault. */
  tokenLimit?: number;
  /** Each of the agent's calls is checked against it and added to it. */
  budget?: ProxyOptions['budget'];
  /** The id of a live session, by which its folders can be found after a kill. */
  session?: string;
}

export interface InstalledAgent {
  /** Called once a session. */
  create(options: AcpSessionOptions): AcpMember;
}

/** On boards, unless it is given another name. The scripted agent's says that it stands for no real one. */
export const nameOf = (choice: AcpAgentChoice): string =>
  'command' in choice ? programName(choice.command) : choice.preset === SCRIPTED ? 'scripted-agent' : choice.preset;

/**
 * Finds all that an agent needs, and throws, saying what to do, if a program, the key or the sandbox is missing.
 *
 * @example
 * const codex = await openAcpAgent({ preset: 'codex' }, { hidden: [dataFolder] });
 * const member = codex.create({ sharesEveryMs: 2000, asksFirst: true });
 */
export async function openAcpAgent(choice: AcpAgentChoice, settings: AcpAgentSettings = {}): Promise<InstalledAgent> {
  const name = nameOf(choice);
  const preset = 'preset' in choice && choice.preset !== SCRIPTED ? AGENT_PRESETS[choice.preset] : undefined;
  const missing = preset && [preset.command.split(' ')[0], preset.adapts?.program].find((it) => it && !findProgram(it));
  if (missing)
    throw new Error(
      `${name} needs the program ${missing}, which is not on the PATH. With Node 22 or later, run: npm install --global ${preset.install}`,
    );
  const scripted = quote(['node', packageFile('examples/scripted-agent.mjs')]);
  const upstream = preset || 'command' in choice ? upstreamOf(name, preset, settings) : undefined;
  const installation = installationOf(
    'command' in choice ? choice.command : (preset?.command ?? scripted),
    preset,
    settings,
  );
  // A database cannot be covered, since the files of its journal come and go.
  const exposed = exposedBy(installation).find((path) => !statSync(path).isDirectory());
  if (exposed) throw new Error(`${name} could read ${exposed}. Move it, or give the agent less with --agent-mount.`);
  const sandbox = await openSandbox();
  const version = preset?.adapts && (await versionOf(name, preset.adapts.program, { ...installation, sandbox }));

  return {
    create: ({ tokenLimit = AGENT_TOKENS, budget, session, ...options }) =>
      acpAgent({
        ...options,
        version,
        async prepare(tokensUsed) {
          checkTokenLimit(tokensUsed, tokenLimit);
          const { onCall } = options;
          const proxy = upstream && new ModelProxy({ upstream, tokenLimit, tokensUsed, budget, onCall, fetch });
          const mode = preset?.modes[options.asksFirst ? 'asking' : 'free'];
          try {
            if (session) await removeAgentFolders(session);
            return { ...(await prepareSandbox({ ...installation, sandbox }, proxy, session)), mode };
          } catch (error) {
            throw new Outage(`The agent's sandbox could not be made. ${messageOf(error)}`, true);
          }
        },
      }),
  };
}

function upstreamOf(agent: string, preset: AgentPreset | undefined, settings: AcpAgentSettings): Upstream | undefined {
  const { provider = preset?.provider, name = undefined } = settings.model ? parseModelId(settings.model) : {};
  if (!provider) return undefined;
  const format = provider === 'compatible' ? 'openai' : provider;
  if (preset && format !== preset.provider)
    throw new Error(`${agent} cannot use ${settings.model}. Name its model as ${preset.provider}/NAME.`);
  const { apiKey: key, baseUrl, account = {} } = accountAt(provider, agent, settings.baseUrl);
  const { organization, project } = account;
  const others = name === undefined ? preset?.models : preset?.sideModels;
  return {
    format,
    baseUrl,
    key,
    headers: {
      ...(organization && { 'openai-organization': organization }),
      ...(project && { 'openai-project': project }),
    },
    allowsModel: (asked) => asked === name || others?.test(asked) === true,
  };
}

function installationOf(
  command: string,
  preset: AgentPreset | undefined,
  { model, mounts = [], hidden = [] }: AcpAgentSettings,
): Omit<Installation, 'sandbox'> {
  const located = locateCommand(command);
  const absent = mounts.find((path) => !existsSync(path));
  if (absent) throw new Error(`${absent} cannot be given to the agent, since it does not exist.`);

  const programs = { node: findProgram('node') ?? process.execPath, ...located.programs };
  const name = model && parseModelId(model).name;
  const { env, home } = preset?.settings(name) ?? { env: name ? { COLLABSKILL_MODEL: name } : {}, home: {} };
  const adapted = preset?.adapts && { ...preset.adapts, path: findProgram(preset.adapts.program) as string };
  const onPath = { ...programs, ...(adapted && { [adapted.program]: adapted.path }) };
  return {
    command: located.command,
    programs: onPath,
    files: [...located.files, ...Object.values(onPath).flatMap(filesFor), ...mounts.map((path) => realpathSync(path))],
    hidden: [packageFile('tasks'), ...hidden],
    env: { ...env, ...(adapted && { [adapted.variable]: insideOf(adapted.path) }) } as Record<string, string>,
    home,
  };
}

/** Asked in the sandbox, which also shows that the program runs there. */
async function versionOf(agent: string, program: string, installation: Installation): Promise<string | undefined> {
  const prepared = await prepareSandbox(installation);
  const result = await prepared.run([program, '--version']).finally(prepared.dispose);
  if (result.code !== 0) throw new Error(`${agent} does not run in the sandbox: ${failureOf(result)}`);
  return /\d+\.\d+[\w.+-]*/.exec(result.stdout)?.[0];
}
