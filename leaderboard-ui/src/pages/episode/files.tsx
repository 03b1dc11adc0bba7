import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { ApiError } from '../../../../src/client/index.ts';
import type { Audience } from '../../../../src/evidence/store.ts';
import type { EvidenceAnswer } from '../../../../src/evidence/visibility.ts';
import type { PageProps } from '../../api.ts';
import { Section } from '../../components/figures.tsx';
import { FileList } from '../../components/file-list.tsx';
import { FilePicker } from '../../components/form.tsx';
import { Empty } from '../../components/loaded.tsx';
import { Outcome } from '../../components/notices.tsx';
import { explain } from '../../errors.ts';
import { count, fileSize } from '../../format.ts';
import { saveFile } from '../../save-file.ts';
import { useAction } from '../../use-action.ts';
import { useKeptFiles } from '../../use-kept.ts';
import { AUDIENCE_NAMES, audienceNow, CONSENT_NOTES } from './evidence-words.ts';
import { FileView } from './transcripts.tsx';

interface Props extends Pick<PageProps, 'board' | 'api'> {
  evidence: EvidenceAnswer;
  isPending: boolean;
  reload(): void;
}

type EvidenceFile = EvidenceAnswer['files'][number];

const KINDS = { transcript: 'Transcript', deliverable: 'Deliverable', marks: 'Marks and notes' };
const DOCUMENT = /\.(docx?|xls[xm]?|pptx?|od[tsp]|pdf|png|jpe?g|gif|zip)$/i;

function audienceOf({ kind, shownTo: chosen }: EvidenceFile, consent: EvidenceAnswer['consent']): string | undefined {
  if (!chosen) return undefined;
  const shownTo = audienceNow(chosen, consent);
  if (kind === 'marks') return `Points shown to: ${AUDIENCE_NAMES[shownTo === 'public' ? shownTo : 'vendor']}`;
  return `Shown to: ${AUDIENCE_NAMES[shownTo]}`;
}

function FileName({ file, consent }: { file: EvidenceFile } & Pick<EvidenceAnswer, 'consent'>): JSX.Element {
  const { name, kind, size, attachedBy } = file;
  const facts = [KINDS[kind], fileSize(size), attachedBy && `From ${attachedBy}`, audienceOf(file, consent)];
  return (
    <span class="file-name">
      {name}
      <small>{facts.filter(Boolean).join(' · ')}</small>
    </span>
  );
}

