import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { beforeAll, describe, expect, it } from 'vitest';
import { SeatClient } from '../../../src/client/index.ts';
import { isLibreOfficeInstalled } from '../../../src/platform/libreoffice.ts';
import { BREAKS_TIMEOUT, expectSameWorkAfterBreaks } from '../../support/breaks.ts';
import { expectText, expectUsable, PHONE_IN_THE_DARK, useSite, watchedPage } from '../../support/browser.ts';
import { serveForTest } from '../../support/cli.ts';
import { docxOf, PNG, pdfOf, xlsxOf } from '../../support/documents.ts';
import { ANSWERS, BY_CHECK, importFolder } from '../../support/flowers.ts';
import { run, sit } from '../../support/live.ts';
import { chromiumPath, hasSandbox } from '../../support/prerequisites.ts';
import { scratchPath } from '../../support/scratch.ts';

const hasLibreOffice = isLibreOfficeInstalled();
const AGENT = 'folder-agent.mjs';
const SCRIPT = '<img src=x onerror="window.ran = 1"><script>window.ran = 1</script>';
const STOCK = 'flower,stems\r\nroses,12\r\nasters,7\r\n';

const button = (page, name) => page.getByRole('button', { name, exact: typeof name === 'string' });
const editor = (page) => page.locator('.pane.editor .cm-content');
const openFile = (page, name) => page.getByRole('navigation', { name: 'Files' }).getByRole('button', { name }).click();
const pick = (page, label, name, content) =>
  page
    .getByLabel(label, { exact: true })
    .setInputFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) });

async function typeAt(page, key, text) {
  await editor(page).press(key);
  await page.keyboard.insertText(text);
}

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return readFileSync(await download.path());
}

/** The folder's present texts, as a seat reads them. */
async function textsOf(link, paths) {
  const client = new SeatClient(link);
  const { files } = (await client.view()).view.shared;
  return Promise.all(paths.map(async (path) => files[path] && (await client.download(files[path].hash)).text()));
}

