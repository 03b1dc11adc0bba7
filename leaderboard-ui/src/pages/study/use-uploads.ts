import { useEffect, useState } from 'preact/hooks';
import { ApiError } from '../../../../src/client/index.ts';
import type { UploadKey } from '../../../../src/study/participation/uploads.ts';
import type { STUDY_LIMITS } from '../../../../src/study/studies/limits.ts';
import { explain } from '../../errors.ts';
import { type Action, useAction } from '../../use-action.ts';
import { useKeptFiles } from '../../use-kept.ts';
import { type StepProps, taskKey } from './step.ts';

/** Checked here too, so that nobody waits for an upload that will be refused. */
export const MOST_MEGABYTES: (typeof STUDY_LIMITS)['fileMegabytes'] = 100;

export interface Uploads {
  kind: UploadKey['kind'];
  action: Action;
  /** Picked, and kept in the browser until the service has them. */
  unsent: File[];
  sending?: File;
  /** Sends these after any that are unsent. It rejects unless all have landed. */
  send(picked?: File[]): Promise<string>;
  discard(file: File): Promise<string>;
}

const isUnfit = (error: unknown): boolean => error instanceof ApiError && [413, 422].includes(error.status);

/** The files of one kind for the open task. Any that an earlier visit left unsent are sent at once. */
export function useUploads(props: StepProps<'task'>, kind: UploadKey['kind']): Uploads {
  const { step, api, follow } = props;
  const action = useAction();
  const [unsent, setUnsent] = useKeptFiles(`${taskKey(props)}${kind}`);
  const [sending, setSending] = useState<File>();
  const forget = (file: File): Promise<void> => setUnsent((last) => last.filter((other) => other !== file));

  /** Resolves to the names of this kind that the service then holds. */
  const upload = async (file: File): Promise<string[]> => {
    const request = api.upload(step.position, { kind, name: file.name }, file);
    await follow(request);
    const after = (await request).step;
    return after.kind === 'task' ? namesIn(after, kind) : [];
  };

  const send = async (picked: File[] = []): Promise<string> => {
    const tooLarge = picked.filter(({ size }) => size > MOST_MEGABYTES * 2 ** 20);
    const faults = tooLarge.map(({ name }) => `${name} was not added. It is larger than ${MOST_MEGABYTES} MB.`);
    const notes: string[] = [];
    let queue: File[] = [];
    await setUnsent((last) => {
      queue = [...last, ...picked.filter((file) => !tooLarge.includes(file))];
      return queue;
    });

    let held = namesIn(step, kind);
    for (const file of queue) {
      setSending(file);
      try {
        const names = await upload(file);
        const added = names.find((name) => !held.includes(name));
        if (added && held.some((name) => name.toLowerCase() === file.name.toLowerCase()))
          notes.push(
            `You already had ${file.name}, so this one is kept as ${added}. Remove either if it is not wanted.`,
          );
        held = names;
        await forget(file);
      } catch (error) {
        faults.push(`${file.name} ${isUnfit(error) ? 'was not added' : 'is not sent yet'}. ${explain(error)}`);
        // The rest wait behind it, since files of one name are numbered in the order that they arrive.
        if (!isUnfit(error)) break;
        await forget(file);
      }
    }
    setSending(undefined);
    if (faults.length > 0) throw new Error([...faults, ...notes].join(' '));
    return notes.join(' ');
  };

  // It may have landed with only its reply lost, and the list must then show it.
  const discard = (file: File): Promise<string> => follow(api.journey()).then(() => forget(file).then(() => ''));

  useEffect(() => void (unsent?.length && !action.isBusy && action.run(send)), [unsent === undefined]);
  return { kind, action, unsent: unsent ?? [], sending, send, discard };
}

const namesIn = ({ uploads }: StepProps<'task'>['step'], kind: UploadKey['kind']): string[] =>
  uploads.filter((upload) => upload.kind === kind).map(({ name }) => name);
