import { describe, expect, it, onTestFinished } from 'vitest';
import { expectText, expectUsable, PHONE_IN_THE_DARK, useSite, watchedPage } from '../../support/browser.ts';
import { serve } from '../../support/cli.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { scratchPath } from '../../support/scratch.ts';
import { episode } from '../../support/service.ts';

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const goTo = (page, name) => page.getByRole('link', { name, exact: true }).click();

/** Gives the command a terminal. */
const IN_A_TERMINAL = ['python3', '-c', 'import pty, sys; pty.spawn(sys.argv[1:])'];

describe.skipIf(!chromiumPath)("the console's boards and episodes", () => {
  const site = useSite(() => ({ args: ['--no-demo'] }));
  const open = (path, options) => site.open(path, { key: site.key, ...options });
  const boardNamed = async (wanted) => (await site.operator.boards()).find(({ id }) => id === wanted);

  it('signs the first operator in by a link that only a terminal is shown, and that works once', async () => {
    const start = async (db, { args = [], within } = {}) => {
      const server = await serve(db, { args: ['--no-demo', '--log-level', 'error', ...args], within });
      onTestFinished(() => server.stop());
      return server;
    };
    const db = scratchPath('fresh.db');
    const piped = await start(db);
    const published = await start(db, { within: IN_A_TERMINAL, args: ['--public-url', 'https://example.org'] });
    for (const { greeting } of [piped, published]) {
      expect(greeting).toContain('keys create --role operator');
      expect(greeting).not.toContain('csk_');
    }

    const { url, greeting } = await start(db, { within: IN_A_TERMINAL });
    const [link] = /\S+#sign-in=\S+/.exec(greeting);
    const [first, second] = [
      await watchedPage(await site.newContext(), url),
      await watchedPage(await site.newContext(), url),
    ];
    await first.goto(link);
    const key = await first.getByRole('textbox', { name: 'Your operator key' }).inputValue();
    expect(first.url()).toBe(`${url}/console`);
    await expectUsable(first);

    await second.goto(link);
    await expectText(second.locator('main'), /This link has been used/);
    await expectUsable(second);
    await second.getByLabel('Operator key').fill(key);
    await press(second, 'Sign in');
    await expectText(second.locator('main'), /Name your site/);
  });

  it('leads from an empty site through the checklist, and keeps the sample off the real board', async () => {
    const page = await open('/', PHONE_IN_THE_DARK);
    await goTo(page, 'upload a file in the console');
    await goTo(page, 'Get started');
    const done = () => page.locator('.checklist .is-done p').allInnerTexts();
    await goTo(page, 'Name the board');
    await page.getByRole('textbox', { name: 'Title', exact: true }).fill('Legal work');
    await press(page, 'Save details');
    await expectText(page.locator('.heading'), /Legal work/i);
    await expectUsable(page);

    await goTo(page, 'Upload');
    await press(page, 'Try a sample file');
    await press(page, 'Import 60 episodes');
    await goTo(page, 'What to do next');
    await expect.poll(done).toContain('The board rates 60 episodes.');
    expect(await boardNamed('sample')).toMatchObject({ kind: 'demo', visibility: 'private' });

    await page.goto('/console');
    await expect.poll(done).toEqual(['The board is called “Legal work”.']);

    await site.operator.call('PATCH /api/v1/site', { body: { name: 'Our lab' } });
    await site.operator.board().post(episode('A', 'ann', 50));
    await site.operator.board().createRelease({ name: 'v1' });
    await page.goto('/console?tab=start');
    await expect.poll(done).toHaveLength(4);
    await page.getByText('Embed', { exact: true }).click();
    await expect.poll(() => page.locator('main iframe').getAttribute('src')).toContain('release=v1');
    await expectUsable(page);
  });

  it("makes a board, and changes it without undoing another operator's change", async () => {
    const page = await open('/console?tab=boards');
    await expectUsable(page);
    await page.getByRole('textbox', { name: 'Title', exact: true }).fill('Légal work, 2026');
    await press(page, 'Make board');
    await page.getByLabel('Applications').selectOption('closed');
    const board = site.operator.board('legal-work-2026');
    await board.update({ description: 'Theirs' });
    await press(page, 'Save details');
    await expectText(page.getByRole('form', { name: 'Details' }), /Saved/);

    await page.getByRole('combobox', { name: 'Model', exact: true }).selectOption('collabskill');
    await page.getByLabel('Noise SD').fill('0');
    await page.getByLabel('Public reason').fill('To match the paper');
    await press(page, 'Change the rating');
    await expect.poll(() => page.getByLabel('Noise SD').getAttribute('aria-invalid')).toBe('true');
    await page.getByLabel('Noise SD').fill('12');
    await press(page, 'Change the rating');
    await expectText(page.locator('main'), /in the ledger\./);
    expect(await boardNamed('legal-work-2026')).toMatchObject({
      applications: 'closed',
      description: 'Theirs',
      model: 'collabskill',
      parameters: { beta: 12 },
    });
    expect(await (await board.exportLedger()).text()).toContain('To match the paper');

    await page.getByRole('combobox', { name: 'Board', exact: true }).selectOption('main');
    await page.waitForURL('/console?board=main&tab=settings');
  });

  it('finds episodes, voids and regrades them, and erases a worker', async () => {
    await site.operator.createBoard({ id: 'marks' });
    const board = site.operator.board('marks');
    await board.post([
      episode('A', 'ann', 10),
      episode('B', 'ann', 20),
      episode('A', 'bo', 30, { id: 'third' }),
      episode('B', 'bo', 40),
    ]);
    const page = await open('/console?tab=episodes&board=marks', PHONE_IN_THE_DARK);
    page.on('dialog', (dialog) => dialog.accept());
    const main = page.locator('main');
    const find = page.getByRole('searchbox', { name: 'Find' });

    await find.fill('ann');
    await press(page, 'Select these 2');
    await page.getByLabel('Public reason').fill('Pilot runs');
    await press(page, 'Void 2');
    await expectText(main, /Voided 2 episodes/);
    await expectUsable(page);

    await page.getByLabel('Find by').selectOption('id');
    await find.fill('third');
    await goTo(page, '4');
    await expectText(page.locator('h1'), /Episode 4/);
    await page.getByLabel('Public reason').fill('Marked again');
    await page.getByLabel('New score').fill('0');
    await press(page, 'Regrade');
    await expectText(main, /First graded 30/);
    await expectUsable(page);
    expect((await board.episodes()).episodes).toMatchObject([
      { status: 'voided', revisions: [{ reason: 'Pilot runs' }] },
      { status: 'voided' },
      { status: 'counted', score: 0, revisions: [{ reason: 'Marked again' }] },
      { status: 'counted', score: 40 },
    ]);

    await page.goto('/console?tab=data');
    await page.getByLabel('Worker’s id').fill('bo');
    await press(page, 'Erase');
    await expectText(main, /Erased from 1 board/);
    await expectUsable(page);
    await expect(board.findWorker('bo')).rejects.toMatchObject({ status: 404 });
  });
});
