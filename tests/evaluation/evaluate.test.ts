import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { CollabSkillClient } from '../../src/client/index.ts';
import { cli, cliJson, serve } from '../support/cli.ts';
import { modelServer, readJson } from '../support/gym.ts';
import { cogymRun, roundsOf, writeFiles, writes } from '../support/runs.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';
import { scriptedTeam } from '../support/scripted-team.ts';

const contentsOf = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
  );

const csvRows = (path) => Papa.parse(readFileSync(path, 'utf8'), { header: true, skipEmptyLines: true }).data;

/** Ten cases, whose drafts a judge scores. */
const JUDGED = scratchFile(
  'judged.mjs',
  `import { z } from ${JSON.stringify(new URL('../../node_modules/zod/index.js', import.meta.url).href)};
  const schema = z.object({ grade: z.number().min(0).max(1) });
  export default {
    name: 'numbers', version: 1, editor: 'number_editor', cases: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9],
    open: (item) => ({ description: 'Write.', query: String(item), shared: { number_editor: '' } }),
    async score(_, { number_editor: prompt }, { judge }) {
      if (!judge) return { status: 'unscored', reason: 'No judge.' };
      return { status: 'scored', performance: (await judge.ask({ purpose: 'grade', system: 'Grade.', prompt, schema })).grade };
    },
  };`,
);

const LABELS = {
  verdict: { justification: '', verdict: true },
  rating: { explanation: 'Fine.', rating: 4 },
  failures: { failures: [] },
};

/** `grade` answers for the drafts, and `labels` replaces the usual labels. */
async function judgeWith(grade, labels = {}) {
  const server = await modelServer((asked) => {
    const field = asked.fields.at(-1);
    return field === 'grade' ? grade(asked.prompt) : (labels[field]?.(asked) ?? { answer: LABELS[field] });
  });
  const flags = ['--judge-model', 'compatible/judge', '--base-url', `${server.url}/v1`];
  const calls = (field) => server.asked.filter(({ fields }) => fields.includes(field)).length;
  return { flags, calls, server };
}

const honestly = (prompt) => ({ answer: { grade: Number(prompt.split('\n')[0]) } });
const unjudged = (steps) => ({ steps, 'task_performance.json': undefined });
const SIMULATED = {
  'user/info.json': { planning_lm: 'marmot', persona: { proactive_feedback: true, proactive_action: false } },
};

