import type { JSX } from 'preact';
import type { StudyPlan } from '../../../../../src/study/planning/plan.ts';
import type { NewStudy } from '../../../../../src/study/studies/definition.ts';
import { client } from '../../../api.ts';
import { Disclosure, Entry } from '../../../components/form.tsx';
import { Failure } from '../../../components/loaded.tsx';
import { Warnings } from '../../../components/notices.tsx';
import { Table } from '../../../components/table.tsx';
import { faultsIn, sentenceFor } from '../../../errors.ts';
import { chance, count } from '../../../format.ts';
import { useKept } from '../../../use-kept.ts';
import { useLoad } from '../../../use-load.ts';
import { Select } from './draft.tsx';

const LABELS = {
  gap: 'Gap to detect, in points',
  power: 'Power, in percent',
  dropOut: 'Drop-out, in percent',
  noiseSd: 'SD of the noise',
  workerSd: 'SD between workers',
  taskSd: 'SD between tasks',
  agentSd: 'SD between agents',
};
const STUDY_LABELS = { agents: 'Agents', tasksPerWorker: 'Tasks for each worker', tasks: 'Tasks' };
const SDS = ['noiseSd', 'workerSd', 'taskSd', 'agentSd'] as const;

type Field = keyof typeof LABELS;
type Typed = Partial<Record<Field | 'board', string>>;

const numberIn = (text = ''): number | undefined => (text.trim() ? Number(text.replace(',', '.')) : undefined);

/** 80%, 80 and 0.8 are the same. */
function shareIn(text = ''): number | undefined {
  const value = numberIn(text.replace('%', ''));
  return value && (text.includes('%') || value >= 1) ? value / 100 : value;
}

/** Says how many workers the study in the form needs. What is typed here is no part of the study. */
export function Planner({ study, onCap }: { study: NewStudy; onCap(places: number): void }): JSX.Element {
  const [typed, setTyped] = useKept<Typed>('console study plan', { gap: '5', power: '80', dropOut: '0' });
  const boards = useLoad(() => client.boards(), []);
  const bank = useLoad(() => client.taskBank.tasks(), []);
  const usable = bank.data?.tasks.filter(
    ({ retired, missingFiles, occupations, live }) =>
      !retired &&
      missingFiles.length === 0 &&
      occupations.length > 0 &&
      study.agents.some((agent) => Boolean(agent.live) === Boolean(live)),
  );

  const query = {
    gap: numberIn(typed.gap),
    power: shareIn(typed.power),
    dropOut: shareIn(typed.dropOut),
    ...Object.fromEntries(SDS.map((field) => [field, numberIn(typed[field])])),
    board: boards.data?.find(({ id }) => id === typed.board)?.id,
    agents: study.agents.length,
    tasksPerWorker: study.quota,
    tasks: (study.tasks ?? usable)?.length || undefined,
  };
  const missing =
    query.agents < 2 ? 'Add a second agent to plan a comparison.' : query.gap === undefined && 'Enter a gap to detect.';
  const plan = useLoad(async () => (missing ? undefined : client.studies.plan(query)), [query]);
  const [fault] = faultsIn(plan.error);

  // Text fields with no name, so that a value out of range never stops the study itself from being saved.
  const entry = (field: Field, placeholder?: string): JSX.Element => (
    <Entry key={field} label={LABELS[field]}>
      <input
        inputMode="decimal"
        placeholder={placeholder}
        aria-invalid={fault?.field === field || undefined}
        value={typed[field] ?? ''}
        onInput={({ currentTarget: { value } }) => setTyped((last) => ({ ...last, [field]: value }))}
        onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
      />
    </Entry>
  );
  const labels: Record<string, string> = { ...LABELS, ...STUDY_LABELS };

  return (
    <section class="card panel planner" aria-labelledby="planner-title">
      <h2 id="planner-title">How many workers?</h2>
      <p>
        The plan follows the agents and tasks above. Power is the chance that the leaderboard calls a true gap of this
        size real.
      </p>
      <div class="row">
        {entry('gap')}
        {entry('power', '80')}
        {entry('dropOut', '0')}
        <Select
          label="Take the SDs from"
          value={query.board ?? ''}
          options={{
            '': 'Typical values',
            ...Object.fromEntries(boards.data?.map(({ id, title }) => [id, title]) ?? []),
          }}
          onChange={(board) => setTyped((last) => ({ ...last, board }))}
        />
      </div>
      <Disclosure summary="State your own SDs" startsOpen={SDS.some((field) => typed[field])}>
        <div class="row">{SDS.map((field) => entry(field, plan.data?.spread[field].toFixed(1)))}</div>
      </Disclosure>
      <div aria-live="polite">
        {missing ? (
          <p class="notice">{missing}</p>
        ) : fault ? (
          <p class="notice error">{sentenceFor(fault, labels[fault.field])}</p>
        ) : (
          plan.data && <p class="answer">{plan.data.message}</p>
        )}
      </div>
      {plan.error && !fault && <Failure load={plan} />}
      {plan.data && !missing && (
        <div aria-busy={plan.isLoading}>
          <Details plan={plan.data} study={study} onCap={onCap} />
        </div>
      )}
    </section>
  );
}

function Details(props: { plan: StudyPlan; study: NewStudy; onCap(places: number): void }): JSX.Element {
  const { plan, study, onCap } = props;
  const fitsOneStudy = !plan.warnings.some(({ code }) => code === 'too-many-workers');
  return (
    <>
      <Warnings warnings={plan.warnings} />
      {fitsOneStudy && (
        <div class="controls">
          <button type="button" disabled={study.cap === plan.workers} onClick={() => onCap(plan.workers)}>
            {study.cap === plan.workers ? 'The open link has' : 'Give the open link'} {count(plan.workers, 'place')}
          </button>
        </div>
      )}
      <Table
        label="Study sizes for nearby gaps"
        rows={plan.nearby}
        columns={[
          ['Gap', ({ gap }) => (gap === plan.gap ? <strong>{gap}</strong> : gap), 'number'],
          ['Workers', ({ workers }) => count(workers), 'number'],
          ['Episodes', ({ episodes }) => count(episodes), 'number'],
          ['Power', ({ power }) => chance(power), 'number'],
        ]}
      />
      <p class="assumptions">
        {plan.assumptions.join(' ')}
        {study.pairing === 'informative' && ' Informative pairing usually needs fewer workers than this.'}
      </p>
    </>
  );
}
