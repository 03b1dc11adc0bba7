import { disk } from '../../src/files/disk.ts';
import { importTasks } from '../../src/importing/import-tasks.ts';
import { readTaskFolders } from '../../src/task-bank/import/folder.ts';
import { folderOf } from './task-folders.ts';

/** A task's folder. Each private part has a mark of its own. */
export const BY_RUBRIC = {
  'task.toml': 'id = "flowers"\ntitle = "Flowers"\noccupations = ["13-1022.00"]\nsector = "42"\nsynthetic = true',
  'prompt.md': 'List the flowers to order in order.txt.',
  'reference/stock.txt': 'STOCK-MARK',
  'user.md': ['lupins', 'asters', 'dahlias'].map((wish) => `- You want ${wish}. BRIEF-MARK`).join('\n'),
  'grader.md': 'GRADER-MARK',
  'rubric.toml': '[[criteria]]\ndescription = "RUBRIC-MARK"\npoints = 10',
  'solution/order.txt': 'SOLUTION-MARK',
};

/** 25 points for each line of order.txt. */
export const BY_CHECK = {
  ...BY_RUBRIC,
  'check/run': `#!/bin/sh\n# CHECK-MARK\necho "{\\"score\\": $((25 * $(cat order.txt | grep -c .))), \\"notes\\": \\"NOTES-MARK\\"}"`,
};

export const ANSWERS = /(GRADER|RUBRIC|SOLUTION|CHECK|NOTES)-MARK/;

export const importFolder = (operator, files) =>
  importTasks(operator.taskBank, disk, readTaskFolders(disk, folderOf(files)));
