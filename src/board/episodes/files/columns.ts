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

export function mapColumns(header: string[], chosen: ChosenColumns): Mapping {
  const refuse = (problem: string): never => {
    throw new Refusal('invalid', `${problem}\nThe columns are: ${header.filter(Boolean).join(', ')}`);
  };

  const mapping: Mapping = new Map();
  const free = [...header];
  const chosenFirst = FIELDS.toSorted((a, b) => Number(b in chosen) - Number(a in chosen));
  for (const field of chosenFirst) {
    const found = candidates(free, field, chosen);
    if (found.length === 0 && chosen[field]) refuse(`There is no column "${chosen[field]}" to use as ${field}.`);
    if (found.length > 1) refuse(`Two columns could be ${field}. Rename one, or pick it with --column ${field}=NAME.`);
    if (found.length === 0) continue;
    mapping.set(field, found[0]);
    free[found[0]] = '';
  }

  const required: Field[] = mapping.has('solo') ? ['agent', 'score'] : ['agent', 'worker', 'score'];
  const missing = required.filter((field) => !mapping.has(field));
  if (missing.length > 0) {
    const flags = missing.map((field) => `--column ${field}=NAME`).join(' ');
    refuse(`No column looks like ${missing.join(' or ')}. Name it with ${flags}.`);
  }
  return new Map(FIELDS.flatMap((field) => (mapping.has(field) ? [[field, mapping.get(field) as number]] : [])));
}
