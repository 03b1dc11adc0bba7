import type { JSX, RefObject } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { UploadKey } from '../../../../src/study/participation/uploads.ts';
import type { STUDY_LIMITS } from '../../../../src/study/studies/limits.ts';
import { FileList } from '../../components/file-list.tsx';
import { Disclosure, Entry, FilePicker } from '../../components/form.tsx';
import { Outcome } from '../../components/notices.tsx';
import { fileSize } from '../../format.ts';
import { type Action, useAction } from '../../use-action.ts';
import { Options } from './options.tsx';
import type { StepProps } from './step.ts';

/** Checked here too, so that nobody waits for an upload that will be refused. */
const MOST_MEGABYTES: (typeof STUDY_LIMITS)['fileMegabytes'] = 100;
const SATISFACTION = ['Not at all', 'A little', 'Somewhat', 'Quite', 'Very'];
const PASTED_LOG = 'conversation.txt';

export function HandIn(props: StepProps<'task'>): JSX.Element {
  const { step, api, follow } = props;
  const [work, log, submission] = [useAction(), useAction(), useAction()];
  const pasted = useRef<HTMLTextAreaElement>(null);
  const submit = async ({ satisfaction, comment }: Record<string, string>): Promise<string> => {
    const unsaved = pasted.current?.value.trim();
    if (unsaved && !step.uploads.some(({ kind }) => kind === 'log'))
      await follow(api.upload(step.position, { kind: 'log', name: PASTED_LOG }, new Blob([unsaved])));
    return follow(api.submit(step.position, { satisfaction: Number(satisfaction), comment: comment || undefined }));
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
      <Uploads {...props} kind="deliverable" action={work} />

      <h2>The log of your conversation</h2>
      <p class="about">It is kept for research, and does not affect your score. Take out any password first.</p>
      <Uploads {...props} kind="log" action={log} pasted={pasted} />

      <form onSubmit={submission.submit(submit)}>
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
          <button type="submit" class="primary" disabled={[work, log, submission].some(({ isBusy }) => isBusy)}>
            Hand in this task
          </button>
        </div>
        <p class="about">You cannot change your files afterwards.</p>
      </form>
    </section>
  );
}

interface UploadsProps extends StepProps<'task'>, Pick<UploadKey, 'kind'> {
  action: Action;
  /** Offers a box to paste into, in place of a file. */
  pasted?: RefObject<HTMLTextAreaElement | null>;
}

function Uploads({ step, api, follow, kind, action, pasted }: UploadsProps): JSX.Element {
  const [sending, setSending] = useState<File>();
  const add = async (files: File[]): Promise<string> => {
    const faults: string[] = [];
    for (const file of files) {
      setSending(file);
      await send(file).catch((error: Error) => faults.push(`${file.name} was not added. ${error.message}`));
    }
    setSending(undefined);
    if (faults.length > 0) throw new Error(faults.join(' '));
    return '';
  };
  const send = async (file: File): Promise<string> => {
    if (file.size > MOST_MEGABYTES * 2 ** 20) throw new Error(`It is larger than ${MOST_MEGABYTES} MB.`);
    return follow(api.upload(step.position, { kind, name: file.name }, file));
  };
  const savePasted = async ({ text }: Record<string, string>, form: HTMLFormElement): Promise<string> => {
    await add([new File([text], PASTED_LOG)]);
    form.reset();
    return '';
  };
  const drop = (event: DragEvent): void => {
    event.preventDefault();
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!action.isBusy) action.run(() => add(files));
  };

  return (
    <div class="uploads">
      <FileList
        files={step.uploads.filter((upload) => upload.kind === kind)}
        verb="Remove"
        isBusy={action.isBusy}
        onPress={({ name }) => action.run(() => follow(api.removeUpload(step.position, { kind, name })))}
      />
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the picker inside does the same without a mouse */}
      <div class="drop" onDragOver={(event) => event.preventDefault()} onDrop={drop}>
        <FilePicker multiple isBusy={action.isBusy} onPick={(files) => action.run(() => add(files))}>
          {kind === 'log' ? 'Add the log' : 'Add your work'}
        </FilePicker>
        <span role="status">
          {sending ? `Sending ${sending.name} (${fileSize(sending.size)})…` : `Up to ${MOST_MEGABYTES} MB a file.`}
        </span>
      </div>
      <Outcome action={action} />
      {pasted && (
        <Disclosure summary="No log file? Paste the conversation">
          <form onSubmit={action.submit(savePasted)}>
            <Entry label="The whole conversation">
              <textarea name="text" rows={5} required ref={pasted} />
            </Entry>
            <button type="submit" disabled={action.isBusy}>
              Save as the log
            </button>
          </form>
        </Disclosure>
      )}
    </div>
  );
}
