import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ActionOffer, EnvironmentAction } from '../../../../src/gym/runtime/action.ts';
import type { Json } from '../../../../src/gym/runtime/json.ts';
import { Field } from '../../components/controls.tsx';
import { Outcome } from '../../components/notices.tsx';
import { useAction } from '../../use-action.ts';
import { useKeptForm } from '../../use-kept.ts';
import { isBlank, nameInWords, Value } from '../../viewer/value.tsx';
import { EDIT } from './connection.ts';
import type { Panel, PanelProps } from './panel.ts';
import { actionInWords } from './words.ts';
import './default-panel.css';

type ParameterType = ActionOffer['parameters'][string];

const READERS: Record<ParameterType, (typed: string) => EnvironmentAction['args'][string]> = {
  text: (typed) => typed,
  verbatim: (typed) => typed,
  number: Number,
  list: (typed) => typed.split('\n').flatMap((line) => line.trim() || []),
};

/** As in the chat, Enter sends and Shift+Enter starts a new line. */
function submitOnEnter(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  (event.currentTarget as HTMLTextAreaElement).form?.requestSubmit();
}

function Input({ name, type }: { name: string; type: ParameterType }): JSX.Element {
  if (type === 'number') return <input name={name} type="number" step="any" required />;
  return type === 'list' ? (
    <textarea name={name} rows={3} />
  ) : (
    <textarea name={name} rows={1} onKeyDown={submitOnEnter} />
  );
}

interface FormProps {
  offer: ActionOffer;
  isShown: boolean;
  keptAs: string;
  run(args: EnvironmentAction['args']): Promise<string>;
}

/** Hidden, not removed, while another action is chosen, so that what was typed stays. */
function ActionForm({ offer: { name, description, scope, parameters }, isShown, keptAs, run }: FormProps): JSX.Element {
  const action = useAction();
  // Fields are named by position, since one called "elements" or "submit" would hide that property of the form.
  const declared = Object.entries(parameters).map(([key, type], at) => ({ key, type, field: `field${at}` }));

  async function submit(_trimmed: unknown, form: HTMLFormElement): Promise<string> {
    const typed = new FormData(form);
    await run(
      Object.fromEntries(declared.map(({ key, type, field }) => [key, READERS[type](String(typed.get(field)))])),
    );
    return '';
  }

  return (
    <form
      {...useKeptForm(keptAs)}
      class="action-form"
      aria-label={actionInWords(name)}
      hidden={!isShown}
      onSubmit={action.isBusy ? (event) => event.preventDefault() : action.submit(submit)}
    >
      <p>
        {description} <small>{scope === 'shared' ? 'The agent sees the result.' : 'Only you see the result.'}</small>
      </p>
      {declared.map(({ key, type, field }) => (
        <Field key={key} label={`${nameInWords(key)}${type === 'list' ? ', one on each line' : ''}`}>
          <Input name={field} type={type} />
        </Field>
      ))}
      <button type="submit" class="primary" disabled={action.isBusy}>
        {actionInWords(name)}
      </button>
      <Outcome action={action} />
    </form>
  );
}

function Component({ name, value, audience }: { name: string; value: Json; audience: string }): JSX.Element {
  return (
    <div class="component">
      <h2>
        {nameInWords(name)} <span class="tag">{audience}</span>
      </h2>
      {isBlank(value) ? (
        <small>Nothing yet.</small>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be focusable
        <section aria-label={`${nameInWords(name)} (${audience})`} tabIndex={0}>
          <Value value={value} />
        </section>
      )}
    </div>
  );
}

function ActionsAndState({ connection, save }: PanelProps): JSX.Element {
  const { briefing, start, state } = connection;
  const offers = briefing?.actions.filter(({ name }) => name !== EDIT) ?? [];
  const [chosen, setChosen] = useState(offers[0]?.name);
  const own = Object.entries(state.own('user'));
  const shared = Object.entries(state.shared).filter(([name]) => name !== start.editor);

  if (offers.length + own.length + shared.length === 0) return <small>The editor and the chat are all you need.</small>;
  return (
    <>
      {offers.length > 1 && (
        <div class="chips">
          {offers.map(({ name }) => (
            <button type="button" key={name} aria-pressed={name === chosen} onClick={() => setChosen(name)}>
              {actionInWords(name)}
            </button>
          ))}
        </div>
      )}
      {offers.map((offer) => (
        <ActionForm
          key={offer.name}
          offer={offer}
          keptAs={`${connection.keptAs} form ${offer.name}`}
          isShown={offer.name === chosen}
          run={(args) => save().then(() => connection.run(offer.name, args))}
        />
      ))}
      {own.map(([name, value]) => (
        <Component key={name} name={name} value={value} audience="Only you" />
      ))}
      {shared.map(([name, value]) => (
        <Component key={name} name={name} value={value} audience="Shared" />
      ))}
    </>
  );
}

/** For an environment with no panel of its own: a form for each action, and every component of the state. */
export const defaultPanel: Panel = { title: 'Tools', Content: ActionsAndState };
