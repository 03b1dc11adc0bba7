import type { JSX } from 'preact';
import { client } from '../../api.ts';
import { Entry } from '../../components/form.tsx';
import { Outcome } from '../../components/notices.tsx';
import { count } from '../../format.ts';
import { saveFile } from '../../save-file.ts';
import { useAction } from '../../use-action.ts';
import { useLoad } from '../../use-load.ts';
import { hasPlatform } from './has-platform.ts';

export function DataTab(): JSX.Element {
  const platform = useLoad(hasPlatform, []);
  return (
    <div class="pair">
      <EraseWorker />
      {platform.data && <Backup />}
    </div>
  );
}

/** What is typed here is not kept, since it names the person who is to be forgotten. */
function EraseWorker(): JSX.Element {
  const action = useAction();
  const erase = async ({ id, vendor }: Record<string, string>, form: HTMLFormElement): Promise<string> => {
    if (!confirm(`Erase the worker “${id}” everywhere? This cannot be undone.`)) return '';
    const { pseudonyms, liveSessions, invitations, studies } = await client.call('POST /api/v1/erasures', {
      body: { id, vendor: vendor || undefined },
    });
    form.reset();
    return `Erased from ${count(pseudonyms.length, 'board')}, ${count(studies, 'study', 'studies')}, ${count(liveSessions, 'live session')} and ${count(invitations, 'invitation')}.`;
  };
  return (
    <form class="card panel" onSubmit={action.submit(erase)}>
      <h2>Erase a worker</h2>
      <p class="about">
        This removes a person’s id, files and logs from every board, study and live session. Their scores stay, under a
        pseudonym that no longer leads to them.
      </p>
      <Entry label="Worker’s id" hint="As it was posted or uploaded, not the pseudonym.">
        <input name="id" required autocomplete="off" />
      </Entry>
      <Entry label="Vendor" hint="Only if a vendor posted the worker’s episodes.">
        <input name="vendor" />
      </Entry>
      <div class="controls">
        <button type="submit" disabled={action.isBusy}>
          Erase
        </button>
      </div>
      <Outcome action={action} />
    </form>
  );
}

function Backup(): JSX.Element {
  const action = useAction();
  const download = async (): Promise<string> => {
    saveFile(`collabskill-${new Date().toISOString().slice(0, 10)}.db`, await (await client.backup()).blob());
    return 'The backup is downloaded.';
  };
  return (
    <div class="card panel">
      <h2>Back up</h2>
      <p class="about">
        A site that runs on SQLite can give you a copy of its whole database while it goes on serving. The copy holds
        workers’ identities and files, so keep it private.
      </p>
      <div class="controls">
        <button type="button" disabled={action.isBusy} onClick={() => action.run(download)}>
          Download a backup
        </button>
      </div>
      <Outcome action={action} />
    </div>
  );
}
