import { readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { expect, it, onTestFinished } from 'vitest';
import { readTranscript } from '../../../src/index.ts';
import { DESKTOP, expectText, expectUsable, launchBrowser, watchedPage } from '../../support/browser.ts';
import { chromiumPath } from '../../support/prerequisites.ts';

const MARKUP = '<img src=x onerror=alert(1)>';

const PAGE = `
import { h, render } from 'preact';
import './styles/index.css';
import { TranscriptViewer } from './viewer/transcript-viewer.tsx';
window.show = (transcript) => render(h(TranscriptViewer, { transcript }), document.querySelector('main div'));
`;

it.runIf(chromiumPath)("steps through an agent's log and its sub-agent's, and shows markup as text", async () => {
  const log = readFileSync('tests/fixtures/logs/claude-tools.jsonl', 'utf8').replace(
    /3,4|Add up sales.csv.|shell/g,
    MARKUP,
  );
  const subagent = log.replaceAll('"uuid"', '"isSidechain":true,"uuid"').replaceAll('"id":"m', '"id":"sub');
  const { outputFiles } = await build({
    stdin: { contents: PAGE, resolveDir: 'leaderboard-ui/src' },
    bundle: true,
    loader: { '.woff2': 'empty' },
    outdir: 'page',
    write: false,
  });
  const textOf = (ending) => outputFiles.find(({ path }) => path.endsWith(ending)).text;

  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await watchedPage(await browser.newContext(DESKTOP), 'about:blank');
  await page.setContent('<!doctype html><html lang="en"><title>Log</title><main><h1>Log</h1><div></div></main>');
  await page.addStyleTag({ content: textOf('.css') });
  await page.addScriptTag({ content: textOf('.js') });
  await page.evaluate((transcript) => show(transcript), readTranscript(Buffer.from(log), [Buffer.from(subagent)]));

  const [timeline, chosen] = ['Timeline', 'Chosen step'].map((name) => page.getByRole('region', { name }));
  await expectText(timeline, /#2 · 0:00 · user\s+<img src=x.*It is 7\.\s+Sub-agent 1/s);
  await timeline.getByRole('button', { name: 'Reading.' }).first().click();
  await expectText(chosen, /claude-test · 100 tokens in, 10 out.*cat sales\.csv\s+Result\s+<img src=x/is);
  expect(await page.locator('img').count()).toBe(0);
  await expectUsable(page);
  await page.getByRole('button', { name: 'Next' }).click();
  await expectText(chosen, /It is 7\./);
});
