import type { JSX } from 'preact';
import type { InvitationLink } from '../../../../../src/client/studies-client.ts';
import type { StudyWorker } from '../../../../../src/study/reports/progress.ts';
import { Entry } from '../../../components/form.tsx';
import { Empty, Loaded } from '../../../components/loaded.tsx';
import { Outcome } from '../../../components/notices.tsx';
import { Pager, pageOf } from '../../../components/pager.tsx';
import { Snippet } from '../../../components/snippet.tsx';
import { Table } from '../../../components/table.tsx';
import { day } from '../../../format.ts';
import { saveFile } from '../../../save-file.ts';
import { useAction } from '../../../use-action.ts';
import { useKept, useKeptForm, useKeptInTab } from '../../../use-kept.ts';
import { useLoad } from '../../../use-load.ts';
import type { StudyProps } from './study-props.ts';

const SHOWN_ONCE = 'Copy the links now. They cannot be shown once this tab is closed.';

type MadeLink = InvitationLink & { isRenewal?: boolean };

export function WorkersView(props: StudyProps): JSX.Element {
  const { study, api, query } = props;
  const keptAs = `console study ${study.definition.id}`;
  const workers = useLoad(() => api.workers(), []);
  const action = useAction(workers.reload);
  const [links, setLinks] = useKeptInTab<MadeLink[]>(`${keptAs} links`, []);
  const [unsent, setUnsent, clearUnsent] = useKept<{ id?: string; reason?: string }>(`${keptAs} exclusion`, {});
  const forgetLink = (id: string): void => setLinks((last) => last.filter((link) => link.id !== id));
  const addLinks = (made: MadeLink[]): void => setLinks((last) => [...made, ...last]);

  const relink = ({ id, name }: StudyWorker): void => {
    if (!confirm(`Make a new link for ${name}? Their old one stops working.`)) return;
    action.run(async () => {
      const link = await api.relink(id);
      forgetLink(id);
      addLinks([{ ...link, isRenewal: true }]);
      return SHOWN_ONCE;
    });
  };
  const exclude = ({ id, name }: StudyWorker): void => {
    const question = `Why exclude ${name}? Their episodes are voided for good. The reason stays private.`;
    const reason = prompt(question, unsent.id === id ? unsent.reason : '');
    if (!reason) return;
    setUnsent({ id, reason });
    action.run(async () => {
      await api.exclude(id, reason);
      clearUnsent();
      return `Excluded ${name}.`;
    });
  };
  const erase = ({ id, name }: StudyWorker): void => {
    if (!confirm(`Erase the name, answers and files of ${name}, and void their episodes? This cannot be undone.`))
      return;
    action.run(async () => {
      await api.withdraw(id);
      forgetLink(id);
      if (unsent.id === id) clearUnsent();
      return 'Erased.';
    });
  };
  const button = (text: string, worker: StudyWorker, act: (worker: StudyWorker) => void): JSX.Element => (
    <button type="button" aria-label={`${text}: ${worker.name}`} onClick={() => act(worker)}>
      {text}
    </button>
  );

  return (
    <>
      <div class="pair">
        <Invitations
          {...props}
          reload={workers.reload}
          links={links.filter(({ isRenewal }) => !isRenewal)}
          onMade={addLinks}
        />
        <OpenLink {...props} />
      </div>
      <Outcome action={action} />
      {links.map(
        ({ name, link, isRenewal }) => isRenewal && <Snippet key={link} label={`New link for ${name}`} text={link} />,
      )}
      <Loaded load={workers}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty>Nobody has been invited or has joined yet.</Empty>
          ) : (
            <>
              <Table
                label="Workers"
                rows={pageOf(rows, query)}
                columns={[
                  [
                    'Worker',
                    ({ name, pseudonym }) => (
                      <>
                        {name} <small class="pseudonym">{pseudonym}</small>
                      </>
                    ),
                  ],
                  [
                    'State',
                    ({ state, exclusion }) => (
                      <>
                        {state} <small>{exclusion}</small>
                      </>
                    ),
                  ],
                  [
                    'Consent',
                    ({ consents }) => consents.slice(-1).map(({ version, at }) => `Version ${version}, ${day(at)}`),
                  ],
                  ['Occupation', ({ occupationTitle }) => occupationTitle],
                  ['Handed in', ({ submitted }) => submitted, 'number'],
                  ['Skipped', ({ skipped }) => skipped, 'number'],
                  [
                    'Actions',
                    (worker) => (
                      <div class="actions">
                        {button('New link', worker, relink)}
                        {worker.state !== 'excluded' && button('Exclude', worker, exclude)}
                        {button('Erase', worker, erase)}
                      </div>
                    ),
                  ],
                ]}
              />
              <Pager query={query} total={rows.length} />
            </>
          )
        }
      </Loaded>
    </>
  );
}

function Invitations({
  study,
  api,
  reload,
  links,
  onMade,
}: StudyProps & { links: InvitationLink[]; onMade(links: InvitationLink[]): void }): JSX.Element {
  const action = useAction(reload);
  const kept = useKeptForm(`console study ${study.definition.id} names`);
  const invite = async ({ names }: Record<string, string>, form: HTMLFormElement): Promise<string> => {
    onMade(await api.invite(names.split('\n').filter((name) => name.trim() !== '')));
    form.reset();
    return SHOWN_ONCE;
  };
  const save = (): void =>
    saveFile(`${study.definition.id}-invitations.txt`, new Blob(links.map(({ name, link }) => `${link}  ${name}\n`)));
  return (
    <form class="card panel" {...kept} onSubmit={action.submit(invite)}>
      <h3>Personal invitations</h3>
      <Entry
        label="Names or email addresses, one a line"
        hint="For your own records and the payment list. You send the links yourself."
      >
        <textarea name="names" rows={3} required />
      </Entry>
      <div class="controls">
        <button type="submit" class="primary" disabled={action.isBusy}>
          Make links
        </button>
        {links.length > 1 && (
          <button type="button" onClick={save}>
            Save them all
          </button>
        )}
      </div>
      <Outcome action={action} />
      {links.map(({ name, link }) => (
        <Snippet key={link} label={`Link for ${name}`} text={link} />
      ))}
    </form>
  );
}

function OpenLink({ study, api, reload }: StudyProps): JSX.Element {
  const action = useAction(reload);
  const [link, setLink] = useKeptInTab(`console study ${study.definition.id} open link`, '');
  const make = (): void => {
    if (study.hasOpenLink && !confirm('The open link that you have given out will stop working. Replace it?')) return;
    action.run(async () => {
      setLink((await api.makeOpenLink()).link);
      return SHOWN_ONCE;
    });
  };
  return (
    <div class="card panel">
      <h3>Open link</h3>
      <p class="about">
        One link for a recruiting site such as Prolific. It enrols each participant id once, and at most{' '}
        {study.definition.cap} workers.
      </p>
      <div class="controls">
        <button type="button" disabled={action.isBusy} onClick={make}>
          {study.hasOpenLink ? 'Replace the open link' : 'Make the open link'}
        </button>
      </div>
      <Outcome action={action} />
      {link && <Snippet key={link} label="Link that asks for an id" text={link} />}
      {link && (
        <Snippet key={`${link} filled`} label="Link for Prolific" text={`${link}&participant={{%PROLIFIC_PID%}}`} />
      )}
    </div>
  );
}
