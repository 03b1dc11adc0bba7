import { isIP } from 'node:net';
import { InvalidArgumentError, type Option } from 'commander';
import { ACP_AGENTS, AGENT_TOKENS, isAcpAgent, SCRIPTED } from '../../gym/acp/presets.ts';
import { LIVE_DEFAULTS } from '../../live/limits.ts';
import type { HostedAgentChoice } from '../../platform/agents/hosted-agents.ts';
import { GRADING_DEFAULTS } from '../../platform/judges.ts';
import { ARXIV_URL, parseModule, parsePositive, parseSeconds } from '../gym/options.ts';
import { DATABASE, parseUrl, parseWhole } from '../options.ts';
import { optionOf, type Setting } from './setting.ts';

/** A repeated flag, or values with commas between them. */
const listOf =
  <Item>(parse: (text: string) => Item) =>
  (text: string, earlier: Item[] = []): Item[] => [...earlier, ...text.split(',').map((item) => parse(item.trim()))];

/** An empty variable names none. */
const modules = (text: string, earlier: string[] = []): string[] =>
  text.trim() ? listOf(parseModule)(text, earlier) : earlier;

function parsePort(text: string): number {
  if (parseWhole(text) > 65_535) throw new InvalidArgumentError('It must be 65535 at most.');
  return Number(text);
}

function parseProxy(text: string): string {
  const [, address = '', bits = '1'] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? [];
  const isRange = Number(bits) >= 1 && Number(bits) <= [0, 32, 128][[0, 4, 6].indexOf(isIP(address))];
  if (isRange || ['loopback', 'linklocal', 'uniquelocal'].includes(text)) return text;
  throw new InvalidArgumentError('Give addresses, ranges such as 10.0.0.0/8, or loopback, linklocal or uniquelocal.');
}

function parseTaskPath(text: string): [string, string] {
  const [, task, path] = /^([\w-]+)=(.+)$/.exec(text) ?? [];
  if (!task) throw new InvalidArgumentError('Write TASK=PATH, such as travel-planning=./database.');
  return [task.replaceAll('_', '-'), path];
}

const pathsByTask = (text: string, earlier: Record<string, string> = {}): Record<string, string> => ({
  ...earlier,
  ...Object.fromEntries(listOf(parseTaskPath)(text)),
});

function parseHostedAgent(text: string): HostedAgentChoice {
  const [, preset = '', model] = /^([^:]+)(?::(.+))?$/.exec(text) ?? [];
  if (!isAcpAgent(preset))
    throw new InvalidArgumentError(
      `Write AGENT or AGENT:PROVIDER/MODEL, where AGENT is one of ${ACP_AGENTS.join(', ')}.`,
    );
  if (preset === SCRIPTED && model) throw new InvalidArgumentError('The scripted agent takes no model.');
  return { preset, model };
}

/** A command may hold commas, so a variable has one on each line. */
const hostedCommands = (text: string, earlier: HostedAgentChoice[] = []): HostedAgentChoice[] => [
  ...earlier,
  ...text
    .trim()
    .split(/\s*\n\s*/)
    .map((line) => {
      const [, name, model, command] = /^(\w[\w.-]*)(?::([^\s=]+))?=(.+)$/.exec(line) ?? [];
      if (!command) throw new InvalidArgumentError('Write NAME=COMMAND, or NAME:PROVIDER/MODEL=COMMAND.');
      return { name, model, command };
    }),
];

function parseBoardSuite(text: string): [string, string] {
  const [, board, path] = /^([a-z0-9][a-z0-9_-]{0,63})=(.+)$/.exec(text) ?? [];
  if (!board)
    throw new InvalidArgumentError("Write BOARD=FILE, such as trials=./suite.toml. A board's id is in lower case.");
  return [board, path];
}

export const LOCATION: Setting[] = [
  DATABASE,
  { flag: '--port <number>', variable: 'PORT', about: 'the port; 0 picks a free one', parse: parsePort, usual: 8787 },
];

const SERVER: Setting[] = [
  ...LOCATION,
  { flag: '--host <address>', about: 'the address to listen on', usual: '127.0.0.1' },
  {
    flag: '--public-url <url>',
    about: "the service's public URL, used in links, feeds and previews",
    parse: parseUrl,
  },
  {
    flag: '--trust-proxy <addresses>',
    about: 'trust X-Forwarded-For from these proxies: addresses, ranges or loopback',
    parse: listOf(parseProxy),
  },
  {
    flag: '--metrics-port <number>',
    about: 'also serve metrics on this port, without authentication',
    parse: parsePort,
  },
  {
    flag: '--log-level <level>',
    about: 'how much to log; debug includes every read request',
    choices: ['debug', 'info', 'error', 'silent'],
    usual: 'info',
  },
  { flag: '--no-demo', variable: 'COLLABSKILL_DEMO', about: 'do not create the demo board' },
];

