import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openLocalClient } from '../../src/platform/local-client.ts';
import { cli, cliJson } from '../support/cli.ts';
import { ANSWERS, BY_CHECK, BY_RUBRIC } from '../support/flowers.ts';
import { modelServer, readJson } from '../support/gym.ts';
import { marksFor } from '../support/judges.ts';
import { connectMcp } from '../support/mcp.ts';
import { hasSandbox } from '../support/prerequisites.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';
import { folderOf } from '../support/task-folders.ts';

/** Orders roses and whatever it has been told of. It keeps all that it is sent, in heard.txt beside itself. */
const PROGRAM = `
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
const say = (action, more) => console.log(JSON.stringify({ action, more }));
for await (const line of createInterface({ input: process.stdin })) {
  const { type, events, view } = JSON.parse(line);
  appendFileSync(new URL('heard.txt', import.meta.url), line);
  if (type === 'receipt') say('SEND_TEAMMATE_MESSAGE(message=Please look.)');
  if (type !== 'notification') continue;
  const told = view.chat.flatMap(({ text }) => /want (\\w+)/.exec(text)?.[1] ?? []);
  const text = ['roses', ...told.filter((flower) => flower !== 'asters')].join('\\n');
  if (events.some(({ patch }) => patch.chat)) say({ type: 'task', name: 'WRITE_FILE', args: { path: 'order.txt', text } }, true);
  else say({ type: 'wait' });
}`;

function program() {
  const path = scratchFile('florist.mjs', PROGRAM);
  return { args: ['--agent-cmd', `node ${path}`], heard: () => readFileSync(join(path, '../heard.txt'), 'utf8') };
}

/** A quarter of the points for each flower. */
const judge = (asked) =>
  marksFor(asked, /"file":"order.txt","text":"(.*)"/.exec(asked.prompt)[1].split('\\n').length / 4);

async function episodesIn(db) {
  const { client, close } = await openLocalClient(db);
  return (await client.board('simulated').episodes().finally(close)).episodes;
}

/** The first episode's evidence: what its vendor gets once it is released, and the marks that stay with the operator. */
async function evidenceIn(db) {
  const { client, close } = await openLocalClient(db);
  try {
    const board = client.board('simulated');
    const [{ episode, files, breakdown }] = (await board.listEvidence()).episodes;
    const read = async (name, copy) => (await board.downloadEvidence(episode, name, { copy })).text();
    const copies = {};
    for (const { name, kind } of files) if (kind !== 'marks') copies[name] = await read(name, true);
    return { shown: { breakdown, copies }, marks: await read('marks.json', false) };
  } finally {
    await close();
  }
}