describe('judging and reporting', () => {
  it("never makes a score of a judge's failure, and resumes to the same figures", async () => {
    const replies = {
      a: { text: '' },
      b: { text: 'I will not.', stop: 'refusal' },
      c: { text: '{"grade": 0.' },
      d: { answer: { grade: 7 } },
    };
    const judge = await judgeWith((prompt) => replies[prompt[0]] ?? honestly(prompt));
    const run = cogymRun([...'abcd', '0.5'].map((draft) => ({ ...unjudged([writes('agent', draft)]), ...SIMULATED })));
    const [out, db] = [scratchPath('out'), scratchPath('board.db')];
    const args = ['evaluate', run, '--task', JUDGED, '--out', out, '--db', db, ...judge.flags];

    const [summary] = await cliJson(args);
    expect(summary).toMatchObject({ counts: { scored: 1, unscored: 4 }, collaborationScore: { value: 0.5, n: 1 } });
    expect(judge.calls('grade')).toBe(4 * 3 + 1);
    const kept = Object.values(contentsOf(join(out, 'judge'))).flatMap(
      (text) => JSON.parse(text).ungraded?.reply ?? [],
    );
    expect(kept.sort()).toEqual(['I will not.', '{"grade": 0.', '{"grade":7}']);
    expect((await cliJson(['boards', 'list', '--db', db])).find(({ id }) => id === 'simulated').episodes).toBe(1);

    replies.d = { answer: { grade: 1 } };
    expect(await cliJson(args)).toEqual([summary]);
    // An empty reply may have been an outage, so only that question is asked again.
    expect(judge.calls('grade')).toBe(13 + 3);
    expect((await cliJson([...args, '--retry-ungraded']))[0].collaborationScore).toMatchObject({ value: 0.75, n: 2 });
  });

  it('stops when the judge is down, and then asks only what is left', async () => {
    let isDown = true;
    const judge = await judgeWith((prompt) => (isDown && prompt === '0.3' ? { status: 401 } : honestly(prompt)));
    const args = [
      'evaluate',
      cogymRun([roundsOf(0.1, 0.2), roundsOf(0.3, 0.4)]),
      '--task',
      JUDGED,
      '--concurrency',
      '1',
      ...judge.flags,
    ];
    const out = ['--out', scratchPath('out')];
    expect(await cli([...args, ...out])).toMatchObject({ code: 1, stderr: expect.stringContaining('again to resume') });
    isDown = false;
    const resumed = await cliJson([...args, ...out]);
    expect(judge.calls('grade')).toBe(3);
    expect(resumed).toEqual(await cliJson(args));
    expect(resumed[0].effortScaling.firstDraft).toMatchObject({ value: 0.2, n: 2 });
  });

  it('counts seven crashes as undelivered, while the session whose judge was down waits', async () => {
    const agent = scratchFile(
      'agent.mjs',
      `export default () => ({ async play({ briefing: { query }, submit }) {
        if (query > 2) throw new Error('Crashed');
        await submit('EDITOR_UPDATE(text=0.' + (6 + Number(query)) + ')');
        await submit('FINISH()');
      } });`,
    );
    const judge = await judgeWith((prompt) => (prompt === '0.8' ? { status: 400 } : honestly(prompt)));
    const out = scratchPath('run');
    await cli([
      'simulate',
      JUDGED,
      '--agent',
      agent,
      '--user',
      'none',
      '--out',
      out,
      '--concurrency',
      '10',
      ...judge.flags,
    ]);
    const [summary] = await cliJson(['evaluate', out]);
    expect(summary).toMatchObject({
      counts: { scored: 2, undelivered: 7, unscored: 1 },
      deliveryRate: { value: 2 / 9, n: 9 },
      collaborationScore: { value: expect.closeTo(1.3 / 9), n: 9 },
      effortScaling: { overallUtility: { value: expect.closeTo(1.3 / 9), n: 9 } },
    });
    expect((await cli(['evaluate', out])).stdout).toContain('2 scored, 7 undelivered, 1 unscored');
  });

  it('takes white space for undelivered, changes no file, and writes the same report twice', async () => {
    const blank = {
      steps: [writes('agent', ' \n')],
      'task_performance.json': { outcome: ' \n', task_completion: 1, performance_rating: 0.76 },
    };
    const run = cogymRun([blank, roundsOf(null, 0.5)]);
    const before = contentsOf(run);
    execFileSync('chmod', ['-R', 'a-w', run]);
    const [outs, cwd] = [[scratchPath('out'), scratchPath('out')], writeFiles(scratchPath('cwd'), { kept: '' })];
    const [[summary]] = await Promise.all(
      [run, join(run, 'results')].map((path, at) => cliJson(['evaluate', path, '--out', outs[at]], { cwd })),
    );
    execFileSync('chmod', ['-R', 'u+w', run]);

    expect(summary).toMatchObject({ run: 'run', deliveryRate: { value: 0.5 }, collaborationScore: { value: 0.25 } });
    expect([contentsOf(run), contentsOf(cwd)]).toEqual([before, { kept: '' }]);
    expect(contentsOf(outs[0])).toEqual(contentsOf(outs[1]));
    const figures = csvRows(join(outs[0], 'figures.csv'));
    expect(figures.find(({ measure }) => measure === 'collaborationScore')).toMatchObject({ value: '0.25', n: '2' });
    expect(figures.find(({ measure }) => measure === 'initiativeEntropy')).toMatchObject({ value: '', n: '0' });
  });

  it('asks an unstable judge once, and stores the verdict with its model and prompt version', async () => {
    let calls = 0;
    const judge = await judgeWith(() => ({ answer: { grade: calls++ % 2 ? 0.9 : 0.2 } }));
    const out = scratchPath('out');
    const args = [
      'evaluate',
      cogymRun([unjudged(roundsOf('same')), unjudged(roundsOf('same'))]),
      '--task',
      JUDGED,
      '--out',
      out,
      ...judge.flags,
    ];
    for (let build = 0; build < 3; build++) expect((await cliJson(args))[0].taskPerformance.value).toBe(0.2);
    expect(calls).toBe(1);
    expect(Object.values(contentsOf(join(out, 'judge'))).map((text) => JSON.parse(text))).toContainEqual({
      model: 'compatible/judge',
      purpose: 'grade',
      promptVersion: expect.stringMatching(/^grade-[\da-f]{12}$/),
      answer: { grade: 0.2 },
    });
  });

  it("judges concurrently, keeps only failures that cite real events, and writes Co-Gym's files", async () => {
    let [open, most] = [0, 0];
    async function slowly(prompt) {
      most = Math.max(most, ++open);
      await sleep(300);
      open--;
      return honestly(prompt);
    }
    const failures = ({ prompt }) => ({
      answer: { failures: [{ kind: 'planning', explanation: '=1+1', events: [prompt.includes('0.11') ? 99 : 3] }] },
    });
    const judge = await judgeWith(slowly, { failures });
    const run = cogymRun([0.11, 0.12, 0.13, 0.14, 0.15].map((draft) => roundsOf(draft, 0.9)));
    const out = scratchPath('out');
    const [summary] = await cliJson([
      'evaluate',
      run,
      '--task',
      JUDGED,
      '--out',
      out,
      '--concurrency',
      '3',
      ...judge.flags,
    ]);
    expect([most > 1, most <= 3, summary.failures.planning.n]).toEqual([true, true, 4]);
    expect(csvRows(join(out, 'failures.csv'))[0]).toEqual({
      run: 'run',
      session: 'env_numbers_1',
      kind: 'planning',
      events: '3',
      explanation: "'=1+1",
    });
    expect(readJson(join(out, 'cogym/run/likert_score.json')).env_numbers_0).toEqual([
      {
        global_step: 0,
        user_step: 0,
        user_action: 'START(task_description=Write a number., query=Case 0)',
        agent_actions: ['EDITOR_UPDATE(text=0.11)'],
        has_result_updates: true,
        last_result_update_content: 'EDITOR_UPDATE(text=0.11)',
        rating: '4',
        explanation: 'Fine.',
        next_user_action: 'SEND_TEAMMATE_MESSAGE(message=Reply 1)',
      },
    ]);

    cpSync(join(out, 'cogym/run'), join(run, 'results'), { recursive: true });
    expect((await cliJson(['evaluate', run]))[0].effortScaling).toEqual(summary.effortScaling);
  });

  it('claims no certainty of the baselines, and does not hold its opening questions against the best', async () => {
    const [team] = await cliJson(['baselines', '--out', scratchPath('out'), '--db', scratchPath('board.db')]);
    expect(team.deliveryRate).toEqual({ value: 1, interval: [expect.closeTo(0.3976, 4), 1], n: 4 });
    const { curve, firstDraft, final, usabilityDrop } = team.effortScaling;
    // It only asks in the first round, and yet its users leave with at least the first draft.
    expect(curve[0].value).toBe(0);
    expect(final.value + usabilityDrop.value).toBeGreaterThanOrEqual(firstDraft.value);
  });

  it('names a folder that is missing or holds no sessions', async () => {
    const empty = writeFiles(scratchPath('empty'), { 'notes.txt': '' });
    const [missing, bare] = await Promise.all([cli(['evaluate', 'nowhere']), cli(['evaluate', empty])]);
    expect([missing.code, missing.stderr, bare.code]).toEqual([1, 'error: There is no folder nowhere.\n', 1]);
    expect(bare.stderr).toContain('holds no sessions');
  });
});

