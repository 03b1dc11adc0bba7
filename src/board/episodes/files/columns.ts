import { Refusal } from '../../../core/errors.ts';

/** The usual names of each field's column, in order of preference. Letter case, spacing and punctuation do not matter. */
const USUAL_NAMES = {
  id: 'id, episode id, episode, session id, run id, trial id',
  agent: 'agent, agent id, agent name, model, model id, model name, system, assistant, llm',
  worker:
    'worker, worker id, user id, human, human id, user, participant, participant id, prolific pid, person, uid, ' +
    'worker name, user name, annotator, annotator id',
  solo: 'solo, autonomous',
  task: 'task, task id, task name, problem, problem id, problem name, question id, item, item id',
  score: 'score, autograde overall score, overall score, final score, grade, rating, accuracy, performance, points',
  occupation: 'occupation, occupation code, onet, onet code, onet soc code, soc, soc code',
  sector: 'sector, sector code, naics, naics code, naics sector',
  completedAt:
    'completed at, completed on, completion date, finished at, submitted at, date, timestamp, datetime, created at',
  rounds: 'rounds, effort rounds, turns',
  minutes: 'minutes, effort minutes, duration minutes, duration min, time minutes, time min',
  tokens: 'tokens, effort tokens, total tokens',
  costUsd: 'cost usd, effort cost usd, cost',
  utility: 'effort utility',
  metadata: 'metadata',
  evidence: 'evidence, evidence file, evidence files',
} as const;

export type Field = keyof typeof USUAL_NAMES;
export const FIELDS = Object.keys(USUAL_NAMES) as Field[];

/** The user's own choice of column for a field. An empty name leaves the field out. */
export type ChosenColumns = Partial<Record<Field, string>>;

/** Each field's column, by index. */
export type Mapping = Map<Field, number>;

/** `User ID`, `user_id` and `userId` are one name, and `Score (0–100)` is `score`. */
export function plainName(name: string): string {
  return name
    .slice(0, 200)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[([].*|[^\p{L}\p{N}]/gu, '');
}

/** In `Cost (cents)` or `Tokens (k)` the unit is part of the name, so such a column is used only if the user names it. */
const withUnit = (name: string): string =>
  plainName(
    name
      .replace(/[()[\]]/g, '')
      .replaceAll('€', 'eur')
      .replaceAll('£', 'gbp'),
  );
const COUNTED_IN_A_UNIT: Field[] = ['minutes', 'tokens', 'costUsd'];

const PLAIN_NAMES = new Map(FIELDS.map((field) => [field, USUAL_NAMES[field].split(',').map(plainName)]));

function candidates(header: string[], field: Field, chosen: ChosenColumns): number[] {
  const where = (matches: (name: string) => boolean): number[] =>
    header.flatMap((name, at) => (matches(name) ? at : []));
  const choice = chosen[field];
  if (choice === '') return [];
  if (choice !== undefined && header.includes(choice)) return where((name) => name === choice);

  const nameOf = choice === undefined && COUNTED_IN_A_UNIT.includes(field) ? withUnit : plainName;
  const plain = header.map(nameOf);
  const wanted = choice === undefined ? PLAIN_NAMES.get(field) : [plainName(choice)];
  const found = wanted?.find((name) => name !== '' && plain.includes(name));
  return where((name) => nameOf(name) === found);
}

export function countFields(header: string[], chosen: ChosenColumns): number {
  return FIELDS.filter((field) => candidates(header, field, chosen).length > 0).length;
}

/** The columns that could be each field. One that a field has taken is not offered to the next. */
export function findColumns(header: string[], chosen: ChosenColumns): Map<Field, number[]> {
  const free = [...header];
  const chosenFirst = FIELDS.toSorted((a, b) => Number(b in chosen) - Number(a in chosen));
  return new Map(
    chosenFirst.map((field) => {
      const found = candidates(free, field, chosen);
      if (found.length === 1) free[found[0]] = '';
      return [field, found];
    }),
  );
}

/** How messages name the options that settle an ambiguous file. Each name fits into a sentence, after `verb` or "with". */
export interface OptionNames {
  verb: string;
  columns(fields: Field[]): string;
  noColumn(field: Field): string;
  scale(worst: number | string, best: number | string): string;
  dateOrder: string;
  sheet: string;
}

/** As the commands' flags. The console names its own controls instead. */
export const FLAGS: OptionNames = {
  verb: 'add',
  columns: (fields) => fields.map((field) => `--column ${field}=NAME`).join(' '),
  noColumn: (field) => `--column ${field}=`,
  scale: (worst, best) => `--scale ${worst}:${best}`,
  dateOrder: '--date-order dmy or --date-order mdy',
  sheet: '--sheet',
};

export function mapColumns(header: string[], chosen: ChosenColumns, names: OptionNames): Mapping {
  const refuse = (problem: string): never => {
    throw new Refusal('invalid', `${problem}\nThe columns are: ${header.filter(Boolean).join(', ')}`);
  };

  const found = findColumns(header, chosen);
  for (const [field, { length }] of found) {
    if (length === 0 && chosen[field]) refuse(`There is no column "${chosen[field]}" to use as ${field}.`);
    if (length > 1) refuse(`Two columns could be ${field}. Rename one, or pick it with ${names.columns([field])}.`);
  }

  const mapping: Mapping = new Map(
    FIELDS.flatMap((field) => found.get(field)?.map((at) => [field, at] as const) ?? []),
  );
  const required: Field[] = mapping.has('solo') ? ['agent', 'score'] : ['agent', 'worker', 'score'];
  const missing = required.filter((field) => !mapping.has(field));
  if (missing.length > 0)
    refuse(`No column looks like ${missing.join(' or ')}. Name it with ${names.columns(missing)}.`);
  return mapping;
}
