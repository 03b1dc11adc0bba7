import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { agentId, label } from '../board/episodes/fields.ts';
import { faultsOf, messageOf, Refusal } from '../core/errors.ts';
import { sha256 } from '../core/hash.ts';
import { RULES } from '../gym/runtime/manifest.ts';
import { rangeIn } from '../gym/simulation/selection.ts';

/* A suite's keys are named for the flags of `simulate`, and mean the same. */

const text = z.string('must be text, in quotes').trim().min(1, 'is empty');
const flag = z.boolean('must be true or false');
const url = z.url({ protocol: /^https?$/, error: 'must start with http:// or https://' });
const temperature = z.union([z.number(), z.literal('default')], 'must be a number, or "default"');

function whole(least: number, most: number = 1e9): z.ZodNumber {
  const message = `must be a whole number from ${least} to ${most}`;
  return z.int(message).min(least, message).max(most, message);
}

const SECONDS = 'must be a number of seconds above 0, and 1000000 at most';
const seconds = z.number(SECONDS).gt(0, SECONDS).max(1e6, SECONDS);

const texts = z.union([text.transform((one) => [one]), z.array(text).min(1)], 'must be text, or a list of texts');

/** A list of tables, in which a table that has only its main key may be written as that key's text. */
const listOf = <Table extends z.ZodType>(
  name: string,
  mainKey: string,
  table: Table,
): z.ZodArray<z.ZodType<z.output<Table>>> =>
  z.array(
    z.preprocess((item) => (typeof item === 'string' ? { [mainKey]: item } : item), table),
    `must be a list. Begin each with [[${name}]], in double brackets`,
  );

const taskSchema = z.strictObject({
  task: text,
  name: label.optional(),
  cases: text.optional(),
  data: text.optional(),
  range: text.refine(rangeIn, 'must be "START:END", such as "0:10" for cases 0 to 9').transform(rangeIn).optional(),
  rules: z.enum(RULES).default('standard'),
  arxiv: z.union([z.literal(true), url], 'must be true, or a URL').optional(),
  cellTimeout: seconds.optional(),
  practice: flag.optional(),
});

const userSchema = z.strictObject({
  name: label.optional(),
  user: text.optional(),
  model: text.optional(),
  persona: text.optional(),
});

const agentSchema = z.strictObject({
  id: agentId.optional(),
  agent: texts.optional(),
  agentCmd: text.optional(),
  agentAcp: text.optional(),
  agentMount: texts.optional(),
  agentTokens: whole(1).optional(),
  model: text.optional(),
  showExample: flag.optional(),
  userControl: flag.optional(),
});

const modelSchema = z.strictObject({ baseUrl: url.optional(), temperature: temperature.optional() });

const HOURS = 'must be a number of hours above 0, and 1000 at most';

/** For a board that is tied to the suite. None of it is in the hash, so the operator can change it. */
const trialsSchema = z.strictObject(
  {
    cases: whole(1).optional(),
    perVendor: whole(0).optional(),
    practiceRuns: whole(0).default(10),
    atOnce: whole(1, 256).default(16),
    hours: z.number(HOURS).gt(0, HOURS).max(1000, HOURS).default(24),
    showTranscripts: flag.default(false),
  },
  { error: ({ code }) => (code === 'invalid_type' ? 'must be a table, begun as [trials]' : undefined) },
);

/** The defaults go into the hash, so they stay as they are even if `simulate` gets others. */
const suiteSchema = z.strictObject({
  tasks: listOf('tasks', 'task', taskSchema).min(1, 'needs at least one'),
  users: listOf('users', 'user', userSchema).default([{ user: 'scripted' }]),
  agents: listOf('agents', 'agent', agentSchema).default([]),
  solo: flag.default(true),
  repeats: whole(1, 1000).default(1),
  seed: whole(0).default(0),
  maxSteps: whole(1).default(100),
  deadline: seconds.default(3600),
  idle: seconds.default(1),
  turnTaking: flag.default(false),
  judgeModel: text.optional(),
  secondJudge: text.optional(),
  maxOutputTokens: whole(1).default(8192),
  temperature: temperature.default(0),
  models: z.record(text, modelSchema, 'must be tables, each begun as [models."PROVIDER/NAME"]').default({}),
  trials: trialsSchema.prefault({}),
});

