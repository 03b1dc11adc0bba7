import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ImportedTask } from '../../../../../src/importing/import-tasks.ts';
import { client, storedKey } from '../../../api.ts';
import { Disclosure, FilePicker } from '../../../components/form.tsx';
import { Outcome } from '../../../components/notices.tsx';
import { count } from '../../../format.ts';
import { saveFile } from '../../../save-file.ts';
import { useAction } from '../../../use-action.ts';
import { Progress, type Step } from './progress.tsx';
import { runJob, withPaths } from './run-job.ts';

const SAMPLES = 'sample-tasks.zip';
const NOTES_LISTED = 50;
const NOTES_OPEN = 5;

export function TaskImport({ onDone }: { onDone(): void }): JSX.Element {
  const action = useAction(onDone);
  const [step, setStep] = useState<Step>({ activity: 'Reading the tasks' });
  const [notes, setNotes] = useState<string[]>([]);

  const add = (getFiles: () => Promise<File[]> | File[]): Promise<void> =>
    action.run(async () => {
      setNotes([]);
      setStep({ activity: 'Reading the tasks' });
      const { tasks, notes } = await runJob(
        'addTasks',
        { picked: withPaths(await getFiles()), key: storedKey() },
        (done, total) => setStep({ activity: 'Importing', done, total }),
      );
      setNotes([
        ...notes,
        ...tasks.flatMap(({ id, missingFiles }) => missingFiles.map((name) => `${id} lacks ${name}.`)),
      ]);
      return summaryOf(tasks);
    });
  const addSamples = (): Promise<void> => add(async () => [new File([await client.taskBank.samples()], SAMPLES)]);
  const download = useAction();
  const saveSamples = async (): Promise<string> => {
    saveFile(SAMPLES, await client.taskBank.samples());
    return '';
  };

  return (
    <div class="card panel">
      <h2>Import tasks</h2>
      <p class="about">
        Choose a task’s folder or a folder of them, a download of GDPval, APEX or APEX-Agents, or a zip of any of these.
        If one task is not valid, none is stored. A task that has changed gets a new version.
      </p>
      <div class="controls">
        <FilePicker isFolder isBusy={action.isBusy} onPick={(files) => add(() => files)}>
          Choose a folder
        </FilePicker>
        <FilePicker isBusy={action.isBusy} onPick={(files) => add(() => files)}>
          Choose a zip or a file
        </FilePicker>
        <button type="button" disabled={action.isBusy} onClick={addSamples}>
          Add the synthetic samples
        </button>
        <button type="button" disabled={download.isBusy} onClick={() => download.run(saveSamples)}>
          Download them as a template
        </button>
      </div>
      {action.isBusy && <Progress {...step} />}
      <Outcome action={action} />
      <Outcome action={download} />
      {notes.length > 0 && (
        <Disclosure summary="What was left out" startsOpen={notes.length <= NOTES_OPEN}>
          <ul class="notice caution" aria-label="Left out">
            {notes.slice(0, NOTES_LISTED).map((note) => (
              <li key={note}>{note}</li>
            ))}
            {notes.length > NOTES_LISTED && <li>There are {count(notes.length - NOTES_LISTED)} more like these.</li>}
          </ul>
        </Disclosure>
      )}
    </div>
  );
}

function summaryOf(tasks: ImportedTask[]): string {
  const counts = (['new', 'changed', 'unchanged'] as const).map(
    (wanted) => `${count(tasks.filter(({ status }) => status === wanted).length)} ${wanted}`,
  );
  const lacking = tasks.filter(({ missingFiles }) => missingFiles.length > 0).length;
  const advice = ` Files are missing for ${count(lacking, 'task')}, and workers get no task that lacks a file. Choose the folder that holds both the records and their files.`;
  return `Imported ${count(tasks.length, 'task')}: ${counts.join(', ')}.${lacking > 0 ? advice : ''}`;
}
