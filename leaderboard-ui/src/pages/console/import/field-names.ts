import type { Field, OptionNames } from '../../../../../src/board/episodes/files/columns.ts';

export const FIELD_NAMES: Record<Field, string> = {
  agent: 'Agent',
  worker: 'Worker',
  score: 'Score',
  task: 'Task',
  id: 'Episode id',
  completedAt: 'Completed at',
  solo: 'Solo baseline',
  occupation: 'Occupation',
  sector: 'Sector',
  rounds: 'Rounds',
  minutes: 'Minutes',
  tokens: 'Tokens',
  costUsd: 'Cost in dollars',
  utility: 'Score by round',
  metadata: 'Metadata',
  evidence: 'Evidence files',
};

/** How the readers' messages name the controls of `FileOptions`. */
export const CONTROLS: OptionNames = {
  verb: 'choose',
  columns: (fields) => fields.map((field) => `the “${FIELD_NAMES[field]}” list`).join(' and '),
  noColumn: (field) => `“No column” for “${FIELD_NAMES[field]}”`,
  scale: (worst, best) => `${worst} and ${best} as the worst and best score`,
  dateOrder: 'the “Order of dates” list',
  sheet: 'the “Sheet” list',
};
