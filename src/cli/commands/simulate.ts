import { type Command, InvalidArgumentError, Option } from 'commander';
import { ACP_AGENTS, AGENT_TOKENS, isAcpAgent } from '../../gym/acp/presets.ts';
import { AGENT_KINDS, isAgentKind } from '../../gym/members/agent-kinds.ts';
import { rangeIn, type Selection } from '../../gym/simulation/selection.ts';
import { type RecordOptions, withRecordOptions } from '../evaluation/record-options.ts';
import { INTERRUPTED, leaveOnceFlushed } from '../gym/leave.ts';
import {
  ARXIV_URL,
  isModule,
  parsePositive,
  parseSeconds,
  parseTask,
  TASK_CHOICES,
  withDataOptions,
  withModelOptions,
  withRubricOptions,
} from '../gym/options.ts';
import { PERSONAS, SCRIPTED_USER, type SimulateOptions } from '../gym/simulate-options.ts';
import { jsonOption, parseUrl, parseWhole } from '../options.ts';

const MOST_AT_ONCE = 256;

const PRESETS = { 'effort-scaling': { rules: 'cogym', maxSteps: 30, persona: 'proactive' } };

export const AGENTS = [...AGENT_KINDS, ...ACP_AGENTS].join(', ');

export function parseAgent(text: string, earlier: string[] = []): string[] {
  if (isAgentKind(text) || isAcpAgent(text) || isModule(text)) return [...earlier, text];
  throw new InvalidArgumentError(`Choose ${AGENTS} or a JavaScript module.`);
}

export const addPath = (path: string, earlier: string[] = []): string[] => [...earlier, path];

export function parseUser(text: string): string {
  if (text === 'none' || text === SCRIPTED_USER || isModule(text)) return text;
  throw new InvalidArgumentError(`Name a JavaScript module, ${SCRIPTED_USER} or none.`);
}

/** A lone word in plain letters is taken for a name, so that a misspelt one does not become a description. */
export function parsePersona(text: string): string {
  if (PERSONAS.some((name) => name === text) || !/^[\w-]*$/.test(text.trim())) return text;
  throw new InvalidArgumentError(`Choose ${PERSONAS.join(', ')}, or describe the person in a few words.`);
}

function parseRange(text: string): Selection['range'] {
  const range = rangeIn(text);
  if (!range) throw new InvalidArgumentError('Write START:END, such as 0:10 for cases 0 to 9.');
  return range;
}

export function parseShard(text: string): Selection['shard'] {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (!(index >= 1 && index <= count)) throw new InvalidArgumentError('Write I/N with I from 1 to N, such as 1/4.');
  return [index, count];
}

export function parseConcurrency(text: string): number {
  if (parsePositive(text) > MOST_AT_ONCE) throw new InvalidArgumentError(`It must be ${MOST_AT_ONCE} at most.`);
  return Number(text);
}

export function addSimulate(program: Command): void {
  const command = program
    .command('simulate')
    .description('run and score sessions of agents and simulated users; run it again to resume')
    .argument('<task>', TASK_CHOICES, parseTask)
    .requiredOption('--out <dir>', 'folder for the results')
    .addOption(
      new Option('--format <format>', 'format of event_log.jsonl').choices(['compact', 'cogym']).default('compact'),
    )
    .option('--concurrency <n>', 'number of sessions to run at once', parseConcurrency, 4)
    .option('--seed <n>', 'random seed for personas and your own modules', parseWhole, 0)
    .addOption(
      new Option('--preset <name>', "use Co-Gym's rules, 30 steps and a proactive user").choices(Object.keys(PRESETS)),
    )
    .addOption(jsonOption());

  withDataOptions(command)
    .option('--range <start:end>', 'cases to run; 0:10 selects cases 0 to 9', parseRange)
    .option('--shard <i/n>', 'run only shard i of n, such as 1/4', parseShard)
    .addOption(
      new Option('--arxiv [url]', 'related-work: search the arXiv API')
        .preset(ARXIV_URL)
        .argParser(parseUrl)
        .conflicts('data'),
    )
    .option('--cell-timeout <seconds>', 'tabular-analysis: timeout per notebook cell (default: 120)', parseSeconds)
    .option('--unsafe-no-sandbox', "tabular-analysis: run models' code with your account's full permissions")
    .optionsGroup('Team:')
    .option('--agent <kind>', `${AGENTS} or a module; repeat for more (default: collaborative)`, parseAgent)
    .option('--user <module>', `your own user module, ${SCRIPTED_USER} for the rule-based user, or none`, parseUser)
    .addOption(new Option('--team <toml>', 'a Co-Gym team file').conflicts(['agent', 'user']))
    .addOption(
      new Option(
        '--persona <persona>',
        "the user's persona, by name or description (default: passive, or feedback in a shared folder)",
      )
        .choices(PERSONAS)
        .argParser(parsePersona),
    )
    .option('--show-example', "show agents the task's worked example")
    .option('--user-control', 'agents ask before each edit, and leave finishing to the user')
    .optionsGroup('Session:')
    .option('--max-steps <n>', 'step limit per session for each side, agents and users', parsePositive, 100)
    .option('--deadline <seconds>', 'time limit per session', parseSeconds, 3600)
    .option('--idle <seconds>', 'how long everyone can be idle before they are prompted to act', parseSeconds, 1)
    .option('--turn-taking', 'one member acts at a time')
    .optionsGroup('An agent in any language (docs/reference/live-agents.md):')
    .addOption(
      new Option('--agent-cmd <command>', 'shell command for an agent that reads and writes JSON lines').conflicts([
        'agent',
        'team',
      ]),
    )
    .option('--agent-name <name>', "the agent's name in results (default: the script's name)")
    .optionsGroup('A real agent, in a shared folder and the sandbox (docs/reference/agents.md):')
    .addOption(
      new Option('--agent-acp <command>', 'shell command for an Agent Client Protocol (ACP) agent').conflicts([
        'agent',
        'agentCmd',
        'team',
      ]),
    )
    .option('--agent-mount <path>', 'an extra file or folder that the agent can read; repeat for more', addPath)
    .option('--agent-tokens <n>', `the agent's token limit per session (default: ${AGENT_TOKENS})`, parsePositive);

  withRecordOptions(command);
  withRubricOptions(command);

  withModelOptions(command, "model that scores the work (default: the user's model, or else the agent's)")
    .option('--model <model>', "the agents' model (default: the rule-based baselines)")
    .option('--user-model <model>', "the simulated user's model (default: the agent's)")
    .action(async (source: string, { preset }: { preset?: keyof typeof PRESETS }) => {
      for (const [name, value] of Object.entries(preset ? PRESETS[preset] : {}))
        if (command.getOptionValueSource(name) !== 'cli') command.setOptionValue(name, value);
      await simulateAndRecord(source, command.opts()).finally(leaveOnceFlushed);
    });
}

async function simulateAndRecord(source: string, options: SimulateOptions & RecordOptions): Promise<void> {
  await (await import('../gym/run-simulation.ts')).runSimulation(source, options);
  if (options.record && process.exitCode !== INTERRUPTED)
    await (await import('../evaluation/record-simulation.ts')).recordSimulation(source, options);
}
