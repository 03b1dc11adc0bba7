import { describe, expect, it } from 'vitest';
import { expectText, expectUsable, useSite } from '../../support/browser.ts';
import { cliJson } from '../../support/cli.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { AGENT_COMMAND, riddleSuite } from '../../support/trials.ts';

const press = (page, name) => page.getByRole('button', { name }).click();

describe.skipIf(!chromiumPath)("a vendor's whole path", () => {
  const site = useSite(() => ({ args: ['--suite', `arena=${riddleSuite({ trials: 'showTranscripts = true' })}`] }));

  const playTrial = (key, agent) =>
    cliJson(['trial', '--url', site.url, '--board', 'arena', '--agent', agent, '--agent-cmd', AGENT_COMMAND], {
      env: { COLLABSKILL_KEY: key },
    });

  it('goes from an application, through a trial, to a rank, an episode and a settled dispute', async () => {
    const vendor = await site.open('/submit?board=arena');
    await vendor.getByLabel('Vendor name').fill('Acme');
    await vendor.getByRole('textbox', { name: /^Agent/ }).fill('Anvil');
    await vendor.getByLabel('Contact').fill('team@acme.example');
    await press(vendor, 'Send application');
    await vendor.getByRole('textbox', { name: 'Your private link' }).waitFor();

    const operator = await site.open('/console?board=arena&tab=applications', { key: site.key });
    await press(operator, 'Approve');
    await expectText(operator.locator('main'), 'Approved Acme');
    await vendor.reload();
    const key = await vendor.getByRole('textbox', { name: 'Your key', exact: true }).inputValue();
    await press(vendor, 'I have saved it');
    await vendor.getByRole('region', { name: 'Your boards' }).waitFor();

    const rival = await site.operator.createKey({ role: 'vendor', vendor: 'Rival', boards: ['arena'] });
    await playTrial(key, 'anvil');
    await playTrial(rival.key, 'copy');
    const board = site.operator.board('arena');
    expect((await board.leaderboard()).entries).toMatchObject([
      { id: 'anvil', rank: 1, n: 4, meanScore: 65, vendorRun: 1 },
      { id: 'copy', rank: 1, n: 4, meanScore: 65, vendorRun: 1 },
    ]);
    const visitor = await site.open('/?board=arena');
    await expectText(visitor.locator('main'), /anvil\s+Vendor-run/);

    const { number } = (await board.episodes({ agent: 'anvil' })).episodes.find(({ score }) => score === 50);
    await vendor.goto('/agents/anvil?board=arena');
    await vendor.locator(`a[href^="/episodes/${number}?"]`).first().click();
    await expectText(vendor.locator('main'), /Riddle \d/);
    const log = `/api/v1/boards/arena/episodes/${number}/evidence/transcript.jsonl`;
    const readWith = (secret) => fetch(site.url + log, { headers: { authorization: `Bearer ${secret}` } });
    expect(await (await readWith(key)).text()).toSatisfy((text) => /Riddle/.test(text) && !/SECRET/.test(text));
    expect((await readWith(rival.key)).status).toBe(404);

    await vendor.getByLabel('What is wrong').fill('The answer was right');
    await expectUsable(vendor);
    await press(vendor, 'Dispute episode');
    await expectText(vendor.locator('main'), 'Disputed by Acme');
    await vendor.getByRole('heading', { name: 'Disputes' }).waitFor();
    await operator.goto('/console?tab=disputes');
    await operator.getByRole('link', { name: '1 open dispute' }).click();
    await operator.getByRole('link', { name: `Episode ${number}` }).click();
    await operator.getByRole('link', { name: 'Settle it in the console' }).click();
    await operator.getByLabel('Decision').selectOption('regrade');
    await operator.getByLabel('New score').fill('90');
    await operator.getByLabel('Public reason').fill('The scorer missed a synonym');
    await press(operator, 'Settle');
    await expectText(operator.locator('main'), 'No dispute awaits you');

    await visitor.goto(`/episodes/${number}?board=arena`);
    await expectText(visitor.locator('main'), /90\.0.*First graded 50.*Disputed by Acme.*missed a synonym/s);
    expect(await visitor.locator('main').innerText()).not.toMatch(/Riddle \d|The answer was right/);
    expect((await board.leaderboard()).entries.map(({ id, rank }) => [id, rank])).toEqual([
      ['anvil', 1],
      ['copy', 2],
    ]);
  });
});
