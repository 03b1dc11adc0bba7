import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { CLI, serveForTest } from './cli.ts';
import { scratchPath } from './scratch.ts';

const DEFAULT_URL = 'http://127.0.0.1:8787';
const STARTS_SERVER = /^(?:npm start(?: --(?= ))?|(?:npx )?collabskill serve)([^#\n]*)/m;
const END_OF_BLOCK = '<<end of block>>\n';

/** The code blocks of one language on a page of the manual, in order. */
export function codeBlocks(page, language) {
  const blocks = readFileSync(page, 'utf8').matchAll(/^( *)```(\w*)\n(.*?)^\1```/gms);
  return [...blocks]
    .filter(([, , named]) => named === language)
    .map(([, indent, , code]) => code.replace(new RegExp(`^${indent}`, 'gm'), ''));
}

/**
 * Runs a page's `sh` blocks in order, in one shell, in a scratch folder that stands for a fresh clone. A command that
 * fails, or an HTTP error from `curl`, fails the test.
 *
 * The block with `npm start` or `collabskill serve` is not run. A test server starts first, with that line's flags.
 * Blocks that match `skip` are left out too, such as those that need a real API key.
 *
 * Returns the server (see `serveForTest`), the folder `cwd`, all of `stdout` and `stderr`, and `outputOf(text)`: the
 * standard output of the first block that contains the text.
 */
export async function runPage(page, { skip, env } = {}) {
  const db = scratchPath('collabskill.db');
  const cwd = dirname(db);
  for (const folder of ['examples', 'tasks']) symlinkSync(resolve(folder), join(cwd, folder));

  const wanted = codeBlocks(page, 'sh').filter((block) => !skip?.test(block));
  const [, flags = ''] = STARTS_SERVER.exec(wanted.join('')) ?? [];
  const server = await serveForTest(db, { demo: true, args: flags.match(/\S+/g) ?? [], env });

  const blocks = wanted.filter((block) => !STARTS_SERVER.test(block));
  const script = [
    'set -e',
    `collabskill() { "${process.execPath}" "${CLI}" "$@"; }`,
    'npx() { "$@"; }',
    'curl() { command curl --fail --noproxy "*" "$@"; }',
    ...blocks.map((block) => `${block.replaceAll(DEFAULT_URL, server.url)}printf '${END_OF_BLOCK}'`),
  ];
  const { stdout, stderr } = await promisify(execFile)('bash', ['-c', script.join('\n')], {
    cwd,
    env: { PATH: process.env.PATH, COLLABSKILL_LIBREOFFICE: 'false', ...env },
  });

  const outputs = stdout.split(END_OF_BLOCK);
  const outputOf = (text) => outputs[blocks.findIndex((block) => block.includes(text))];
  return { ...server, cwd, stdout: outputs.join(''), stderr, outputOf };
}
