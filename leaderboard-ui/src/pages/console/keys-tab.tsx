import type { JSX } from 'preact';
import type { Key } from '../../../../src/client/index.ts';
import { client, type PageProps, storedKey } from '../../api.ts';
import { Field } from '../../components/controls.tsx';
import { Loaded } from '../../components/loaded.tsx';
import { Outcome } from '../../components/notices.tsx';
import { Snippet } from '../../components/snippet.tsx';
import { Table } from '../../components/table.tsx';
import { day } from '../../format.ts';
import { useAction } from '../../use-action.ts';
import { useKept, useKeptForm, useKeptInTab } from '../../use-kept.ts';
import { useLoad } from '../../use-load.ts';

export function KeysTab({ board }: PageProps): JSX.Element {
  const keys = useLoad(() => client.keys(), []);
  const action = useAction(keys.reload);
  const [role, setRole] = useKept<Key['role']>('console key role', 'vendor');
  const kept = useKeptForm('console key form');
  const [made, setMade, forgetMade] = useKeptInTab<(Key & { key: string }) | undefined>('console new key', undefined);
  const isMine = ({ id }: Key): boolean => storedKey()?.startsWith(`csk_${id}_`) === true;

  const create = async ({ vendor, boards, label }: Record<string, string>, form: HTMLFormElement): Promise<string> => {
    forgetMade();
    const key = await client.createKey({
      role,
      vendor,
      boards: boards?.split(/[\s,]+/).filter(Boolean),
      label: label || undefined,
    });
    setMade(key);
    form.reset();
    setRole('vendor');
    return 'Copy the key now. It cannot be shown once this tab is closed.';
  };
  const revoke = (key: Key): void => {
    if (!confirm(`Revoke ${isMine(key) ? 'the key that you are using' : key.id}? This cannot be undone.`)) return;
    action.run(async () => {
      await client.revokeKey(key.id);
      if (key.id === made?.id) forgetMade();
      return `Revoked ${key.id}.`;
    });
  };

  return (
    <>
      <div class="card panel">
        <h2>Make a key</h2>
        <form class="controls" {...kept} onSubmit={action.submit(create)}>
          <Field label="Role">
            <select value={role} onChange={({ currentTarget }) => setRole(currentTarget.value as Key['role'])}>
              <option value="vendor">Vendor</option>
              <option value="operator">Operator</option>
            </select>
          </Field>
          {role === 'vendor' && (
            <>
              <Field label="Vendor name">
                <input name="vendor" required />
              </Field>
              <Field label="Boards (ids)">
                <input name="boards" required defaultValue={board.id} />
              </Field>
            </>
          )}
          <Field label="Label">
            <input name="label" />
          </Field>
          <button type="submit" class="primary" disabled={action.isBusy}>
            Make key
          </button>
        </form>
        <Outcome action={action} />
        {made && <Snippet key={made.id} label={`New key for ${made.vendor ?? 'an operator'}`} text={made.key} />}
      </div>
      <Loaded load={keys}>
        {(rows) => (
          <Table
            label="Keys"
            rows={rows}
            columns={[
              ['Id', (key) => [<code key="id">{key.id}</code>, isMine(key) && <small key="mine">Yours</small>]],
              ['Holder', ({ vendor }) => vendor ?? 'Operator'],
              ['Boards', ({ boards }) => boards?.join(', ') ?? 'All'],
              [
                'Label',
                ({ label, replaces }) => [label, replaces && <small key="replaces">Replaces {replaces}</small>],
              ],
              ['Made', ({ createdAt }) => day(createdAt)],
              [
                'Status',
                (key) =>
                  key.revokedAt ? (
                    `Revoked ${day(key.revokedAt)}`
                  ) : (
                    <button type="button" aria-label={`Revoke ${key.id}`} onClick={() => revoke(key)}>
                      Revoke
                    </button>
                  ),
              ],
            ]}
          />
        )}
      </Loaded>
    </>
  );
}
