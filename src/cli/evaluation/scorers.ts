import { messageOf } from '../../core/errors.ts';
import type { EvaluationOptions } from '../../evaluation/evaluate-run.ts';
import { SHARED_FOLDER } from '../../gym/folder/protocol.ts';
import type { Environment, Score } from '../../gym/runtime/environment.ts';
import type { Rules } from '../../gym/runtime/manifest.ts';
import { NO_JUDGE, scoreState } from '../../gym/runtime/score.ts';
import type { Components } from '../../gym/runtime/workspace.ts';
import { JUDGE_BUDGET } from '../../gym/simulation/round-scores.ts';
import { hashOfCases } from '../../gym/simulation/run-folder.ts';
import { selectCases } from '../../gym/simulation/selection.ts';
import { SessionFiles } from '../../gym/simulation/session-files.ts';
import type { Model } from '../../llm/model.ts';
import { builtIn } from '../../platform/environments.ts';
import { seededRandom } from '../../rating/random.ts';
import { isBankTask, openTask } from '../gym/open-task.ts';
import type { RubricOptions } from '../gym/options.ts';

export interface EnvironmentSources extends RubricOptions {
  cases?: string;
  data?: string;
  /** A module that exports the environment, or a task's folder or id. */
  task?: string;
  /** Where the bank is. */
  db?: string;
  url?: string;
}

interface Loaded {
  environment: Environment;
  items: Map<number, unknown>;
  hash: string;
}

const NAME_THE_CASES = "Name the run's cases with --cases and --data.";

/** Finds the scorer of each session, loading an environment once. A draft is never scored against a case that may not be its own. */
export function scorers(
  sources: EnvironmentSources,
  judge: Model | undefined,
  secondJudge?: Model,
): EvaluationOptions['findScorer'] {
  const { cases, data, task: module, db, url, judgeBudget = JUDGE_BUDGET } = sources;
  const areNamed = Boolean(cases ?? data ?? module);
  const tasks = new Map<string, Promise<Loaded | string>>();

  async function load(task: string, rules: string, source?: string): Promise<Loaded | string> {
    if (!source && task === SHARED_FOLDER) return "Name the task's folder or id with --task.";
    if (!source && !builtIn(task)) return `Name the module of the task ${task} with --task.`;
    try {
      // No action is taken, so nothing is searched and no notebook is run.
      const unused = { unsafeNoSandbox: true, arxiv: data ? undefined : 'unused:' };
      const options = { cases, data, db, url, rules: rules as Rules, ...unused };
      const environment = await openTask(source ?? task, options);
      const items = new Map(selectCases(environment, {}).map(({ number, item }) => [number, item]));
      return { environment, items, hash: hashOfCases(environment) };
    } catch (error) {
      if (areNamed) throw error;
      return messageOf(error);
    }
  }

  return async ({ log: [{ task, query }], case: number, path }, rules, { conditions }, kept) => {
    if (number === undefined) return 'These sessions have no case to be scored against.';
    if (!conditions?.cases && !areNamed) return NAME_THE_CASES;
    // A run's folder may name a task, whose check runs in a sandbox, but never a module to import.
    const own =
      task === SHARED_FOLDER && conditions?.source && isBankTask(conditions.source) ? conditions.source : undefined;
    const key = `${task} ${rules} ${own}`;
    if (!tasks.has(key)) tasks.set(key, load(task, rules, module ?? own));
    const loaded = await (tasks.get(key) as Promise<Loaded | string>);
    if (typeof loaded === 'string') return loaded;

    const { environment, items, hash } = loaded;
    if (environment.name !== task) return `${module} is not the task ${task}.`;
    if (kept && conditions?.cases && conditions.cases !== hash) return 'The task has changed since the run was played.';
    if (conditions?.cases && conditions.cases !== hash)
      return areNamed ? 'The run was played on other cases than those named.' : NAME_THE_CASES;
    if (!items.has(number)) return `There is no case ${number} among those named.`;
    if (task !== SHARED_FOLDER && !conditions?.cases && !(await isRequestOf(environment, items.get(number), query)))
      return `Case ${number} of those named has another request than its session.`;
    if (kept) {
      const context = kept.within(judgeBudget, { judge, secondJudge, files: new SessionFiles(path).bytes });
      return (shared) => scoreState(environment, items.get(number), shared, context);
    }
    const hadJudge = !conditions || conditions.judge !== undefined;
    return (shared) =>
      judge || !hadJudge
        ? scoreState(environment, items.get(number), shared, { judge })
        : scoreUnlessJudged(environment, items.get(number), shared);
  };
}

/** Names and numbers: capitalised words that start no sentence, and digits. */
const PARTICULARS = /(?<!^|[.?!]\s+)\b[A-Z]\w*|\d+/g;

/** A Co-Gym run does not say which cases it used, and may word a request differently, so only the particulars are compared. */
async function isRequestOf(environment: Environment, item: unknown, request: string): Promise<boolean> {
  const workspace = await environment.open(item, { random: seededRandom(0) });
  await workspace.close?.();
  return (workspace.query.match(PARTICULARS) ?? []).every((word) => request.toLowerCase().includes(word.toLowerCase()));
}

/** A draft that the run's judge would have read, such as a plan in prose, is unscored without a judge, and not 0. */
async function scoreUnlessJudged(environment: Environment, item: unknown, shared: Components): Promise<Score> {
  let isNeeded = false;
  const ask = async (): Promise<never> => {
    isNeeded = true;
    throw new Error('There is no judge.');
  };
  const score = await scoreState(environment, item, shared, { judge: { id: 'none', ask } });
  return isNeeded ? NO_JUDGE : score;
}
