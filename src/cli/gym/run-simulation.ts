import { systemClock } from '../../gym/runtime/clock.ts';
import { hashOfData } from '../../gym/simulation/hash-of-data.ts';
import type { NumberedCase, Simulation } from '../../gym/simulation/play-case.ts';
import { claimRunFolder, hashOfCases } from '../../gym/simulation/run-folder.ts';
import { selectCases, simulate } from '../../gym/simulation/simulate.ts';
import type { TokenBudget } from '../../llm/budget.ts';
import { seededRandom } from '../../rating/random.ts';
import { count, report, tell } from '../output.ts';
import { INTERRUPTED } from './leave.ts';
import { openModels } from './models.ts';
import { isBankTask, lastingName, openTask } from './open-task.ts';
import { figuresOf, isSettled, summaryText } from './run-summary.ts';
import { sessionProgress } from './session-progress.ts';
import type { SimulateOptions } from './simulate-options.ts';
import { buildTeam, type ExternalAgent, externalAgentIn, planTeam } from './team.ts';

const FAILURE = 1;

/** Everything that can be missing is opened before the first session, and before anything is written. */
export async function prepareSimulation(
  source: string,
  options: SimulateOptions,
  external?: ExternalAgent,
): Promise<{ simulation: Simulation; cases: NumberedCase[]; budget: TokenBudget }> {
  const { out, format, seed, maxSteps, turnTaking = false, secondJudge, judgeBudget } = options;
  // A task's brief comes out in answers and in feedback, so its user gives both.
  const persona = options.persona ?? (isBankTask(source) && !options.team ? 'feedback' : undefined);
  const plans = planTeam({ ...options, persona }, external);
  const modelOf = (kind: string): string | undefined => plans.find((plan) => plan.kind === kind && plan.model)?.model;
  const writer = modelOf('agent');
  const judge = options.judgeModel ?? options.userModel ?? modelOf('user') ?? writer;
  const { models, budget } = await openModels([...plans.map(({ model }) => model), judge, secondJudge], options);
  const environment = await openTask(source, options);
  const team = await buildTeam(plans, { source, environment, options, budget }, external);
  const cases = selectCases(environment, options);

  claimRunFolder(
    out,
    {
      task: environment.name,
      taskVersion: environment.version,
      cases: hashOfCases(environment),
      data: options.data ? await hashOfData(options.data, out) : null,
      rules: options.rules,
      team: plans,
      judge,
      secondJudge,
      temperature: options.temperature,
      maxSteps,
      turnTaking,
      seed,
      logFormat: format,
    },
    isBankTask(source) ? lastingName(source) : undefined,
  );
  if (environment.isSample) tell('These are synthetic sample cases. See docs/gym-tasks.md for the public data sets.');

  const simulation: Simulation = {
    environment,
    team,
    rules: { maxSteps, turnTaking, deadlineMs: options.deadline * 1000, idleMs: options.idle * 1000 },
    models,
    writer: models.get(writer ?? ''),
    judge: models.get(judge ?? ''),
    secondJudge: models.get(secondJudge ?? ''),
    judgeBudget,
    seed,
    seededRandom,
    clock: systemClock,
    out,
    format,
  };
  return { simulation, cases, budget };
}

export async function runSimulation(source: string, options: SimulateOptions): Promise<void> {
  const { simulation, cases, budget } = await prepareSimulation(source, options, externalAgentIn(options));
  const [{ environment, team, out }, { concurrency }] = [simulation, options];
  const signal = interruption();
  const bar = sessionProgress(cases.length);
  const { sessions, stopped, flagged } = await simulate(simulation, cases, {
    concurrency,
    signal,
    onSession: bar.add,
  }).finally(bar.stop);

  const members = team.map(({ name, kind, label }) => ({ name, kind, label }));
  const heading = { task: environment.name, rules: options.rules, team: members, out };
  report({ ...heading, ...figuresOf(sessions), tokens: budget.spent, sessions }, options, summaryText);

  const left = sessions.filter((session) => !isSettled(session)).length;
  if (stopped) tell(`Stopped early. ${stopped}`);
  if (flagged.length > 0)
    tell(
      `A provider's moderation rejected ${count(flagged.length, 'session')}, and is likely to again. Read the logs of these cases: ${flagged.join(', ')}. ` +
        'For another judge to score those that are unscored, run `collabskill evaluate` on the folder with --judge-model.',
    );
  if (left > flagged.length) tell(`${count(left, 'session')} to go. Run the same command again to resume.`);
  if (left > 0) process.exitCode = signal.aborted ? INTERRUPTED : FAILURE;
}

/** The first Ctrl-C closes the sessions in good order. A second finds no handler, and ends the process. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort());
  return controller.signal;
}
