import { join } from 'node:path';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { CollabSkillClient } from '../../../src/client/index.ts';
import { cli } from '../../support/cli.ts';
import { bundleWorker, FIRST_KEY, startWorker } from '../../support/cloudflare.ts';
import { scratchPath } from '../../support/scratch.ts';
import { episode, MAIN, refusalOf } from '../../support/service.ts';
import { expectOnlyEmbedFramable, pictureOf } from '../../support/sharing.ts';

/* What `wrangler deploy` uploads, untouched, with the settings in wrangler.toml. */

const bundle = scratchPath('bundle');
let dryRun: string;
beforeAll(async () => {
  dryRun = await bundleWorker(bundle);
});

async function deploy(options) {
  const worker = await startWorker(join(bundle, 'worker.js'), options);
  let stopping: Promise<void>;
  const stop = () => (stopping ??= worker.stop());
  onTestFinished(stop);
  return { url: worker.url, stop, as: (key) => new CollabSkillClient({ url: worker.url, key }) };
}

it('fits the smallest plan, which takes 3 MB compressed', () => {
  expect(Number(/gzip: ([\d.]+) KiB/.exec(dryRun)[1])).toBeLessThan(3 * 1024);
});

it('serves the site, with the demo board', async () => {
  const { url, as } = await deploy();
  const page = await fetch(url);
  const html = await page.text();
  expect([page.headers.get('content-security-policy'), html]).toEqual([
    expect.stringContaining("default-src 'self'"),
    expect.stringContaining('<title>Leaderboard · Demo board · CollabSkill</title>'),
  ]);
  const script = await fetch(url + /\/assets\/index[^"]+\.js/.exec(html)[0]);
  expect([script.status, script.headers.get('cache-control')]).toEqual([200, expect.stringContaining('immutable')]);
  expect([(await fetch(`${url}/assets/gone.js`)).status, (await fetch(`${url}/nowhere`)).status]).toEqual([404, 404]);
  expect(
    (
      await as()
        .board('demo')
        .leaderboard({ include: ['confidence', 'robustness'] })
    ).entries,
  ).toHaveLength(6);
  expect((await (await fetch(`${url}/api/v1/studies`)).json()).detail).toContain('need the service on Node');
});

it("puts the operator's name, logo and accent into each page", async () => {
  const { url, as } = await deploy();
  const svg = '<svg xmlns="http://www.w3.org/2000/svg"/>';
  await as(FIRST_KEY).updateSite({ name: 'Heron Lab', logo: btoa(svg), accent: '#8c1515' });
  const html = await (await fetch(`${url}/about`)).text();
  expect(html).toMatch(/<title>About · Heron Lab<\/title>[\s\S]*--accent:#8c1515/);
  expect(await (await fetch(url + /rel="icon" href="([^"]+)"/.exec(html)[1])).text()).toBe(svg);
});

it('lets other sites frame the embed, and nothing else', async () => {
  await expectOnlyEmbedFramable((await deploy()).url);
});

it("draws a link preview's picture", async () => {
  const { shape, alt, pixelsByRow } = await pictureOf((await deploy()).url);
  expect([shape, alt]).toEqual([['png', 1200, 630], expect.stringContaining('synthetic data')]);
  // The title is drawn, in the colour of text.
  expect(Math.max(...pixelsByRow('#171b24').slice(110, 165))).toBeGreaterThan(50);
});

it('makes the first key from a secret, and keeps its data through a deploy without that secret', async () => {
  const durableObjectsPersist = scratchPath('objects');
  const first = await deploy({ durableObjectsPersist });
  const made = await cli(['keys', 'create', '--role', 'operator', '--url', first.url], {
    env: { COLLABSKILL_KEY: FIRST_KEY },
  });
  const key = made.stdout.trim();
  await first
    .as(key)
    .board()
    .post(episode('A', 'h', 3));
  const before = await first.as().board().leaderboard();
  await first.stop();

  const second = await deploy({ durableObjectsPersist, bindings: { FIRST_KEY: '' } });
  expect(await second.as(key).board().leaderboard()).toEqual(before);
  expect((await refusalOf(second.as(FIRST_KEY).keys())).status).toBe(401);
});

it('refuses a first key that could be guessed', async () => {
  const { as } = await deploy({ bindings: { FIRST_KEY: 'secret' } });
  expect((await refusalOf(as('secret').keys())).detail).toContain('at least 32 characters');
});

it('caches public reads at the edge, but never the default leaderboard or an answer to a key', async () => {
  const { url, as } = await deploy({ bindings: { EDGE_CACHE_SECONDS: 3_600 } });
  const [operator, visitor] = [as(FIRST_KEY).board(), as().board()];
  await operator.post(episode('A', 'h', 3));
  const counts = async (board) => [(await board.leaderboard()).episodes, (await board.episodes()).episodes.length];
  await counts(visitor);
  await expect.poll(async () => (await fetch(`${url}${MAIN}/episodes`)).headers.get('cf-cache-status')).toBe('HIT');

  await operator.post(episode('A', 'h', 4));
  expect([await counts(visitor), await counts(operator), await counts(visitor)]).toEqual([
    [2, 1],
    [2, 2],
    [2, 1],
  ]);
  const cached = await fetch(`${url}${MAIN}/episodes`);
  expect([cached.headers.get('cache-control'), await cached.text()]).toEqual([
    'public, no-cache',
    expect.not.stringContaining('posted'),
  ]);
});
