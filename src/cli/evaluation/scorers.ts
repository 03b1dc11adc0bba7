import { messageOf } from '../../core/errors.ts';
import type { EvaluationOptions } from '../../evaluation/evaluate-run.ts';
import type { Environment, Score } from '../../gym/runtime/environment.ts';
import type { Rules } from '../../gym/runtime/manifest.ts';
import { NO_JUDGE, scoreState } from '../../gym/runtime/score.ts';
import type { Components } from '../../gym/runtime/workspace.ts';
import { hashOfCases } from '../../gym/simulation/run-folder.ts';
import { selectCases } from '../../gym/simulation/simulate.ts';
import type { Model } from '../../llm/model.ts';
import { builtIn, loadEnvironment } from '../../platform/environments.ts';

export interface EnvironmentSources {
  cases?: string;
  data?: string;
  /** A module that exports the environment. */
  task?: string;
}

interface Loaded {
  environment: Environment;
  items: Map<number, unknown>;
  hash: string;
}

const NAME_THE_CASES = "Name the run's cases with --cases and --data.";

/** Finds the scorer of each session, loading an environment once. A draft is never scored against a case that may not be its own. */
export function scorers(sources: EnvironmentSources, judge: Model | undefined): EvaluationOptions['findScorer'] {
  const { cases, data, task: module } = sources;
  const areNamed = Boolean(cases ?? data ?? module);
  const tasks = new Map<string, Promise<Loaded | string>>();

  async function load(task: string, rules: string): Promise<Loaded | string> {
    if (!module && !builtIn(task)) return `Name the module of the task ${task} with --task.`;
    try {
      // No workspace is opened, so nothing is searched and no code is run.
      const unused = { unsafeNoSandbox: true, arxiv: data ? undefined : 'unused:' };
      const options = { cases, data, rules: rules as Rules, ...unused };
      const environment = await loadEnvironment(module ?? task, options);
      const items = new Map(selectCases(environment, {}).map(({ number, item }) => [number, item]));
      return { environment, items, hash: hashOfCases(environment) };
    } catch (error) {
      if (areNamed) throw error;
      return messageOf(error);
    }
  }

  return async ({ log: [{ task }], case: number }, rules, { conditions }) => {
    if (number === undefined) return 'These sessions have no case to be scored against.';
    if (!conditions?.cases && !areNamed) return NAME_THE_CASES;
    const key = `${task} ${rules}`;
    if (!tasks.has(key)) tasks.set(key, load(task, rules));
    const loaded = await (tasks.get(key) as Promise<Loaded | string>);
    if (typeof loaded === 'string') return loaded;

    const { environment, items, hash } = loaded;
    if (environment.name !== task) return `${module} is not the task ${task}.`;
    if (conditions?.cases && conditions.cases !== hash)
      return areNamed ? 'The run was played on other cases than those named.' : NAME_THE_CASES;
    if (!items.has(number)) return `There is no case ${number} among those named.`;
    const hadJudge = !conditions || conditions.judge !== undefined;
    return (shared) =>
      judge || !hadJudge
        ? scoreState(environment, items.get(number), shared, { judge })
        : scoreUnlessJudged(environment, items.get(number), shared);
  };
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
