import { type Command, Option } from 'commander';
import { leaveOnceFlushed } from '../gym/leave.ts';
import {
  parsePositive,
  parseSeconds,
  parseTask,
  TASK_CHOICES,
  withDataOptions,
  withModelOptions,
  withRubricOptions,
} from '../gym/options.ts';
import type { McpOptions } from '../live/run-mcp.ts';
import { parseWhole, withServiceOptions } from '../options.ts';

export function addMcp(program: Command): void {
  const command = program
    .command('mcp')
    .description('let an MCP client be the agent, over stdio, with a simulated user or a person')
    .argument('[task]', TASK_CHOICES, parseTask)
    .option('--out <dir>', 'folder for the results')
    .option('--case <number>', 'the case to play (default: the first with no result in --out)', parseWhole)
    .option('--agent-name <name>', "the agent's name in results", 'mcp-client')
    .option('--max-steps <n>', 'step limit for each side, agent and user', parsePositive, 100)
    .option('--deadline <seconds>', 'time limit, counted from the start of this command', parseSeconds, 14_400)
    .addOption(
      new Option('--seat <link>', "join a live session with the agent's link, instead of naming a task").env(
        'COLLABSKILL_SEAT',
      ),
    );

  withRubricOptions(withServiceOptions(command.optionsGroup('Task bank, for a task named by its id:')));

  withModelOptions(withDataOptions(command), "model that scores the work (default: the user's model)")
    .option('--user-model <model>', "the simulated user's model (default: the rule-based baseline)")
    .action(async (task: string | undefined, options: McpOptions) => {
      if (task ? !options.out : !options.seat) command.error('error: give a task and --out <dir>, or --seat <link>');
      const { serveSeat, serveSimulation } = await import('../live/run-mcp.ts');
      await (task ? serveSimulation(task, options) : serveSeat(options.seat as string)).finally(leaveOnceFlushed);
    });
}
