import type { JSX } from 'preact';
import type { NewStudy } from '../../../../../src/study/studies/definition.ts';
import { client } from '../../../api.ts';
import { Discard, Disclosure, Entry, FilePicker } from '../../../components/form.tsx';
import { Outcome } from '../../../components/notices.tsx';
import { useAction } from '../../../use-action.ts';
import type { Edit } from '../../../use-edit.ts';
import { useLoad } from '../../../use-load.ts';
import { List, Select, Text } from './draft.tsx';
import { Planner } from './planner.tsx';
import { SurveyEditor } from './survey-editor.tsx';
import { TaskPicker } from './task-picker.tsx';

export const BLANK_STUDY: NewStudy = {
  id: '',
  title: '',
  agents: [{ id: '' }, { id: '' }],
  quota: 5,
  cap: 100,
  consent: { version: '1', text: '' },
};
const PAIRINGS = { random: 'Random, as in the paper', informative: 'Informative: fewer episodes' };
const SCORINGS = { rubric: 'By the rubric', check: 'By its check, if the task has one' };
const WITHOUT_WORK = [
  { field: 'noTask', who: 'no matching task', usual: 'NO-TASK' },
  { field: 'noWork', who: 'only skips or blanks', usual: 'NO-WORK' },
] as const;

interface Props {
  edit: Edit<NewStudy>;
  existing?: boolean;
  save(): Promise<string>;
  onDiscard?(): void;
}

