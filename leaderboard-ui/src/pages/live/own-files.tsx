import type { JSX } from 'preact';
import { SeatClient } from '../../../../src/client/index.ts';
import { fileNameFault } from '../../../../src/live/file-name.ts';
import { LIVE_LIMITS } from '../../../../src/live/limits.ts';
import type { StartedSession } from '../../../../src/live/schema.ts';
import { Field } from '../../components/controls.tsx';
import { Outcome } from '../../components/notices.tsx';
import { siteFetch } from '../../site-fetch.ts';
import { useAction } from '../../use-action.ts';

/** Composed, as a keyboard types it in a cell. A Mac may store a letter and its accent apart. */
const nameOf = ({ name }: File): string => name.normalize();

/** As it is picked, so that a wrong file does not use up an invitation. */
function faultOf(file: File, others: File[]): string | undefined {
  // Some disks take names that differ only in case for one.
  if (others.some((other) => nameOf(other).toLowerCase() === nameOf(file).toLowerCase()))
    return 'is the name of a file that you have chosen. Remove that one, or rename this one';
  if (others.length >= LIVE_LIMITS.files)
    return `is left out, since a session takes ${LIVE_LIMITS.files} files at most`;
  if (file.size === 0) return 'is empty';
  if (file.size > LIVE_LIMITS.fileBytes) return `is larger than ${LIVE_LIMITS.fileBytes / 2 ** 20} MB`;
  return fileNameFault(nameOf(file));
}

/** It is safe to repeat, until the session begins. */
export async function uploadFiles({ person }: StartedSession, files: File[]): Promise<void> {
  const seat = new SeatClient(`/live${new URL(String(person)).hash}`, { fetch: siteFetch });
  for (const file of files) await seat.addFile(nameOf(file), file);
}

interface Props {
  files: File[];
  setFiles(files: File[]): Promise<void>;
}

export function OwnFiles({ files, setFiles }: Props): JSX.Element {
  const action = useAction();
  async function add(input: HTMLInputElement): Promise<string> {
    const [chosen, faults] = [[...files], [] as string[]];
    for (const file of input.files ?? []) {
      const fault = faultOf(file, chosen);
      if (fault) faults.push(`${file.name} ${fault}.`);
      else chosen.push(file);
    }
    await setFiles(chosen);
    input.value = '';
    if (faults.length > 0) throw new Error(faults.join(' '));
    return '';
  }
  return (
    <div class="own-files">
      <Field label="Your CSV files">
        <input
          name="files"
          type="file"
          accept=".csv,.tsv,.txt"
          multiple
          onChange={({ currentTarget }) => action.run(() => add(currentTarget))}
        />
      </Field>
      <ul aria-label="Chosen files">
        {files.map((file) => (
          <li key={file.name}>
            {file.name}
            <button
              type="button"
              aria-label={`Remove ${file.name}`}
              onClick={() => setFiles(files.filter((other) => other !== file))}
            >
              Remove
            </button>
          </li>
        ))}
      </ul>
      <Outcome action={action} />
    </div>
  );
}
