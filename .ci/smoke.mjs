// Uses an installed collabskill as the README does. `.ci/smoke` runs this in the folder that it installed into.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { rank } from 'collabskill';
import { CollabSkillClient } from 'collabskill/client';

const COMMAND = 'node_modules/.bin/collabskill';
const DATABASE = ['--db', 'smoke.db'];

const run = (...args) => JSON.parse(execFileSync(COMMAND, [...args, '--json'], { encoding: 'utf8' }));
const means = ({ entries }) => entries.map(({ id, mu }) => [id, Number(mu.toFixed(9))]);

// One worker scores 3 with A and 0 with B. The means under the paper's model were worked out by algebra.
const EPISODES = [
  { id: 'e1', agent: 'A', worker: 'h', score: 3 },
  { id: 'e2', agent: 'B', worker: 'h', score: 0 },
];
const PAPER = { model: 'collabskill' };
const MEANS = [
  ['A', 9 / 8],
  ['B', -3 / 8],
];

test('runs on the version of Node that was asked for', () => {
  assert.equal(process.versions.node.split('.')[0], process.argv[2].split('.')[0]);
});

test('the library ranks', () => assert.deepEqual(means(rank(EPISODES, PAPER)), MEANS));

test('imports a file, takes a post, and serves the leaderboard and the site', { timeout: 180_000 }, async (t) => {
  writeFileSync('episodes.csv', 'id,agent,worker,score\ne1,A,h,3\n');
  assert.equal(run('import', 'episodes.csv', ...DATABASE).counted, 1);
  const { key } = run('keys', 'create', '--role', 'operator', ...DATABASE);

  const server = spawn(COMMAND, ['serve', '--port', '0', ...DATABASE], { stdio: ['ignore', 'pipe', 'inherit'] });
  t.after(() => server.kill());
  const [url] = /http:\/\/\S+/.exec(await once(server.stdout, 'data'));

  const client = new CollabSkillClient({ url, key });
  await client.board().post(EPISODES[1]);
  assert.deepEqual(means(await client.board().leaderboard(PAPER)), MEANS);
  // The default model is fitted on a worker thread.
  assert.ok((await client.board().leaderboard()).entries[0].interval);

  const page = await (await fetch(url)).text();
  assert.match(page, /<title>Leaderboard/);
  assert.equal((await fetch(url + /\/assets\/[^"]+\.js/.exec(page)[0])).status, 200);
  // These need the fonts and libraries that are loaded on first use.
  await client.updateSite({ introduction: 'A *smoke* test.' });
  for (const path of ['/embed', '/preview.png']) assert.equal((await fetch(url + path)).status, 200);
});

test('plays a task folder in the sandbox, and scores it by its check', () => {
  const task = 'node_modules/collabskill/tasks/study-samples/proration-bug';
  // The scripted agent earns all of the check's 100 points but the 20 for tests.
  assert.equal(run('simulate', task, '--agent', 'scripted', '--out', 'folder-run').taskPerformance, 0.8);
});

test('runs a simulation', () => {
  assert.equal(run('simulate', 'travel-planning', '--out', 'run').taskPerformance, 1);
});
