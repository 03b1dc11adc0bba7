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
    .description("give an MCP client the agent's seat, over stdio: against the simulated user, or beside a person")
    .argument('[task]', TASK_CHOICES, parseTask)
    .option('--out <dir>', 'the folder of the run')
    .option('--case <number>', 'the case to play (default: the first with no result in --out)', parseWhole)
    .option('--agent-name <name>', 'who plays, in the results', 'mcp-client')
    .option('--max-steps <n>', 'for the agent, and for the user', parsePositive, 100)
    .option('--deadline <seconds>', 'from the start of this command', parseSeconds, 14_400)
    .addOption(
      new Option('--seat <link>', "in place of a task: the agent's seat of a live session").env('COLLABSKILL_SEAT'),
    );

  withRubricOptions(withServiceOptions(command.optionsGroup('The bank, for a task named by its id:')));

  withModelOptions(withDataOptions(command), "scores the work (default: the user's model)")
    .option('--user-model <model>', "the simulated user's model (default: the rule-based baseline)")
    .action(async (task: string | undefined, options: McpOptions) => {
      if (task ? !options.out : !options.seat) command.error('error: give a task and --out <dir>, or --seat <link>');
      const { serveSeat, serveSimulation } = await import('../live/run-mcp.ts');
      await (task ? serveSimulation(task, options) : serveSeat(options.seat as string)).finally(leaveOnceFlushed);
    });
}
