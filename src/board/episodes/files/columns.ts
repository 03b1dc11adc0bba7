import { Refusal } from '../../refusal.ts';
import { isEmpty, type Table } from './table.ts';

/** The usual names of each field's column, the most telling first. Letter case, spacing and punctuation do not matter. */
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
  minutes: 'minutes, effort minutes, duration minutes',
  tokens: 'tokens, effort tokens, total tokens',
  costUsd: 'cost usd, effort cost usd, cost',
  metadata: 'metadata',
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

const PLAIN_NAMES = new Map(FIELDS.map((field) => [field, USUAL_NAMES[field].split(',').map(plainName)]));

function candidates(header: string[], field: Field, chosen: ChosenColumns): number[] {
  const where = (matches: (name: string) => boolean): number[] =>
    header.flatMap((name, at) => (matches(name) ? at : []));
  const choice = chosen[field];
  if (choice === '') return [];
  if (choice !== undefined && header.includes(choice)) return where((name) => name === choice);

  const plain = header.map(plainName);
  const wanted = choice === undefined ? PLAIN_NAMES.get(field) : [plainName(choice)];
  const found = wanted?.find((name) => name !== '' && plain.includes(name));
  return where((name) => plainName(name) === found);
}

export function countFields(header: string[], chosen: ChosenColumns): number {
  return FIELDS.filter((field) => candidates(header, field, chosen).length > 0).length;
}

export function mapColumns(table: Table, chosen: ChosenColumns): Mapping {
  const { header } = table;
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
    if (field === 'id' && !chosen.id && groupsRows(table, found[0])) continue;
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

/** A session or a run may span several episodes, and its id is then no episode's id. */
function groupsRows({ header, rows }: Table, column: number): boolean {
  if (['id', 'episodeid'].includes(plainName(header[column]))) return false;
  const contents = new Map<unknown, string>();
  return rows.some(({ cells }) => {
    const [id, content] = [cells[column], cells.filter((cell) => typeof cell !== 'object').join('\n')];
    const differs = !isEmpty(id) && (contents.get(id) ?? content) !== content;
    contents.set(id, content);
    return differs;
  });
}