export function StudyForm({ edit, existing, save, onDiscard }: Props): JSX.Element {
  const { value: draft, change } = edit;
  const [reading, saving] = [useAction(), useAction()];
  const read = async (file: File): Promise<string> => {
    if (edit.hasChanges && !confirm(`Replace what you have typed with ${file.name}?`)) return '';
    change({ tasks: undefined, scoring: undefined, ...(await client.studies.readFile(file)) });
    return `The form now holds ${file.name}. Check it, and ${existing ? 'save' : 'create'} the study at the bottom.`;
  };
  const { consent, completion } = draft;
  const served = useLoad(
    async () => (await client.live.catalog()).tasks.find(({ bankTasks }) => bankTasks)?.agents,
    [],
  );
  const hostings = (chosen?: string): Record<string, string> => ({
    '': 'No',
    ...Object.fromEntries([...(served.data ?? []), ...(chosen ? [chosen] : [])].map((name) => [name, name])),
  });
  const number = (label: string, field: 'quota' | 'cap'): JSX.Element => (
    <Entry label={label}>
      <input
        name={field}
        type="number"
        min={1}
        required
        value={draft[field] ?? ''}
        onInput={({ currentTarget }) =>
          change({ [field]: currentTarget.value ? currentTarget.valueAsNumber : undefined })
        }
      />
    </Entry>
  );

  return (
    <form onSubmit={saving.submit(save)}>
      <section class="card panel">
        <h2>{existing ? 'Settings' : 'New study'}</h2>
        <div class="controls">
          <FilePicker isBusy={reading.isBusy} onPick={([file]) => reading.run(() => read(file))}>
            Fill in from a study file
          </FilePicker>
        </div>
        <Outcome action={reading} />
        <div class="row">
          <Text
            name="title"
            label="Title"
            hint="Workers see it."
            required
            value={draft.title}
            onChange={(title) => change({ title })}
          />
          <Text
            name="id"
            label="Study id"
            hint="Lower-case letters, digits and hyphens."
            required
            disabled={existing}
            value={draft.id}
            onChange={(id) => change({ id })}
          />
          <Text
            name="feeds"
            label="Standing board"
            hint="Optional. The id of a board that gets its episodes once it is published."
            value={draft.feeds}
            onChange={(feeds) => change({ feeds })}
          />
        </div>
        <div class="row">
          {number('Tasks for each worker', 'quota')}
          {number('Places through the open link', 'cap')}
          <Select
            label="Pairing"
            value={draft.pairing ?? 'random'}
            options={PAIRINGS}
            onChange={(pairing) => change({ pairing })}
          />
        </div>
      </section>

      <section class="card panel">
        <h2>Agents</h2>
        <List noun="Agent" items={draft.agents} blank={{ id: '' }} onChange={(agents) => change({ agents })}>
          {(agent, changeAgent, at) => (
            <>
              <div class="row">
                <Text
                  name={`agents.${at}.id`}
                  label="Agent id"
                  required
                  value={agent.id}
                  onChange={(id) => changeAgent({ id })}
                />
                <Text
                  name={`agents.${at}.name`}
                  label="Name"
                  value={agent.name}
                  onChange={(name) => changeAgent({ name })}
                />
                <Text
                  name={`agents.${at}.model`}
                  label="Model"
                  value={agent.model}
                  onChange={(model) => changeAgent({ model })}
                />
                <Text
                  name={`agents.${at}.version`}
                  label="Version"
                  value={agent.version}
                  onChange={(version) => changeAgent({ version })}
                />
              </div>
              <Select
                name={`agents.${at}.hosted`}
                label="Hosted on this server"
                hint="Workers then use it in the browser, with nothing to install or upload. Serve with --hosted-agent to offer one."
                value={agent.hosted ?? ''}
                options={hostings(agent.hosted)}
                onChange={(hosted) => changeAgent(hosted ? { hosted, live: undefined } : { hosted: undefined })}
              />
              <Text
                name={`agents.${at}.setup`}
                label="Set-up instructions"
                hint={
                  agent.hosted
                    ? 'Optional. Anything that workers should know of it. Markdown.'
                    : 'How to install and start it, and where its log is. Markdown.'
                }
                rows={4}
                required={!agent.live && !agent.hosted}
                value={agent.setup}
                onChange={(setup) => changeAgent({ setup })}
              />
              {(!agent.hosted || agent.live) && (
                <Text
                  name={`agents.${at}.live`}
                  label="Built-in agent, for live tasks only"
                  hint="Such as baseline. Leave it empty for an agent on the worker's own computer."
                  value={agent.live}
                  onChange={(live) => changeAgent({ live })}
                />
              )}
            </>
          )}
        </List>
      </section>

      <section class="card panel">
        <h2>Tasks</h2>
        <TaskPicker chosen={draft.tasks} onChange={(tasks) => change({ tasks })} />
        <Select
          name="scoring"
          label="Scoring"
          hint="The same for every agent. It cannot change once work has been handed in."
          value={draft.scoring ?? 'rubric'}
          options={SCORINGS}
          onChange={(scoring) => change({ scoring })}
        />
      </section>

      <Planner study={draft} onCap={(cap) => change({ cap })} />

      <section class="card panel">
        <h2>Consent, surveys and completion</h2>
        <Text
          name="consent.text"
          label="Consent text"
          hint="Markdown."
          rows={8}
          required
          value={consent.text}
          onChange={(text = '') => change({ consent: { ...consent, text } })}
        />
        <div class="row">
          <Text
            name="consent.version"
            label="Consent version"
            hint="A new one asks everyone again."
            required
            value={consent.version}
            onChange={(version) => change({ consent: { ...consent, version } })}
          />
          <Text
            name="completion.code"
            label="Completion code"
            hint="Optional. Shown at the end."
            value={completion?.code}
            onChange={(code) => change({ completion: { ...completion, code } })}
          />
          <Text
            name="completion.url"
            label="Return URL"
            hint="Optional. Offered at the end."
            value={completion?.url}
            onChange={(url) => change({ completion: { ...completion, url } })}
          />
        </div>
        <Disclosure summary="Completion for workers with no task, or no work">
          {WITHOUT_WORK.map(({ field, who, usual }) => (
            <div key={field} class="row">
              {(['code', 'url'] as const).map((part) => (
                <Text
                  key={part}
                  name={`completion.${field}.${part}`}
                  label={`${part === 'code' ? 'Code' : 'Address'} after ${who}`}
                  hint={part === 'code' ? `Optional. Default: ${usual}.` : 'Optional.'}
                  value={completion?.[field]?.[part]}
                  onChange={(value) =>
                    change({ completion: { ...completion, [field]: { ...completion?.[field], [part]: value } } })
                  }
                />
              ))}
            </div>
          ))}
        </Disclosure>
        <Disclosure summary={`Surveys: ${draft.survey ? draft.survey.length : 'the standard'} questions`}>
          <SurveyEditor survey={draft.survey} onChange={(survey) => change({ survey })} />
        </Disclosure>
      </section>

      <Outcome action={saving} />
      <div class="controls">
        <button type="submit" class="primary" disabled={saving.isBusy}>
          {existing ? 'Save the study' : 'Create the study'}
        </button>
        <Discard edit={edit} onDiscard={onDiscard} />
      </div>
    </form>
  );
}
