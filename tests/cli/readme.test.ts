import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { CLI, serveForTest } from '../support/cli.ts';
import { scratchPath } from '../support/scratch.ts';

const README = readFileSync('README.md', 'utf8');
const blocks = (language) =>
  [...README.matchAll(new RegExp(`\`\`\`${language}\n([^\`]+)\`\`\``, 'g'))].map(([, code]) => code);

it("the README's commands work as written, in order", async () => {
  const db = scratchPath('collabskill.db');
  const cwd = dirname(db);
  symlinkSync(resolve('examples'), join(cwd, 'examples'));

  // What `npm start` ends by running. Its set-up has run before any test, and `npm test` is this.
  const [setUp, ...rest] = blocks('sh');
  expect(setUp.match(/^npm (run )?[\w:]+/gm)).toEqual(['npm start', 'npm test', 'npm run test:system']);
  const { url, client } = await serveForTest(db, { demo: true });

  const script = [
    'set -e',
    `npx() { shift; "${process.execPath}" "${CLI}" "$@"; }`,
    'curl() { command curl --fail --noproxy "*" "$@"; }',
    ...rest,
  ];
  const env = { PATH: process.env.PATH };
  const { stdout } = await promisify(execFile)(
    'bash',
    ['-c', script.join('\n').replaceAll('http://127.0.0.1:8787', url)],
    { cwd, env },
  );

  expect(stdout).toMatch(/\/study#\S+[\s\S]*\/live#session=/);
  for (const name of ['report.html', 'sessions.csv', 'summary.json'])
    expect(statSync(join(cwd, 'runs/report', name)).mode & 0o777).toBe(0o600);
  const episodes = Object.fromEntries((await client.boards()).map(({ id, episodes }) => [id, episodes]));
  expect(episodes).toMatchObject({ main: 61, pilot: 0, simulated: readdirSync(join(cwd, 'runs/team/results')).length });
});

it("the README's program runs", async () => {
  const program = scratchPath('example.mjs');
  writeFileSync(
    program,
    `${blocks('ts')[0].replace("'collabskill'", JSON.stringify(resolve('dist/index.js')))}export { entries };`,
  );
  expect((await import(program)).entries.map(({ id }) => id)).toEqual(['orca-2', 'heron-3']);
});

it('every link in the manual leads to a file, and to a heading of it', () => {
  const anchorsOf = (path) =>
    [...readFileSync(path, 'utf8').matchAll(/^#+ (.+)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [
    'README.md',
    ...readdirSync('docs', { recursive: true }).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
  ].flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(
      ([link, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page} ${link}`;
      },
    ),
  );
  expect(broken).toEqual([]);
});
