import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { EpisodeFile } from '../../../../../src/board/episodes/files/read-episodes.ts';
import { ApiError, type BoardClient, CollabSkillClient } from '../../../../../src/client/index.ts';
import type { LookAlike } from '../../../../../src/importing/look-alikes.ts';
import { badRows, Upload } from '../../../../../src/importing/upload.ts';
import { announceBoardsChanged, type PageProps, storedKey } from '../../../api.ts';
import { EpisodeLink } from '../../../components/episode-link.tsx';
import { Figure, Figures, Section } from '../../../components/figures.tsx';
import { FilePicker } from '../../../components/form.tsx';
import { Failure } from '../../../components/loaded.tsx';
import { Outcome } from '../../../components/notices.tsx';
import { count } from '../../../format.ts';
import type { Action } from '../../../use-action.ts';
import { useLoad } from '../../../use-load.ts';
import { BadRows } from './file-rows.tsx';
import { Progress, type Step } from './progress.tsx';

/** What the operator has settled about a file. It is kept, so that an import that was cut short goes on as it began. */
export interface Decisions {
  lookAlikes?: 'recorded' | 'new';
  skipsBadRows?: boolean;
  /** The rows that are left out as recorded already. It is set when the import begins. */
  leftOut?: number[];
}

interface Props extends Pick<PageProps, 'board' | 'query'> {
  file: EpisodeFile;
  /** The import. While it runs, the file and its options must not change. */
  action: Action;
  decisions: Decisions;
  decide(changes: Decisions): void;
  onDone(summary: string[]): Promise<void>;
}

const LOOK_ALIKES_LISTED = 20;

/** Checks a file's episodes against the board, and records them when the operator says so. */
export function SendEpisodes({ board, query, file, action, decisions, decide, onDone }: Props): JSX.Element {
  // Without `siteFetch`: a row's id makes a repeat harmless, so the service need not keep each batch's reply.
  const api = useMemo(() => new CollabSkillClient({ url: '', key: storedKey() }).board(board.id), []);
  const [step, setStep] = useState<Step>({ activity: 'Checking against the board' });
  const [evidence, setEvidence] = useState<File[]>([]);
  const isAllNew = decisions.lookAlikes === 'new';
  const checking = useMemo(() => new AbortController(), [isAllNew]);
  useEffect(() => () => checking.abort(), [checking]);

  const check = useLoad(async () => {
    const upload = new Upload(api, file);
    if (isAllNew) upload.treatAsNew();
    // Once it has begun, the file's own rows on the board would make it look like another file.
    const lookAlikes = isAllNew || decisions.leftOut ? [] : await upload.findLookAlikes();
    const leftOut = decisions.leftOut ?? lookAlikes.filter(({ isDuplicate }) => !isDuplicate).map(({ row }) => row);
    upload.leaveOut(new Set(leftOut));
    const outcome = await upload.check((done) => {
      checking.signal.throwIfAborted();
      setStep({ activity: 'Checking against the board', done, total: upload.size });
    });
    const ids = new Set(file.episodes.map(({ agent }) => agent));
    const owned = (await api.agents()).filter(({ id, vendor }) => vendor && ids.has(id));
    return { upload, lookAlikes, leftOut, outcome, owned };
  }, [isAllNew]);
  if (check.error) return <Failure load={check} />;
  if (!check.data) return <Progress {...step} />;

  const { upload, lookAlikes, leftOut, outcome, owned } = check.data;
  const problems = [...file.problems, ...outcome.problems].sort((a, b) => a.row - b.row);
  const [fresh, bad] = [outcome.counted + outcome.pending, badRows(problems)];
  const cautions = [
    ...file.warnings,
    ...owned.map(({ id, name, vendor }) => `The agent ${id} is “${name}”, registered to ${vendor}.`),
  ];
  const isSettled = (lookAlikes.length === 0 || decisions.lookAlikes) && (bad === 0 || decisions.skipsBadRows);
  const isBusy = action.isBusy || check.isLoading;

  const send = async (): Promise<string> => {
    decide({ leftOut });
    const showProgress = (done: number): void => setStep({ activity: 'Importing', done, total: upload.size });
    showProgress(0);
    const sent = await upload.send(false, showProgress);
    const [known, skipped] = [sent.duplicate + leftOut.length, badRows([...file.problems, ...sent.problems])];
    const expected = new Set(outcome.problems.map(({ row }) => row));
    setStep({ activity: 'Attaching files' });
    const summary = [
      `Imported ${count(sent.counted + sent.pending, 'episode')}.`,
      known > 0 && `${count(known)} ${known === 1 ? 'was' : 'were'} already there.`,
      skipped > 0 && `Left out ${count(skipped, 'bad row')}.`,
      // Someone else has written to the board since the check.
      ...sent.problems.map(({ row, cause }) => !expected.has(row) && `Row ${row} was refused: ${cause}.`),
      ...(file.evidence ? await attach(api, upload, file.evidence, evidence) : []),
    ];
    announceBoardsChanged();
    await onDone(summary.filter((line) => line !== false));
    return '';
  };

  return (
    <>
      <BadRows problems={problems} query={query} />
      <Section title="Import">
        {decisions.leftOut && !action.isBusy && (
          <p class="notice">This import was begun and not finished. Importing again adds only what is missing.</p>
        )}
        <Figures>
          <Figure label="New episodes" value={count(fresh)} />
          <Figure label="Already on the board" value={count(outcome.duplicate + leftOut.length)} />
          <Figure label="Bad rows" value={count(bad)} />
        </Figures>
        {cautions.length > 0 && (
          <ul class="notice caution" aria-label="Cautions">
            {cautions.map((caution) => (
              <li key={caution}>{caution}</li>
            ))}
          </ul>
        )}
        {(lookAlikes.length > 0 || isAllNew) && !decisions.leftOut && (
          <LookAlikes rows={lookAlikes} board={board.id} decisions={decisions} decide={decide} />
        )}
        {file.evidence && (
          <div class="controls">
            <FilePicker isFolder isBusy={isBusy} onPick={setEvidence}>
              Choose the folder of evidence files
            </FilePicker>
            <span class="about">
              {evidence.length > 0 ? `It holds ${count(evidence.length, 'file')}.` : 'Without it, no file is attached.'}
            </span>
          </div>
        )}
        {bad > 0 && (
          <label class="tick">
            <input
              type="checkbox"
              checked={decisions.skipsBadRows === true}
              onChange={({ currentTarget }) => decide({ skipsBadRows: currentTarget.checked })}
            />
            Leave out {count(bad, 'bad row')}
          </label>
        )}
        <div class="controls">
          <button type="button" class="primary" disabled={isBusy || !isSettled} onClick={() => action.run(send)}>
            {fresh > 0 ? `Import ${count(fresh, 'episode')}` : 'Finish'}
          </button>
        </div>
        {isBusy ? (
          <Progress {...step} />
        ) : (
          <p class="about">They go on “{board.title}”. An episode can be voided later, but never deleted.</p>
        )}
        <Outcome action={action} />
      </Section>
    </>
  );
}

