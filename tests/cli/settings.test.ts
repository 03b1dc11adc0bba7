import { existsSync, readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';
import { cli, serve } from '../support/cli.ts';
import { scratchPath } from '../support/scratch.ts';

it('the manual has every setting, with its variable and its default', () => {
  const { options } = createProgram().commands.find((command) => command.name() === 'serve');
  const rows = [
    ...readFileSync('docs/reference/deploying.md', 'utf8').matchAll(/^\| `(--[\w-]+)` +\| `(\w+)` +\| ([^|]*)\|/gm),
  ];
  expect(rows.map(([, flag, variable, usual]) => [flag, variable, usual.replace(/[`, ]/g, '')])).toEqual(
    options.map(({ long, envVar, defaultValue = '' }) => [long, envVar, String(defaultValue)]),
  );
});

it.each([
  ['PORT', '70000'],
  ['COLLABSKILL_PUBLIC_URL', 'board.example.org'],
  ['COLLABSKILL_TRUST_PROXY', 'loopback,10.0.0.0/33'],
  ['COLLABSKILL_LOG_LEVEL', 'loud'],
  ['COLLABSKILL_UNSAFE_NO_SANDBOX', 'no'],
])('%s=%s is refused by name, before anything is made', async (variable, value) => {
  const db = scratchPath('never.db');
  const { code, stderr } = await cli(['serve', '--db', db], { env: { [variable]: value } });
  expect([code, stderr, existsSync(db)]).toEqual([2, expect.stringContaining(variable), false]);
});

it.each([
  [{ COLLABSKILL_DEMO: 'false', COLLABSKILL_PUBLIC_URL: ' ' }, [], ['main']],
  [{ COLLABSKILL_DEMO: 'True' }, [], ['main', 'demo']],
  [{ COLLABSKILL_DEMO: 'true' }, ['--no-demo'], ['main']],
])('%o with the flags %o', async (env, args, expected) => {
  const { url, stop } = await serve(scratchPath('test.db'), { env, args });
  onTestFinished(() => stop());
  const { boards } = await (await fetch(`${url}/api/v1/boards`)).json();
  expect(boards.map(({ id }) => id)).toEqual(expected);
});
