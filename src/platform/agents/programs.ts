import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve, sep } from 'node:path';
import { quote, parse as splitWords } from 'shell-quote';
import { WORK_PATH } from '../../gym/runtime/sandbox.ts';
import { SCRIPT } from '../../gym/simulation/hash-of-scripts.ts';

/* Which of the host's files an agent's command needs in its sandbox. No folder that may hold a user's own files is among them. */

export const isWithin = (path: string, folder: string): boolean => `${path}${sep}`.startsWith(join(folder, sep));

/** A host's file keeps its path, unless that would put it in the shared folder. */
export const insideOf = (path: string): string => (isWithin(path, WORK_PATH) ? `/host${path}` : path);

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() === true;

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return isFile(path);
  } catch {
    return false;
  }
}

/** The real path of a program, found as a shell would find it. */
export function findProgram(name: string): string | undefined {
  const folders = name.includes('/') ? ['.'] : (process.env.PATH ?? '').split(delimiter);
  const found = folders.map((folder) => resolve(folder, name)).find(isProgram);
  return found && realpathSync(found);
}

const ancestorsOf = (path: string): string[] =>
  dirname(path) === path ? [] : [dirname(path), ...ancestorsOf(dirname(path))];

/** A program or a script, with its libraries: the `lib` beside its `bin`, and the packages that Node would find for it. */
export function filesFor(path: string): string[] {
  const above = ancestorsOf(path);
  const usesPackages = /\.[cm]?[jt]s$/.test(path) || above.some((folder) => basename(folder) === 'node_modules');
  const libraries = usesPackages
    ? above.map((folder) => join(folder, 'node_modules'))
    : basename(above[0]) === 'bin'
      ? [join(above[1], 'lib')]
      : [];
  return [path, ...libraries.filter((folder) => existsSync(folder))];
}

export interface LocatedCommand {
  /** As the sandbox's shell must be given it. */
  command: string;
  /** Real paths, by the names that they must have on the sandbox's PATH. */
  programs: Record<string, string>;
  files: string[];
}

/** Finds a command's program, and the script that is its first argument. No other argument opens a file to the agent. */
export function locateCommand(command: string): LocatedCommand {
  const [program, ...args] = splitWords(command, (name) => `$${name}`)
    .map((word) => (typeof word === 'string' ? word : ''))
    .filter((word) => !/^(\w+=|exec$)/.test(word));
  const path = program && findProgram(program);
  if (!path) throw new Error(`The agent's program ${JSON.stringify(program ?? '')} was not found.`);

  const paths = new Map(program.includes('/') ? [[program, path]] : []);
  const script = args.find((word) => !word.startsWith('-'));
  if (script && SCRIPT.test(script) && !args.slice(0, args.indexOf(script)).some((flag) => /^-[cem]$/.test(flag))) {
    if (!isFile(script)) throw new Error(`The agent's script ${script} was not found.`);
    paths.set(script, realpathSync(script));
  }
  // The command will run in the shared folder, where a relative path would lead nowhere.
  const located = command.replace(/(?:"[^"]*"|'[^']*'|\\.|\S)+/g, (word) => {
    const [plain] = splitWords(word, (name) => `$${name}`);
    const real = typeof plain === 'string' && paths.get(plain);
    return real ? quote([insideOf(real)]) : word;
  });
  return {
    command: located,
    programs: program.includes('/') ? {} : { [program]: path },
    files: [path, ...paths.values()].flatMap(filesFor),
  };
}
