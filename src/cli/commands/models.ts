import type { Command } from 'commander';
import { leaveOnceFlushed } from '../gym/leave.ts';
import { withModelOptions } from '../gym/options.ts';
import type { CheckOptions } from '../models/run-check.ts';
import { jsonOption } from '../options.ts';

export function addModels(program: Command): void {
  const check = program
    .command('models')
    .description('test a language model')
    .command('check <model>')
    .description('send a model each kind of request, and report failures, token use and suggested settings')
    .addOption(jsonOption());

  withModelOptions(check).action(async (id: string, options: CheckOptions) => {
    const { runCheck } = await import('../models/run-check.ts');
    await runCheck(id, options).finally(leaveOnceFlushed);
  });
}
