import type { JSX } from 'preact';
import { fileSize } from '../format.ts';
import './file-list.css';

interface Props<File> {
  files: File[];
  /** The label of each file's button. */
  verb: string;
  isBusy: boolean;
  onPress(file: File): void;
}

export function FileList<File extends { name: string; size: number }>(props: Props<File>): JSX.Element | null {
  const { files, verb, isBusy, onPress } = props;
  if (files.length === 0) return null;
  return (
    <ul class="file-list">
      {files.map((file) => (
        <li key={file.name}>
          <span>
            {file.name} <small>{fileSize(file.size)}</small>
          </span>
          <button type="button" disabled={isBusy} aria-label={`${verb} ${file.name}`} onClick={() => onPress(file)}>
            {verb}
          </button>
        </li>
      ))}
    </ul>
  );
}
