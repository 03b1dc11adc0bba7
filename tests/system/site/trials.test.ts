import { describe, expect, it } from 'vitest';
import { expectText, expectUsable, PHONE_IN_THE_DARK, previewOf, useSite } from '../../support/browser.ts';
import { cliJson } from '../../support/cli.ts';
import { edit, FINISH, sit } from '../../support/live.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { AGENT_COMMAND, riddleSuite, TRIALS } from '../../support/trials.ts';

describe.skipIf(!chromiumPath)('trials on the site', () => {
  const site = useSite(() => ({ args: ['--suite', `arena=${riddleSuite()}`] }));
  const keyOf = async (vendor) => (await site.operator.createKey({ role: 'vendor', vendor, boards: ['arena'] })).key;
  const post = async (path, key, body) =>
    (
      await fetch(site.url + path, {
        method: 'POST',
        headers: { authorization: `Bearer ${key}` },
        body: JSON.stringify(body),
      })
    ).json();

  it('a rank is marked as vendor-run, and a trial that was given up is listed beside it', async () => {
    const key = await keyOf('Acme');
    const trial = ['trial', '--url', site.url, '--board', 'arena', '--agent', 'orca', '--agent-cmd', AGENT_COMMAND];
    await cliJson(trial, { env: { COLLABSKILL_KEY: key } });
    await post(TRIALS, key, { agent: 'orca-next', practice: true });
    await post(TRIALS, await keyOf('Rival'), { agent: 'given-up' });

    await expectText(
      (await site.open('/?board=arena')).locator('main'),
      /orca\s+Vendor-run.*Vendor-run: its vendor ran it/s,
    );
    const agent = await site.open('/agents/orca?board=arena', PHONE_IN_THE_DARK);
    await expectText(agent.locator('h1'), 'orca Vendor-run');
    await agent.getByRole('img', { name: /^Badge/ }).evaluate((badge: HTMLImageElement) => badge.decode());
    expect(await agent.locator('main').innerText()).not.toContain('pending episodes');
    await expectUsable(agent);
    expect((await previewOf(`${site.url}/agents/orca?board=arena`)).description).toContain('vendor-run');
    const page = await site.open('/transparency?board=arena', PHONE_IN_THE_DARK);
    const table = page.getByRole('region', { name: 'Trials', exact: true }).last();
    await expectText(table, /given-up\s+Rival.*Under way.*0 of 4.*orca\s+Acme.*Complete.*4 of 4.*65\.0/s);
    expect(await page.locator('main').innerText()).not.toMatch(/orca-next|may choose their agents/);
    await expectUsable(page);
    await table.getByRole('link', { name: 'Complete' }).click();
    await page.locator('a[href^="/episodes/"]').first().waitFor();

    const home = await site.open('/vendor?board=arena');
    await home.getByLabel('Vendor key').fill(key);
    await home.getByRole('button', { name: 'Sign in' }).click();
    await expectText(
      home.locator('main'),
      /A trial is 4 sessions of riddles.*orca-next Practice.*orca\s+Acme.*Complete/s,
    );
    expect(await home.locator('main').innerText()).not.toContain('given-up');
    await home.getByRole('link', { name: 'Complete' }).click();
    const sessions = home.getByRole('region', { name: 'The trial’s sessions' });
    await expectText(sessions, /Session 4\s+Scored/);
    await expectUsable(home);
    await sessions.getByRole('link').first().click();
    await expectText(home.locator('main'), /Episode \d.*Vendor-run, in a trial/s);
    await expectText((await site.open('/submit?board=arena')).locator('main'), /marked as vendor-run/);
  });

  it('the operator scores a session that no judge could', async () => {
    const key = await keyOf('Bolt');
    const { id } = await post(TRIALS, key, { agent: 'pika' });
    const seat = sit((await post(`${TRIALS}/${id}/sessions/1/seats`, key)).link);
    await seat.act(edit('unreadable'));
    await seat.act(FINISH);

    await site.operator.board('arena').putAgent('pika', { name: 'Pika One' });
    const page = await site.open('/console?board=arena&tab=trials', { key: site.key });
    await page
      .getByRole('row', { name: /Pika One/ })
      .getByRole('link', { name: /Under way/ })
      .click();
    await expectText(page.locator('main'), /Session 1 has no score.*SECRET-CRITERION/s);
    await expectUsable(page);
    await page.getByLabel('Your score').fill('12.5');
    await page.getByRole('button', { name: 'Record this score' }).click();
    await expectText(page.getByRole('row', { name: /Session 1/ }), /Scored.*12\.5/s);
    await page.getByRole('link', { name: 'Session 1' }).click();
    await expectText(page.locator('main'), /Riddle \d/);
  });
});
