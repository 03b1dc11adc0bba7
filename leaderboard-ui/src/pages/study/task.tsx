import type { JSX } from 'preact';
import { FileList } from '../../components/file-list.tsx';
import { Disclosure, Entry } from '../../components/form.tsx';
import { Passage } from '../../components/markdown.tsx';
import { Outcome } from '../../components/notices.tsx';
import { saveFile } from '../../save-file.ts';
import { useAction } from '../../use-action.ts';
import { forgetKept, useKeptForm } from '../../use-kept.ts';
import { CheckNote, HandIn } from './hand-in.tsx';
import { type StepProps, taskKey } from './step.ts';

export function TaskStep(props: StepProps<'task'>): JSX.Element {
  const { agent, inWorkspace } = props.step;
  return (
    <>
      <Brief {...props} />
      <section class="card panel">
        <p class="eyebrow">Step 2: your agent</p>
        <h2>Work with {agent.name}</h2>
        <p class="about">Please use this agent and no other. Share the work with it in whatever way suits you.</p>
        {agent.setup && <Passage text={agent.setup} />}
        {inWorkspace && <Workspace {...props} />}
      </section>
      {!inWorkspace && <HandIn {...props} />}
      <Skip {...props} />
    </>
  );
}

function Brief({ step: { task, position, inWorkspace, brief }, api }: StepProps<'task'>): JSX.Element {
  const action = useAction();
  const download = ({ name }: { name: string }): Promise<void> =>
    action.run(async () => {
      saveFile(name, await api.reference(position, name));
      return '';
    });
  return (
    <section class="card panel">
      <p class="eyebrow">Step 1: your task</p>
      <h2>{task.title}</h2>
      {task.synthetic && <p class="about">The people, organisations and figures in this task are invented.</p>}
      <Passage text={task.prompt} />
      {!inWorkspace && (
        <p>
          <button type="button" onClick={() => saveFile('task.txt', new Blob([task.prompt]))}>
            Save this text for your agent
          </button>
        </p>
      )}
      {brief && (
        <Disclosure summary="What you know, and your agent does not" startsOpen>
          <Passage text={brief} />
        </Disclosure>
      )}
      {task.referenceFiles.length > 0 && <h3>{inWorkspace ? 'Files in your workspace' : 'Files that you need'}</h3>}
      <FileList files={task.referenceFiles} verb="Download" isBusy={action.isBusy} onPress={download} />
      <Outcome action={action} />
      {!inWorkspace && task.software.length > 0 && (
        <>
          <h3>Software that you need</h3>
          <ul>
            {task.software.map((name) => (
              <li key={name}>{name}</li>
            ))}
          </ul>
        </>
      )}
    </section>
  );
}

function Workspace({ step, api }: StepProps<'task'>): JSX.Element {
  const action = useAction();
  const open = async (): Promise<string> => {
    location.assign((await api.openWorkspace(step.position)).path);
    return '';
  };
  return (
    <>
      <p>You do this task in your browser, so there is nothing to install or upload. You come back here at the end.</p>
      {!step.task.live && step.task.deliverables.length > 0 && (
        <>
          <p>Finishing there hands in every file that you or the agent made or changed. The task asks for:</p>
          <ul>
            {step.task.deliverables.map((deliverable) => (
              <li key={deliverable}>{deliverable}</li>
            ))}
          </ul>
        </>
      )}
      {step.isChecked && <CheckNote />}
      <Outcome action={action} />
      <div class="controls">
        <button type="button" class="primary" disabled={action.isBusy} onClick={() => action.run(open)}>
          Open the workspace
        </button>
      </div>
    </>
  );
}

function Skip(props: StepProps<'task'>): JSX.Element {
  const { step, api, follow } = props;
  const { position, agent, mayStop } = step;
  const action = useAction();
  const kept = useKeptForm(`${taskKey(props)}skip`);
  const skip = async ({ reason }: Record<string, string>): Promise<string> => {
    if (step.uploads.length > 0 && !confirm('Skipping deletes the files that you have added. Skip this task?'))
      return '';
    if (step.inWorkspace && !confirm('Skipping deletes any work in the workspace. Skip this task?')) return '';
    await follow(api.skip(position, reason));
    await forgetKept(taskKey(props));
    return '';
  };
  const stop = (): void => {
    if (confirm('Leave this task undone, and finish the study?')) action.run(() => follow(api.stop()));
  };
  return (
    <Disclosure summary="I cannot do this task">
      <form {...kept} onSubmit={action.submit(skip)}>
        <Entry label="What is in the way?" hint={`If you skip, your next task is also with ${agent.name}.`}>
          <textarea name="reason" rows={2} maxLength={2000} required />
        </Entry>
        <Outcome action={action} />
        <div class="controls">
          <button type="submit" disabled={action.isBusy}>
            Skip this task
          </button>
          {mayStop && (
            <button type="button" disabled={action.isBusy} onClick={stop}>
              Finish the study early
            </button>
          )}
        </div>
      </form>
    </Disclosure>
  );
}
