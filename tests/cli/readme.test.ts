import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { cli } from '../support/cli.ts';
import { codeBlocks, runPage } from '../support/manual.ts';
import { scratchPath } from '../support/scratch.ts';

it("the README's commands work as written, in order", async () => {
  // The test server is what `npm start` ends by running. Its set-up has run before any test, and `npm test` is this.
  const [setUp] = codeBlocks('README.md', 'sh');
  expect(setUp.match(/^npm (run )?[\w:]+/gm)).toEqual(['npm start', 'npm test', 'npm run test:system']);
  const { client, stdout } = await runPage('README.md');

  expect(stdout).toMatch(/\/study#\S+[\s\S]*\/live#session=/);
  const episodes = Object.fromEntries((await client.boards()).map(({ id, episodes }) => [id, episodes]));
  expect(episodes).toMatchObject({ main: 61, pilot: 0 });
});

it("the README's program runs", async () => {
  const program = scratchPath('example.mjs');
  writeFileSync(
    program,
    `${codeBlocks('README.md', 'ts')[0].replace("'collabskill'", JSON.stringify(resolve('dist/index.js')))}export { entries };`,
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

it('--help groups every command by kind of user, and names the first page of each', async () => {
  const { stdout } = await cli(['--help']);
  const groups = [...stdout.matchAll(/^For (\w+): .*\((\S+)\)\n +(\w+)/gm)].map((match) => match.slice(1));
  expect(groups).toEqual([
    ['visitors', 'docs/visitors.md', 'rank'],
    ['vendors', 'docs/vendors.md', 'agents'],
    ['operators', 'docs/operators.md', 'serve'],
    ['operators', 'docs/reference/studies.md', 'studies'],
    ['researchers', 'docs/researchers.md', 'simulate'],
  ]);
  expect(groups.filter(([, page]) => !existsSync(page))).toEqual([]);
  expect(stdout).not.toContain('Commands:');
});
