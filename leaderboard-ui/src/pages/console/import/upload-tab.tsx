import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import sampleUrl from '../../../../../examples/synthetic-episodes.csv?url';
import { client, type PageProps } from '../../../api.ts';
import { FilePicker } from '../../../components/form.tsx';
import { Failure } from '../../../components/loaded.tsx';
import { Outcome } from '../../../components/notices.tsx';
import { fileSize } from '../../../format.ts';
import { readKept, writeKept, writeKeptFiles } from '../../../kept.ts';
import { href, setQuery } from '../../../location.ts';
import { siteFetch } from '../../../site-fetch.ts';
import { type Action, useAction } from '../../../use-action.ts';
import { useKept, useKeptFiles } from '../../../use-kept.ts';
import { useLoad } from '../../../use-load.ts';
import { type FileChoices, FileOptions, readOptionsOf } from './file-options.tsx';
import { FirstCells, FirstEpisodes } from './file-rows.tsx';
import { Progress } from './progress.tsx';
import { runJob } from './run-job.ts';
import { type Decisions, SendEpisodes } from './send-episodes.tsx';

const SAMPLE_NAME = 'synthetic-episodes.csv';
const SAMPLE_BOARD = { id: 'sample', title: 'Sample board', kind: 'demo', visibility: 'private' } as const;
const SUMMARY_LINES = 50;
/** Marks out of 5, 7, 10 or 20 are valid scores out of 100 too. */
const LOW_SCORE = 20;

const keptAs = (board: string): string => `console upload ${board}`;
const choicesKeptAs = (board: string, header: string[]): string => `${keptAs(board)} ${JSON.stringify(header)}`;
const versionOf = ({ name, size, lastModified }: File): string => JSON.stringify([name, size, lastModified]);

const hasOnlyLowScores = (episodes: { score: number }[]): boolean =>
  episodes.length > 0 && episodes.every(({ score }) => score <= LOW_SCORE);

interface Work {
  choices?: FileChoices;
  decisions?: Decisions;
}

export function UploadTab({ board, query }: PageProps): JSX.Element | null {
  const [files, setFiles] = useKeptFiles(keptAs(board.id));
  const [work, setWork, clearWork] = useKept<Work>(keptAs(board.id), {});
  const [summary, setSummary] = useState<string[]>([]);
  const [picks, setPicks] = useState(0);
  const [sample, importing] = [useAction(), useAction()];
  if (!files) return null;
  const [file] = files;

  const pick = async (picked: File[], done: string[] = []): Promise<void> => {
    const [next] = picked;
    // The same file goes on where it stopped, and a mended one is read as before.
    if (!file || next?.name !== file.name) clearWork();
    else if (versionOf(next) !== versionOf(file)) setWork(({ choices }) => ({ choices }));
    await setFiles(picked);
    setSummary(done);
    setPicks((last) => last + 1);
    if (query.page) setQuery({});
  };
  const trySample = async (): Promise<string> => {
    const picked = [new File([await (await siteFetch(sampleUrl, {})).blob()], SAMPLE_NAME)];
    if (board.id === SAMPLE_BOARD.id) await pick(picked);
    else await openOnSampleBoard(picked);
    return '';
  };

  return (
    <>
      <div role="status">
        {summary.length > 0 && (
          <ul class="notice">
            {summary.slice(0, SUMMARY_LINES).map((line) => (
              <li key={line}>{line}</li>
            ))}
            {summary.length > SUMMARY_LINES && <li>There are {summary.length - SUMMARY_LINES} more like these.</li>}
            <li class="links">
              <a href={href('/', { board: board.id })}>See the leaderboard</a>
              <a href={href('/console', { tab: 'start' })}>What to do next</a>
            </li>
          </ul>
        )}
      </div>
      <div class="card panel">
        <h2>Upload episodes</h2>
        <p class="about">
          {file ? (
            <span class="typed">
              <strong>{file.name}</strong>, {fileSize(file.size)}.
            </span>
          ) : (
            'Choose a file with one row for each episode: its agent, its worker and its score. It may be CSV, TSV, JSON or xlsx, or an export from Qualtrics or MTurk.'
          )}{' '}
          Nothing is recorded until you have seen the preview and pressed Import.
        </p>
        <div class="controls">
          <FilePicker isPrimary={!file} isBusy={importing.isBusy} onPick={pick}>
            {file ? 'Choose another file' : 'Choose a file'}
          </FilePicker>
          {file ? (
            <button type="button" disabled={importing.isBusy} onClick={() => pick([])}>
              Cancel
            </button>
          ) : (
            <button type="button" disabled={sample.isBusy} onClick={() => sample.run(trySample)}>
              Try a sample file
            </button>
          )}
        </div>
        {!file && (
          <p class="about">
            The{' '}
            <a href={sampleUrl} download={SAMPLE_NAME}>
              sample file
            </a>{' '}
            is synthetic, so you try it on a private board of its own.
          </p>
        )}
        <Outcome action={sample} />
      </div>
      {file && (
        <FilePreview
          key={picks}
          board={board}
          query={query}
          file={file}
          action={importing}
          work={work}
          setWork={setWork}
          onDone={(done) => pick([], done)}
        />
      )}
    </>
  );
}

