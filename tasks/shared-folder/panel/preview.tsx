import Papa from 'papaparse';
import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { Empty, Loaded } from '../../../leaderboard-ui/src/components/loaded.tsx';
import { Markdown } from '../../../leaderboard-ui/src/components/markdown.tsx';
import { Scroller } from '../../../leaderboard-ui/src/components/table.tsx';
import { count } from '../../../leaderboard-ui/src/format.ts';
import type { Connection } from '../../../leaderboard-ui/src/pages/live/connection.ts';
import { Difference } from '../../../leaderboard-ui/src/pages/live/difference.tsx';
import { useLoad } from '../../../leaderboard-ui/src/use-load.ts';
import { Picture } from '../../../leaderboard-ui/src/viewer/picture.tsx';
import { textOf } from '../../../src/gym/folder/protocol.ts';
import type { FileDifference, FileEntry } from '../../../src/gym/runtime/files.ts';
import type { FilePreview } from '../../../src/live/schema.ts';

/* Files are untrusted. All is drawn as text or on a canvas, so HTML, SVG and PDF never reach the browser as themselves. */

const [ROWS, COLUMNS, CHARACTERS] = [200, 40, 200_000];
const LARGEST_SHOWN = 20 * 2 ** 20;

const KINDS = {
  workbook: /\.xls[xm]$/i,
  document: /\.(docx|pptx|pdf)$/i,
  picture: /\.(png|jpe?g|gif|webp|bmp|avif)$/i,
  table: /\.[ct]sv$/i,
  markdown: /\.(md|markdown)$/i,
};

export type Kind = keyof typeof KINDS | 'other';

export const kindOf = (path: string): Kind =>
  (Object.keys(KINDS) as (keyof typeof KINDS)[]).find((kind) => KINDS[kind].test(path)) ?? 'other';

const isOffice = (path: string): boolean => ['workbook', 'document'].includes(kindOf(path));

interface Props {
  connection: Connection;
  path: string;
  file: FileEntry;
}

/** Excel also saves text as UTF-16 or in Windows' own encoding. */
function decoded(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder('utf-16le').decode(bytes);
  return textOf(bytes) ?? (bytes.includes(0) ? undefined : new TextDecoder('windows-1252').decode(bytes));
}

/** Null for a file that has no text, or too much. */
async function readText({ connection: { client }, path, file: { hash, size } }: Props): Promise<string | null> {
  if (isOffice(path)) return client.preview(hash, { name: path }).then(({ text, problem }) => (problem ? null : text));
  if (size > LARGEST_SHOWN || kindOf(path) === 'picture') return null;
  return decoded(new Uint8Array(await (await client.download(hash)).arrayBuffer())) ?? null;
}

const NOT_SHOWN = 'This file cannot be shown here. Download it to open it.';

export function Preview(props: Props & { asPages: boolean }): JSX.Element {
  const { path, file } = props;
  if (isOffice(path)) return <DocumentPreview key={`${file.hash} ${props.asPages}`} {...props} />;
  if (file.size > LARGEST_SHOWN) return <Empty>{NOT_SHOWN}</Empty>;
  return kindOf(path) === 'picture' ? <PicturePreview {...props} /> : <StoredText {...props} />;
}

function StoredText(props: Props): JSX.Element {
  const text = useLoad(() => readText(props), [props.file.hash]);
  return (
    <Loaded load={text}>
      {(read) => (read === null ? <Empty>{NOT_SHOWN}</Empty> : <TextPreview path={props.path} text={read} />)}
    </Loaded>
  );
}

function PicturePreview({ connection, path, file: { hash } }: Props): JSX.Element {
  const image = useLoad(() => connection.client.download(hash), [hash]);
  return <Loaded load={image}>{(blob) => <Picture image={blob} label={path} />}</Loaded>;
}

export function TextPreview({ path, text }: { path: string; text: string }): JSX.Element {
  const kind = kindOf(path);
  if (kind === 'table') return <DelimitedTable path={path} text={text} />;
  const shown = text.slice(0, CHARACTERS);
  return (
    <>
      {kind === 'markdown' ? <Markdown text={shown} /> : <pre class="file-text">{shown}</pre>}
      {shown !== text && <small>Only the start is shown. Download it for the rest.</small>}
    </>
  );
}

