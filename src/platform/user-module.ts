import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf } from '../core/errors.ts';
import { checkFile } from '../files/text-file.ts';
import type { MemberFactory } from '../gym/runtime/member.ts';

/** The default export of a user's own file, which runs with the user's rights. */
export async function importDefault(path: string): Promise<unknown> {
  checkFile(path);
  try {
    return (await import(pathToFileURL(resolve(path)).href)).default;
  } catch (error) {
    throw new Error(`Cannot load ${path}: ${messageOf(error)}. ${adviceOn(error, path)}`.trim());
  }
}

function adviceOn(error: unknown, path: string): string {
  if (error instanceof SyntaxError) return `To find the line, run: node ${path}`;
  if ((error as NodeJS.ErrnoException).code === 'ERR_UNKNOWN_FILE_EXTENSION')
    return 'Compile it, or install tsx and set NODE_OPTIONS="--import tsx".';
  if (messageOf(error).startsWith("Cannot find package 'collabskill'"))
    return 'Install it beside the module, or drop the import: defineEnvironment and defineAction only infer types.';
  return '';
}

export async function importMember(path: string): Promise<MemberFactory> {
  const create = await importDefault(path);
  if (typeof create === 'function') return create as MemberFactory;
  throw new Error(`The default export of ${path} must be a function that makes a member.`);
}
