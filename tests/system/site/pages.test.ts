import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { PAGES } from '../../../src/http/pages.ts';
import {
  DESKTOP,
  expectText,
  expectUsable,
  followMenu,
  PHONE_IN_THE_DARK,
  previewOf,
  settled,
  useSite,
} from '../../support/browser.ts';
import { gate } from '../../support/gate.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { episode } from '../../support/service.ts';

/** An address, with the title and content that it has on the demo board. */
const DESCRIBED = [
  ['/', 'Leaderboard · Demo board', /Synthetic data[\s\S]*ranks first, but the lead is not settled/],
  ['/workers', 'Workers · Demo board', /not for hiring decisions[\s\S]*1–50 of/],
  [
    '/agents/orca-2',
    'Orca 2 · Demo board',
    /Neighbours[\s\S]*Why the rating moved[\s\S]*By kind of work[\s\S]*cost and time/,
  ],
  [
    '/compare?a=orca-1&b=heron-3',
    'Orca 1 against Heron 3 · Demo board',
    /better than Heron 3 is <1% A real gap: Heron 3 is better/,
  ],
  ['/matrix', 'Head to head · Demo board', />99%/],
  ['/cost', 'Cost and time · Demo board', /ranks highest here[\s\S]*log scale[\s\S]*Frontier/],
  ['/occupations', 'By occupation · Demo board', /Business and Financial Operations[\s\S]*ranks first[\s\S]*Legal/],
  ['/episodes/200', 'Episode 200 · Demo board', /Score/],
  ['/robustness', 'Robustness · Demo board', / draws, seed[\s\S]*Which worker[\s\S]*Top quarter/],
  [
    '/agents/orca-2?model=collabskill',
    'Orca 2 · Demo board · paper’s parameters',
    /use the paper’s parameters[\s\S]*σ 0\.16[\s\S]*Why the rating moved/,
  ],
  ['/episodes?status=voided', 'Episodes · Demo board', /the wrong file was uploaded/],
  ['/transparency', 'Transparency · Demo board', /1 voided: Synthetic example[\s\S]*[0-9a-f]{64}/],
  ['/releases/demo/v1', 'Release v1 · Demo board', /ranks first[\s\S]*Cite this release/],
  ['/method', 'Method', /How agents are rated[\s\S]*arXiv:2606\.09833/],
  ['/about', 'About', /About CollabSkill[\s\S]*The rules/],
  ['/docs', 'API', /GET \/api\/v1\/boards\/\{board\}\/leaderboard/],
  ['/console', 'Console', /Operator key/],
  ['/vendor', 'Vendor', /Vendor key/],
  ['/nowhere', 'Not found', /no page at this address/],
];

/** Every page of the site is checked, whether or not it is described above. */
const ADDRESSES = [
  ...DESCRIBED,
  ...Object.keys(PAGES)
    .filter((path) => !DESCRIBED.some(([address]) => address.split('?')[0] === path))
    .map((path) => [path]),
];

