import { systemClock } from '../../gym/runtime/clock.ts';
import type { Environment } from '../../gym/runtime/environment.ts';
import { environmentFaults } from '../../gym/runtime/shape.ts';
import type { Baselines } from '../../gym/simulation/team-plan.ts';
import { packageFile } from '../../platform/package-files.ts';
import type { SimulateOptions, TaskName } from '../commands/simulate.ts';
import { importDefault } from './user-module.ts';

export interface LoadedTask {
  environment: Environment;
  baselines?: Baselines;
}

/** Each task's code loads only when it is asked for. */
const LOADERS: Record<TaskName, (options: SimulateOptions) => Promise<LoadedTask>> = {
  async 'travel-planning'(options) {
    const { cases, database } = (await import('./travel-data.ts')).loadTravelData(options);
    const { travelPlanning } = await import('../../../tasks/travel-planning/environment.ts');
    const { baselineAgent: agent } = await import('../../../tasks/travel-planning/baselines/agent.ts');
    const { baselineUser: user } = await import('../../../tasks/travel-planning/baselines/user.ts');
    return { environment: travelPlanning(cases, database, options.rules), baselines: { agent, user } };
  },

  async 'related-work'({ cases, data, arxiv }) {
    const { loadSurveyCases } = await import('../../../tasks/related-work/cases.ts');
    const { corpusSearch, WHERE_TO_GET_PAPERS } = await import('../../../tasks/related-work/corpus.ts');
    const { arxivSearch } = await import('../../../tasks/related-work/arxiv.ts');
    const { relatedWork } = await import('../../../tasks/related-work/environment.ts');
    if (cases && !data && !arxiv) throw new Error(`--cases needs papers to search, in --data. ${WHERE_TO_GET_PAPERS}`);
    const samples = packageFile('tasks/related-work/samples');
    const items = loadSurveyCases(cases ?? `${samples}/cases.json`);
    const search = arxiv ? arxivSearch({ url: arxiv, fetch, clock: systemClock }) : corpusSearch(data ?? samples);
    return { environment: relatedWork(items, search) };
  },

  async 'tabular-analysis'({ cases, data, rules, unsafeNoSandbox, cellTimeout }) {
    const { loadAnalysisCases } = await import('../../../tasks/tabular-analysis/cases.ts');
    const { tabularAnalysis } = await import('../../../tasks/tabular-analysis/environment.ts');
    const { bubblewrapSandbox, noSandbox } = await import('../../platform/python/sandboxes.ts');
    const { KERNEL_LIMITS } = await import('../../platform/python/limits.ts');
    const items = loadAnalysisCases(data ?? packageFile('tasks/tabular-analysis/samples'), cases);
    const limits = { ...KERNEL_LIMITS, cellSeconds: cellTimeout ?? KERNEL_LIMITS.cellSeconds };
    return { environment: tabularAnalysis(items, (unsafeNoSandbox ? noSandbox : bubblewrapSandbox)(limits), rules) };
  },
};

export const isBuiltIn = (task: string): task is TaskName => Object.hasOwn(LOADERS, task);

/** A module exports an environment, or a function that makes one from `{ cases, data, rules }`. */
export async function loadTask(task: string, options: SimulateOptions): Promise<LoadedTask> {
  if (isBuiltIn(task)) return LOADERS[task](options);
  const { cases, data, rules } = options;
  const exported = await importDefault(task);
  const environment = typeof exported === 'function' ? await exported({ cases, data, rules }) : exported;
  const faults = environmentFaults(environment);
  if (faults.length > 0) throw new Error(`The default export of ${task} is not an environment. ${faults.join('; ')}`);
  return { environment };
}