/** A ledger keeps every episode, so made-up ones must not go on a real board. */
async function openOnSampleBoard(picked: File[]): Promise<void> {
  const existing = (await client.boards()).find(({ id }) => id === SAMPLE_BOARD.id);
  if (existing && existing.kind !== SAMPLE_BOARD.kind)
    throw new Error('Your board “sample” is not a demo board, so the sample file cannot go on it.');
  if (!existing) await client.createBoard(SAMPLE_BOARD);
  writeKept(keptAs(SAMPLE_BOARD.id), undefined);
  await writeKeptFiles(keptAs(SAMPLE_BOARD.id), picked);
  location.assign(href('/console', { board: SAMPLE_BOARD.id, tab: 'upload' }));
}

interface PreviewProps extends Pick<PageProps, 'board' | 'query'> {
  file: File;
  action: Action;
  work: Work;
  setWork(next: (last: Work) => Work): void;
  onDone(summary: string[]): Promise<void>;
}

function FilePreview({ board, query, file, action, work, setWork, onDone }: PreviewProps): JSX.Element {
  const { choices = {}, decisions = {} } = work;
  const options = readOptionsOf(choices);
  const preview = useLoad(() => runJob('previewEpisodes', { ...options, file }), [options]);
  const { layout, file: read, problem } = preview.data ?? {};
  // A row without an id is known by its content, so the same file read in another way would count twice.
  useLayoutEffect(() => {
    const earlier = layout && !work.choices && readKept<FileChoices>(choicesKeptAs(board.id, layout.header));
    if (earlier) setWork(() => ({ choices: earlier }));
  }, [layout]);
  const finish = (summary: string[]): Promise<void> => {
    if (layout && work.choices) writeKept(choicesKeptAs(board.id, layout.header), { ...choices, sheet: undefined });
    return onDone(summary);
  };
  const choose = (next: FileChoices): void => {
    setWork(() => ({ choices: next }));
    if (query.page) setQuery({});
  };
  const decide = (changes: Decisions): void =>
    setWork((last) => ({ ...last, decisions: { ...last.decisions, ...changes } }));

  const result = (): JSX.Element => {
    if (preview.error) return <Failure load={preview} />;
    if (preview.isLoading) return <Progress activity="Reading the file" />;
    const isFlat = options.scale && options.scale[0] === options.scale[1];
    if (isFlat || !read)
      return (
        <>
          <p class="notice error typed" role="alert">
            {isFlat ? 'The worst and the best score must differ.' : problem}
          </p>
          {layout && <FirstCells {...layout} />}
        </>
      );
    return (
      <>
        {!options.scale && hasOnlyLowScores(read.episodes) && (
          <p class="notice caution">
            No score is above {LOW_SCORE}. If the scores are not out of 100, enter the worst and the best score.
          </p>
        )}
        <FirstEpisodes {...read} />
        <SendEpisodes
          board={board}
          query={query}
          file={read}
          action={action}
          decisions={decisions}
          decide={decide}
          onDone={finish}
        />
      </>
    );
  };
  return (
    <>
      {layout && <FileOptions layout={layout} choices={choices} isBusy={action.isBusy} onChange={choose} />}
      {result()}
    </>
  );
}
