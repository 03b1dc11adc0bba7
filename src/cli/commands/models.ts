import type { Command } from 'commander';
import { leaveOnceFlushed } from '../gym/leave.ts';
import { withModelOptions } from '../gym/options.ts';
import type { CheckOptions } from '../models/run-check.ts';
import { jsonOption } from '../options.ts';

export function addModels(program: Command): void {
  const check = program
    .command('models')
    .description('try out a language model')
    .command('check <model>')
    .description('send each kind of request once, and say what works, what it cost and what to change')
    .addOption(jsonOption());

  withModelOptions(check).action(async (id: string, options: CheckOptions) => {
    const { runCheck } = await import('../models/run-check.ts');
    await runCheck(id, options).finally(leaveOnceFlushed);
  });
}
