import type { ComponentChildren, JSX } from 'preact';
import type { Board } from '../../../src/client/index.ts';
import { agentPath } from '../../../src/http/pages.ts';
import type { SuiteSummary, Trial, TrialSession } from '../../../src/trials/schema.ts';
import { client } from '../api.ts';
import { count, day, fixed } from '../format.ts';
import { href } from '../location.ts';
import { useAgents } from '../use-agents.ts';
import { useLoad } from '../use-load.ts';
import { EpisodeLink } from './episode-link.tsx';
import { Section } from './figures.tsx';
import { Empty, Loaded } from './loaded.tsx';
import { Snippet } from './snippet.tsx';
import { Table } from './table.tsx';

const STATES: Record<TrialSession['state'], string> = {
  waiting: 'Not begun',
  playing: 'Not finished',
  scoring: 'Being scored',
  unscored: 'Unscored',
  scored: 'Scored',
  erased: 'Erased',
};

export const listTrials = async ({ id }: Board, mine: boolean): Promise<Trial[]> =>
  (await client.call('GET /api/v1/boards/{board}/trials', { params: { board: id }, query: { mine } })).trials;

function stateOf({ state, deadline, finished, sessions, scored }: Trial): string {
  if (state === 'playing') return `Under way until ${day(deadline)}, ${deadline.slice(11, 16)} UTC`;
  if (state === 'scoring') return `${count(finished - scored)} to be scored`;
  return finished < sessions ? 'Ran out of time' : 'Complete';
}

/** A practice run's agent need not be on the board. */
const agentOf = ({ agent, board, practice }: Trial, name: string): ComponentChildren =>
  practice ? (
    <>
      {name} <span class="tag">Practice</span>
    </>
  ) : (
    <a class="name" href={href(agentPath(agent), { board })}>
      {name}
    </a>
  );

/** `linkOf` leads to a trial's sessions, or for the public to its episodes. */
export function TrialTable({
  board,
  trials,
  linkOf,
}: {
  board: Board;
  trials: Trial[];
  linkOf?(trial: Trial): string;
}): JSX.Element {
  const agents = useAgents(client.board(board.id));
  if (trials.length === 0) return <Empty>No trial has been begun.</Empty>;
  return (
    <Table
      label="Trials"
      rows={trials}
      columns={[
        [
          'Agent',
          (trial) => [
            agentOf(trial, agents.byId(trial.agent).name),
            <small key="vendor">{trial.vendor ?? 'The operator'}</small>,
          ],
        ],
        ['Begun', ({ beganAt }) => day(beganAt)],
        ['State', (trial) => (linkOf ? <a href={linkOf(trial)}>{stateOf(trial)}</a> : stateOf(trial))],
        [
          'Sessions finished',
          ({ finished, overdue, sessions }) => `${count(finished - overdue)} of ${count(sessions)}`,
          'number',
        ],
        ['Missed the deadline', ({ overdue }) => count(overdue), 'number'],
        ['Cases met before', ({ casesMetBefore, cases }) => `${count(casesMetBefore)} of ${count(cases)}`, 'number'],
        ['Average before regrades', ({ meanScore }) => meanScore !== null && fixed(meanScore, 1), 'number'],
      ]}
    />
  );
}

/** `logOf` leads to a session's log, for those who may read it. */
export function SessionTable({
  results,
  logOf,
}: {
  results: TrialSession[];
  logOf?(session: string): string;
}): JSX.Element {
  return (
    <Table
      label="The trial’s sessions"
      rows={results}
      columns={[
        [
          'Session',
          ({ session, position }) =>
            session && logOf ? <a href={logOf(session)}>Session {position}</a> : `Session ${position}`,
        ],
        ['State', ({ state, overdue }) => (overdue ? 'Missed the deadline' : STATES[state])],
        results.some(({ episode }) => episode !== null) && [
          'Episode',
          ({ episode }) => episode !== null && <EpisodeLink number={episode} />,
          'number',
        ],
        ['First score', ({ score }) => score !== null && fixed(score, 1), 'number'],
      ]}
    />
  );
}

export function PublicTrials({ board }: { board: Board }): JSX.Element {
  const trials = useLoad(() => listTrials(board, false), [board.id]);
  return (
    <Section
      title="Trials"
      about="Every trial that has been begun, as it stands now. All of its sessions count, and one that misses the deadline scores 0."
    >
      <Loaded load={trials}>
        {(rows) => <TrialTable board={board} trials={rows} linkOf={({ agent }) => href('/episodes', { agent })} />}
      </Loaded>
    </Section>
  );
}

export function SuiteTerms({ board }: { board: Board }): JSX.Element {
  const suite = useLoad(
    () => client.call('GET /api/v1/boards/{board}/suite', { params: { board: board.id } }),
    [board.id],
  );
  return <Loaded load={suite}>{(terms) => <Terms board={board} {...terms} />}</Loaded>;
}

function Terms({ board, trial, practice, hours }: SuiteSummary & { board: Board }): JSX.Element {
  return (
    <div class="card panel">
      <p>
        A trial is {count(trial.sessions, 'session')} of {trial.environments.join(', ')}, within {count(hours, 'hour')}.
        A vendor may begin {count(trial.perVendor, 'trial')}, and an agent id has one.{' '}
        {practice.cases > 0 &&
          `With --practice it plays ${count(practice.cases, 'other case')} and records nothing, up to ${count(practice.perVendor, 'time')}.`}
      </p>
      <Snippet
        label="With the vendor’s key in COLLABSKILL_KEY"
        text={`collabskill trial --url ${location.origin} --board ${board.id} --agent ID --agent-cmd 'COMMAND'`}
      />
    </div>
  );
}

/** A vendor's own trials and practice runs on a board that is tied to a suite, and the sessions of the `chosen` one. */
export function VendorTrials({ board, chosen }: { board: Board; chosen?: string }): JSX.Element {
  const trials = useLoad(() => listTrials(board, true), [board.id]);
  return (
    <Section title="Trials" about="Run the same command again to resume one that is under way.">
      <SuiteTerms board={board} />
      <Loaded load={trials}>
        {(rows) => <TrialTable board={board} trials={rows} linkOf={({ id }) => href('/vendor', { trial: id })} />}
      </Loaded>
      {chosen && <OwnSessions board={board.id} trial={chosen} />}
    </Section>
  );
}

function OwnSessions({ board, trial }: { board: string; trial: string }): JSX.Element {
  const params = { board, trial };
  const load = useLoad(() => client.call('GET /api/v1/boards/{board}/trials/{trial}', { params }), [params]);
  return (
    <Loaded load={load}>
      {({ agent, practice, results }) => (
        <>
          <h3>
            The {practice ? 'practice run' : 'trial'} of {agent}
          </h3>
          <SessionTable results={results} />
        </>
      )}
    </Loaded>
  );
}