function LookAlikes(props: { rows: LookAlike[]; board: string } & Pick<Props, 'decisions' | 'decide'>): JSX.Element {
  const { rows, board, decisions, decide } = props;
  const answer = (lookAlikes: Decisions['lookAlikes'], text: string): JSX.Element => (
    <label>
      <input
        type="radio"
        name="lookAlikes"
        checked={decisions.lookAlikes === lookAlikes}
        onChange={() => decide({ lookAlikes })}
      />
      {text}
    </label>
  );
  return (
    <div class="card panel look-alikes">
      <fieldset>
        <legend>Some rows have no id, and look like episodes that the board has. Which are they?</legend>
        {answer('recorded', 'They are recorded already. Import only the rest.')}
        {answer('new', 'All of this file is new work. Import every row.')}
      </fieldset>
      <ul>
        {rows.slice(0, LOOK_ALIKES_LISTED).map(({ row, number }) => (
          <li key={row}>
            Row {row} looks like{' '}
            {number ? (
              <EpisodeLink number={number} board={board}>
                episode {number}
              </EpisodeLink>
            ) : (
              'an episode on the board'
            )}
            .
          </li>
        ))}
        {rows.length > LOOK_ALIKES_LISTED && <li>So do {count(rows.length - LOOK_ALIKES_LISTED)} more.</li>}
      </ul>
    </div>
  );
}

/** Attaches the files that the rows name, by their paths within the picked folder. Resolves to what it has to report. */
async function attach(
  api: BoardClient,
  upload: Upload,
  named: Map<number, string[]>,
  folder: File[],
): Promise<string[]> {
  const files = new Map(folder.map((file) => [file.webkitRelativePath.replace(/^[^/]*\//, ''), file]));
  const faults: string[] = [];
  let attached = 0;
  for (const [row, { number }] of folder.length > 0 ? upload.recorded : []) {
    for (const path of named.get(row) ?? []) {
      const file = files.get(path.replaceAll('\\', '/').replace(/^\.\//, ''));
      try {
        if (!file) faults.push(`Row ${row}: ${path} is not in the folder.`);
        else if (await api.attachEvidence(number, file.name, file)) attached++;
      } catch (error) {
        if (!(error instanceof ApiError) || error.status >= 500) throw error;
        faults.push(`Row ${row}: ${path} was not attached. ${error.message}`);
      }
    }
  }
  return [`Attached ${count(attached, 'file')}.`, ...faults];
}
