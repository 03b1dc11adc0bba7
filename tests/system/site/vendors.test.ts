import { describe, expect, it } from 'vitest';
import { CollabSkillClient } from '../../../src/client/index.ts';
import { BREAKS_TIMEOUT, expectSameWorkAfterBreaks } from '../../support/breaks.ts';
import { DESKTOP, expectText, expectUsable, PHONE_IN_THE_DARK, settled, useSite } from '../../support/browser.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { episode, refusalOf } from '../../support/service.ts';

const press = (page, name) => page.getByRole('button', { name }).click();
const textIn = (page, name) => page.getByRole('textbox', { name, exact: true }).inputValue();

async function expectUsableAtBothWidths(page) {
  await settled(page);
  for (const { viewport, colorScheme } of [PHONE_IN_THE_DARK, DESKTOP]) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    await expectUsable(page);
  }
}

async function fillApplication(page, vendor) {
  await page.getByLabel('Vendor name').fill(vendor);
  await page.getByRole('textbox', { name: /^Agent/ }).fill('Anvil');
  await page.getByLabel('Contact').fill('wile@acme.example');
  await page.getByLabel('Message').fill('It plans.\n<b>And drops.</b>');
}

describe.skipIf(!chromiumPath)('a vendor on the site', () => {
  const site = useSite();

  async function signedIn(key, path) {
    const page = await site.open(path);
    await page.getByLabel('Vendor key').fill(key);
    await press(page, 'Sign in');
    await page.getByRole('heading', { name: 'Your key' }).waitFor();
    return page;
  }

  it('applies, is approved, collects its key and describes its agent', async () => {
    await site.operator.createBoard({ id: 'pilot', title: 'Quiet pilot', visibility: 'private' });
    await site.operator.board().update({ rules: 'No <i>people</i> behind the agent.' });
    await site.operator.board().putAgent('old', { vendor: 'Tidewater' });
    const page = await site.open('/');
    await expectUsableAtBothWidths(page);
    await page.locator('main').getByRole('link', { name: 'Submit an agent' }).click();
    await expectText(page.locator('main'), 'No <i>people</i> behind the agent.');
    await fillApplication(page, 'tidewater');
    await press(page, 'Send application');
    await expectText(page.locator('.fault'), /“Vendor name” is taken/);
    await expectUsableAtBothWidths(page);
    await page.getByLabel('Vendor name').fill('Acme');
    await press(page, 'Send application');
    const link = await textIn(page, 'Your private link');
    expect(page.url()).toBe(link);

    const operator = await site.open('/console?tab=applications', { key: site.key });
    await expectText(operator.locator('article'), /Acme[\s\S]*<b>And drops.<\/b>/);
    await expectUsableAtBothWidths(operator);
    await operator.getByLabel('Boards').fill('main, pilot');
    await press(operator, 'Approve');
    await expectText(operator.locator('main'), /Approved Acme[\s\S]*key not used yet/);

    // On another machine, with only the link.
    const vendor = await site.open(link);
    const key = await textIn(vendor, 'Your key');
    await expectUsableAtBothWidths(vendor);
    await press(vendor, 'I have saved it');
    await expectText(vendor.getByRole('region', { name: 'Your boards' }), /Quiet pilot Private/);
    await press(page, 'Check again');
    await expectText(page.locator('main'), 'Its key is in use');
    expect(await page.getByRole('textbox', { name: 'Your key' }).count()).toBe(0);

    await vendor.getByLabel('Id', { exact: true }).fill('anvil');
    await vendor.getByLabel('Description').fill('<img src=x onerror=alert(1)>\nSecond line');
    await vendor.getByRole('textbox', { name: 'Link' }).fill('javascript:alert(1)');
    await press(vendor, 'Save');
    await expectText(vendor.locator('.fault'), /“Link” must be a web address/);
    await vendor.getByRole('textbox', { name: 'Link' }).fill('https://acme.example/anvil');
    await press(vendor, 'Save');
    await vendor.getByRole('link', { name: 'Edit anvil' }).click();
    await vendor.getByRole('heading', { name: 'Edit anvil' }).waitFor();
    await vendor.getByLabel('Licence').fill('MIT');
    await press(vendor, 'Save');
    await expectText(vendor.locator('main'), 'Saved anvil');
    await new CollabSkillClient({ url: site.url, key }).board().post(episode('anvil', 'h', 80, { id: 'run-7' }));
    await vendor.reload();
    await expectText(vendor.getByRole('region', { name: /^Pending/ }), 'run-7');
    await expectUsableAtBothWidths(vendor);

    await page.goto('/agents/anvil?board=main');
    await expectText(page.locator('main'), /<img src=x onerror=alert\(1\)>\nSecond line[\s\S]*Licence: MIT/);
    const home = page.getByRole('link', { name: 'acme.example' });
    expect([await home.getAttribute('href'), await home.getAttribute('rel')]).toEqual([
      'https://acme.example/anvil',
      'nofollow ugc noreferrer',
    ]);
    await expectUsableAtBothWidths(page);
  });

  it('disputes an episode, which the operator settles and the transparency page counts', async () => {
    await site.operator.createBoard({ id: 'spring' });
    const board = site.operator.board('spring');
    const { key } = await site.operator.createKey({ role: 'vendor', vendor: 'Birch', boards: ['spring'] });
    await board.putAgent('twig', { vendor: 'Birch' });
    const { episodes } = await board.post([episode('twig', 'h', 40), episode('other', 'h', 60)]);

    const vendor = await signedIn(key, '/vendor');
    const find = async ({ number }) => {
      await vendor.getByLabel('Episode number').fill(String(number));
      await press(vendor, 'Find');
    };
    await find(episodes[1]);
    await expectText(vendor.locator('main'), 'not your agent');
    await find(episodes[0]);
    await vendor.getByLabel('What is wrong').fill('The second sheet was not graded');
    await vendor.reload();
    await press(vendor, 'Dispute episode');
    await expectText(vendor.getByRole('region', { name: /^Disputes/ }), /Open\s[\s\S]*The second sheet was not graded/);
    await expectUsableAtBothWidths(vendor);

    const operator = await site.open('/console?board=spring&tab=disputes', { key: site.key });
    await operator.getByLabel('Decision').selectOption('regrade');
    await operator.getByLabel('New score').fill('72');
    await operator.getByLabel('Public reason').fill('A sheet was <b>missed</b>');
    await operator.reload();
    await expectUsableAtBothWidths(operator);
    await press(operator, 'Settle');
    await expectText(operator.locator('main'), /regraded to 72\.0[\s\S]*No dispute awaits you/);

    const visitor = await site.open('/transparency?board=spring');
    const section = visitor.locator('.section', { hasText: 'A vendor may dispute' });
    await expectText(section, /Open\s+0\s+Regraded\s+1[\s\S]*Regraded to 72\.0[\s\S]*A sheet was <b>missed<\/b>/);
    expect(await visitor.innerText('main')).not.toContain('second sheet');
    await expectUsableAtBothWidths(visitor);
  });

  it('replaces its key, and stays signed in', async () => {
    const { key } = await site.operator.createKey({ role: 'vendor', vendor: 'Cedar' });
    const page = await signedIn(key, '/vendor');
    await press(page, 'Replace key');
    const made = await textIn(page, 'New key');
    await page.reload();
    expect(await textIn(page, 'New key')).toBe(made);
    await press(page, 'end the old key');
    await expectText(page.locator('main'), `signed in with the key ${made.split('_')[1]}`);
    expect((await refusalOf(new CollabSkillClient({ url: site.url, key }).ownKey())).status).toBe(401);
    await press(page, 'Sign out');
    await page.getByLabel('Vendor key').waitFor();
  });

  it('finds the form gone once the operator switches it off', async () => {
    await site.operator.createBoard({ id: 'shut' });
    const page = await site.open('/console?board=shut&tab=applications', { key: site.key });
    await page.getByLabel('Take applications').uncheck();
    await page.getByLabel('Your own rules').fill('Back in May');
    await press(page, 'Save');
    await expectText(page.locator('main'), 'Saved.');
    await page.getByRole('link', { name: 'See it as applicants do' }).click();
    await expectText(page.locator('main'), /Back in May[\s\S]*takes no applications just now/);
    expect(await page.locator('main form').count()).toBe(0);
  });
});

// A site of its own, since its five runs use up an address's applications for the hour.
describe.skipIf(!chromiumPath)('an application', () => {
  const site = useSite();

  it('is stored once, and its link is shown, whatever breaks', { timeout: BREAKS_TIMEOUT }, async () => {
    const work = await expectSameWorkAfterBreaks(site, {
      prepare: (run) => ({ link: '/submit', vendor: `Vendor ${run}` }),
      async step(page, scene, once) {
        await once('form', () => fillApplication(page, scene.vendor));
        const link = page.getByRole('textbox', { name: 'Your private link' });
        if (await link.isVisible()) {
          scene.token = new URL(await link.inputValue()).hash.slice(1);
          return true;
        }
        const send = page.getByRole('button', { name: 'Send application' });
        if (await send.isVisible()) await send.click();
      },
      async stored({ vendor, token }) {
        const own = await new CollabSkillClient({ url: site.url, key: token }).call('GET /api/v1/application');
        const sent = (await site.operator.applications()).filter((application) => application.vendor === vendor);
        return sent.map(({ id, message }) => ({ message, isLinked: id === own.id }));
      },
    });
    expect(work).toEqual([{ message: 'It plans.\n<b>And drops.</b>', isLinked: true }]);
  });
});
