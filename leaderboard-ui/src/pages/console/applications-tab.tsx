import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Application, Board } from '../../../../src/client/index.ts';
import { client, type PageProps } from '../../api.ts';
import { Field } from '../../components/controls.tsx';
import { Section } from '../../components/figures.tsx';
import { Discard, Entry } from '../../components/form.tsx';
import { Empty, Loaded } from '../../components/loaded.tsx';
import { Outcome } from '../../components/notices.tsx';
import { Pager, pageOf } from '../../components/pager.tsx';
import { Table } from '../../components/table.tsx';
import { day } from '../../format.ts';
import { href } from '../../location.ts';
import { useAction } from '../../use-action.ts';
import { useEdit } from '../../use-edit.ts';
import { forgetKept, useKeptForm } from '../../use-kept.ts';
import { useLoad } from '../../use-load.ts';

const STATUSES: Record<Application['status'], string> = {
  pending: 'Pending',
  approved: 'Approved, key not used yet',
  joined: 'Joined',
  rejected: 'Rejected',
  revoked: 'Key revoked',
};

export function ApplicationsTab({ board, api, query }: PageProps): JSX.Element {
  const load = useLoad(() => client.applications(), []);
  // A card leaves the list once it is decided, so the message about that is shown here.
  const action = useAction(load.reload);
  const announce = (text: string): Promise<void> => action.run(async () => text);
  const remove = ({ id, vendor }: Application): void => {
    if (
      confirm(`Delete the application of ${vendor}? Its link stops working. A key that it has collected stays valid.`)
    )
      action.run(() => client.deleteApplication(id).then(() => `Deleted the application of ${vendor}.`));
  };

  return (
    <>
      <Outcome action={action} />
      <Loaded load={load}>
        {(applications) => {
          const pending = applications.filter(({ status }) => status === 'pending');
          const decided = applications.filter(({ status }) => status !== 'pending').toReversed();
          return (
            <>
              {pending.length === 0 && <Empty>No application to any board awaits you.</Empty>}
              {pending.map((application) => (
                <PendingApplication key={application.id} application={application} onDecided={announce} />
              ))}
              {decided.length > 0 && (
                <Section title="Decided">
                  <Table
                    label="Decided applications, newest first"
                    rows={pageOf(decided, query)}
                    columns={[
                      ['Vendor', ({ vendor, agent }) => [vendor, <small key="agent">{agent}</small>]],
                      ['Board', ({ board: id }) => id],
                      ['Contact', ({ contact }) => contact],
                      ['Sent', ({ createdAt }) => day(createdAt)],
                      ['Status', ({ status, reason }) => [STATUSES[status], <small key="reason">{reason}</small>]],
                      [
                        'Change',
                        (application) => (
                          <button
                            type="button"
                            aria-label={`Delete the application of ${application.vendor}`}
                            onClick={() => remove(application)}
                          >
                            Delete
                          </button>
                        ),
                      ],
                    ]}
                  />
                  <Pager query={query} total={decided.length} />
                </Section>
              )}
            </>
          );
        }}
      </Loaded>
      <Settings board={board} api={api} />
    </>
  );
}

function PendingApplication(props: { application: Application; onDecided(text: string): void }): JSX.Element {
  const { id, vendor, agent, board, boards, contact, message, createdAt, isKnownVendor, nameTakenBy } =
    props.application;
  const action = useAction();
  const keptAs = `console application ${id}`;
  const [approval, rejection] = [useKeptForm(`${keptAs} approval`), useKeptForm(`${keptAs} rejection`)];
  const done = async (text: string): Promise<string> => {
    await forgetKept(keptAs);
    props.onDecided(text);
    return '';
  };
  const approve = async (typed: Record<string, string>): Promise<string> => {
    await client.approveApplication(id, { vendor: typed.vendor, boards: typed.boards.split(/[\s,]+/).filter(Boolean) });
    return done(`Approved ${typed.vendor}. Its link now gives it a key. No mail is sent, so you may tell ${contact}.`);
  };
  const reject = async ({ reason }: Record<string, string>): Promise<string> => {
    await client.rejectApplication(id, reason);
    return done(`Rejected ${vendor}.`);
  };

  return (
    <article class="card panel">
      <h2 class="typed">
        {vendor} {isKnownVendor && <span class="tag good">Sent with its key</span>}
      </h2>
      <p class="about typed">
        {agent}, for the board {board}. Sent on {day(createdAt)} by {contact}, which nobody has checked.
      </p>
      {message && <p class="typed">{message}</p>}
      {nameTakenBy && (
        <p class="notice caution">
          The name is taken by the vendor “{nameTakenBy}”, so it can be approved only under another.
        </p>
      )}
      <form class="controls" {...approval} onSubmit={action.submit(approve)}>
        <Field label="Vendor name">
          <input name="vendor" required defaultValue={vendor} />
        </Field>
        <Field label="Boards (ids)">
          <input name="boards" required defaultValue={boards.join(', ')} />
        </Field>
        <button type="submit" class="primary" disabled={action.isBusy}>
          Approve
        </button>
      </form>
      <form class="controls" {...rejection} onSubmit={action.submit(reject)}>
        <Field label="Reason, for the applicant">
          <input name="reason" required />
        </Field>
        <button type="submit" disabled={action.isBusy}>
          Reject
        </button>
      </form>
      <Outcome action={action} />
    </article>
  );
}

type Terms = Pick<Board, 'applications' | 'rules'>;

const termsOf = ({ applications, rules }: Board): Terms => ({ applications, rules });

function Settings({ board, api }: Omit<PageProps, 'query'>): JSX.Element {
  const [saved, setSaved] = useState(termsOf(board));
  const edit = useEdit(`console applications ${board.id}`, saved);
  const action = useAction();
  const save = async (): Promise<string> => {
    const latest = termsOf((await client.boards()).find(({ id }) => id === board.id) ?? board);
    await edit.save(latest, async (merged) => {
      const applications = merged.applications === latest.applications ? undefined : merged.applications;
      const rules = merged.rules === latest.rules ? undefined : merged.rules.trim();
      setSaved(termsOf(await api.update({ applications, rules })));
    });
    return 'Saved.';
  };

  return (
    <Section
      title="This board’s form"
      about={<a href={href('/submit', { board: board.id })}>See it as applicants do</a>}
    >
      <form class="card panel narrow" onSubmit={action.submit(save)}>
        <p>
          <label class="tick">
            <input
              type="checkbox"
              name="applications"
              checked={edit.value.applications === 'open'}
              onChange={({ currentTarget }) => edit.change({ applications: currentTarget.checked ? 'open' : 'closed' })}
            />
            <span>Take applications</span>
          </label>
        </p>
        <Entry label="Your own rules" hint="Plain text for this board alone. Rules for every board go in the Site tab.">
          <textarea
            name="rules"
            rows={5}
            value={edit.value.rules}
            onInput={({ currentTarget }) => edit.change({ rules: currentTarget.value })}
          />
        </Entry>
        <div class="controls">
          <button type="submit" class="primary" disabled={action.isBusy}>
            Save
          </button>
          <Discard edit={edit} />
        </div>
        <Outcome action={action} />
      </form>
    </Section>
  );
}
