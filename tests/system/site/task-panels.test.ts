import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { CollabSkillClient } from '../../../src/client/index.ts';
import { DESKTOP, expectText, expectUsable, launchBrowser, watchedPage } from '../../support/browser.ts';
import { cliJson, serve } from '../../support/cli.ts';
import { edit, eventually, sit, TRIP } from '../../support/live.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { scratchPath } from '../../support/scratch.ts';

describe.skipIf(!chromiumPath)("the tasks' panels", () => {
  const site = { db: scratchPath('panels.db') };

  beforeAll(async () => {
    const { key } = await cliJson(['keys', 'create', '--role', 'operator', '--db', site.db]);
    Object.assign(site, await serve(site.db, { args: ['--no-demo'] }));
    site.operator = new CollabSkillClient({ url: site.url, key });
    site.browser = await launchBrowser();
  });
  afterAll(() => Promise.all([site.browser?.close(), site.stop?.()]));

  async function visit(link) {
    const page = await watchedPage(await site.browser.newContext(DESKTOP), site.url);
    await page.goto(link);
    return { page, press: (name) => page.getByRole('button', { name, exact: true }).first().click() };
  }

  it('sends a chosen wish, and inserts a restaurant in place of a dash', async () => {
    const { page, press } = await visit((await site.operator.live.start(TRIP)).person);
    const lines = page.locator('.pane.editor .cm-line');
    await page.getByText('Tell the agent a wish').click();
    await press('2 people');
    await expectText(page.locator('.pane.chat'), /2 people\. I have updated the plan/);
    await expectUsable(page);
    await lines.filter({ hasText: 'Lunch: -' }).first().click();
    await press('Food');
    await page.getByLabel('City').press('Enter');
    await press('Insert Casa Heron');
    await eventually(() => lines.allTextContents()).toContain('Lunch: Casa Heron, Brinmoor');
  });

  it('renumbers a section, and lists its references in the preview, the result and the download', async () => {
    const links = await site.operator.live.start({ task: 'related-work', case: 0, agent: 'heron', remote: true });
    const agent = sit(links.agent);
    await agent.act('SEARCH_ARXIV(query=frost)');
    const papers = (await agent.view()).private.search_window.results.slice(0, 3);
    const args = { titles: papers.map(({ title }) => title), links: papers.map(({ link }) => link) };
    await agent.act({ type: 'task', name: 'ADD_PAPER_TO_LIBRARY', args });
    await agent.act(edit('One [1], two [2], three [3].'));

    const { page, press } = await visit(links.person);
    await page.getByText('Notes', { exact: true }).nth(1).click();
    await press(`Remove ${papers[1].title}`);
    await expectText(page.locator('.pane.editor .cm-content'), 'One [1], two [?], three [2].');
    const reference = `[2] ${papers[2].title}`;
    await press('Preview');
    await expectText(page.getByRole('region', { name: 'Preview' }), reference);
    await press('Finish');
    await press('Finish and rate');
    await expectText(page.locator('.card', { hasText: 'What you delivered' }), reference);
    for (const name of [/outcome/, /collaboration/]) await page.getByRole('group', { name }).getByLabel('4').check();
    await press('Submit ratings');
    const [download] = await Promise.all([page.waitForEvent('download'), press('Download the result')]);
    expect(readFileSync(await download.path(), 'utf8')).toContain(`${reference} <${papers[2].link}>`);
  });
});
