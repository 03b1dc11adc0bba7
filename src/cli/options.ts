import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Parameters } from '../rating/published/parameters.ts';
import { optionOf, type Setting } from './settings/setting.ts';

export interface JsonOption {
  json?: boolean;
}

export const jsonOption = (): Option => new Option('--json', 'print the result as JSON');

export const DATABASE = {
  flag: '--db <location>',
  variable: 'DATABASE_URL',
  about: 'a SQLite file, or a PostgreSQL URL',
  parse: parsePath,
  usual: 'collabskill.db',
} satisfies Setting;

export const dbOption = (): Option => optionOf(DATABASE);

/** A local database or a remote service. */
export const withServiceOptions = (command: Command): Command =>
  command
    .addOption(dbOption())
    .option('--url <url>', 'a running service to use instead, with the key in COLLABSKILL_KEY', parseUrl)
    .hook('preAction', () => {
      if (command.opts().url && command.getOptionValueSource('db') === 'cli')
        command.error('error: give --db or --url, not both');
    });

/** Given no path, SQLite would open a temporary database. */
export function parsePath(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It cannot be empty.');
  return text;
}

export function parseNumber(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

export function parseWhole(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export function parseUrl(text: string): string {
  if (!/^https?:\/\//.test(text) || !URL.canParse(text))
    throw new InvalidArgumentError('It must be a URL that starts with http:// or https://.');
  return text.replace(/\/+$/, '');
}

export function withParameterOptions(command: Command): Command {
  return command
    .option('--mu0 <number>', 'prior mean of every skill (published: 0)', parseNumber)
    .option('--sigma0 <number>', 'prior SD of every skill (published: 1)', parseNumber)
    .option('--beta <number>', "SD of an episode's noise (published: 1)", parseNumber)
    .option('--k <number>', 'rank by mu − k·sigma (published: 3)', parseNumber);
}

export const parametersIn = ({ mu0, sigma0, beta, k }: Partial<Parameters>): Partial<Parameters> => ({
  mu0,
  sigma0,
  beta,
  k,
});
