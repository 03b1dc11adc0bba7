import { describe, expect, it } from 'vitest';
import { CollabSkillClient } from '../../../src/client/index.ts';
import { expectText, expectUsable, PHONE_IN_THE_DARK, useSite } from '../../support/browser.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { episode, refusalOf } from '../../support/service.ts';

describe.skipIf(!chromiumPath)('with a key', () => {
  const site = useSite();

  async function vendorOn(id, scores) {
    await site.operator.createBoard({ id });
    const { key } = await site.operator.createKey({ role: 'vendor', vendor: 'Acme', boards: [id] });
    const board = new CollabSkillClient({ url: site.url, key }).board(id);
    await board.putAgent('V');
    await board.post(scores.map((score) => episode('V', 'h', score, { metadata: { log: 'run.txt' } })));
    return key;
  }

  it('a vendor previews its rank and copies a badge that loads', async () => {
    const key = await vendorOn('preview', [90, 95]);
    await site.operator.board('preview').post(episode('A', 'h', 20));
    const page = await site.open('/agents/V?board=preview');
    await expectText(page.locator('main'), /Unranked.*2 pending/);
    await page.getByLabel('Vendor key').fill(key);
    await page.getByRole('button', { name: 'Preview' }).click();
    await expectText(
      page.locator('form.panel'),
      /With 2 pending episodes of its own accepted, it would rank 1 .* Now it is unranked/,
    );

    await page.getByRole('button', { name: 'Copy: Markdown' }).click();
    const [, badge] = /\((.*?)\)/.exec(await page.evaluate(() => navigator.clipboard.readText()));
    expect(await (await fetch(badge)).text()).toContain('unranked');
    expect(await page.locator('main img').evaluate((image) => image.naturalWidth)).toBeGreaterThan(50);
  });

  it('an operator signs in, and reviews in bulk', async () => {
    const vendorKey = await vendorOn('review', Array(60).fill(70));
    const page = await site.open('/console?board=review', PHONE_IN_THE_DARK);
    const signIn = async (key) => {
      await page.getByLabel('Operator key').fill(key);
      await page.keyboard.press('Enter');
    };
    await signIn(vendorKey);
    await expectText(page.locator('main'), 'needs an operator key');
    await signIn(site.key);

    await page.getByRole('checkbox').first().check();
    await expectUsable(page);
    await page.getByLabel('Public reason').fill('No log');
    await page.getByRole('button', { name: 'Reject 1' }).click();
    await page.getByRole('button', { name: 'Select all 59' }).click();
    await page.getByRole('button', { name: 'Accept 59' }).click();
    await expectText(page.locator('main'), /Accepted 59 episodes[\s\S]*No episode awaits review/);
    const { transparency } = await site.operator.board('review').leaderboard({ include: ['transparency'] });
    expect(transparency.agents).toMatchObject([
      { counts: { counted: 59, rejected: 1 }, reasons: [{ reason: 'No log' }] },
    ]);

    await page.getByRole('button', { name: 'Sign out' }).click();
    await expectText(page.locator('main'), 'Operator key');
  });

  it('an operator registers, renames and retires an agent', async () => {
    const page = await site.open('/console?board=main&tab=agents', { key: site.key });
    await page.getByLabel('Id', { exact: true }).fill('new-1');
    await page.getByLabel('Model').fill('m');
    await page.getByRole('button', { name: 'Save' }).click();
    await page.getByRole('link', { name: 'Edit new-1' }).click();
    await page.getByLabel('Display name').fill('Newt');
    await page.getByRole('button', { name: 'Save' }).click();
    await expectText(page.locator('main'), 'Saved Newt');
    await page.getByLabel('Public reason').fill('Replaced');
    await page.getByRole('button', { name: 'Retire' }).click();
    await page.getByRole('button', { name: 'Reinstate' }).waitFor();
    await expectUsable(page);
    expect(await site.operator.board().agents()).toMatchObject([
      { id: 'new-1', name: 'Newt', model: 'm', retired: { reason: 'Replaced' } },
    ]);
  });

  it('an operator makes a key and revokes it', async () => {
    const page = await site.open('/console?board=main&tab=keys', { key: site.key });
    await page.getByLabel('Vendor name').fill('Fresh');
    await page.getByRole('button', { name: 'Make key' }).click();
    const key = await page.getByLabel('New key', { exact: true }).inputValue();
    const vendor = new CollabSkillClient({ url: site.url, key }).board();
    expect(await vendor.agents()).toEqual([]);
    await expectUsable(page);

    page.on('dialog', (dialog) => dialog.accept());
    await page.getByRole('button', { name: `Revoke ${key.split('_')[1]}` }).click();
    await expectText(page.getByRole('status'), 'Revoked');
    expect((await refusalOf(vendor.agents())).status).toBe(401);
  });
});
