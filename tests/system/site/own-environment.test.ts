import { describe, expect, it } from 'vitest';
import { DESKTOP, expectText, expectUsable, PHONE_IN_THE_DARK, useSite } from '../../support/browser.ts';
import { eventually, sit } from '../../support/live.ts';
import { chromiumPath } from '../../support/prerequisites.ts';

describe.skipIf(!chromiumPath)("a user's own environment in the browser", () => {
  const site = useSite(() => ({
    args: ['--no-demo', '--environment', 'examples/toast.mjs', '--environment', 'tests/support/picnic.mjs'],
  }));

  /** By way of the page with no session, since `open` waits for the network to rest and an event stream never does. */
  async function open(link, device) {
    const page = await site.open('/live', device);
    await page.goto(link);
    const press = (name) => page.getByRole('button', { name, exact: true }).click();
    return { page, press, component: (name) => page.getByRole('region', { name, exact: true }) };
  }

  it('plays examples/toast.mjs from an invitation to a recorded episode', async () => {
    const { page, press, component } = await open((await site.operator.live.invite({ worker: 'ada' })).link, DESKTOP);
    await expect.poll(() => page.getByLabel(/Write a toast/).isChecked()).toBe(true);
    expect(await page.getByRole('button', { name: 'My own request' }).count()).toBe(0);
    await press('Start session');
    const chat = page.getByRole('log', { name: 'Messages and actions' });
    await expectText(chat, /The agent used “Look up” \(Ines\)[\s\S]*What is the occasion\?/);
    await expectText(page.locator('.brief'), /The occasion is a retirement/);

    const form = page.getByRole('form', { name: 'Look up' });
    await form.getByLabel('Name').fill('Nemo');
    await page.keyboard.press('Enter');
    await expectText(form.getByRole('status'), /Nobody is called Nemo/);
    await form.getByLabel('Name').fill('Tomas');
    await press('Look up');
    await expectText(component('Fact (Only you)'), /^rowed to Norway$/);

    await page.getByLabel('Message', { exact: true }).fill('A retirement');
    await page.keyboard.press('Enter');
    await expectText(page.locator('.pane.editor .cm-content'), /^A retirement, so here is to Ines, who keeps bees!$/);
    await expectText(page.locator('.presence'), /thinks the work is done/);
    await expectUsable(page);

    await press('Finish');
    await press('Finish and rate');
    for (const name of [/outcome/, /collaboration/]) await page.getByRole('group', { name }).getByLabel('5').check();
    await press('Submit ratings');
    await expectText(page.locator('.figures'), /Score, of 100\s+100[\s\S]*Episode \d+/);
    expect((await site.operator.board('live').episodes()).episodes).toMatchObject([
      { agent: 'baseline', task: expect.stringMatching(/^toast-0-/), score: 100, posted: { worker: 'ada' } },
    ]);
  });

  it('offers every type of parameter and shows any state as text, on a phone', async () => {
    const links = await site.operator.live.start({ task: 'park-picnic', case: 0, agent: 'heron', remote: true });
    const agent = sit(links.agent);
    const { page, press, component } = await open(links.person, PHONE_IN_THE_DARK);
    await press('Tools');
    await expectText(component('Site (Shared)'), /<b>Elm<\/b>\s+Has tables\s+false\s+Fee\s+0[\s\S]*north/);

    await press('Pack');
    const form = page.getByRole('form', { name: 'Pack', exact: true });
    const pack = async (kilos) => {
      await form.getByLabel('Kilos').fill(kilos);
      await form.getByRole('button').click();
    };
    await form.getByLabel('Elements').fill('figs, ripe\n\n <img src=x> ');
    await pack('11');
    await expectText(form.getByRole('status'), /<i>Too heavy<\/i>/);
    await pack('0.5');
    await eventually(async () => (await agent.view()).shared.basket).toEqual([
      { item: 'figs, ripe', kilos: 0.5 },
      { item: '<img src=x>', kilos: 0.5 },
    ]);
    await expectText(component('Basket (Shared)'), /figs, ripe\s+0.5\s+<img src=x>\s+0.5/);

    await press('Take note');
    await page.getByRole('form', { name: 'Take note' }).getByLabel('Text').fill('Bring a knife');
    await page.keyboard.press('Enter');
    await expectText(component('Notes (Only you)'), /Bring a knife/);
    expect((await agent.view()).private).toEqual({ notes: [] });
    await expectUsable(page);

    await press('Unpack');
    await page.getByRole('form', { name: 'Unpack' }).getByRole('button').click();
    await eventually(async () => (await agent.view()).shared.basket).toEqual([]);
  });
});