describe.skipIf(!chromiumPath || !hasSandbox())('the shared folder, in a browser', () => {
  const site = useSite(() => ({
    args: ['--no-demo', '--live-agent', `tests/support/${AGENT}`],
    env: { COLLABSKILL_LIBREOFFICE: 'true' },
  }));
  const TASK = { ...BY_CHECK, 'reference/notes.md': 'One.\n\nTwo.\n', 'reference/data/stock.csv': STOCK };
  beforeAll(() => importFolder(site.operator, TASK));

  async function open(link, device, { url, newContext } = site) {
    const page = await watchedPage(await newContext(device), url);
    await page.goto(link);
    return page;
  }

  async function beside({ live } = site.operator) {
    const links = await live.start({ task: 'flowers', agent: 'heron', remote: true });
    const agent = sit(links.agent);
    return { links, shell: (command) => agent.act(run('RUN_COMMAND', { command })) };
  }

  it('takes a person from an invitation, through permission, diffs, an interrupt and a restored round, to a score', async () => {
    const page = await open((await site.operator.live.invite({ task: 'flowers' })).link);
    const [chat, request] = [
      page.getByRole('log', { name: 'Messages and actions' }),
      page.getByLabel("The agent's request"),
    ];
    const tell = async (text) => {
      await page.getByLabel('Message', { exact: true }).fill(text);
      await button(page, 'Send').click();
    };
    await button(page, 'Start session').click();
    await expectText(page.locator('.brief'), /You want lupins/);

    await openFile(page, /notes.md/);
    await tell('$ echo roses > order.txt');
    await expectText(request, /Run a script.*echo roses > order.txt/s);
    await expectText(chat, /Do as I am told.*… Run a script/s);
    await expectUsable(page);
    await typeAt(page, 'Control+End', 'Three.');
    await button(page, 'Allow').click();
    await expectText(chat, /✓ Run a script.*ended on: accept/s);

    await tell('$ printf "roses\\nlupins\\n" > order.txt');
    await button(page, 'Allow').click();
    await expectText(chat, /accept.*ended on: accept/s);
    await tell('$ rm order.txt');
    await request.waitFor();
    await button(page, 'Interrupt').click();
    await expectText(chat, /✗ Run a script.*ended on: interrupt/s);
    await tell('$ echo > order.txt; rm notes.md');
    await button(page, 'Allow').click();
    await expectText(page.locator('.pane.editor .pane-head'), /Deleted/);

    await button(page, 'Changes').click();
    await button(page, /order.txt The agent changed it/)
      .last()
      .click();
    await expect.poll(() => page.locator('.difference ins').allInnerTexts()).toEqual(['lupins']);
    await expectUsable(page);
    await button(page, /Restore the files as round/)
      .first()
      .click();
    await expectText(chat, /You restored round/);

    await button(page, 'Finish').click();
    await button(page, 'Finish and rate').click();
    for (const scale of [/outcome/, /collaboration/])
      await page.getByRole('group', { name: scale }).getByLabel('4').check();
    await button(page, 'Submit ratings').click();
    await expectText(page.locator('.figures'), /50.*Episode/s);
    const files = unzipSync(await downloaded(page, 'Download the whole folder'));
    expect(['order.txt', 'notes.md'].map((path) => String(Buffer.from(files[path])))).toEqual([
      'roses\nlupins\n',
      'One.\n\nTwo.\nThree.',
    ]);
    expect(await page.content()).not.toMatch(ANSWERS);
    await expectUsable(page);
    expect((await site.operator.board('live').episodes()).episodes).toMatchObject([
      { task: 'flowers', agent: AGENT, score: 50 },
    ]);
  });

  it('previews tables, documents and pictures, and runs no script of a file or its name', async () => {
    const { links, shell } = await beside();
    const page = await open(links.person);
    const pane = page.locator('.pane.editor');
    const show = async (name, content) => {
      await pick(page, 'Upload', name, content);
      await openFile(page, name);
    };
    await openFile(page, /stock.csv/);
    await expect
      .poll(() => pane.locator('tbody td').allInnerTexts())
      .toEqual(['flower', 'stems', 'roses', '12', 'asters', '7']);
    await show(
      'costs.xlsx',
      await xlsxOf([
        ['Roses', 12],
        [SCRIPT, '=B1*2'],
      ]),
    );
    const doubled = hasLibreOffice ? '24' : '=B1*2';
    await expect
      .poll(() => pane.locator('tbody td').allInnerTexts(), { timeout: 60_000 })
      .toEqual(['Roses', '12', SCRIPT, doubled]);
    await expectUsable(page);
    await show('quote.pdf', await pdfOf('First page', 'Second page'));
    if (hasLibreOffice) await pane.getByRole('img', { name: 'Page 2 of quote.pdf' }).waitFor();
    await button(page, 'Text').click();
    await expectText(pane, /First page.*Second page/s);
    await show('memo.docx', await docxOf(SCRIPT));
    await button(page, 'Text').click();
    await expectText(pane.locator('pre'), /<script>/);
    await show('dot.png', PNG);
    await expect.poll(() => pane.getByRole('img', { name: 'dot.png' }).getAttribute('width')).toBe('40');
    await show('latin.csv', Buffer.from('name;price\nPâquerette;3', 'latin1'));
    await expect.poll(() => pane.locator('tbody td').allInnerTexts()).toEqual(['name', 'price', 'Pâquerette', '3']);

    await show('fake.png', `<svg xmlns="http://www.w3.org/2000/svg" onload="window.ran = 1"/>`);
    await expectText(pane, /no picture/);
    await shell(
      `for f in page.html evil.md '<img src=x onerror=window.ran=1>'; do echo '${SCRIPT}' > "$f"; done; ln -s /usr link`,
    );
    for (const name of ['page.html', '<img src=x', 'evil.md']) {
      await openFile(page, name);
      await expectText(editor(page), /<script>/);
    }
    await button(page, 'Preview').click();
    await expectText(pane.locator('.markdown'), /<script>/);
    await expectText(page.getByRole('log').first(), /link was left out/);
    expect(await page.evaluate(() => [window.ran, document.querySelector('main img, iframe, embed')])).toEqual([
      undefined,
      null,
    ]);
  });

  it("merges a file that comes back from the person's own program, and keeps both where it cannot", async () => {
    const { links, shell } = await beside();
    const page = await open(links.person, PHONE_IN_THE_DARK);
    await button(page, 'Folder').click();
    await expectUsable(page);
    await openFile(page, /stock.csv/);
    const mine = String(await downloaded(page, 'Download'));
    await shell('sed -i s/12/13/ data/stock.csv');
    await expectText(page.locator('.sheet'), /13/);
    await pick(page, 'Upload a new version', 'stock (1).csv', mine.replace('7', '8'));
    await expectText(page.locator('.sheet'), /13.*8/s);
    await expectUsable(page);
    await pick(page, 'Upload a new version', 'stock (1).csv', mine.replace('7', '8').replace('12', '99'));
    await expect.poll(async () => (await textsOf(links.agent, ['data/stock (user).csv']))[0]).toContain('99');

    await button(page, 'Edit').click();
    await editor(page).press('Control+Home');
    await typeAt(page, 'End', ',note');
    await expect
      .poll(() => textsOf(links.agent, ['data/stock.csv']))
      .toEqual(['flower,stems,note\r\nroses,13\r\nasters,8\r\n']);
  });

  it('keeps what is typed while the server is down, and asks about a clash in a file that is not open', async () => {
    const first = await serveForTest(scratchPath('site.db'));
    await importFolder(first.client, TASK);
    const { links, shell } = await beside(first.client);
    const page = await open(links.person, {}, { ...site, url: first.url });
    await openFile(page, /stock.txt/);
    await expectText(editor(page), /STOCK-MARK/);
    await openFile(page, /notes.md/);
    await expectText(editor(page), /One/);
    await first.stop();
    await typeAt(page, 'Control+Home', 'Mine: ');
    await openFile(page, /stock.txt/);
    await typeAt(page, 'Control+End', ' counted');
    await page.goto('about:blank');

    await serveForTest(first.db, { key: first.key, args: ['--port', new URL(first.url).port] });
    await shell('sed -i "s/One/Theirs/; s/Two/Second/" notes.md');
    await page.goto(links.person);
    await button(page, 'Open it').click();
    await expectText(page.locator('.clash'), /Theirs/);
    await button(page, 'Keep mine').click();
    await expect
      .poll(() => textsOf(links.agent, ['notes.md', 'stock.txt']))
      .toEqual(['Mine: One.\n\nSecond.\n', 'STOCK-MARK counted']);
  });

  it('stores the same edit, upload and command whichever write is broken', { timeout: BREAKS_TIMEOUT }, async () => {
    const paths = ['notes.md', 'order.txt', 'order (user).txt', 'runs.txt'];
    const work = await expectSameWorkAfterBreaks(site, {
      prepare: () => beside().then(({ links }) => ({ link: links.person, links })),
      async step(page, { links }, once) {
        await once('edit', async () => {
          await openFile(page, /notes.md/);
          await typeAt(page, 'Control+End', 'Three.');
        });
        await once('upload', async () => {
          await pick(page, 'Upload', 'order.txt', 'roses');
          await page
            .getByText(/Uploading order.txt|You saved order.txt/)
            .first()
            .waitFor();
        });
        await once('command', async () => {
          await button(page, 'Commands').click();
          await page.getByLabel('Command', { exact: true }).fill('echo ran >> runs.txt');
          await button(page, 'Run').click();
        });
        await page.waitForTimeout(150);
        const [notes, order, , runs] = await textsOf(links.agent, paths);
        return (
          Boolean(notes.includes('Three') && order && runs) &&
          !/Uploading|Running…|Saving…/.test(await page.innerText('main'))
        );
      },
      stored: ({ links }) => textsOf(links.agent, paths),
    });
    expect(work).toEqual(['One.\n\nTwo.\nThree.', 'roses', undefined, 'ran\n']);
  });
});
