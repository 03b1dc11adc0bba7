import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startModelServer } from '../../../scripts/model-server.ts';
import { CollabSkillClient } from '../../../src/client/index.ts';
import {
  DESKTOP,
  expectText,
  expectUsable,
  launchBrowser,
  PHONE_IN_THE_DARK,
  watchedPage,
} from '../../support/browser.ts';
import { CLI, cliJson, serve } from '../../support/cli.ts';
import { edit, eventually, REMOTE_TRIP, say, sit, WISHES } from '../../support/live.ts';
import { chromiumPath, hasSandbox } from '../../support/prerequisites.ts';
import { scratchFile, scratchPath } from '../../support/scratch.ts';
import { scriptedTeam } from '../../support/scripted-team.ts';

const AGENT = 'collaborative:openai/m';

describe.skipIf(!chromiumPath)('the live workspace', () => {
  const site = { db: scratchPath('live.db') };

  async function startServer(...args) {
    const options = { args: ['--no-demo', '--live-model', 'openai/m', ...args], env: site.models.env };
    Object.assign(site, await serve(site.db, options));
  }

  beforeAll(async () => {
    site.models = await startModelServer(scriptedTeam);
    site.key = (await cliJson(['keys', 'create', '--role', 'operator', '--db', site.db])).key;
    await startServer();
    site.operator = new CollabSkillClient({ url: site.url, key: site.key });
    site.browser = await launchBrowser();
  });
  afterAll(() => Promise.all([site.browser?.close(), site.stop?.(), site.models?.close()]));

  /** An event stream never lets the network rest, so this does not wait for that. */
  async function open(link, device = DESKTOP) {
    const page = await watchedPage(await site.browser.newContext(device), new URL(link).origin);
    await page.goto(link);
    const press = (name) =>
      page
        .getByRole('button', { name, exact: typeof name === 'string' })
        .first()
        .click();
    const editor = page.locator('.pane.editor .cm-content');
    return {
      page,
      press,
      editor,
      chat: page.getByRole('log', { name: 'Messages and actions' }),
      text: async () => (await editor.locator('.cm-line').allTextContents()).join('\n'),
      async send(text) {
        await page.getByLabel('Message', { exact: true }).fill(text);
        await page.keyboard.press('Enter');
      },
      async finish(outcome = 4) {
        await press('Finish');
        await press('Finish and rate');
        await page
          .getByRole('group', { name: /outcome/ })
          .getByLabel(String(outcome))
          .check();
        await page
          .getByRole('group', { name: /collaboration/ })
          .getByLabel('5')
          .check();
        await expectUsable(page);
        await press('Submit ratings');
        await expectText(page.locator('.figures'), /Episode \d+/);
      },
    };
  }

  async function openConsole() {
    const desk = await open(`${site.url}/console?tab=live`);
    await desk.page.getByLabel('Operator key').fill(site.key);
    await desk.press('Sign in');
    return desk;
  }

  const lastEpisode = async (board) =>
    (await site.operator.board(board).episodes()).episodes.sort((a, b) => a.number - b.number).at(-1);

  /** The person's link through a relay whose connections can be cut, as a network cuts them. */
  async function overBadNetwork(link) {
    const [sockets, network] = [new Set(), { isUp: true }];
    const relay = createServer((near) => {
      if (!network.isUp) return near.destroy();
      const far = connect(new URL(site.url).port, '127.0.0.1');
      for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
      near.pipe(far).pipe(near);
    });
    await once(relay.listen(0, '127.0.0.1'), 'listening');
    const cut = () => {
      network.isUp = false;
      for (const socket of sockets) socket.destroy();
    };
    onTestFinished(() => cut(relay.close()));
    return {
      link: link.replace(site.url, `http://127.0.0.1:${relay.address().port}`),
      cut,
      mend: () => Object.assign(network, { isUp: true }),
    };
  }

  it('a newcomer with no key plans a trip on a phone, after one command', async () => {
    const server = spawn(process.execPath, [CLI, 'live', '--port', '0'], { cwd: scratchPath(''), env: {} });
    onTestFinished(() => server.kill());
    const [link] = /http\S+/.exec((await once(server.stdout, 'data'))[0]);
    const { page, press, chat, send, text, finish } = await open(link, PHONE_IN_THE_DARK);
    await page.getByLabel(/Show me the agent's edits/).check();
    await expectUsable(page);
    await press('Start session');
    await expectText(page.locator('.brief'), /Our dog is coming/);
    await expectText(chat, /How many people/);
    await send('We are two people.');
    await expectText(chat, /I have proposed a change/);
    await chat.getByText(/\d+ steps/).click();
    await expectText(chat, /searched for lodging in Brinmoor/);
    await expectUsable(page);
    await press('Review the proposed change');
    await expectText(page.locator('.difference ins').first(), 'Day 1:');
    await expectUsable(page);
    await press('Reject');
    await press(/^Chat/);
    await send(WISHES);
    await press('Review the proposed change');
    await press('Accept');
    await eventually(text).toMatch(/Accommodation: Old ferry house/);

    await press('Search');
    await expectText(page.locator('.pane.tool'), /loaded tables only/);
    await press('Lodging');
    await page.getByLabel('City').press('Enter');
    await expectText(page.locator('.finds'), /Old ferry house \$240 a night/);
    await expectUsable(page);

    await finish();
    await expectText(page.locator('.figures'), /100/);
    await press('Compare');
    await page.locator('.pair').waitFor();
    await expectUsable(page);
    const isTeamFirst = (await page.locator('.pair .card').first().innerText()).includes('Old ferry house');
    await press(isTeamFirst ? 'A is better' : 'B is better');
    await expectText(page.locator('main'), /You preferred the result that you made together/);
    const board = await new CollabSkillClient({ url: new URL(link).origin }).board('live').episodes();
    expect(board.episodes).toMatchObject([{ agent: 'baseline', score: 100 }]);
  });

  it('keeps what both write at once, through a dropped connection and a reload', async () => {
    const links = await site.operator.live.start(REMOTE_TRIP);
    const [agent, network] = [sit(links.agent), await overBadNetwork(links.person)];
    const shared = async () => (await agent.view()).shared.travel_plan_editor;
    await agent.act(edit('Day 1:\nLunch: -\nDinner:'));
    const { page, press, editor, chat, send, text, finish } = await open(network.link);

    await editor.press('Control+End');
    await page.keyboard.type(' The Early');
    await agent.act(edit((await shared()).replace('Lunch: -', 'Lunch: Heron Pizza Hatch')));
    await eventually(text).toMatch(/Pizza/);
    await page.keyboard.type(' Heron');
    await eventually(shared).toBe('Day 1:\nLunch: Heron Pizza Hatch\nDinner: The Early Heron');
    await expectText(page.locator('.saved'), 'Saved');

    network.cut();
    await expectText(page.locator('.live-alerts'), /Keep working/);
    await page.keyboard.type(', Brinmoor');
    await send('Typed offline');
    await send('And again');
    await agent.act(edit('Day 1:\nLunch: Heron Tea Room\nDinner: Toast'));
    await agent.act(say('Missed while offline'));
    network.mend();
    await expectText(page.locator('.clash'), /changed the same passage.*Dinner: Toast/s);
    await expectText(chat, /Missed while offline/);
    await eventually(() => agent.chat().filter((line) => /^(Typed|And)/.test(line))).toEqual([
      'Typed offline',
      'And again',
    ]);
    await expectUsable(page);

    await page.getByLabel('Message', { exact: true }).fill('Half a thought');
    await page.reload();
    await eventually(text).toMatch(/The Early Heron, Brinmoor$/);
    expect(await page.getByLabel('Message', { exact: true }).inputValue()).toBe('Half a thought');
    await press('Keep mine');
    await eventually(shared).toBe('Day 1:\nLunch: Heron Tea Room\nDinner: The Early Heron, Brinmoor');

    await press('Pause agent');
    await expectText(page.locator('.presence'), /paused/);
    await editor.press('Control+End');
    await page.keyboard.type('\nBreakfast: -');
    await finish();
    await expectText(page.locator('main'), /Episode/);
    expect((await site.operator.live.session(links.id)).events.at(-3).action.args.text).toMatch(/Breakfast: -$/);
    expect(await lastEpisode('live')).toMatchObject({ agent: 'heron' });
  });

  it.each([
    ["Take the agent's", 'Day 1:\nLunch: Pie\nDinner: Toast'],
    ['Add it below mine', 'Day 1:\nLunch: Pie\nDinner: Soup\n\nDinner: Toast'],
  ])('settles a clash by "%s", and delivers that', async (choice, settled) => {
    const links = await site.operator.live.start(REMOTE_TRIP);
    const [agent, network] = [sit(links.agent), await overBadNetwork(links.person)];
    await agent.act(edit('Day 1:\nLunch: -\nDinner: -'));
    const { page, press, editor, text, finish } = await open(network.link);
    await eventually(text).toMatch(/Dinner/);

    network.cut();
    await editor.fill('Day 1:\nLunch: Pie\nDinner: Soup');
    await agent.act(edit('Day 1:\nLunch: -\nDinner: Toast'));
    network.mend();
    await press(choice);
    await eventually(text).toBe(settled);
    await eventually(async () => (await agent.view()).shared.travel_plan_editor).toBe(settled);

    await finish();
    const [download] = await Promise.all([page.waitForEvent('download'), press('Download the result')]);
    expect(download.suggestedFilename()).toBe('travel-planning.md');
    expect(readFileSync(await download.path(), 'utf8')).toBe(settled);
  });

  it('shows hostile Markdown as text', async () => {
    const links = await site.operator.live.start(REMOTE_TRIP);
    const agent = sit(links.agent);
    const hostile = `**Bold** <script>window.ran = 1</script> <img src="/x" onerror="window.ran = 1">
      ![pixel](https://example.org/pixel.png) [run](javascript:window.ran=1) [data](data:text/html,x)`;
    await agent.act(say(hostile));
    await agent.act(edit(hostile));
    const { page, press, chat } = await open(links.person);
    await press('Preview');
    await expectText(chat, /<script>/);
    expect(await page.locator('.markdown strong').allInnerTexts()).toEqual(['Bold', 'Bold']);
    expect(await page.locator('.markdown :is(img, script, a:not([href^=https]))').count()).toBe(0);
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
  });

  it('writes related work with a model, and the operator reads and downloads the log', async () => {
    const desk = await openConsole();
    await desk.page.getByLabel('Only this task').selectOption('related-work');
    await desk.press('Invite');
    const invitation = await desk.page.getByRole('textbox', { name: 'Invitation link' }).inputValue();
    await expectUsable(desk.page);

    const { page, press, chat, send, text, finish } = await open(invitation);
    await page.getByRole('combobox', { name: 'Agent' }).selectOption(AGENT);
    await press('Start session');
    await expectText(chat, /Any wishes\?/);
    await send('Be brief.');
    await eventually(text).toBe('Frost is studied [1-7].');
    await expectText(page.locator('.presence'), /thinks the work is done/);
    await page.getByLabel('Keywords').fill('handwriting');
    await page.keyboard.press('Enter');
    const held = await page.getByRole('list', { name: 'Library' }).locator('> li').count();
    await press(/^Add /);
    await page
      .getByRole('button', { name: /^Cite / })
      .nth(held)
      .click();
    await eventually(text).toBe(`Frost is studied [1-7].\n[${held + 1}]`);
    await expectUsable(page);
    await finish();
    expect(await lastEpisode('live')).toMatchObject({ agent: AGENT, task: expect.stringMatching(/^related-work-0/) });

    await desk.press('Refresh');
    await desk.page.getByRole('link', { name: /^Related work.*, case 0/i }).click();
    await expectText(desk.page.locator('.viewer'), /Be brief/);
    await expectUsable(desk.page);
    const [download] = await Promise.all([desk.page.waitForEvent('download'), desk.press('Download')]);
    expect(download.suggestedFilename()).toMatch(/\.zip$/);
  });

  it.skipIf(!hasSandbox())('analyses a set case with a model, by its judge', async () => {
    const { person } = await site.operator.live.start({ task: 'tabular-analysis', case: 0, agent: AGENT });
    const { page, send, text, finish } = await open(person);
    await send('Be brief.');
    await expectText(page.getByRole('log', { name: 'Cells' }), /\(40, 5\)/);
    await eventually(text).toBe('At sea, wind delays ferries.');
    await finish();
    expect(await lastEpisode('live')).toMatchObject({ task: expect.stringMatching(/^tabular-analysis-0/) });
  });

  it.skipIf(!hasSandbox())("analyses the person's own file, across a restart", async () => {
    const { page, press, editor, chat, finish } = await open((await site.operator.live.invite()).link);
    await page.getByLabel(/Analyse data/).check();
    await press('My own request');
    await page.getByLabel('What do you need?').fill('Which shop sells more?');
    await page
      .getByLabel('Your CSV files')
      .setInputFiles(scratchFile('Sales #1.csv', '\uFEFFshop,sold\r\n<b>a,1\r\nb,2\r\nb,3\r\n'));
    await press('Start session');
    const cells = page.getByRole('log', { name: 'Cells' });
    const runCell = async (code) => {
      await page.getByLabel('Python cell').fill(code);
      await page.keyboard.press('Shift+Enter');
    };
    await runCell(
      'import pandas; sums = pandas.read_csv("Sales _1.csv").groupby("shop").sum(); sums.plot.bar(); print("Sums"); sums',
    );
    await eventually(() => cells.locator('td').allInnerTexts()).toEqual(['<b>a', '1', 'b', '5']);
    expect((await cells.locator('.output').innerText()).trim()).toBe('Sums');
    await eventually(() => cells.locator('canvas').evaluate(({ width }) => width)).toBe(512);
    await expectUsable(page);

    await site.stop();
    await editor.fill('Shop b sells more.');
    await startServer('--port', new URL(site.url).port);
    await expectText(chat, /notebook has lost its variables/);
    await runCell('print("sums" in globals(), open("Sales _1.csv").read().count(","))');
    await expectText(cells, /False 4/);
    await finish(4);
    expect(await lastEpisode('live-own')).toMatchObject({ score: 75, task: 'tabular-analysis' });
    expect((await site.operator.live.sessions({ limit: 1 }))[0].ratings).toEqual({ outcome: 4, collaboration: 5 });

    const desk = await openConsole();
    await desk.page.getByRole('link', { name: 'tabular-analysis, own request' }).click();
    await expectText(desk.page.getByRole('region', { name: 'Timeline' }), /notebook has lost its variables/);
  });
});
