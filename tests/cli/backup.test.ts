import { existsSync, readFileSync, statSync } from 'node:fs';
import { expect, it } from 'vitest';
import { cli, cliJson, serveForTest } from '../support/cli.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';
import { episode } from '../support/service.ts';
import { expectNothingLost, writeLoad } from '../support/write-load.ts';

it.each(['--db', '--url'])('a backup taken under write load with %s restores to a whole service', async (flag) => {
  const { db, url, key, board } = await serveForTest(scratchPath('live.db'));
  const load = writeLoad();
  load.add(() => board, 4);
  await load.progress(50);
  const { sequence, hash } = await board.leaderboard();

  const file = scratchPath('backup.db');
  await cliJson(['db', 'backup', file, flag, flag === '--db' ? db : url], { env: { COLLABSKILL_KEY: key } });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const batches = await load.finish();

  const restored = (await serveForTest(file, { key })).board;
  expect((await restored.leaderboard({ asOf: sequence })).hash).toBe(hash);
  const promised = ({ episodes, receipt }) => ({
    episodes,
    receipt: receipt.sequence <= sequence ? receipt : undefined,
  });
  await expectNothingLost(restored, batches.map(promised));
  const { episodes } = await restored.post([batches[0].episodes[0], episode('a0', 'w0', 1)]);
  expect(episodes.map(({ status }) => status)).toEqual(['duplicate', 'counted']);
});

it("a backup holds the site's settings and logo", async () => {
  const { db, key, client } = await serveForTest(scratchPath('branded.db'));
  const logo = '<svg xmlns="http://www.w3.org/2000/svg"><circle r="4"/></svg>';
  const settings = { name: 'Example Lab', accent: '#0a7d5a', method: 'Our *own* method.' };
  await client.updateSite({ ...settings, logo: btoa(logo) });
  const file = scratchPath('branded-backup.db');
  await cliJson(['db', 'backup', file, '--db', db]);

  const restored = await serveForTest(file, { key });
  const site = await restored.client.site();
  expect(site).toMatchObject(settings);
  expect(await (await fetch(`${restored.url}/api/v1/site/logos/${site.logo.hash}`)).text()).toBe(logo);
});

it('a backup overwrites nothing, and invents no database', async () => {
  const [taken, missing] = [scratchFile('taken.db', 'keep me'), scratchPath('missing.db')];
  const failure = async (...args) => (await cli(['db', 'backup', ...args])).stderr;
  expect(await failure(taken, '--db', taken)).toContain('exists already');
  expect(await failure(scratchPath('new.db'), '--db', missing)).toContain('There is no database');
  expect(await failure(scratchPath('new.db'), '--db', 'postgres://127.0.0.1:1/none')).toContain('pg_dump');
  expect([readFileSync(taken, 'utf8'), existsSync(missing)]).toEqual(['keep me', false]);
});
