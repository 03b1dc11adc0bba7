import { afterAll, describe, expect, it } from 'vitest';
import { startModelServer } from '../../../scripts/model-server.ts';
import { BREAKS_TIMEOUT, expectSameWorkAfterBreaks } from '../../support/breaks.ts';
import { useSite } from '../../support/browser.ts';
import { WISHES } from '../../support/live.ts';
import { chromiumPath, hasSandbox } from '../../support/prerequisites.ts';
import { scratchFile } from '../../support/scratch.ts';
import { scriptedTeam } from '../../support/scripted-team.ts';

const NOTE = 'Note: bring the lead.';
const CODE = 'print(open("sales & costs.csv").read(), open("बिक्री.csv").read())';
const RATINGS = { outcome: 4, collaboration: 5, comment: 'Quick.' };

describe.skipIf(!chromiumPath)('a live session that is broken at a write', { timeout: BREAKS_TIMEOUT }, () => {
  let models: Awaited<ReturnType<typeof startModelServer>>;
  const site = useSite(async () => {
    models = await startModelServer(scriptedTeam);
    return { args: ['--no-demo', '--live-model', 'openai/m'], env: models.env };
  });
  afterAll(() => models?.close());

  /** From the invitation to the end. `choose` fills in the start form, and `work` returns true when the work is done. */
  const pathOf = (name, { choose, work }) => ({
    async prepare(run) {
      const worker = `${name} ${run}`;
      return { worker, link: (await site.operator.live.invite({ worker })).link };
    },

    async step(page, _, once) {
      const button = (label) => page.getByRole('button', { name: label, exact: true });
      const canPress = (label) => page.getByRole('button', { name: label, exact: true, disabled: false }).isVisible();
      if (await canPress('Start session')) {
        await once('choices', () => choose(page));
        return button('Start session').click();
      }
      if (await canPress('Submit ratings')) {
        await once('ratings', async () => {
          await page
            .getByRole('group', { name: /outcome/ })
            .getByLabel('4')
            .check();
          await page
            .getByRole('group', { name: /collaboration/ })
            .getByLabel('5')
            .check();
          await page.getByLabel(/Anything to add/).fill(RATINGS.comment);
        });
        return button('Submit ratings').click();
      }
      if (await page.getByText('You found the two results equally good').isVisible()) return true;
      for (const label of ['Carry on', 'Finish and rate', 'About the same', 'Compare'])
        if (await canPress(label)) return button(label).click();
      const isWorking = (await page.locator('.live:not(:has(dialog))').count()) > 0;
      if (isWorking && (await work(page, once, button))) return button('Finish').click();
      await page.waitForTimeout(150);
    },

    async stored({ worker }) {
      const { live } = site.operator;
      const sessions = (await live.sessions({ limit: 1000 })).filter((session) => session.worker === worker);
      return Promise.all(
        sessions.map(async ({ id }) => {
          const { events, ratings, preferred, score, episode } = await live.session(id);
          const own = events.filter(({ type, member }) => type === 'act' && member === 'user');
          const shared = events.map(({ patch }) => patch.shared);
          return {
            said: own.flatMap(({ patch }) => patch.chat?.text ?? []),
            cells: shared.flatMap((changes) => changes?.append?.jupyter_history ?? []),
            text: shared.flatMap((changes) => Object.values(changes?.set ?? {})).at(-1),
            ratings,
            preferred,
            score,
            board: episode?.board,
          };
        }),
      );
    },
  });

  const shows = async (locator, pattern) => pattern.test(await locator.innerText());

  it('keeps the chat, the plan, the ratings and the choice', async () => {
    const path = pathOf('traveller', {
      choose: (page) => page.getByRole('combobox', { name: 'Agent' }).selectOption('baseline'),
      async work(page, once, button) {
        const [chat, box] = [page.getByRole('log'), page.getByLabel('Message', { exact: true })];
        if (!(await shows(chat, /How many people/))) return false;
        await once('wishes', () => box.fill(WISHES));
        if (await box.inputValue()) await button('Send').click();
        if (!(await shows(chat, /I have updated the plan/))) return false;
        await once('edit', async () => {
          await page.locator('.pane.editor .cm-content').press('Control+End');
          await page.keyboard.insertText(`\n\n${NOTE}`);
        });
        return true;
      },
    });
    expect(await expectSameWorkAfterBreaks(site, path)).toEqual([
      {
        said: [WISHES],
        cells: [],
        text: expect.stringMatching(new RegExp(`^Day 1:.*Old ferry house.*\n\n${NOTE}$`, 's')),
        ratings: RATINGS,
        preferred: 'tie',
        score: 100,
        board: 'live',
      },
    ]);
  });

  it.skipIf(!hasSandbox())('keeps an own request, its files and a cell', async () => {
    const path = pathOf('analyst', {
      async choose(page) {
        await page.getByLabel(/Analyse data/).check();
        await page.getByRole('button', { name: 'My own request' }).click();
        await page.getByLabel('What do you need?').fill('Which shop sells more?');
        const files = [scratchFile('sales & costs.csv', 'one'), scratchFile('बिक्री.csv', 'two')];
        await page.getByLabel('Your CSV files').setInputFiles(files);
        await page.getByRole('button', { name: 'Remove बिक्री.csv' }).waitFor();
      },
      async work(page, once, button) {
        const box = page.getByLabel('Python cell');
        await once('cell', () => box.fill(CODE));
        if (await shows(box, /print/)) await button('Run').click();
        if (!(await shows(page.getByRole('log', { name: 'Cells' }), /\[1\] You/))) return false;
        await once('finding', () => page.locator('.pane.editor .cm-content').fill(NOTE));
        return true;
      },
    });
    expect(await expectSameWorkAfterBreaks(site, { ...path, seed: 2 })).toEqual([
      {
        said: [],
        cells: [{ code: CODE, output: 'one two\n', plots: [] }],
        text: NOTE,
        ratings: RATINGS,
        preferred: 'tie',
        score: 75,
        board: 'live-own',
      },
    ]);
  });
});