export const GRADING: Setting[] = [
  {
    flag: '--judge <model>',
    about: 'a judge model; give two from different families; the first also drafts rubrics',
    parse: listOf(String),
  },
  {
    flag: '--judge-base-url <url>',
    about: 'URL of the server for compatible/NAME judges, such as vLLM or Ollama',
    parse: parseUrl,
  },
  {
    flag: '--judge-characters <n>',
    about: 'limit on the characters of file text sent to a judge',
    parse: parsePositive,
    usual: GRADING_DEFAULTS.judgeCharacters,
  },
  {
    flag: '--judge-output-tokens <n>',
    about: 'output token limit per judge call',
    parse: parsePositive,
    usual: GRADING_DEFAULTS.judgeOutputTokens,
  },
  {
    flag: '--judge-timeout <seconds>',
    about: 'timeout per judge call, including retries',
    parse: parseSeconds,
    usual: GRADING_DEFAULTS.judgeTimeout,
  },
];

const ENVIRONMENT: Setting = {
  flag: '--environment <module>',
  about: 'offer your own environment; repeat for more',
  parse: modules,
};

/** For a command that checks an environment or scores with it, when it works on a database and not through a server. */
export const environmentOption = (): Option =>
  optionOf({ ...ENVIRONMENT, about: 'with --db: your own environment module' });

export const LIVE: Setting[] = [
  ENVIRONMENT,
  { flag: '--live-agent <module>', about: 'offer your own agent module', parse: modules },
  { flag: '--live-model <model>', about: 'offer the built-in agents with these models', parse: listOf(String) },
  { flag: '--live-judge <model>', about: 'model that scores live sessions (default: the first --live-model)' },
  {
    flag: '--live-base-url <url>',
    about: 'URL of the server for compatible/NAME models in live sessions',
    parse: parseUrl,
  },
  {
    flag: '--live-cases <task=file>',
    about: "a task's file of cases (default: the synthetic samples)",
    parse: pathsByTask,
  },
  { flag: '--live-data <task=dir>', about: "a task's data tables, or its corpus of papers", parse: pathsByTask },
  {
    flag: '--arxiv [url]',
    about: 'search the arXiv API for related work',
    preset: ARXIV_URL,
    parse: parseUrl,
  },
  {
    flag: '--live-sessions <n>',
    about: 'limit on active sessions on this node',
    parse: parsePositive,
    usual: LIVE_DEFAULTS.sessions,
  },
  {
    flag: '--live-tokens <n>',
    about: 'model token limit per session',
    parse: parsePositive,
    usual: LIVE_DEFAULTS.tokens,
  },
  { flag: '--agent-cmd <command>', about: 'offer an agent program that reads and writes JSON lines' },
  { flag: '--agent-name <name>', about: "that agent's name on boards (default: the script's name)" },
  { flag: '--unsafe-no-sandbox', about: "run people's and models' notebook code with your account's full permissions" },
];

export const HOSTED: Setting[] = [
  {
    flag: '--hosted-agent <agent[:model]>',
    about: `offer ${ACP_AGENTS.join(', ')} on the bank's tasks; repeat for more`,
    parse: listOf(parseHostedAgent),
  },
  {
    flag: '--hosted-acp <name[:model]=command>',
    about: 'offer an Agent Client Protocol (ACP) agent; repeat for more',
    parse: hostedCommands,
  },
  { flag: '--agent-mount <path>', about: 'an extra file or folder that hosted agents can read', parse: listOf(String) },
  {
    flag: '--agent-tokens <n>',
    about: "a hosted agent's token limit per session",
    parse: parsePositive,
    usual: AGENT_TOKENS,
  },
  {
    flag: '--live-sandboxes <n>',
    about: 'limit on active sessions with hosted agents on this node',
    parse: parsePositive,
    usual: LIVE_DEFAULTS.sandboxes,
  },
];

/** Everything that `serve` can be told, by heading. A test keeps docs/reference/deploying.md alike. */
export const SETTINGS = {
  'Options:': SERVER,
  'Judges (openai/NAME, anthropic/NAME or compatible/NAME):': GRADING,
  'Live sessions:': LIVE,
  'Hosted agents (docs/reference/agents.md):': HOSTED,
  'Trials (docs/reference/trials.md):': [
    {
      flag: '--suite <board=file>',
      about: 'permanently link a simulated board to a suite, and let vendors run trials on it',
      parse: listOf(parseBoardSuite),
    },
  ],
};