export function Files(props: Props): JSX.Element {
  const { api, evidence, isPending, reload } = props;
  const { episode, role, files, withheld, canAttach } = evidence;
  const action = useAction();
  const [opened, open] = useState<string>();
  const [unticked, setUnticked] = useState<string[]>([]);
  const isOperator = role === 'operator';

  const download = (name: string, copy = false): Promise<void> =>
    action.run(async () => {
      saveFile(name.replace(/.*\//, ''), await (await api.downloadEvidence(episode, name, { copy })).blob());
      return '';
    });
  const remove = (name: string): unknown =>
    confirm(`Delete ${name} from this episode?`) &&
    action.run(() =>
      api
        .removeEvidence(episode, name)
        .then(reload)
        .then(() => `Deleted ${name}.`),
    );
  const button = (verb: string, name: string, press: () => unknown): JSX.Element => (
    <button type="button" disabled={action.isBusy} aria-label={`${verb} ${name}`} onClick={press}>
      {verb}
    </button>
  );
  const tick = (file: EvidenceFile): JSX.Element => (
    <label class="tick">
      <input
        type="checkbox"
        checked={!unticked.includes(file.name)}
        onChange={({ currentTarget: { checked } }) =>
          setUnticked((last) => (checked ? last.filter((name) => name !== file.name) : [...last, file.name]))
        }
      />
      <FileName file={file} consent={evidence.consent} />
    </label>
  );

  return (
    <Section
      title="Files"
      about={files.some(({ isCopy }) => isCopy) && 'These are copies, with private parts removed.'}
    >
      {files.length + withheld === 0 && <Empty>This episode has no files.</Empty>}
      {files.length > 0 && (
        <ul class="card file-list">
          {files.map((file) => {
            const { name, kind, isCopy } = file;
            return (
              <li key={name}>
                {isOperator ? tick(file) : <FileName file={file} />}
                <div class="controls">
                  {kind !== 'transcript' && !DOCUMENT.test(name) && button('Read', name, () => open(name))}
                  {button('Download', name, () => download(name))}
                  {isOperator && kind !== 'marks' && button('Check copy', name, () => download(name, true))}
                  {(isOperator || (canAttach && isPending && !isCopy)) && button('Delete', name, () => remove(name))}
                </div>
              </li>
            );
          })}
        </ul>
      )}
      {withheld > 0 && (
        <p class="notice">
          {count(withheld, 'file is', 'files are')} not shown to you. That takes the operator’s release, and for a
          person’s work their consent.
        </p>
      )}
      <Outcome action={action} />
      {opened !== undefined && files.some(({ name }) => name === opened) && (
        <>
          <h3>{opened}</h3>
          <FileView key={opened} api={api} number={episode} name={opened} />
        </>
      )}
      {canAttach && <Attach {...props} />}
      {isOperator && files.length > 0 && (
        <Release {...props} names={files.map(({ name }) => name).filter((name) => !unticked.includes(name))} />
      )}
    </Section>
  );
}

/** Picked files stay in the browser until the service has them. Any that an earlier visit left are sent at once. */
function Attach({ board, api, evidence: { episode }, reload }: Props): JSX.Element {
  const action = useAction();
  const [unsent, setUnsent] = useKeptFiles(`console evidence ${board.id} ${episode}`);
  const forget = (file: File): Promise<void> => setUnsent((last) => last.filter((other) => other !== file));
  const send = async (picked: File[] = []): Promise<string> => {
    let queue: File[] = [];
    await setUnsent((last) => {
      queue = [...last, ...picked];
      return queue;
    });
    const faults: string[] = [];
    for (const file of queue) {
      try {
        await api.attachEvidence(episode, file.name, file);
        await forget(file);
      } catch (error) {
        const isUnfit = error instanceof ApiError && [400, 409, 413, 422].includes(error.status);
        if (isUnfit) await forget(file);
        faults.push(`${file.name} ${isUnfit ? 'was not attached' : 'is not sent yet'}. ${explain(error)}`);
      }
    }
    reload();
    if (faults.length > 0) throw new Error(faults.join(' '));
    return `Attached ${count(queue.length, 'file')}.`;
  };
  useEffect(() => void (unsent?.length && !action.isBusy && action.run(send)), [unsent === undefined]);
  const waiting = action.isBusy ? [] : (unsent ?? []);
  return (
    <>
      <div class="controls">
        <FilePicker multiple isBusy={action.isBusy} onPick={(picked) => action.run(() => send(picked))}>
          Attach files
        </FilePicker>
        {waiting.length > 0 && (
          <button type="button" onClick={() => action.run(send)}>
            Send again
          </button>
        )}
      </div>
      <FileList files={waiting} verb="Discard" isBusy={action.isBusy} onPress={forget} />
      <Outcome action={action} />
    </>
  );
}

function Release({ api, evidence, reload, names }: Props & { names: string[] }): JSX.Element {
  const { episode, consent = 'unknown', revision } = evidence;
  const action = useAction();
  const [hasAgreed, setHasAgreed] = useState(false);
  const mayShow = consent === 'unknown' ? hasAgreed : consent !== 'not-given';
  const show = (shownTo: Audience, done: string): Promise<void> =>
    action.run(async () => {
      const showing = { shownTo, files: names, workerAgreed: hasAgreed || undefined, basedOn: revision };
      const { uncleaned } = await api.showEvidence(episode, showing).finally(reload);
      return [done, ...uncleaned.map((name) => `${name} is not shown, since no clean copy can be made.`)].join(' ');
    });
  const isIdle = !action.isBusy && names.length > 0;
  return (
    <div class="card panel">
      <h3>Who sees the ticked files</h3>
      <p>{CONSENT_NOTES[consent].sentence}</p>
      <p class="about">
        Others get a copy without home paths, documents’ authors or the task’s secrets. Names in the text and in a
        file’s name stay, so check the copy first. Of the marks, they get only the points by category.
      </p>
      {consent === 'unknown' && (
        <label class="tick">
          <input
            type="checkbox"
            checked={hasAgreed}
            onChange={({ currentTarget }) => setHasAgreed(currentTarget.checked)}
          />
          The worker has agreed that these files may be shown.
        </label>
      )}
      <div class="controls">
        <button
          type="button"
          class="primary"
          disabled={!isIdle || !mayShow}
          onClick={() => show('vendor', 'Released.')}
        >
          Release to the vendor
        </button>
        <button
          type="button"
          disabled={!isIdle || !mayShow}
          onClick={() => confirm('Show these files to everyone who can see the board?') && show('public', 'Published.')}
        >
          Publish
        </button>
        <button type="button" disabled={!isIdle} onClick={() => show('operator', 'Hidden.')}>
          Hide
        </button>
      </div>
      <Outcome action={action} />
    </div>
  );
}