describe('recording', () => {
  it('records from simulate and from evaluate, locally and remotely, once', async () => {
    const [db, team, alone, moved] = ['board.db', 'team', 'alone', 'moved'].map(scratchPath);
    const { key } = await cliJson(['keys', 'create', '--role', 'operator', '--db', db]);
    const simulated = await cliJson(['simulate', 'travel-planning', '--out', team, '--db', db]);
    await cli(['simulate', 'travel-planning', '--agent', 'autonomous', '--format', 'cogym', '--out', alone]);
    cpSync(team, moved, { recursive: true });

    const { url, stop } = await serve(db);
    try {
      const env = { COLLABSKILL_KEY: key };
      const { stderr } = await cli(['evaluate', moved, alone, '--url', url], { env });
      expect(stderr).toContain('Recorded 4 episodes on the board simulated. 4 were already there.');
      expect(await cli(['evaluate', team, '--url', url, '--board', 'main'], { env })).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('The board main is real.'),
      });

      const client = new CollabSkillClient({ url, key });
      const { episodes } = await client.board('simulated').episodes();
      expect(episodes.slice(0, 4).map(({ score }) => score)).toEqual(
        simulated.sessions.map(({ performance }) => 100 * performance),
      );
      expect(episodes[0]).toMatchObject({
        agent: 'rule-based baseline',
        occupation: '41-3041.00',
        posted: { worker: 'rule-based baseline' },
      });
      expect([episodes[0].effort.utility[0], episodes[0].effort.utility.at(-1)]).toEqual([0, episodes[0].score]);
      expect(episodes[4]).toMatchObject({ agent: 'rule-based baseline', solo: true, task: episodes[0].task });
      expect((await client.board('main').episodes()).episodes).toEqual([]);
    } finally {
      await stop();
    }
  });

  it('names the worker for its model and persona, and never records a person', async () => {
    const steps = roundsOf(0.07);
    const info = { 'agent/info.json': { lm: 'orca-2', token_usage: { prompt_tokens: 30, completion_tokens: 12 } } };
    const run = cogymRun([
      { steps, ...SIMULATED, ...info },
      { steps, ...SIMULATED, 'ratings.json': {} },
      { steps, ...info },
    ]);
    const db = scratchPath('board.db');
    const { stderr } = await cli(['evaluate', run, '--db', db]);
    expect(stderr).toMatch(/1 session with a person.*\n.*1 session whose folder does not show.*--simulated-user/);
    await cli(['evaluate', run, '--db', db, '--simulated-user', 'scripted']);

    const episodes = await cliJson(['episodes', 'list', '--db', db, '--board', 'simulated']);
    expect(episodes).toMatchObject([
      {
        agent: 'orca-2 (Co-Gym, agent)',
        score: 7,
        effort: { rounds: 1, minutes: 1, tokens: 42, utility: [7] },
        posted: { worker: 'marmot (feedback)' },
      },
      { posted: { worker: 'scripted' } },
    ]);
  });

  it('records a team of models on a task that a judge scores, and asks it nothing twice', async () => {
    const server = await modelServer(scriptedTeam);
    const [db, out] = ['board.db', 'run'].map(scratchPath);
    const models = [
      '--model',
      'compatible/orca-2',
      '--user-model',
      'compatible/marmot',
      '--base-url',
      `${server.url}/v1`,
    ];
    await cliJson([
      'simulate',
      'related-work',
      '--agent',
      'situational-planning',
      '--range',
      '0:1',
      ...models,
      '--out',
      out,
      '--db',
      db,
    ]);
    expect(await cliJson(['episodes', 'list', '--db', db, '--board', 'simulated'])).toMatchObject([
      {
        agent: 'compatible/orca-2 (situational-planning)',
        posted: { worker: 'compatible/marmot (passive)' },
        occupation: '15-1221.00',
        score: 80,
        effort: { utility: [0, 80] },
      },
    ]);
    expect(server.asked.filter(({ fields }) => fields.includes('rating'))).toHaveLength(1);
  });

  it('imports the utility per round from a file', async () => {
    const db = scratchPath('board.db');
    const file = scratchFile(
      'episodes.json',
      JSON.stringify([{ agent: 'A', worker: 'h', score: 80, effort: { utility: [0, 80] } }]),
    );
    await cliJson(['import', file, '--db', db]);
    expect((await cliJson(['episodes', 'list', '--db', db]))[0].effort).toEqual({ utility: [0, 80] });
  });
});
