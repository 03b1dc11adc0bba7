import type { WireFormatName } from '../../llm/proxy/wire-formats.ts';
import type { SandboxLimits } from '../runtime/sandbox.ts';

/** Where a program in the sandbox finds the model proxy. Each sandbox has a network of its own. */
export const PROXY_PORT = 4100;
export const PROXY_URL = `http://127.0.0.1:${PROXY_PORT}`;

export const AGENT_HOME = '/home/agent';

/** For all of an agent's processes together. Its time is the session's. */
export const AGENT_LIMITS: SandboxLimits = {
  seconds: Number.POSITIVE_INFINITY,
  processes: 128,
  memoryBytes: 4 * 2 ** 30,
  diskBytes: 2 ** 30,
};

/** For one session, by default. Each call counts its whole input again, cached or not. */
export const AGENT_TOKENS = 20_000_000;

/** How to run an agent that is known by name. The programs are the user's own, and are looked for on the PATH. */
export interface AgentPreset {
  /** Speaks the Agent Client Protocol. */
  command: string;
  /** The agent's own program, if `command` is only an adapter. Left alone, an adapter would run an older copy. */
  adapts?: { program: string; variable: string };
  install: string;
  provider: WireFormatName;
  /** Those that it may use if no model is named. */
  models: RegExp;
  /** The small ones that it calls on the side, which it may use beside a named model. */
  sideModels?: RegExp;
  /** Its own names for the mode that never asks before using a tool, and for the one that does. */
  modes: { free: string; asking: string };
  /** They turn off updates, telemetry and the tools that run at the provider. `home` holds files by their paths in it. */
  settings(model: string | undefined): { env: Record<string, string>; home: Record<string, string> };
}

const claudeCode: AgentPreset = {
  command: 'claude-agent-acp',
  adapts: { program: 'claude', variable: 'CLAUDE_CODE_EXECUTABLE' },
  install: '@anthropic-ai/claude-code @agentclientprotocol/claude-agent-acp',
  provider: 'anthropic',
  models: /^claude-/,
  sideModels: /^claude-.*haiku/,
  modes: { free: 'bypassPermissions', asking: 'default' },
  settings: (model) => ({
    env: {
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_AUTOUPDATER: '1',
      ...(model && { ANTHROPIC_MODEL: model }),
    },
    home: { '.claude/settings.json': JSON.stringify({ permissions: { deny: ['WebSearch', 'WebFetch'] } }) },
  }),
};

const codex: AgentPreset = {
  command: 'codex-acp',
  adapts: { program: 'codex', variable: 'CODEX_PATH' },
  install: '@openai/codex @agentclientprotocol/codex-acp',
  provider: 'openai',
  models: /^(gpt-|o\d|codex-)/,
  modes: { free: 'agent-full-access', asking: 'read-only' },
  settings: (model) => ({
    env: { NO_BROWSER: '1' },
    home: {
      '.codex/config.toml': `${model ? `model = ${JSON.stringify(model)}` : ''}
model_provider = "proxy"
web_search = "disabled"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", metrics_exporter = "none" }

[features]
apps = false
plugins = false
remote_plugin = false
image_generation = false
daemon_auto_start = false
daemon_updates = false
in_app_updates = false

[model_providers.proxy]
name = "proxy"
base_url = "${PROXY_URL}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"
`,
    },
  }),
};

const geminiCli: AgentPreset = {
  command: 'gemini --acp',
  install: '@google/gemini-cli',
  provider: 'google',
  models: /^gemini-/,
  sideModels: /^gemini-.*flash/,
  modes: { free: 'yolo', asking: 'default' },
  settings: (model) => ({
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_CLI_NO_RELAUNCH: 'true', ...(model && { GEMINI_MODEL: model }) },
    home: {
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        tools: { exclude: ['google_web_search', 'web_fetch'] },
      }),
    },
  }),
};

export const AGENT_PRESETS = { 'claude-code': claudeCode, codex, 'gemini-cli': geminiCli };

/** The agent that ships with the package. It follows a script, and needs no model. */
export const SCRIPTED = 'scripted';

export type AcpAgentName = keyof typeof AGENT_PRESETS | typeof SCRIPTED;

/** An agent that is known by name, or any shell command that speaks the protocol. */
export type AcpAgentChoice = { preset: AcpAgentName } | { command: string };

export const ACP_AGENTS = [...Object.keys(AGENT_PRESETS), SCRIPTED] as AcpAgentName[];

export const isAcpAgent = (name: string): name is AcpAgentName => ACP_AGENTS.some((known) => known === name);
