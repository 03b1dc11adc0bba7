import { expect, it } from 'vitest';
import { serveForTest } from '../../support/cli.ts';
import { citeAndFinish, eventually, isJudging, REMOTE_PAPERS, sit, withModel } from '../../support/live.ts';
import { scriptedTeam } from '../../support/scripted-team.ts';
import { startService } from '../../support/service.ts';
import { newLocation } from '../../support/stores.ts';

it.each(['as it ends', 'while it is judged'])(
  'records a live session once if its server is killed %s',
  async (when) => {
    let isStalled = true;
    const { settings, asked, env } = await withModel((one) =>
      isStalled && isJudging(one) ? 'stall' : scriptedTeam(one),
    );
    const args = ['--live-model', settings.liveModel[0], '--live-base-url', settings.liveBaseUrl];
    const { db, client, stop } = await serveForTest(await newLocation(), { args, env });
    const { id, person } = await client.live.start(REMOTE_PAPERS);
    await citeAndFinish(sit(person));
    if (when === 'while it is judged') await eventually(() => asked.some(isJudging)).toBe(true);
    await stop('SIGKILL');

    isStalled = false;
    const nodes = [await startService({ db, settings }), await startService({ db, settings })];
    for (const { clock, features } of nodes) {
      // The dead server's lease has run out.
      clock.time = Date.now() + 61_000;
      await features.start();
    }
    const { operator } = nodes[0];
    await eventually(async () => (await operator.live.session(id)).episode).toMatchObject({ board: 'live' });
    for (const { features } of nodes) await features.scheduler.runDue();
    expect((await operator.board('live').episodes()).episodes).toMatchObject([{ score: 20 }]);
  },
);