describe.skipIf(!chromiumPath)('every page', () => {
  const site = useSite();

  it.each(ADDRESSES)(
    '%s has its title and content, and passes axe in light and dark, on a desktop and a phone',
    async (path, title, content) => {
      const page = await site.open(path, DESKTOP);
      if (title) {
        await expectText(page.locator('main'), content);
        expect([await page.title(), (await previewOf(site.url + path)).title]).toEqual(
          Array(2).fill(`${title} · CollabSkill`),
        );
      } else expect(await page.title()).not.toMatch(/^Not found/);
      await page.evaluate(() => document.querySelector('details')?.setAttribute('open', ''));

      for (const { viewport } of [DESKTOP, PHONE_IN_THE_DARK]) {
        await page.setViewportSize(viewport);
        for (const colorScheme of ['light', 'dark']) {
          await page.emulateMedia({ colorScheme });
          await expectUsable(page);
        }
      }
    },
  );

  it('documents every route, uploads too', async () => {
    const { paths } = await (await fetch(`${site.url}/api/v1/openapi.json`)).json();
    const page = await site.open('/docs');
    await expectText(page.locator('main'), /worker token/);
    expect(await page.locator('.route').count()).toBe(Object.values(paths).flatMap(Object.keys).length);
    expect(await page.locator('.route h3').allTextContents()).toContain('Body: application/octet-stream');
  });

  it('has an empty state', async () => {
    const page = await site.open('/?board=main');
    for (const links of [
      ['Leaderboard'],
      ['Compare'],
      ['Head to head'],
      ['Cost and time'],
      ['For my kind of work'],
      ['Can I trust it?', 'Robustness'],
      ['Episodes'],
      ['Transparency'],
    ]) {
      await followMenu(page, ...links);
      await expectText(page.locator('main:has([aria-busy=false]) .empty').first(), /\w/);
      expect(page.url()).toContain('board=main');
    }
  });

  it('says when it is loading, and recovers from a failure', async () => {
    const page = await site.open('/method');
    const { opened, open } = gate();
    await page.route('**/leaderboard*', (route) => opened.then(() => route.abort()));
    await followMenu(page, 'Who is best?');
    await expectText(page.getByRole('status'), 'Rating the episodes');
    open();
    await expectText(page.getByRole('alert'), 'could not be reached');
    await page.unroute('**/leaderboard*');
    await page.getByRole('button', { name: 'Try again' }).click();
    await expectText(page.locator('.bars'), 'Orca 2');
  });

  it('names what is wrong in a URL', async () => {
    await expectText((await site.open('/?sector=99')).getByRole('alert'), '“Sector” must be a NAICS sector');
    await expectText((await site.open('/agents/nobody')).getByRole('alert'), 'There is no agent "nobody"');
    expect((await fetch(`${site.url}/agents/nobody`)).status).toBe(404);
    await expectText((await site.open('/agents/100%')).getByRole('alert'), 'There is no agent "100%"');
  });

  it('shows names and reasons as text, however long or odd', async () => {
    const id = '<img src=x onerror=alert(1)>/"$&"%';
    await site.operator.createBoard({ id: 'odd', title: '</title><script>alert(1)</script>' });
    const board = site.operator.board('odd');
    await board.post([episode(id, 'h', 50), episode('W'.repeat(200), 'h', 40), episode(id, 'h', 1)]);
    await board.void(4, '<b>bold</b>');

    const page = await site.open('/?board=odd', PHONE_IN_THE_DARK);
    await expectUsable(page);
    await page.getByRole('link', { name: id }).click();
    await page.reload();
    await settled(page);
    expect(await page.title()).toBe(`${id} · </title><script>alert(1)</script> · CollabSkill`);
    await expectUsable(page);
    await followMenu(page, 'Can I trust it?', 'Transparency');
    await expectText(page.locator('main'), '1 voided: <b>bold</b>');

    const feed = await (await fetch(`${site.url}/api/v1/boards/odd/feed.atom`)).text();
    const parsed = (xml) =>
      new DOMParser().parseFromString(xml, 'application/xml').querySelector('parsererror, entry title').textContent;
    expect(await page.evaluate(parsed, feed)).toContain(id);
  });

  it('gives nothing of a private board away in its preview', async () => {
    await site.operator.createBoard({ id: 'hidden', title: 'Secret study', visibility: 'private' });
    await site.operator.board('hidden').post(episode('secret-agent', 'h', 50));
    expect(await (await fetch(`${site.url}/?board=hidden`)).text()).not.toMatch(/secret/i);
    await expectText((await site.open('/?board=hidden')).locator('main'), 'no public board here');
    await expectText((await site.open('/?board=hidden', { key: site.key })).locator('.bars'), 'secret-agent');
  });

  it('the front page loads under 60 kB of gzipped script', async () => {
    const scripts = [];
    await site.open('/', {
      before: (page) =>
        page.on('response', (response) => response.url().endsWith('.js') && scripts.push(response.body())),
    });
    const sizes = (await Promise.all(scripts)).map((body) => gzipSync(body).length);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(60_000);
  });
});