export type Suite = z.output<typeof suiteSchema>;
export type SuiteTask = Suite['tasks'][number];
export type SuiteUser = Suite['users'][number];
export type SuiteAgent = Suite['agents'][number];

/** `tasks.0.range` is "task 1, range". */
const placeOf = (field: string): string =>
  field.replace(/^(task|user|agent)s\.(\d+)(\.?)/, (_, list, at, dot) => `${list} ${Number(at) + 1}${dot && ', '}`);

/** In TOML, a key below a table's heading belongs to that table, which is easy to miss. */
function adviceOn(field: string): string {
  const [key, ...above] = field.split('.').reverse();
  const spelt = key.replace(/[-_](\w)/g, (_, letter) => letter.toUpperCase());
  if (above.length > 0 && Object.hasOwn(suiteSchema.shape, spelt))
    return `. Put ${spelt} above the first heading in brackets`;
  const isKnown = [suiteSchema, taskSchema, agentSchema, modelSchema, trialsSchema].some(({ shape }) =>
    Object.hasOwn(shape, spelt),
  );
  if (isKnown && spelt !== key) return `. Write ${spelt}`;
  const tables: Record<string, z.ZodObject> = {
    tasks: taskSchema,
    users: userSchema,
    agents: agentSchema,
    models: modelSchema,
    trials: trialsSchema,
  };
  return `. Choose from ${Object.keys((tables[above.at(-1) ?? ''] ?? suiteSchema).shape).join(', ')}`;
}

/**
 * Reads the text of a suite file, and refuses it with every fault that it has.
 *
 * @example parseSuite('tasks = ["travel-planning"]\nagents = ["collaborative"]', 'suite.toml').repeats; // 1
 */
export function parseSuite(content: string, name: string): Suite {
  let toml: object;
  try {
    toml = parseToml(content);
  } catch (error) {
    throw new Refusal('invalid', `${name} is not valid TOML. ${messageOf(error)}`);
  }
  const { data, error } = suiteSchema.safeParse({ tasks: [], ...toml });
  if (data) return data;
  const faults = faultsOf(error).map(
    ({ field, message }) =>
      `${name}, ${placeOf(field)}: ${message}${message.includes('known field') ? adviceOn(field) : ''}.`,
  );
  throw new Refusal('invalid', faults.join('\n'));
}

/** All agents have the same judge, so it is never an agent's own model by default. */
export const judgeOf = ({ judgeModel, users }: Suite): string | undefined =>
  judgeModel ?? users.find(({ model }) => model)?.model;

export const temperatureOf = (suite: Suite, model: string): Suite['temperature'] =>
  suite.models[model]?.temperature ?? suite.temperature;

/** What the names in a suite stood for when it was opened. */
export interface SuiteContents {
  /** For each task, anything that fixes its cases and how they are scored, and holds no path. */
  tasks: object[];
  /** The hash of a module's text. */
  hashOfModule(path: string): string | undefined;
}

/**
 * Names the conditions that an agent meets. It leaves out the agents, the solo baselines, names, paths, addresses and the
 * order of the lists, so a copy of a suite in which anyone plays their own agent has the same hash.
 */
export function hashOfSuite(suite: Suite, { tasks, hashOfModule }: SuiteContents): string {
  const { repeats, seed, maxSteps, deadline, idle, turnTaking, maxOutputTokens, secondJudge } = suite;
  const inAnyOrder = (items: object[]): string[] => items.map((item) => JSON.stringify(item)).sort();
  const modelOf = (id: string | undefined): unknown => id && [id, temperatureOf(suite, id)];
  const users = suite.users.map(({ user, model, persona }) => ({
    module: user && hashOfModule(user),
    model: modelOf(model),
    persona,
  }));
  return sha256(
    JSON.stringify({
      tasks: inAnyOrder(tasks),
      users: inAnyOrder(users),
      judges: [judgeOf(suite), secondJudge].map(modelOf),
      ...{ repeats, seed, maxSteps, deadline, idle, turnTaking, maxOutputTokens },
    }),
  );
}
