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
import { gate } from '../../support/gate.ts';
import {
  citeAndFinish,
  edit,
  eventually,
  REMOTE_PAPERS,
  REMOTE_TRIP,
  run,
  say,
  sit,
  WISHES,
} from '../../support/live.ts';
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
    site.models = await startModelServer(async (asked) => {
      if (asked.fields.includes('rating')) await site.judgeAnswers;
      return scriptedTeam(asked);
    });
    site.key = (await cliJson(['keys', 'create', '--role', 'operator', '--db', site.db])).key;
    await startServer();
    site.operator = new CollabSkillClient({ url: site.url, key: site.key });
    site.browser = await launchBrowser();
  });
  afterAll(() => Promise.all([site.browser?.close(), site.stop?.(), site.models?.close()]));

  /** An event stream never lets the network rest, so this does not wait for that. */
  async function open(link, device = DESKTOP, context = undefined) {
    const page = await watchedPage(context ?? (await site.browser.newContext(device)), new URL(link).origin);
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
      anotherTab: () => open(link, device, page.context()),
      chat: page.getByRole('log', { name: 'Messages and actions' }),
      text: async () => (await editor.locator('.cm-line').allTextContents()).join('\n'),
      async send(text) {
        await page.getByLabel('Message', { exact: true }).fill(text);
        await page.keyboard.press('Enter');
      },
      /** Returns the result as it is shown. */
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
        const delivered = await page.locator('section', { hasText: 'What you delivered' }).innerText();
        await press('Submit ratings');
        await expectText(page.locator('.figures'), /Episode \d+/);
        return delivered;
      },
    };
  }

  async function openConsole({ url, key } = site) {
    const desk = await open(`${url}/console?tab=live`);
    await desk.page.getByLabel('Operator key').fill(key);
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
    const cwd = scratchPath('');
    const server = spawn(process.execPath, [CLI, 'live', '--port', '0'], { cwd, env: {} });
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

    // One win in one has the exact binomial interval 2.5% to 100%.
    const { key } = await cliJson(['keys', 'create', '--role', 'operator'], { cwd });
    const desk = await openConsole({ url: new URL(link).origin, key });
    const winRates = desk.page.getByRole('table').filter({ hasText: 'The team wins' });
    await expectText(winRates, /baseline\s+100%\s+[23]% to 100%\s+1\s+0\s+0/);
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

  it('keeps what was typed offline when the tab closes, whatever another tab does', async () => {
    const links = await site.operator.live.start(REMOTE_TRIP);
    const [agent, network] = [sit(links.agent), await overBadNetwork(links.person)];
    // More than the stream sends at once.
    for (let line = 0; line < 20; line++) await agent.act(edit(`Day 1:\nLunch: ${line}\nDinner: -`));
    const first = await open(network.link);
    const second = await first.anotherTab();
    for (const tab of [first, second]) await eventually(tab.text).toMatch(/Lunch: 19/);

    network.cut();
    await first.editor.fill('Day 1:\nLunch: Pie\nDinner: -');
    await second.editor.fill('Day 1:\nLunch: 19\nDinner: Soup');
    for (const message of ['Yes', 'Yes']) await first.send(message);
    await first.page.getByLabel('Message', { exact: true }).fill('Half a thought');
    for (const { page } of [first, second]) await page.close();
    await agent.act(edit('Day 1:\nLunch: 19\nDinner: -\nAttraction: Tide Clock'));
    network.mend();

    const { page } = await first.anotherTab();
    await eventually(async () => (await agent.view()).shared.travel_plan_editor).toBe(
      'Day 1:\nLunch: Pie\nDinner: Soup\nAttraction: Tide Clock',
    );
    await eventually(() => agent.chat().slice(1)).toEqual(['Yes', 'Yes']);
    expect(await page.getByLabel('Message', { exact: true }).inputValue()).toBe('Half a thought');
  });

  it('restores an earlier version, inserts over a dash, and names unreadable lines before finishing', async () => {
    const links = await site.operator.live.start(REMOTE_TRIP);
    const [agent, plan] = [sit(links.agent), 'Day 1:\nCurrent City: Brinmoor\nDinner: Nowhere Inn\nLunch: -'];
    for (const version of [plan, 'Scrapped']) await agent.act(edit(version));
    const { page, press, editor, text } = await open(links.person, PHONE_IN_THE_DARK);
    await press(/^Plan/);
    await press('History');
    await expectText(page.locator('.versions .difference'), /Scrapped\s+Day 1:/);
    await expectUsable(page);
    await press('Restore');
    await eventually(async () => (await agent.view()).shared.travel_plan_editor).toBe(plan);
    await press('History');
    await eventually(() => page.getByLabel('Version').locator('option').allInnerTexts()).toEqual(
      ['4. You', '3. The agent', '2. The agent', '1. At the start'].map((label) => expect.stringContaining(label)),
    );

    await press('Write');
    await editor.press('Control+End');
    await press('Search');
    await press('Food');
    await page.getByLabel('City').press('Enter');
    await press('Insert Casa Heron');
    await eventually(text).toMatch(/\nLunch: Casa Heron, Brinmoor$/);
    await press('Finish');
    await expectText(
      page.locator('.unread-lines'),
      /^Line 3: Dinner: Nowhere Inn\s+The tables have no restaurant[^\n]*$/,
    );
    await expectUsable(page);
  });

  it.skipIf(!hasSandbox())('says what finishing waits for, and can go back to work or stop waiting', async () => {
    const links = await site.operator.live.start({ ...REMOTE_TRIP, task: 'tabular-analysis' });
    const { page, press, editor } = await open(links.person);
    const cell = sit(links.agent).act(run('EXECUTE_JUPYTER_CELL', { code: 'import time; time.sleep(600)' }));
    await expectText(page.locator('.presence'), /running a cell/);
    for (const next of ['Keep working', 'Finish without waiting']) {
      await editor.fill(`Typed before "${next}"`);
      await press('Finish');
      await press('Finish and rate');
      await expectText(page.getByRole('dialog'), /Waiting to finish. The agent is running a cell/);
      await press(next);
    }
    await expectText(page.locator('main'), /What you delivered\s+Typed before "Finish without waiting"/);
    expect(await cell).toMatchObject({ ok: false });
  });

  it('says why it cannot finish while an edit does not get through', async () => {
    const { page, press, editor } = await open((await site.operator.live.start(REMOTE_TRIP)).person);
    const network = gate();
    await page.route('**/actions', (route) => network.opened.then(() => route.continue()));
    await editor.fill('Day 1:');
    await press('Finish');
    await expectText(page.getByRole('dialog'), /Your last edit is not saved yet/);
    network.open();
    await page.getByRole('button', { name: 'Finish and rate', disabled: false }).waitFor();
  });

  it('thanks the person while the judge is slow, and hands back text that came too late', async () => {
    const judge = gate();
    site.judgeAnswers = judge.opened;
    onTestFinished(judge.open);
    const links = await site.operator.live.start(REMOTE_PAPERS);
    const [elsewhere, network] = [sit(links.person), await overBadNetwork(links.person)];
    const { page, press, editor, send } = await open(network.link);
    await editor.waitFor();
    network.cut();
    await editor.fill('A late thought');
    await send('A late message');
    await citeAndFinish(elsewhere);
    network.mend();
    await expectText(page.locator('.unsent-work'), /A late thought\s+A late message/);

    for (const scale of await page.getByRole('group').all()) await scale.getByLabel('3').check();
    await press('Submit ratings');
    await expectText(page.locator('main'), /Your ratings are saved.*being scored/s);
    await expectUsable(page);
    judge.open();
    await expectText(page.locator('.figures'), /20.*Episode \d+/s);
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
    await press('Preview');
    await expectText(page.getByRole('region', { name: 'Preview' }), /References\s+\[1\] /);
    expect(await finish()).toMatch(/References\s+\[1\] /);
    await expectText(page.locator('.figures'), /From the task's scorer/);
    const [result] = await Promise.all([page.waitForEvent('download'), press('Download the result')]);
    expect(readFileSync(await result.path(), 'utf8')).toMatch(/## References\s+\[1\] /);
    expect(await lastEpisode('live')).toMatchObject({ agent: AGENT, task: expect.stringMatching(/^related-work-0/) });

    await desk.press('Refresh');
    await desk.page.getByRole('link', { name: 'Write related work, case 0' }).first().click();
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
    const { link } = await site.operator.live.invite();
    const { page, press, editor, chat, finish } = await open(link);
    await page.getByLabel(/Analyse data/).check();
    await press('My own request');
    await page.getByLabel('What do you need?').fill('Which shop sells more?');
    await page
      .getByLabel('Your CSV files')
      .setInputFiles([
        scratchFile('Sales #1.csv', '\uFEFFshop,sold\r\n<b>a,1\r\nb,2\r\nb,3\r\n'),
        scratchFile('a.xlsx', 'x'),
      ]);
    await expectText(page.locator('.own-files'), /Sales #1.csv.*a.xlsx must end in .csv/s);
    await press('A set case');
    await page.reload();
    await press('My own request');
    expect(await page.getByLabel('What do you need?').inputValue()).toBe('Which shop sells more?');
    await expectText(page.getByRole('list', { name: 'Chosen files' }), /^Sales #1.csv\s+Remove$/);
    await expectUsable(page);
    await press('Start session');
    const cells = page.getByRole('log', { name: 'Cells' });
    const runCell = async (code) => {
      await page.getByLabel('Python cell').fill(code);
      await page.keyboard.press('Shift+Enter');
    };
    await runCell(
      'import pandas; sums = pandas.read_csv("Sales #1.csv").groupby("shop").sum(); sums.plot.bar(); print("Sums"); sums',
    );
    await eventually(() => cells.locator('td').allInnerTexts()).toEqual(['<b>a', '1', 'b', '5']);
    expect((await cells.locator('.output').innerText()).trim()).toBe('Sums');
    await eventually(() => cells.locator('canvas').evaluate(({ width }) => width)).toBe(512);
    await expectUsable(page);

    await site.stop();
    await editor.fill('Shop b sells more.');
    await runCell('print("sums" in globals(), open("Sales #1.csv").read().count(","))');
    await expectText(cells, /waiting to run/);
    await page.goto('about:blank');
    await startServer('--port', new URL(site.url).port);
    await page.goto(link);
    await expectText(chat, /notebook has lost its variables/);
    await expectText(cells, /False 4/);
    await runCell('import pandas; pandas.DataFrame({f"wide{n}": range(30) for n in range(25)})');
    await expectText(cells, /the first 20 of 30 rows and the first 20 of 25 columns/);
    expect(await finish(4)).toMatch(/Shop b sells more/);
    expect(await lastEpisode('live-own')).toMatchObject({ score: 75, task: 'tabular-analysis' });
    expect((await site.operator.live.sessions({ limit: 1 }))[0].ratings).toEqual({ outcome: 4, collaboration: 5 });

    const desk = await openConsole();
    await desk.page.getByRole('link', { name: /^Analyse data.*, own request/ }).click();
    await expectText(desk.page.getByRole('region', { name: 'Timeline' }), /notebook has lost its variables/);
    await desk.page.getByRole('button', { name: /EXECUTE_JUPYTER_CELL.*wide/ }).click();
    const viewed = desk.page.getByRole('region', { name: 'Workspace', exact: true });
    expect((await viewed.innerText()).match(/wide0/g)).toHaveLength(1);
    const topOf = async (locator) => (await locator.boundingBox()).y;
    await eventually(async () =>
      Math.abs((await topOf(viewed.locator('.cell').last())) - (await topOf(viewed))),
    ).toBeLessThan(200);
    expect(await viewed.evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(300);
  });
});
