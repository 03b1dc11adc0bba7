import { describe, expect, it } from 'vitest';
import { CollabSkillClient } from '../../../src/client/index.ts';
import { expectText, expectUsable, followMenu, PHONE_IN_THE_DARK, previewOf, useSite } from '../../support/browser.ts';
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

  async function acceptAll(board, agent) {
    const { episodes } = await board.episodes({ agent, status: 'pending' });
    await board.review({ action: 'accept', episodes: episodes.map(({ number }) => number) });
  }

  it('a vendor previews its rank and copies a badge that loads', async () => {
    const key = await vendorOn('preview', [90, 95]);
    const board = site.operator.board('preview');
    await board.post([episode('A', 'h', 20), episode('A', 'h', 25)]);
    // Its other agent would lead, and is no part of this preview.
    const vendor = new CollabSkillClient({ url: site.url, key }).board('preview');
    await vendor.putAgent('W');
    await vendor.post(Array.from({ length: 9 }, () => episode('W', 'h', 99)));
    const page = await site.open('/agents/V?board=preview');
    await expectText(page.locator('main'), /Unranked.*2 pending/);
    await page.getByLabel('Vendor key').fill(key);
    await page.getByRole('button', { name: 'Preview' }).click();
    const sentence =
      /With 2 pending episodes of its own accepted, it would rank (\d) with (\S+), .* Now it is unranked/;
    await expectText(page.locator('form.panel'), sentence);
    const [, rank, score] = sentence.exec(await page.locator('form.panel').innerText());

    await page.getByRole('button', { name: 'Copy: Markdown' }).click();
    const [, badge] = /\((.*?)\)/.exec(await page.evaluate(() => navigator.clipboard.readText()));
    expect(await (await fetch(badge)).text()).toContain('unranked');
    expect(await page.locator('main img').evaluate((image) => image.naturalWidth)).toBeGreaterThan(50);

    await acceptAll(board, 'V');
    const { rating } = await board.agent('V');
    expect([Number(rank), score]).toEqual([rating.rank, rating.conservative.toFixed(2).replace('-', '−')]);
  });

  it("a vendor's rank is marked as self-reported wherever it shows, and moves from the acceptance", async () => {
    await vendorOn(
      'own',
      Array.from({ length: 40 }, (_, at) => 90 + (at % 5)),
    );
    const board = site.operator.board('own');
    await board.post(Array.from({ length: 40 }, (_, at) => episode('A', `w${at % 8}`, 20 + (at % 7))));
    await acceptAll(board, 'V');
    const page = await site.open('/?board=own');
    for (const links of [
      ['Compare'],
      ['Head to head'],
      ['Can I trust it?', 'Robustness'],
      ['Who is best?', 'Leaderboard'],
    ]) {
      await followMenu(page, ...links);
      await expect.poll(() => page.title()).toContain(links.at(-1));
      await expectText(page.locator('main table').first(), /V\s+Self-reported/);
    }
    await page.getByRole('link', { name: 'V', exact: true }).click();
    await expectText(page.locator('h1'), 'V Self-reported');
    for (const path of ['/', '/agents/V'])
      await expect
        .poll(async () => (await previewOf(`${site.url}${path}?board=own`)).description)
        .toMatch('(self-reported)');

    await page.getByRole('link', { name: 'Since its last episode' }).click();
    await expectText(page.locator('main'), /Its own episodes\s+0\.00\s+0 ledger entries/);
  });

  it('an operator whose list has gone stale gets a fresh one, and loses no ticks', async () => {
    await vendorOn('stale', [70, 71, 72]);
    const board = site.operator.board('stale');
    const page = await site.open('/console?board=stale', { key: site.key });
    await page.getByRole('button', { name: 'Select all 3' }).click();
    await board.reject((await board.episodes()).episodes[0].number, 'No log');
    await page.getByRole('button', { name: 'Accept 3' }).click();
    await expectText(page.locator('main'), 'someone else has reviewed');
    await page.getByRole('button', { name: 'Accept 2' }).click();
    await expectText(page.locator('main'), 'Accepted 2 episodes');
  });

  it('the console opens on main while visitors see the demo', async () => {
    const page = await site.open('/', { key: site.key });
    await page.getByLabel('Site').getByRole('link', { name: 'Console' }).click();
    await expectText(page.locator('.heading .eyebrow'), /Human–agent teams/i);
  });

  it('an operator signs in, and reviews in bulk', async () => {
    const vendorKey = await vendorOn('review', Array(60).fill(70));
    const page = await site.open('/console?board=review', PHONE_IN_THE_DARK);
    const signIn = async (key) => {
      await page.getByLabel('Operator key').fill(key);
      await page.keyboard.press('Enter');
    };
    await signIn(vendorKey);
    await expectText(page.locator('h1'), 'Acme');
    await page.getByRole('link', { name: 'Console' }).click();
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
    const key = await page.getByLabel('New key for Fresh', { exact: true }).inputValue();
    const vendor = new CollabSkillClient({ url: site.url, key }).board();
    expect(await vendor.agents()).toEqual([]);
    await expectUsable(page);

    page.on('dialog', (dialog) => dialog.accept());
    await page.getByRole('button', { name: `Revoke ${key.split('_')[1]}` }).click();
    await expectText(page.getByRole('status'), 'Revoked');
    expect((await refusalOf(vendor.agents())).status).toBe(401);
  });
});
