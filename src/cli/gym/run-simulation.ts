import { systemClock } from '../../gym/runtime/clock.ts';
import type { Environment } from '../../gym/runtime/environment.ts';
import type { MemberKind } from '../../gym/runtime/events.ts';
import { hashOfData } from '../../gym/simulation/hash-of-data.ts';
import { hashOfScripts } from '../../gym/simulation/hash-of-scripts.ts';
import type { NumberedCase, Simulation } from '../../gym/simulation/play-case.ts';
import { claimRunFolder, hashOfCases } from '../../gym/simulation/run-folder.ts';
import { selectCases } from '../../gym/simulation/selection.ts';
import { simulate } from '../../gym/simulation/simulate.ts';
import type { MemberPlan } from '../../gym/simulation/team-plan.ts';
import type { TokenBudget } from '../../llm/budget.ts';
import type { ModelConnection } from '../../llm/connect.ts';
import { seededRandom } from '../../rating/random.ts';
import { count, report, tell } from '../output.ts';
import { INTERRUPTED, interruption } from './leave.ts';
import { openModels } from './models.ts';
import { isBankTask, lastingName, openTask } from './open-task.ts';
import { figuresOf, isSettled, summaryText } from './run-summary.ts';
import { sessionProgress } from './session-progress.ts';
import type { SimulateOptions } from './simulate-options.ts';
import { buildTeam, type ExternalAgent, externalAgentIn, planTeam } from './team.ts';

const FAILURE = 1;

/** An environment with the cases that were chosen from it. */
export interface OpenCases {
  /** The task as it was named. */
  source: string;
  environment: Environment;
  cases: NumberedCase[];
  /** Its part of `run.json`. */
  conditions: object;
}

/** What a run is made from. The runs of a sweep share their tasks, models and budget. */
interface RunParts {
  task: OpenCases;
  plans: MemberPlan[];
  external?: ExternalAgent;
  /** The judge's model. */
  judge?: string;
  /** Every model that the plans and the judges name. */
  models: Map<string, ModelConnection>;
  budget: TokenBudget;
  /** What a sandboxed agent must not see, besides its own task and run. */
  hidden?: string[];
}

const modelOf = (plans: MemberPlan[], kind: MemberKind): string | undefined =>
  plans.find((plan) => plan.kind === kind && plan.model)?.model;

/** Everything that can be missing is opened before the first session, and before anything is written. */
export async function prepareSimulation(
  source: string,
  options: SimulateOptions,
  external?: ExternalAgent,
): Promise<{ simulation: Simulation; cases: NumberedCase[]; budget: TokenBudget }> {
  const plans = plansFor(source, options, external);
  const judge = options.judgeModel ?? options.userModel ?? modelOf(plans, 'user') ?? modelOf(plans, 'agent');
  const { models, budget } = await openModels(
    [...plans.map(({ model }) => model), judge, options.secondJudge],
    options,
  );
  const task = await openCases(source, options);
  const { simulation, conditions } = await buildSimulation({ task, plans, external, judge, models, budget }, options);

  claimRunFolder(options.out, conditions, isBankTask(source) ? lastingName(source) : undefined);
  if (task.environment.isSample)
    tell('These are synthetic sample cases. See docs/reference/gym-tasks.md for the public data sets.');
  return { simulation, cases: task.cases, budget };
}

export function plansFor(source: string, options: SimulateOptions, external?: ExternalAgent): MemberPlan[] {
  // A task's brief comes out in answers and in feedback, so its user gives both.
  const persona = options.persona ?? (isBankTask(source) && !options.team ? 'feedback' : undefined);
  return planTeam({ ...options, persona }, external);
}

export async function openCases(source: string, options: SimulateOptions): Promise<OpenCases> {
  const environment = await openTask(source, options);
  const conditions = {
    task: environment.name,
    taskVersion: environment.version,
    cases: hashOfCases(environment),
    data: options.data ? await hashOfData(options.data, options.out) : null,
    rules: options.rules,
  };
  return { source, environment, cases: selectCases(environment, options), conditions };
}

/** Gives the conditions for the run's `run.json` too, and writes nothing. */
export async function buildSimulation(
  { task, plans, external, judge, models, budget, hidden = [] }: RunParts,
  options: SimulateOptions,
): Promise<{ simulation: Simulation; conditions: object }> {
  const { environment } = task;
  const { out, format, seed, temperature, maxSteps, turnTaking = false, secondJudge, judgeBudget } = options;
  const simulation: Simulation = {
    environment,
    team: await buildTeam(plans, { hidden: [task.source, out, ...hidden], environment, options, budget }, external),
    rules: { maxSteps, turnTaking, deadlineMs: options.deadline * 1000, idleMs: options.idle * 1000 },
    models,
    writer: models.get(modelOf(plans, 'agent') ?? ''),
    judge: models.get(judge ?? ''),
    secondJudge: models.get(secondJudge ?? ''),
    judgeBudget,
    seed,
    seededRandom,
    clock: systemClock,
    out,
    format,
  };
  const modules = plans.flatMap((plan) => ('module' in plan ? plan.module : []));
  const scripts = hashOfScripts([...(external?.words ?? []), ...modules]);
  const own = { team: plans, scripts, judge, secondJudge, temperature, maxSteps, turnTaking, seed, logFormat: format };
  return { simulation, conditions: { ...task.conditions, ...own } };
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
  tellOfFlagged(flagged);
  if (left > flagged.length) tell(`${count(left, 'session')} to go. Run the same command again to resume.`);
  if (left > 0) process.exitCode = signal.aborted ? INTERRUPTED : FAILURE;
}

export function tellOfFlagged(flagged: (number | string)[]): void {
  if (flagged.length > 0)
    tell(
      `A provider's moderation rejected ${count(flagged.length, 'session')}, and is likely to again. Read the logs of these cases: ${flagged.join(', ')}. ` +
        'For another judge to score those that are unscored, run `collabskill evaluate` on the folder with --judge-model.',
    );
}
