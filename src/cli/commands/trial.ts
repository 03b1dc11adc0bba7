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
    .description("play your agent through a board's suite, for a rank; run it again to resume (docs/reference/trials.md)")
    .requiredOption('--url <url>', "the service, with your vendor's key in COLLABSKILL_KEY", parseUrl)
    .requiredOption('--board <id>', 'a board that is tied to a suite')
    .requiredOption('--agent <id>', "the agent's id on the board, which has one trial")
    .option('--practice', 'play the cases that are marked for practice, and record nothing')
    .option('--dry-run', 'check the key and the agent, say what the trial would be, and begin none')
    .option('--concurrency <n>', 'sessions at a time, as far as the suite allows', parseConcurrency, 4)
    .option('--session <n>', 'play only this one, from 1', parsePositive)
    .addOption(jsonOption().conflicts(['mcp', 'remote']))
    .optionsGroup('The agent, in one of these ways:')
    .addOption(
      way('--agent-kind <kind>', `${AGENTS} or a module (default with --model: collaborative)`).argParser(
        (text) => parseAgent(text)[0],
      ),
    )
    .addOption(way('--agent-cmd <command>', 'a shell command that speaks JSON lines on stdio'))
    .addOption(way('--agent-acp <command>', 'a shell command that speaks the Agent Client Protocol, in the sandbox'))
    .addOption(way('--mcp', 'give an MCP client the next session, over stdio'))
    .addOption(way('--remote', "print each seat's link on a line, for an agent that takes it over HTTP"))
    .optionsGroup('Its settings:')
    .option('--show-example', "show it the task's worked example")
    .option('--user-control', 'it asks before each edit, and leaves finishing to the user')
    .option('--agent-mount <path>', 'a further file or folder that an ACP agent may read; repeat for more', addPath)
    .option('--agent-tokens <n>', `for an ACP agent, in one session (default: ${AGENT_TOKENS})`, parsePositive);

  withModelOptions(command)
    .option('--model <model>', "the agent's model, with your own key")
    .action(async (options: TrialOptions) => {
      await (await import('../trials/run-trial.ts')).runTrial(options).finally(leaveOnceFlushed);
    });
}
