import { expect } from 'vitest';
import { randomIndex, seededRandom } from '../../src/rating/random.ts';
import { watchedPage } from './browser.ts';

const BREAKS = [
  { name: 'the request is dropped', isSent: false, closesTab: false },
  { name: 'the reply is dropped', isSent: true, closesTab: false },
  { name: 'the tab closes before the request leaves', isSent: false, closesTab: true },
  { name: 'the tab closes before the reply arrives', isSent: true, closesTab: true },
];
/** Generous, so that a busy machine fails no test. */
const STUCK_MS = 100_000;
/** What a step looks for may have gone with its page. After this long the person looks again. */
const LOOK_AGAIN_MS = 5_000;
const MOST_WRITES = 200;
const isExhaustive = process.env.COLLABSKILL_TEST_BREAKS === 'all';

/** The timeout for a test that calls `expectSameWorkAfterBreaks`. */
export const BREAKS_TIMEOUT = isExhaustive ? 7_200_000 : 900_000;

/**
 * Walks a path in Chromium unbroken, then again with one write broken, and expects the same stored work each time. It
 * tries each kind of break once, at a write that `seed` picks, or at every write if COLLABSKILL_TEST_BREAKS is `all`.
 *
 * - `prepare(run)` sets up a fresh run, numbered from 0, and returns a scene: the `link` that the person opens, and opens
 *   again after a closed tab, an operator's `key` if they need one, and whatever else the other two functions need.
 * - `step(page, scene, once)` does the one next thing that the page offers, and returns true when the path is finished.
 *   It is called again when the page's writes have been answered. Put typing and picking in `once(name, enter)`, which
 *   runs once in a run: the person never enters a thing twice, so work that the page loses fails the test.
 * - `stored(scene)` reads the work back from the service, without what differs from run to run.
 *
 * Returns the unbroken run's work, for the test to check.
 *
 * @example
 * const agents = await expectSameWorkAfterBreaks(site, {
 *   prepare: async (run) => ({ link: `/console?tab=agents&board=${await newBoard(run)}`, key: site.key, run }),
 *   async step(page, _, once) {
 *     await once('id', () => page.getByLabel('Id').fill('heron'));
 *     if (await page.getByText('Saved').isVisible()) return true;
 *     await page.getByRole('button', { name: 'Save' }).click();
 *   },
 *   stored: ({ run }) => agentsOf(run),
 * });
 */
export async function expectSameWorkAfterBreaks(site, { seed = 1, ...path }) {
  const unbroken = await walk(site, path, 0);
  expect(unbroken.writes).not.toEqual([]);

  const random = seededRandom(seed);
  const everyWrite = [...unbroken.writes.keys()];
  const plans = BREAKS.flatMap((kind) =>
    (isExhaustive ? everyWrite : [randomIndex(random, everyWrite.length)]).map((at) => ({ ...kind, at })),
  );
  for (const [index, plan] of plans.entries()) {
    const when = `When ${plan.name} at write ${plan.at + 1}, ${unbroken.writes[plan.at]}`;
    const { writes, work } = await walk(site, path, index + 1, plan).catch((cause) => {
      throw new Error(`${when}: ${cause.message}`, { cause });
    });
    expect(writes.length, `${when}: the path never made that write`).toBeGreaterThan(plan.at);
    expect.soft(work, when).toEqual(unbroken.work);
  }
  return unbroken.work;
}

async function walk(site, { prepare, step, stored }, run, plan?) {
  const scene = await prepare(run);
  const context = await site.newContext({ key: scene.key });
  context.setDefaultNavigationTimeout(STUCK_MS);
  context.setDefaultTimeout(LOOK_AGAIN_MS);

  const entered = new Set();
  let entering = Promise.resolve();
  const once = async (name, enter) => {
    if (entered.has(name)) return;
    entered.add(name);
    context.setDefaultTimeout(STUCK_MS);
    entering = enter().finally(() => context.setDefaultTimeout(LOOK_AGAIN_MS));
    await entering;
  };

  const writes = [];
  let lastWriteAt = Date.now();
  let tab = await openTab();
  for (;;) {
    if (writes.length > MOST_WRITES || Date.now() - lastWriteAt > STUCK_MS)
      throw new Error(`The person is stuck at:\n${await tab.page.innerText('main')}`);
    const isFinished = await takeStep(tab).catch((error) =>
      tab.closing || error.name === 'TimeoutError' ? false : Promise.reject(error),
    );
    if (tab.closing) {
      await tab.closing;
      tab = await openTab();
    } else if (isFinished) break;
  }
  const work = await stored(scene);
  await context.close();
  return { writes, work };

  async function takeStep({ page, unanswered }) {
    await page.waitForFunction(() => document.querySelector('h1') && !document.querySelector('.waiting'));
    const isFinished = await step(page, scene, once);
    do await page.waitForTimeout(50);
    while (unanswered.size > 0);
    expect(await page.innerText('body')).not.toMatch(/Failed to fetch/);
    return isFinished;
  }

  /** Chromium's own interception, since Playwright's cannot pass a picked file on and then drop the reply. */
  async function openTab() {
    const page = await watchedPage(context, site.url);
    const opened = { page, unanswered: new Set(), closing: undefined };
    page.on('request', (request) => request.method() !== 'GET' && opened.unanswered.add(request));
    page.on('requestfinished', (request) => opened.unanswered.delete(request));
    page.on('requestfailed', (request) => opened.unanswered.delete(request));
    page.on('load', () => opened.unanswered.clear());

    const devtools = await context.newCDPSession(page);
    // A request is gone if its page has moved on meanwhile.
    const command = (name, parameters) => devtools.send(`Fetch.${name}`, parameters).catch(() => {});
    devtools.on('Fetch.requestPaused', ({ requestId, request: { method, url }, responseStatusCode }) => {
      const isReply = responseStatusCode !== undefined;
      if (!isReply) {
        if (method !== 'GET') lastWriteAt = Date.now();
        const isChosen = method !== 'GET' && writes.push(`${method} ${new URL(url).pathname}`) - 1 === plan?.at;
        if (!isChosen || plan.isSent) return command('continueRequest', { requestId, interceptResponse: isChosen });
      }
      if (!plan.closesTab) return command('failRequest', { requestId, errorReason: 'ConnectionReset' });
      opened.closing = entering.then(() => page.close());
    });
    await devtools.send('Fetch.enable', { patterns: [{ urlPattern: '*/api/*' }] });
    await page.goto(scene.link, { waitUntil: 'commit' }).catch((error) => opened.closing ?? Promise.reject(error));
    return opened;
  }
}
