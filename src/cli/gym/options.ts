import { type Command, InvalidArgumentError, Option } from 'commander';
import { BUILT_IN } from '../../../tasks/index.ts';
import { RULES, type Rules } from '../../gym/runtime/manifest.ts';
import { parseNumber, parseUrl, parseWhole } from '../options.ts';

export const ARXIV_URL = 'https://export.arxiv.org/api/query';

export interface DataOptions {
  cases?: string;
  data?: string;
  rules: Rules;
}

export interface ModelOptions {
  judgeModel?: string;
  baseUrl?: string;
  temperature: number | 'default';
  maxOutputTokens: number;
  callTimeout: number;
  tokenBudget?: number;
}

export interface RubricOptions {
  secondJudge?: string;
  judgeBudget?: number;
}

const BUILT_IN_NAMES = BUILT_IN.map(({ name }) => name);

export const ENVIRONMENT_CHOICES = `${BUILT_IN_NAMES.join(', ')}, or a module of your own`;

export const TASK_CHOICES = `${BUILT_IN_NAMES.join(', ')}, a module of your own, a task's folder, or its id in the bank`;

export const isModule = (text: string): boolean => /\.[cm]?[jt]s$/.test(text);

export function parseModule(text: string): string {
  if (isModule(text)) return text;
  throw new InvalidArgumentError('Give the path of a JavaScript module, such as ./own.mjs.');
}

/** A built-in name, which may have Co-Gym's underscores, or the path of a module. */
export function parseEnvironment(text: string): string {
  const source = isModule(text) ? text : BUILT_IN_NAMES.find((name) => name === text.replaceAll('_', '-'));
  if (!source) throw new InvalidArgumentError(`Choose ${BUILT_IN_NAMES.join(', ')} or a JavaScript module.`);
  return source;
}

/** An environment, or else a task's folder or id, which is looked for later. */
export const parseTask = (text: string): string =>
  BUILT_IN_NAMES.find((name) => name === text.replaceAll('_', '-')) ?? text;

export function parsePositive(text: string): number {
  if (parseWhole(text) === 0) throw new InvalidArgumentError('It must be 1 or more.');
  return Number(text);
}

/** Node's timers hold about 24 days. */
export function parseSeconds(text: string): number {
  const seconds = parseNumber(text);
  if (seconds <= 0 || seconds > 1e6) throw new InvalidArgumentError('It must be above 0, and 1000000 at most.');
  return seconds;
}

export const withDataOptions = (command: Command): Command =>
  command
    .optionsGroup('Cases:')
    .option('--cases <file>', 'the file of cases (default: the synthetic samples)')
    .option('--data <dir>', "the task's data tables, or its corpus of papers")
    .addOption(
      new Option('--rules <rules>', "scoring rules; cogym reproduces Co-Gym's, including their bugs")
        .choices(RULES)
        .default('standard'),
    );

export function withModelOptions(command: Command, judgeDescription?: string): Command {
  command.optionsGroup('Models (openai/NAME, anthropic/NAME, google/NAME or compatible/NAME):');
  if (judgeDescription) command.option('--judge-model <model>', judgeDescription);
  return withCallOptions(command)
    .option(
      '--temperature <number>',
      'sampling temperature, or "default" for models that reject the setting',
      (text): number | 'default' => (text === 'default' ? text : parseNumber(text)),
      0,
    )
    .option('--max-output-tokens <n>', 'output token limit per model call', parsePositive, 8192);
}

/** The options for models that do not bear on their answers. */
export function withCallOptions(command: Command): Command {
  return command
    .option('--base-url <url>', 'URL of the server for compatible/NAME, such as vLLM or Ollama', parseUrl)
    .option('--call-timeout <seconds>', 'timeout per model call, including retries', parseSeconds, 300)
    .option('--token-budget <n>', 'stop after the command has used this many tokens', parsePositive);
}

export const withRubricOptions = (command: Command): Command =>
  command
    .optionsGroup('Grading by rubric (docs/reference/folders.md):')
    .option('--second-judge <model>', 'a second judge; the score is the mean of the two')
    .addOption(judgeBudgetOption());

export const judgeBudgetOption = (): Option =>
  new Option('--judge-budget <n>', 'limit on judge calls per session, over all its rounds (default: 30)').argParser(
    parsePositive,
  );
