import type { JSX } from 'preact';
import { type FileList, fileAt } from '../../../src/gym/runtime/files.ts';

const MOST_ROWS = 200;

function changeOf(path: string, first: FileList, files: FileList): string {
  const [before, after] = [fileAt(first, path), fileAt(files, path)];
  if (before?.hash === after?.hash) return '';
  return !before ? 'new' : after ? 'changed' : 'deleted';
}

/** A shared folder's files, first those that differ from the `first` ones. A log holds their names and not their bytes. */
export function Files({ first, files }: { first: FileList; files: FileList }): JSX.Element {
  const rows = Object.keys({ ...first, ...files })
    .sort()
    .map((path) => ({ path, change: changeOf(path, first, files), size: fileAt(files, path)?.size }))
    .sort((a, b) => Number(a.change === '') - Number(b.change === ''));
  if (rows.length === 0) return <p class="about">The folder is empty.</p>;
  return (
    <>
      <table>
        <thead>
          <tr>
            <th scope="col">File</th>
            <th scope="col">Bytes</th>
            <th scope="col">Since the start</th>
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, MOST_ROWS).map(({ path, change, size }) => (
            <tr key={path}>
              <td>{path}</td>
              <td>{size?.toLocaleString('en')}</td>
              <td>{change}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > MOST_ROWS && <p class="about">And {rows.length - MOST_ROWS} more.</p>}
    </>
  );
}
