import type { SurveyCase } from '../../tasks/related-work/cases.ts';
import type { AnalysisCase } from '../../tasks/tabular-analysis/cases.ts';
import type { PlayableTask } from '../live/catalog.ts';
import { BUILT_IN_TASKS, type TaskName } from './gym-tasks.ts';

export interface LiveTaskSettings {
  liveCases?: Partial<Record<TaskName, string>>;
  liveData?: Partial<Record<TaskName, string>>;
  arxiv?: string;
  unsafeNoSandbox?: boolean;
}

/** The built-in tasks as a person meets them. */
export function playableTasks(settings: LiveTaskSettings): Record<TaskName, PlayableTask> {
  const { liveCases = {}, liveData = {}, arxiv, unsafeNoSandbox } = settings;
  const loader =
    (name: TaskName): PlayableTask['load'] =>
    () =>
      BUILT_IN_TASKS[name]({ cases: liveCases[name], data: liveData[name], rules: 'standard', arxiv, unsafeNoSandbox });
  const library = liveData['related-work'] ? 'the loaded papers, not the web' : 'a few synthetic sample papers';

  return {
    'travel-planning': {
      load: loader('travel-planning'),
      title: 'Plan a trip',
      note: liveData['travel-planning']
        ? 'Searches cover the loaded tables only, not real timetables or prices.'
        : 'Searches cover the loaded tables only: a synthetic sample with invented cities, such as Harrowgate and Brinmoor, in May 2030.',
      takesFiles: false,
      // Of its case, the workspace takes only the request and the brief.
      ownCase: (_request, _tables, { cases }) => cases[0],
    },
    'related-work': {
      load: loader('related-work'),
      title: 'Write related work',
      note: `Searches cover ${arxiv ? 'arXiv' : library}.`,
      takesFiles: false,
      rewriters: ['LIBRARY_TO_DRAFT', 'POLISH_DRAFT_WITH_LIBRARY'],
      ownCase: (request): SurveyCase => ({ request, title: '', topic: '', domain: '', hidden_requirements: [] }),
    },
    'tabular-analysis': {
      load: loader('tabular-analysis'),
      title: 'Analyse data',
      note: 'The notebook runs Python with pandas and matplotlib. You and the agent share its variables.',
      takesFiles: true,
      lostOnResume: 'The notebook has lost its variables, so run its cells again.',
      ownCase: (question, tables): AnalysisCase => ({ number: 0, question, tables, goldHypothesis: '', hidden: [] }),
    },
  };
}
