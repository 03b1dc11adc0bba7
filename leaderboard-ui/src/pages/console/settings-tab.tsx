import type { JSX, TargetedEvent } from 'preact';
import type { Board, BoardChanges } from '../../../../src/client/index.ts';
import { announceBoardsChanged, client, type PageProps } from '../../api.ts';
import { Download } from '../../components/download.tsx';
import { Section } from '../../components/figures.tsx';
import { Discard, Entry } from '../../components/form.tsx';
import { Outcome } from '../../components/notices.tsx';
import { isPaper, MODELS } from '../../models.ts';
import { useAction } from '../../use-action.ts';
import { type Edit, useEdit } from '../../use-edit.ts';
import { useKept } from '../../use-kept.ts';

export const VISIBILITIES = { public: 'Public: anyone may read it', private: 'Private: only key holders may read it' };
const APPLICATIONS = { open: 'Open: vendors may apply for a key', closed: 'Closed' };
const ASSIGNMENTS = { chosen: 'Workers may choose their agents', random: 'Agents are assigned at random' };
const PRIORS = { mu0: 'Prior mean', sigma0: 'Prior SD', beta: 'Noise SD' };

export const optionsOf = (texts: Record<string, string>): JSX.Element[] =>
  Object.entries(texts).map(([value, text]) => (
    <option key={value} value={value}>
      {text}
    </option>
  ));

/** A form's values as they are typed, by each control's name. */
type Values = Record<string, string>;
type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

type FormProps = Pick<PageProps, 'board' | 'api'>;

const bind = (
  edit: Edit<Values>,
  name: string,
): { name: string; value: string; onInput(event: TargetedEvent<Control>): void } => ({
  name,
  value: edit.value[name],
  onInput: ({ currentTarget }) => edit.change({ [name]: currentTarget.value }),
});

const readBoard = async (id: string): Promise<Board> =>
  (await client.boards()).find((board) => board.id === id) as Board;

export function SettingsTab({ board, api }: PageProps): JSX.Element {
  return (
    <>
      <div class="pair">
        <DetailsForm board={board} api={api} />
        <RatingForm board={board} api={api} />
      </div>
      <Section title="Downloads" about="Both name workers only by their pseudonyms.">
        <div class="controls">
          <Download board={board} file="episodes.csv">
            Counted episodes as CSV
          </Download>
          <Download board={board} file="ledger.jsonl">
            The ledger
          </Download>
        </div>
      </Section>
    </>
  );
}

const detailsOf = ({ title, description, rules, visibility, applications }: Board): Values => ({
  title,
  description,
  rules,
  visibility,
  applications,
});

function DetailsForm({ board, api }: FormProps): JSX.Element {
  const edit = useEdit(`console board ${board.id} details`, detailsOf(board));
  const action = useAction(announceBoardsChanged);
  const save = async (): Promise<string> => {
    await edit.save(detailsOf(await readBoard(board.id)), (merged) => api.update(merged));
    return 'Saved.';
  };
  return (
    <form class="card panel" aria-label="Details" onSubmit={action.submit(save)}>
      <h2>Details</h2>
      <Entry label="Title">
        <input {...bind(edit, 'title')} required maxLength={200} />
      </Entry>
      <Entry label="Description" hint="A sentence or two under the title.">
        <textarea {...bind(edit, 'description')} rows={2} />
      </Entry>
      <Entry label="Visibility">
        <select {...bind(edit, 'visibility')}>{optionsOf(VISIBILITIES)}</select>
      </Entry>
      <Entry label="Applications">
        <select {...bind(edit, 'applications')}>{optionsOf(APPLICATIONS)}</select>
      </Entry>
      <Entry label="Rules" hint="Vendors see them before they apply to this board.">
        <textarea {...bind(edit, 'rules')} rows={3} />
      </Entry>
      <div class="controls">
        <button type="submit" class="primary" disabled={action.isBusy || !edit.hasChanges}>
          Save details
        </button>
        <Discard edit={edit} />
      </div>
      <Outcome action={action} />
    </form>
  );
}

const ratingOf = ({ model, assignment = 'chosen', parameters }: Board): Values => ({
  model,
  assignment,
  ...Object.fromEntries(Object.entries(parameters).map(([name, value]) => [`parameters.${name}`, String(value)])),
});

function ratingChanges(values: Values, reason: string): BoardChanges {
  const { model, assignment } = values as Pick<BoardChanges, 'model' | 'assignment'>;
  // To name a prior is to choose the paper's model.
  const names = isPaper(model) ? ['k', ...Object.keys(PRIORS)] : ['k'];
  const parameters = Object.fromEntries(names.map((name) => [name, Number(values[`parameters.${name}`])]));
  return { model, assignment, parameters, reason };
}

function RatingForm({ board, api }: FormProps): JSX.Element {
  const edit = useEdit(`console board ${board.id} rating`, ratingOf(board));
  const [reason, setReason, clearReason] = useKept(`console board ${board.id} reason`, '');
  const action = useAction(announceBoardsChanged);
  const save = async (): Promise<string> => {
    await edit.save(ratingOf(await readBoard(board.id)), (merged) => api.update(ratingChanges(merged, reason)));
    clearReason();
    return 'Saved. The change and its reason are in the ledger.';
  };
  const number = (name: string, label: string, hint?: string): JSX.Element => (
    <Entry key={name} label={label} hint={hint}>
      <input {...bind(edit, `parameters.${name}`)} type="number" step="any" required />
    </Entry>
  );
  return (
    <form class="card panel" aria-label="Rating" onSubmit={action.submit(save)}>
      <h2>Rating</h2>
      <p class="about">A change applies to all episodes, and is shown in public. Releases keep their own ratings.</p>
      <Entry label="Model">
        <select {...bind(edit, 'model')}>
          {optionsOf(Object.fromEntries(MODELS.map(({ name, title }) => [name, title])))}
        </select>
      </Entry>
      {isPaper(edit.value.model) ? (
        Object.entries(PRIORS).map(([name, label]) => number(name, label))
      ) : (
        <Entry label="Assignment" hint="Unless it is random, the model allows for workers’ choices.">
          <select {...bind(edit, 'assignment')}>{optionsOf(ASSIGNMENTS)}</select>
        </Entry>
      )}
      {number('k', 'Caution (k)', 'Entries rank by μ − kσ, so a larger k asks for more evidence.')}
      <Entry label="Public reason">
        <input name="reason" required value={reason} onInput={({ currentTarget }) => setReason(currentTarget.value)} />
      </Entry>
      <div class="controls">
        <button type="submit" class="primary" disabled={action.isBusy || !edit.hasChanges}>
          Change the rating
        </button>
        <Discard edit={edit} onDiscard={clearReason} />
      </div>
      <Outcome action={action} />
    </form>
  );
}
