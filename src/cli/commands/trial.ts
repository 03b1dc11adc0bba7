import { type Command, Option } from 'commander';
import { AGENT_TOKENS } from '../../gym/acp/presets.ts';
import { leaveOnceFlushed } from '../gym/leave.ts';
import { parsePositive, withModelOptions } from '../gym/options.ts';
import { jsonOption, parseUrl } from '../options.ts';
import type { TrialOptions } from '../trials/run-trial.ts';
import { AGENTS, addPath, parseAgent, parseConcurrency } from './simulate.ts';

const WAYS = ['agentKind', 'agentCmd', 'agentAcp', 'mcp', 'remote'];

/** One way of seating the agent, which goes with no other. */
function way(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.conflicts(WAYS.filter((other) => other !== option.attributeName()));
}

export function addTrial(program: Command): void {
  const command = program
    .command('trial')
    .description("run your agent on a board's suite to earn a rank; run it again to resume (docs/reference/trials.md)")
    .requiredOption('--url <url>', "the service's URL; put your vendor key in COLLABSKILL_KEY", parseUrl)
    .requiredOption('--board <id>', 'a board that offers trials')
    .requiredOption('--agent <id>', "the agent's id on the board; each id gets one trial")
    .option('--practice', 'run the practice cases, and record nothing')
    .option('--dry-run', 'check the key and the agent, and describe the trial without starting it')
    .option('--concurrency <n>', "number of sessions to run at once, up to the suite's limit", parseConcurrency, 4)
    .option('--session <n>', 'run only this session, counted from 1', parsePositive)
    .addOption(jsonOption().conflicts(['mcp', 'remote']))
    .optionsGroup('The agent (choose one):')
    .addOption(
      way('--agent-kind <kind>', `${AGENTS} or a module (default with --model: collaborative)`).argParser(
        (text) => parseAgent(text)[0],
      ),
    )
    .addOption(way('--agent-cmd <command>', 'shell command for an agent that reads and writes JSON lines'))
    .addOption(
      way('--agent-acp <command>', 'shell command for an Agent Client Protocol (ACP) agent, run in the sandbox'),
    )
    .addOption(way('--mcp', 'let an MCP client play the next session, over stdio'))
    .addOption(way('--remote', 'print a link for each session, for an agent that connects over HTTP'))
    .optionsGroup('Agent settings:')
    .option('--show-example', "show the agent the task's worked example")
    .option('--user-control', 'the agent asks before each edit, and leaves finishing to the user')
    .option('--agent-mount <path>', 'an extra file or folder that an ACP agent can read; repeat for more', addPath)
    .option('--agent-tokens <n>', `an ACP agent's token limit per session (default: ${AGENT_TOKENS})`, parsePositive);

  withModelOptions(command)
    .option('--model <model>', "the agent's model, called with your own API key")
    .action(async (options: TrialOptions) => {
      await (await import('../trials/run-trial.ts')).runTrial(options).finally(leaveOnceFlushed);
    });
}
