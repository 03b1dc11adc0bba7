import type { ComponentChildren, JSX } from 'preact';
import { FileList } from '../../components/file-list.tsx';
import { Disclosure, Entry, FilePicker } from '../../components/form.tsx';
import { Outcome } from '../../components/notices.tsx';
import { fileSize } from '../../format.ts';
import { useAction } from '../../use-action.ts';
import { forgetKept, useKept, useKeptForm } from '../../use-kept.ts';
import { Options } from './options.tsx';
import { type StepProps, taskKey } from './step.ts';
import { MOST_MEGABYTES, type Uploads, useUploads } from './use-uploads.ts';

const SATISFACTION = ['Not at all', 'A little', 'Somewhat', 'Quite', 'Very'];
const PASTED_LOG = 'conversation.txt';

export function HandIn(props: StepProps<'task'>): JSX.Element {
  const { step, api, follow } = props;
  const [work, log] = [useUploads(props, 'deliverable'), useUploads(props, 'log')];
  const [pasting, submission] = [useAction(), useAction()];
  const isBusy = [work.action, log.action, pasting, submission].some((action) => action.isBusy);
  const [pasted, setPasted] = useKept(`${taskKey(props)}pasted`, '');
  const rating = useKeptForm(`${taskKey(props)}rating`);

  const savePasted = async (): Promise<string> => {
    if (pasted.trim() === '') return '';
    await follow(api.upload(step.position, { kind: 'log', name: PASTED_LOG }, new Blob([pasted.trim()])));
    // What was typed while it was being sent stays.
    setPasted((last) => (last === pasted ? '' : last));
    return '';
  };
  const submit = async ({ satisfaction, comment }: Record<string, string>): Promise<string> => {
    await work.send();
    await log.send();
    await savePasted();
    await follow(api.submit(step.position, { satisfaction: Number(satisfaction), comment: comment || undefined }));
    await forgetKept(taskKey(props));
    return '';
  };

  return (
    <section class="card panel">
      <p class="eyebrow">Step 3: hand it in</p>
      <h2>Your finished work</h2>
      {step.task.deliverables.length > 0 && (
        <ul>
          {step.task.deliverables.map((deliverable) => (
            <li key={deliverable}>{deliverable}</li>
          ))}
        </ul>
      )}
      <p class="about">Please leave your own name and the agent's out of these files.</p>
      {step.isChecked && <CheckNote />}
      <UploadArea {...props} uploads={work} isBusy={work.action.isBusy || submission.isBusy} />

      <h2>The log of your conversation</h2>
      <p class="about">It is kept for research, and does not affect your score. Take out any password first.</p>
      <UploadArea {...props} uploads={log} isBusy={log.action.isBusy || submission.isBusy}>
        <Disclosure summary="No log file? Paste the conversation" startsOpen={pasted !== ''}>
          <form onSubmit={pasting.submit(savePasted)}>
            <Entry label="The whole conversation">
              <textarea
                rows={5}
                required
                readOnly={submission.isBusy}
                value={pasted}
                onInput={({ currentTarget }) => setPasted(currentTarget.value)}
              />
            </Entry>
            <Outcome action={pasting} />
            <button type="submit" disabled={isBusy}>
              Add it as a log
            </button>
          </form>
        </Disclosure>
      </UploadArea>

      <form {...rating} onSubmit={submission.submit(submit)}>
        <h2>How did it go?</h2>
        <Options
          name="satisfaction"
          question={`How satisfied are you with working with ${step.agent.name} on this task?`}
          options={SATISFACTION}
          required
        />
        <Entry label="Anything to add? (optional)">
          <textarea name="comment" rows={2} maxLength={2000} />
        </Entry>
        <Outcome action={submission} />
        <div class="controls">
          <button type="submit" class="primary" disabled={isBusy}>
            Hand in this task
          </button>
        </div>
        <p class="about">You cannot change your files afterwards.</p>
      </form>
    </section>
  );
}

export function CheckNote(): JSX.Element {
  return (
    <p class="about">A program scores this task. Name your files as the task asks, and keep one version of each.</p>
  );
}

interface AreaProps extends StepProps<'task'> {
  uploads: Uploads;
  isBusy: boolean;
  children?: ComponentChildren;
}

function UploadArea({ step, api, follow, uploads, isBusy, children }: AreaProps): JSX.Element {
  const { kind, action, unsent, sending, send, discard } = uploads;
  const drop = (event: DragEvent): void => {
    event.preventDefault();
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!isBusy) action.run(() => send(files));
  };

  return (
    <div class="uploads">
      <FileList
        files={step.uploads.filter((upload) => upload.kind === kind)}
        verb="Remove"
        isBusy={isBusy}
        onPress={({ name }) => action.run(() => follow(api.removeUpload(step.position, { kind, name })))}
      />
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the picker inside does the same without a mouse */}
      <div class="drop" onDragOver={(event) => event.preventDefault()} onDrop={drop}>
        <FilePicker multiple isBusy={isBusy} onPick={(files) => action.run(() => send(files))}>
          {kind === 'log' ? 'Add the log' : 'Add your work'}
        </FilePicker>
        <span role="status">
          {sending ? `Sending ${sending.name} (${fileSize(sending.size)})…` : `Up to ${MOST_MEGABYTES} MB a file.`}
        </span>
      </div>
      <Outcome action={action} />
      {unsent.length > 0 && !isBusy && (
        <>
          <h3>Kept in this browser until it is sent</h3>
          <FileList files={unsent} verb="Discard" isBusy={false} onPress={(file) => action.run(() => discard(file))} />
          <div class="controls">
            <button type="button" onClick={() => action.run(send)}>
              Send again
            </button>
          </div>
        </>
      )}
      {children}
    </div>
  );
}
