import { Argument, type Command } from 'commander';
import { leaveOnceFlushed } from '../gym/leave.ts';
import { withDataOptions, withModelOptions } from '../gym/options.ts';
import type { ScoreOptions } from '../gym/run-score.ts';
import { jsonOption } from '../options.ts';

export function addScore(program: Command): void {
  const command = program
    .command('score')
    .description('score travel plans, given as JSON or as text')
    .addArgument(new Argument('<task>', 'the task').choices(['travel-planning']))
    .argument('<plans>', 'JSON Lines of { idx, query?, plan | text }')
    .addOption(jsonOption());

  withModelOptions(withDataOptions(command), 'model that parses plans written in free prose').action(
    async (_task: string, path: string, options: ScoreOptions) => {
      const { runScore } = await import('../gym/run-score.ts');
      await runScore(path, options).finally(leaveOnceFlushed);
    },
  );
}