function DelimitedTable({ path, text }: { path: string; text: string }): JSX.Element {
  const sheet = useMemo(() => {
    const { data } = Papa.parse<string[]>(text.replace(/^sep=.\r?\n/, ''), { skipEmptyLines: true });
    const width = data.reduce((most, row) => Math.max(most, row.length), 0);
    const rows = data.slice(0, ROWS).map((row) => row.slice(0, COLUMNS).map((cell) => ({ text: cell })));
    return { name: path, height: data.length, width, rows };
  }, [text]);
  return <Sheet {...sheet} />;
}

const letterOf = (column: number): string =>
  (column < 26 ? '' : letterOf(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));

function Sheet({ name, height, width, rows }: FilePreview['sheets'][number]): JSX.Element {
  if (height === 0) return <Empty>It is empty.</Empty>;
  const columns = [...Array(Math.min(width, COLUMNS)).keys()];
  return (
    <div class="sheet">
      <Scroller label={`Cells of ${name}`}>
        <table>
          <thead>
            <tr>
              <td />
              {columns.map((column) => (
                <th scope="col">{letterOf(column)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, at) => (
              <tr>
                <th scope="row">{at + 1}</th>
                {columns.map((column) => {
                  const { text = '', formula } = row[column] ?? {};
                  return (
                    <td title={formula} class={/^[-−($€£]*\d[\d,. ]*[%)]?$/.test(text) ? 'figure' : undefined}>
                      {text}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {(rows.length < height || columns.length < width) && (
        <small>
          Showing {rows.length} of {count(height, 'row')} and {columns.length} of {count(width, 'column')}. Download it
          for the rest.
        </small>
      )}
    </div>
  );
}

function DocumentPreview({ connection, path, file, asPages }: Props & { asPages: boolean }): JSX.Element {
  const [leaving] = useState(() => new AbortController());
  useEffect(() => () => leaving.abort(), []);
  const preview = useLoad(
    () => connection.client.preview(file.hash, { name: path, pages: asPages }, leaving.signal),
    [],
  );
  return (
    <Loaded load={preview} waiting={asPages ? 'Laying out its pages…' : 'Reading it…'}>
      {({ problem, pages, pageCount = 0, sheets, text, isCut }) => {
        if (problem) return <Empty>{problem} Download it to open it.</Empty>;
        if (pages.length > 0)
          return (
            <div class="pages">
              {pages.map((page, at) => (
                <Picture image={page} label={`Page ${at + 1} of ${path}`} />
              ))}
              {pages.length < pageCount && (
                <small>
                  Showing {pages.length} of {pageCount} pages. Download it for the rest.
                </small>
              )}
            </div>
          );
        return (
          <>
            {asPages && <p class="notice">This server cannot picture its pages, so here is its content.</p>}
            {sheets.map((sheet) => (
              <>
                <h3>{sheet.name}</h3>
                <Sheet {...sheet} />
              </>
            ))}
            {sheets.length === 0 && <pre class="file-text">{text}</pre>}
            {sheets.length === 0 && isCut && <small>Only the start is shown. Download it for the rest.</small>}
          </>
        );
      }}
    </Loaded>
  );
}

/** Two versions of a file. Documents are compared by their text. */
export function FileDiff({
  connection,
  path,
  before,
  after,
}: FileDifference & { connection: Connection }): JSX.Element {
  const texts = useLoad(
    () => Promise.all([before, after].map((file) => (file ? readText({ connection, path, file }) : ''))),
    [before?.hash, after?.hash],
  );
  return (
    <Loaded load={texts}>
      {([old, now]) => {
        if (old === null || now === null)
          return after ? (
            <Preview connection={connection} path={path} file={after} asPages={false} />
          ) : (
            <Empty>It is deleted.</Empty>
          );
        const [from, to] = [old, now].map((text) =>
          text.slice(0, CHARACTERS).replaceAll('\r\n', '\n').replace(/\n$/, ''),
        );
        if (from === to)
          return <Empty>The text that can be compared here is the same. Download both to see more.</Empty>;
        return (
          <>
            <Difference label={`Changes to ${path}`} before={from} after={to} />
            {Math.max(old.length, now.length) >= CHARACTERS && <small>Only their starts are compared.</small>}
          </>
        );
      }}
    </Loaded>
  );
}
