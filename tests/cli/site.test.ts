import { expect, it } from 'vitest';
import { cli, cliJson } from '../support/cli.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';

const LOGO = '<svg xmlns="http://www.w3.org/2000/svg"/>';

it('sets the site from files as people save them, shows it, and resets a part', async () => {
  const db = ['--db', scratchPath('site.db')];
  const fromNotepad = Buffer.from('\uFEFFWrite to *Zoë*.\r\nRoom 4\r\n', 'utf16le');
  const set = await cliJson([
    ...['site', 'set', ...db, '--name', 'Heron Lab', '--accent', 'FA0', '--no-show-name', '--show-paper-results'],
    ...['--logo', scratchFile('logo.png', LOGO), '--contact', scratchFile('contact.txt', fromNotepad)],
    ...['--method', scratchFile('method.md', '\uFEFF---\r\ntitle: Method\r\n---\r\n\r\nWe grade blind.\r\n')],
  ]);
  expect(set).toMatchObject({
    name: 'Heron Lab',
    accent: '#ffaa00',
    logo: { type: 'image/svg+xml' },
    contact: 'Write to *Zoë*.\nRoom 4',
    method: 'We grade blind.',
  });

  const { stdout } = await cli(['site', 'set', ...db, '--reset', 'logo,accent', '--reset', 'contact']);
  expect(stdout).toMatch(/Heron Lab\nlogo +built in[\s\S]*show-name +no\naccent +#2457c5[\s\S]*contact +none\n.* yes/);
  expect((await cli(['site', 'show', ...db, '--text', 'method'])).stdout).toBe('We grade blind.\n');
});

it.each([
  [[], /Give a setting to change/],
  [['--rules', 'Be fair.'], /There is no file Be fair\./],
  [['--reset', 'colour'], /The settings are name, logo, /],
  [['--name', 'A', '--reset', 'name'], /not both/],
])('refuses `site set` with %j', async (args, message) => {
  const { code, stderr } = await cli(['site', 'set', '--db', scratchPath('site.db'), ...args]);
  expect([code > 0, stderr]).toEqual([true, expect.stringMatching(message)]);
});
