import type { Command } from 'commander';
import { serviceCommand } from '../connect.ts';
import { report } from '../output.ts';
import { withSettings } from '../settings/setting.ts';
import { GRADING } from '../settings/table.ts';
import type { GradeOptions } from '../study/run-grade.ts';
import { gradeText } from '../study/task-text.ts';

export function addGrade(program: Command): void {
  const command = serviceCommand(
    program,
    'grade <task> <files...>',
    "grade files against a task's rubric with two judges, without recording an episode",
  ).option('--verdicts <file>', "cache the judges' verdicts in this file, and reuse them");

  withSettings(command, { 'Judges:': GRADING }).action(async (task: string, files: string[], options: GradeOptions) => {
    if (!options.judge) command.error('error: name two judges, as in --judge openai/NAME --judge anthropic/NAME');
    const result = await (await import('../study/run-grade.ts')).runGrade(task, files, options);
    report(result, options, gradeText);
    if (result.kind === 'needs-operator') process.exitCode = 1;
  });
}
