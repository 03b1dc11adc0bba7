import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { openServedSuites } from '../../src/cli/trials/open-suites.ts';
import { takeSeat } from '../../src/client/index.ts';
import agent from './riddle-agent.mjs';
import { scratchPath } from './scratch.ts';
import { startService } from './service.ts';
import { folderOf } from './task-folders.ts';

export const AGENT_MODULE = resolve('tests/support/riddle-agent.mjs');
export const AGENT_COMMAND = `node ${AGENT_MODULE}`;
export const TRIALS = '/api/v1/boards/arena/trials';

/** Four held riddles, which a good agent scores 50, 60, 70 and 80 on, and two for practice. */
export const riddleSuite = ({ top = '', trials = '', held = '0:4', practice = '4:6' } = {}) =>
  join(
    folderOf({
      'riddles.mjs': readFileSync('tests/support/riddles.mjs'),
      'suite.toml': `${top}
[[tasks]]
task = "./riddles.mjs"
range = "${held}"
[[tasks]]
task = "./riddles.mjs"
range = "${practice}"
practice = true
[trials]
${trials}`,
    }),
    'suite.toml',
  );

export const servedSuites = (path, board = 'arena') =>
  openServedSuites([[board, path]], { db: scratchPath('none.db') });

/** A service in this process whose board `arena` is tied to the suite. */
export async function startTrials(suite = riddleSuite(), options = {}) {
  const service = await startService({ ...options, settings: { suites: await servedSuites(suite) } });
  const fetch = (url, init) => service.app.request(url, init);

  function holderOf(key) {
    const client = service.clientWith(key);
    const paramsOf = ({ id }, position) => ({ board: 'arena', trial: id, position });
    const report = (trial) => client.call('GET /api/v1/boards/{board}/trials/{trial}', { params: paramsOf(trial) });
    const link = async (trial, position) =>
      (
        await client.call('POST /api/v1/boards/{board}/trials/{trial}/sessions/{position}/seats', {
          params: paramsOf(trial, position),
        })
      ).link;
    return {
      key,
      board: client.board('arena'),
      report,
      link,
      begin: (id, more) =>
        client.call('POST /api/v1/boards/{board}/trials', { params: { board: 'arena' }, body: { agent: id, ...more } }),
      /** Plays the sessions with the good agent, and waits for their scores. */
      async play(trial, positions = trial.results.map(({ position }) => position)) {
        for (const position of positions) await agent().play(await takeSeat(await link(trial, position), { fetch }));
        await expect
          .poll(async () => (await report(trial)).results.some(({ state }) => state === 'scoring'))
          .toBe(false);
        return report(trial);
      },
    };
  }

  return {
    ...service,
    fetch,
    holderOf,
    arena: service.clientWith().board('arena'),
    vendor: async (name) => holderOf((await service.addVendor(name, [], ['arena'])).key),
    /** Lets time pass with the server running. */
    async pass(minutes) {
      for (let minute = 0; minute < minutes; minute++) {
        service.clock.time += 60_000;
        await service.features.scheduler.runDue();
      }
    },
  };
}