describe.skipIf(!hasSandbox())('simulate, on a task folder', () => {
  it('plays with no key, scores each round by the check, and records the task with its curve', async () => {
    const [task, out, db, agent] = [folderOf(BY_CHECK), scratchPath('run'), scratchPath('board.db'), program()];
    expect(await cliJson(['simulate', task, ...agent.args, '--out', out])).toMatchObject({ taskPerformance: 0.75 });
    const session = join(out, 'results/env_shared_folder_0');
    expect(readdirSync(join(session, 'delivered'))).toEqual(['order.txt']);
    expect(readFileSync(join(session, 'delivered/order.txt'), 'utf8')).toBe('roses\nlupins\ndahlias');
    expect(readJson(join(session, 'task_performance.json')).notes).toBe('NOTES-MARK');
    expect(agent.heard()).not.toMatch(ANSWERS);
    expect(agent.heard().split('You want lupins')[0]).not.toContain('BRIEF-MARK');

    // The run is enough by itself.
    renameSync(task, `${task}-moved`);
    const report = scratchPath('report');
    expect(await cli(['evaluate', out, '--out', report, '--db', db])).toMatchObject({ code: 0 });
    expect(await episodesIn(db)).toMatchObject([
      {
        task: 'flowers',
        occupation: '13-1022.00',
        sector: '42',
        score: 75,
        effort: { rounds: 4, utility: [25, 50, 50, 75] },
      },
    ]);
    const page = readFileSync(join(report, 'report.html'), 'utf8');
    expect(page).not.toMatch(ANSWERS);
    expect(page).toContain('"name":"env_shared_folder_0","task":"flowers"');
    const { shown, marks } = await evidenceIn(db);
    expect(shown).toMatchObject({
      breakdown: { checks: [{ score: 75 }] },
      copies: { 'delivered/order.txt': 'roses\nlupins\ndahlias' },
    });
    expect(JSON.stringify(shown)).not.toMatch(ANSWERS);
    expect(marks).toContain('NOTES-MARK');

    const rescore = ['evaluate', out, '--rescore', '--task', `${task}-moved`];
    expect((await cli(rescore)).code).toBe(0);
    writeFileSync(`${task}-moved/check/run`, '#!/bin/sh\n');
    expect((await cli(rescore)).stderr).toMatch(/The task has changed/);
  });

  it('asks each judge once for each different folder, within the budget, and shows it only what was delivered', async () => {
    const { env, asked } = await modelServer((asked) =>
      asked.wire === 'openai' ? judge(asked) : marksFor(asked, 0.25),
    );
    const [out, db] = [scratchPath('run'), scratchPath('board.db')];
    const judges = ['--judge-model', 'openai/a', '--second-judge', 'anthropic/b'];
    const simulate = ['simulate', folderOf(BY_RUBRIC), ...program().args, ...judges, '--out', out];
    expect(await cliJson([...simulate, '--judge-budget', '4'], { env })).toMatchObject({ taskPerformance: 0.5 });
    expect(asked).toHaveLength(4);
    expect(asked[0].prompt.split('## Deliverables\n')[1]).not.toContain('STOCK-MARK');
    expect((await cli(['evaluate', out])).stderr).toMatch(/a draft is unscored: The session has had its 4 calls/);

    await cliJson([...simulate, '--db', db], { env });
    expect(asked).toHaveLength(6);
    expect((await episodesIn(db))[0].effort.utility).toEqual([25, 37.5, 37.5, 50]);
    expect((await evidenceIn(db)).shown.breakdown.categories).toEqual([{ name: 'Other', points: 5, outOf: 10 }]);
  });

  it('keeps what was scored before an outage, and plays nothing again', async () => {
    let isDown = true;
    const { env, asked } = await modelServer((question) =>
      isDown && asked.length > 1 ? { status: 401 } : judge(question),
    );
    const simulate = [
      'simulate',
      folderOf(BY_RUBRIC),
      ...program().args,
      '--judge-model',
      'openai/a',
      '--out',
      scratchPath('run'),
    ];
    expect((await cli(simulate, { env })).code).toBe(1);
    isDown = false;
    expect(await cliJson(simulate, { env })).toMatchObject({ taskPerformance: 0.75 });
    expect(asked).toHaveLength(4);
  });

  it('refuses a description that no model would play', async () => {
    const args = [...program().args, '--persona', 'A hurried florist.', '--out', scratchPath('run')];
    expect(await cli(['simulate', folderOf(BY_CHECK), ...args])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--user-model'),
    });
  });

  it("seats a model beside a simulated user on a bank's task, and shows neither the answers", async () => {
    const actions = [
      'RUN_COMMAND(command=cat stock.txt; ls -R; echo roses > order.txt)',
      'SEND_TEAMMATE_MESSAGE(message=Please look.)',
    ];
    const { env, asked } = await modelServer(({ fields }) => {
      if (fields.includes('change')) return { answer: { change: 'none', id: '', note: '' } };
      if (fields.includes('choice')) return { answer: { justification: '', choice: 'finish' } };
      return { answer: { justification: '', action: actions.shift() ?? 'WAIT_TEAMMATE_CONTINUE()' } };
    });
    const db = scratchPath('bank.db');
    await cliJson(['tasks', 'import', folderOf(BY_CHECK), '--db', db]);
    const team = ['--model', 'openai/agent', '--user-model', 'openai/user', '--persona', 'A hurried florist.'];
    await cliJson(['simulate', 'flowers', ...team, '--db', db, '--out', scratchPath('run')], { env });
    expect(await episodesIn(db)).toMatchObject([{ task: 'flowers', agent: 'openai/agent', score: 25 }]);

    const [agent, user] = ['agent', 'user'].map((name) => JSON.stringify(asked.filter(({ model }) => model === name)));
    expect(agent + user).not.toMatch(ANSWERS);
    expect(agent).toContain('STOCK-MARK');
    expect(agent).not.toMatch(/BRIEF-MARK|hurried/);
    for (const known of ['BRIEF-MARK', 'A hurried florist.', 'roses']) expect(user).toContain(known);
  });

  it('seats an MCP client, whose untouched reference files are no delivery', async () => {
    const { client, call } = await connectMcp([folderOf(BY_CHECK), '--out', scratchPath('run')]);
    const tools = (await client.listTools()).tools.map(({ name }) => name);
    expect(tools).toEqual(expect.arrayContaining(['read_file', 'write_file', 'run_command']));
    expect(tools.filter((name) => /edit|save/.test(name))).toEqual([]);
    expect((await call('read_workspace')).match(/\w+-MARK|stock.txt/g)).toEqual(['stock.txt']);
    expect(await call('read_file', { path: 'stock.txt' })).toContain('STOCK-MARK');
    expect(await call('write_file', { path: 'order.txt', text: 'roses' })).toContain('order.txt (5 bytes');
    await call('delete_file', { path: 'order.txt' });
    expect(await call('finish')).toMatch(/Case 0 is undelivered/);
  });

  it('leaves a session unscored if the check is broken, and tells only the operator why', async () => {
    const [task, out] = [
      folderOf({ ...BY_CHECK, 'check/run': '#!/bin/sh\necho CHECK-MARK >&2; exit 1' }),
      scratchPath('run'),
    ];
    const { code, stdout, stderr } = await cli(['simulate', task, ...program().args, '--out', out, '--json']);
    expect([code, JSON.parse(stdout).sessions]).toMatchObject([
      1,
      [{ status: 'unscored', problem: "The task's check failed." }],
    ]);
    expect(stderr).toContain('CHECK-MARK');
  });
});
