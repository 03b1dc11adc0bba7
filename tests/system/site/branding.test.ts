import { describe, expect, it } from 'vitest';
import { DESKTOP, expectText, expectUsable, PHONE_IN_THE_DARK, useSite } from '../../support/browser.ts';
import { chromiumPath } from '../../support/prerequisites.ts';

const NAME = 'Heron & Co </script>';

/** A wide, dark wordmark, with a script that must never run. */
const WORDMARK = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 420 60">
<text y="48" font-size="56" font-family="serif" font-weight="bold" textLength="420">HERON LAB</text>
<script>document.documentElement.setAttribute('data-ran', '')</script></svg>`;

const TEXTS = {
  introduction: `We measure how well **agents** help people. ${'All of this text is synthetic. '.repeat(40)}[Our tasks](/tasks)`,
  method: '# Method\n\n## Recruiting\n\nWe pay by the hour.\n\n| Wave | Workers |\n| - | - |\n| Spring | 40 |',
  rules: '# Fair play\n\n- No person may act for the agent.\n- Name the model.',
  contact: 'Ada Heron\nada@example.org',
};

const file = (name, content) => ({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) });

describe.skipIf(!chromiumPath)('a lab’s own site', () => {
  const site = useSite();

  it('is set in the console, with a preview, through a reload and another operator’s edit', async () => {
    const page = await site.open('/console?tab=site', { key: site.key });
    const field = (name) => page.locator(`[name=${name}]`);
    const save = () => page.getByRole('button', { name: 'Save the site' }).click();

    await page.getByLabel('Choose a logo').setInputFiles(file('logo.png', 'A letter'));
    await expectText(page.getByRole('status'), /must be a PNG, JPEG, WebP or SVG image/);
    await page.getByLabel('Choose a logo').setInputFiles(file('logo', WORDMARK));
    await field('showName').waitFor();
    await field('name').fill(NAME);
    await field('accent').fill('yellow');
    await field('rules').fill('Be *fair*.');
    await save();
    await expectText(page.getByRole('status'), /“Accent colour” must be a hex colour/);
    await field('accent').fill('FFF3A0');

    await page.reload();
    await expectText(page.getByRole('region', { name: 'Preview of the rules' }).locator('em'), /fair/);
    await expect
      .poll(() => page.locator('.theme-sample.dark img').evaluate((logo) => logo.naturalWidth > 0))
      .toBe(true);
    await expectUsable(page);
    expect((await site.operator.site()).name).toBe('CollabSkill');

    await site.operator.updateSite({ contact: 'Set meanwhile' });
    await save();
    await expectText(page.getByRole('status'), /Saved/);
    expect(await site.operator.site()).toMatchObject({
      name: NAME,
      logo: { type: 'image/svg+xml' },
      accent: '#fff3a0',
      rules: 'Be *fair*.',
      contact: 'Set meanwhile',
    });
    expect(await page.locator('.masthead .brand').innerText()).toBe(NAME);
    await expect.poll(() => page.title()).toBe(`Console · ${NAME}`);
    await page.setViewportSize(PHONE_IN_THE_DARK.viewport);
    await page.emulateMedia({ colorScheme: 'dark' });
    await expectUsable(page);
  });

  it.each([
    ['a desktop', DESKTOP],
    ['a phone in the dark', PHONE_IN_THE_DARK],
  ])('is readable with a pale yellow accent on %s, and shows the leaders first', async (_, device) => {
    const logo = btoa(WORDMARK);
    await site.operator.updateSite({ name: NAME, logo, accent: '#fff3a0', showPaperResults: null, ...TEXTS });
    await site.operator.board().update({ rules: 'Entries close in May.' });
    const page = await site.open('/', device);
    const leader = await page.locator('.bars tbody tr').first().boundingBox();
    expect(leader.y + leader.height).toBeLessThan(device.viewport.height);
    await expectUsable(page);

    await page.getByRole('link', { name: 'More about this site' }).click();
    await expectText(page.locator('main'), /Our tasks\s+Contact\s+Ada Heron[\s\S]*Fair play/);
    await expectUsable(page);

    await page.getByRole('link', { name: 'Read the method' }).click();
    await expectText(page.locator('main'), /^Method\s+Recruiting[\s\S]*How agents are rated/);
    expect(await page.locator('main').innerText()).not.toContain('76.74');
    await expectUsable(page);

    await page.getByRole('contentinfo').getByRole('link', { name: 'Submit an agent' }).click();
    await expectText(page.locator('main'), /Fair play[\s\S]*Entries close in May[\s\S]*Apply/);
    await expectUsable(page);
  });

  it('gives the built-in icon the accent', async () => {
    await site.operator.updateSite({ logo: null, accent: '#8c1515' });
    const page = await site.open('/about');
    const pixel = await page.evaluate(async () => {
      const icon = Object.assign(new Image(), { src: document.querySelector('[rel=icon]').href });
      await icon.decode();
      const canvas = new OffscreenCanvas(32, 32).getContext('2d');
      canvas.drawImage(icon, 0, 0, 32, 32);
      return [...canvas.getImageData(16, 3, 1, 1).data];
    });
    expect(pixel).toEqual([0x8c, 0x15, 0x15, 255]);
  });

  it('keeps its name and its figures in view on a phone, beside long names', async () => {
    await site.operator.updateSite({ name: 'Heron Work Index', logo: btoa(WORDMARK) });
    await site.operator.createBoard({ id: 'long', title: 'Professional services and office work, autumn 2026' });
    await site.operator.board('long').post(
      Array.from({ length: 60 }, (_, at) => ({
        id: `e${at}`,
        agent: `synthetic-meridian-workspace-assistant-enterprise-${at % 3}`,
        worker: `w${at % 10}`,
        score: 90 - 30 * (at % 3) + (at % 7),
        effort: at % 3 ? { costUsd: at % 3 } : undefined,
      })),
    );
    const page = await site.open('/episodes?board=long', PHONE_IN_THE_DARK);
    const name = page.locator('.masthead .brand span');
    expect(await name.evaluate((span) => span.scrollHeight - span.clientHeight)).toBeLessThan(4);
    const score = await page.getByRole('columnheader', { name: 'Score' }).boundingBox();
    expect(score.x + score.width).toBeLessThan(360);
    await expectUsable(page);

    await page.goto('/matrix?board=long');
    const cell = page.locator('.matrix a', { hasText: '>99%' }).first();
    expect((await cell.boundingBox()).height).toBeLessThan(55);
    await page.goto('/cost?board=long');
    await expectText(page.locator('.verdict'), /enterprise-0 ranks first, but none of its episodes records its cost/);
    await page.goto('/workers?board=long');
    await expectText(page.locator('h1'), 'Workers');
  });

  it('is in the page before any script runs, and its logo runs none', async () => {
    const { logo } = await site.operator.updateSite({
      name: NAME,
      logo: btoa(WORDMARK),
      accent: '#8c1515',
      showPaperResults: true,
    });
    const method = await site.open('/method');
    await expectText(method.locator('main'), /76\.74/);

    const context = await site.newContext({ javaScriptEnabled: false });
    const page = await context.newPage();
    await page.goto('/method');
    const address = `/api/v1/site/logos/${logo.hash}`;
    expect([
      await page.title(),
      await page.locator('[property="og:site_name"]').getAttribute('content'),
      await page.locator('[rel=icon]').getAttribute('href'),
      await page.evaluate(() => getComputedStyle(document.body).getPropertyValue('--accent')),
    ]).toEqual([`Method · ${NAME}`, NAME, address, '#8c1515']);
    await context.close();

    const scripted = await site.newContext();
    const image = await scripted.newPage();
    await image.goto(address);
    expect(await image.locator('svg').getAttribute('data-ran')).toBeNull();
    await scripted.close();
  });
});
