import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { SqlTaskStore } from '../../db/task-store.ts';
import { disk } from '../files/disk.ts';
import { writeZip, type ZipEntry } from '../files/write-zip.ts';
import type { RouteGroups } from '../http/route.ts';
import { occupationRoutes } from '../http/routes/task-bank/occupations.ts';
import { rubricRoutes } from '../http/routes/task-bank/rubrics.ts';
import { taskRoutes } from '../http/routes/task-bank/tasks.ts';
import type { Model } from '../llm/model.ts';
import type { Occupations } from '../occupations/occupations.ts';
import type { NamedFile } from '../task-bank/documents/named-file.ts';
import { Grader } from '../task-bank/grading/grader.ts';
import { filesUnder } from '../task-bank/import/draft.ts';
import { TaskBank } from '../task-bank/task-bank.ts';
import type { Log } from './feature.ts';
import type { Installation } from './installation.ts';
import { type GradingSettings, openPanel, openReader } from './judges.ts';
import { packageFile } from './package-files.ts';

export type { GradingSettings } from './judges.ts';

export interface TaskBankFeature {
  routes: RouteGroups;
  tasks: TaskBank;
  occupations: Occupations;
  grader: Grader;
  judges: Model[];
  /** Refuses a stored file that unpacks to too much, or to names outside its folder. */
  checkUpload(file: NamedFile): Promise<void>;
}

export async function openTaskBank(
  installation: Installation,
  settings: GradingSettings,
  log: Log,
): Promise<TaskBankFeature> {
  const { database, files, host, occupations } = installation;
  const tasks = new TaskBank(new SqlTaskStore(database), files, host);
  const panel = await openPanel(settings);
  const grader = new Grader(panel, tasks, {
    bytesOf: ({ hash }) => buffer(files.read(hash)),
    read: openReader((message) => log.error({ err: new Error(message) }, 'LibreOffice failed')),
  });
  return {
    tasks,
    occupations,
    grader,
    judges: panel.judges,
    routes: {
      Occupations: occupationRoutes(occupations),
      Tasks: [...taskRoutes(tasks, grader, occupations, () => writeZip(sampleFiles())), ...rubricRoutes(tasks, grader)],
    },
    checkUpload: async (file) => (await import('../task-bank/documents/check-upload.ts')).checkUpload(files, file),
  };
}

function* sampleFiles(): Generator<ZipEntry> {
  for (const { name, path } of filesUnder(disk, packageFile('tasks/study-samples')))
    yield [name, createReadStream(path)];
}
