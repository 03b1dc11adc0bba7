import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { expectNames, expectText, expectUsable, PHONE_IN_THE_DARK, useSite } from '../../support/browser.ts';
import { cliJson } from '../../support/cli.ts';
import { modelServer } from '../../support/gym.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { cogymRun, says, writes } from '../../support/runs.ts';
import { scratchPath } from '../../support/scratch.ts';

describe.runIf(chromiumPath)('evaluation in a browser', () => {
  const site = useSite();

  /** The report alone is served, so the page fails its test if it asks for anything else. */
  async function openReport(out, device) {
    const asked = [];
    const before = (page) =>
      page.route(
        '**/*',
        (route) => asked.push(route.request().url()) && route.fulfill({ path: join(out, 'report.html') }),
      );
    const page = await site.open('/report.html', { before, ...device });
    expect(asked).toHaveLength(1);
    return page;
  }

  it('shows the ranks, curves and report that one command leaves', async () => {
    const out = scratchPath('baselines');
    await cliJson(['baselines', '--out', out, '--db', site.db]);
    const [team, oneShot] = ['rule-based baseline', 'rule-based baseline (autonomous)'];
    await expectNames(await site.open('/?board=simulated'), [team, oneShot]);

    const agent = await site.open(`/agents/${team}?board=simulated`, PHONE_IN_THE_DARK);
    await agent
      .getByRole('img', { name: `${team} goes from 0.0 to 100.0. ${team}, alone: 70.8.` })
      .locator('svg')
      .waitFor();
    await expectUsable(agent);
    const compare = await site.open('/compare?board=simulated');
    await compare
      .getByRole('img', { name: `${oneShot} goes from 70.8 to 70.8.` })
      .locator('svg')
      .waitFor();

    const report = await openReport(out);
    await expect.poll(() => report.locator('.chart svg').count()).toBe(4);
    await expectText(report.getByRole('row', { name: 'Initiative entropy' }), /not computed/);
    await expectText(
      report.locator('main'),
      /usability drop is what a user loses.*τ is their patience.*band is a 95%/s,
    );
    const workspace = report.getByRole('region', { name: 'Workspace' });
    await expectText(workspace, /Day 1:/);
    await report
      .getByRole('button', { name: /ACCOMMODATION_SEARCH/ })
      .first()
      .click();
    await expectText(workspace, /Search output, seen only by agent.*Nothing is written yet/s);
    await expectText(report.getByRole('region', { name: 'Timeline' }), /Round 1\s+ends at 0.0.*ends at 100.0/s);
    await expectUsable(report);
  });

  it("keeps members' text as text, and goes to the event that a failure cites", async () => {
    const markup = '</script><!--<img src=x onerror=alert(1)>';
    const answers = {
      verdict: { justification: '', verdict: true },
      rating: { explanation: '', rating: 3 },
      failures: { failures: [{ kind: 'communication', explanation: markup, events: [1] }] },
    };
    const { url } = await modelServer(({ fields }) => ({ answer: answers[fields.at(-1)] }));
    const [run, out] = [
      cogymRun([[says('agent', markup), says('user', 'No'), writes('agent', 0.5)]]),
      scratchPath('out'),
    ];
    await cliJson(['evaluate', run, '--out', out, '--judge-model', 'compatible/judge', '--base-url', `${url}/v1`]);

    const report = await openReport(out, PHONE_IN_THE_DARK);
    await report.getByRole('button', { name: '#1', exact: true }).click();
    await expect.poll(() => report.locator('[aria-current] .viewer-speech').innerText()).toBe(markup);
    expect(await report.locator('img').count()).toBe(0);
    await expectUsable(report);
  });
});
