import { dirname, resolve } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';
import { judgeOf, parseSuite, type Suite, type SuiteUser } from '../../evaluation/suite.ts';
import { disk } from '../../files/disk.ts';
import { readTextFile } from '../../files/text-file.ts';
import type { TeamMember } from '../../gym/simulation/team-plan.ts';
import { TokenBudget } from '../../llm/budget.ts';
import type { ModelConnection } from '../../llm/connect.ts';
import { builtIn } from '../../platform/environments.ts';
import { describeSuite } from '../../trials/admission.ts';
import { MOST_TRIAL_SESSIONS } from '../../trials/schema.ts';
import type { ServedSuite, SuiteCase } from '../../trials/suites.ts';
import { openModels } from '../gym/models.ts';
import { isModule, parseTask } from '../gym/options.ts';
import { plansFor } from '../gym/run-simulation.ts';
import { buildTeam } from '../gym/team.ts';
import { count } from '../output.ts';
import { flagsFor, openSuite, openSuiteTasks, type SweepOptions, type SweepTask, within } from '../sweep/plan-sweep.ts';

const CALL_SECONDS = 300;

export interface ServingOptions {
  /** For tasks that are named by their id in the bank. */
  db: string;
  liveBaseUrl?: string;
  unsafeNoSandbox?: boolean;
}

/** Opens all that the suites name, so that a fault stops the server and not a vendor's trial. */
export async function openServedSuites(
  files: [board: string, path: string][],
  options: ServingOptions,
): Promise<ServedSuite[]> {
  const suites: ServedSuite[] = [];
  for (const [board, path] of files) {
    if (suites.some((suite) => suite.board === board)) throw new Error(`--suite names the board ${board} twice.`);
    const settings = withWholePaths(parseSuite(readTextFile(path), path), dirname(path));
    const opened = await openServedSuite(settings, path, options).catch((error) => {
      throw new Error(`${path} cannot be served. ${messageOf(error)}`);
    });
    suites.push(checked({ board, ...opened }, path));
  }
  return suites;
}

/** A sweep changes to the suite's folder, which a server with several suites cannot do. */
function withWholePaths(suite: Suite, folder: string): Suite {
  const isPath = (task: string): boolean =>
    !builtIn(parseTask(task)) && (isModule(task) || disk.isFolder(resolve(folder, task)));
  return {
    ...suite,
    tasks: suite.tasks.map(({ task, cases, data, ...rest }) => ({
      ...rest,
      task: isPath(task) ? resolve(folder, task) : task,
      cases: cases && resolve(folder, cases),
      data: data && resolve(folder, data),
    })),
    users: suite.users.map(({ user, ...rest }) => ({
      ...rest,
      user: user && isModule(user) ? resolve(folder, user) : user,
    })),
  };
}

async function openServedSuite(
  settings: Suite,
  path: string,
  { db, liveBaseUrl: baseUrl, unsafeNoSandbox }: ServingOptions,
): Promise<Omit<ServedSuite, 'board'>> {
  if (settings.users.length === 0) throw new Error('It has no user, and an agent that works alone gets no rank.');
  if (settings.turnTaking)
    throw new Error('An agent on another machine cannot be made to take turns. Leave out turnTaking.');
  // Nothing is written, and no folder of data is left out of the hash as `out`, since that is a file.
  const options: SweepOptions = {
    db,
    board: '',
    out: path,
    format: 'compact',
    concurrency: 1,
    callTimeout: CALL_SECONDS,
    baseUrl,
    unsafeNoSandbox,
  };
  const { tasks, hash } = await openSuite(settings, options);
  const practice = await openSuiteTasks(settings, options, { practice: true });

  const models = new Map<string, ModelConnection>();
  const judge = judgeOf(settings);
  for (const id of new Set([...settings.users.map(({ model }) => model), judge, settings.secondJudge])) {
    if (id === undefined) continue;
    const opened = await openModels([id], { ...tasks[0].settings, ...settings.models[id] });
    models.set(id, opened.models.get(id) as ModelConnection);
  }
  return {
    hash,
    settings,
    held: await casesOf(tasks, settings.users),
    practice: await casesOf(practice, settings.users),
    users: settings.users.map(keyOfUser).sort(),
    models,
    judge: models.get(judge ?? ''),
    secondJudge: models.get(settings.secondJudge ?? ''),
  };
}

const keyOf = (value: unknown): string => sha256(JSON.stringify(value)).slice(0, 16);

const keyOfUser = ({ user, model, persona }: SuiteUser): string =>
  keyOf(
    [user && isModule(user) && readTextFile(user).replaceAll('\r\n', '\n'), model, persona].map((part) => part || null),
  );

async function casesOf(tasks: SweepTask[], listed: SuiteUser[]): Promise<Map<string, SuiteCase>> {
  const cases = new Map<string, SuiteCase>();
  for (const task of tasks) {
    const { environment, source, settings, conditions } = task;
    const users = new Map<string, TeamMember>();
    for (const [at, user] of listed.entries())
      users.set(keyOfUser(user), await within(`user ${at + 1}`, () => memberOf(user, task)));
    const { occupation, sector } = builtIn(source) ?? environment;
    for (const { number, item } of task.cases)
      cases.set(keyOf([conditions, number]), {
        environment,
        number,
        item,
        rules: settings.rules,
        tags: { occupation, sector },
        users,
      });
  }
  return cases;
}

async function memberOf(user: SuiteUser, { source, environment, settings }: SweepTask): Promise<TeamMember> {
  const options = { ...settings, ...flagsFor({}, user) };
  const plans = plansFor(source, options).filter(({ kind }) => kind === 'user');
  return (await buildTeam(plans, { hidden: [], environment, options, budget: new TokenBudget() }))[0];
}

function checked(suite: ServedSuite, path: string): ServedSuite {
  const fail = (why: string): Error => new Error(`${path} cannot be served. ${why}`);
  const { trial, practice, pool } = describeSuite(suite);
  if (trial.cases > pool) throw fail(`A trial is to draw ${count(trial.cases, 'case')}, and it has ${count(pool)}.`);
  if (new Set(suite.users).size < suite.users.length)
    throw fail('Two of its users are the same. For more sessions, raise repeats.');
  const most = Math.max(trial.sessions, practice.sessions);
  if (most > MOST_TRIAL_SESSIONS)
    throw fail(
      `A trial would have ${count(most, 'session')}, and ${count(MOST_TRIAL_SESSIONS)} is the most. Set cases under [trials].`,
    );

  const contentOf = ({ environment, item }: SuiteCase): string => keyOf([environment.name, item]);
  const held = new Set([...suite.held.values()].map(contentOf));
  const both = [...suite.practice.values()].find((one) => held.has(contentOf(one)));
  if (both)
    throw fail(
      `Case ${both.number} of ${both.environment.name} is both for practice and held, so practice would give it away.`,
    );
  return suite;
}
