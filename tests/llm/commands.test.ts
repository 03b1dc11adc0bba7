import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';
import { scoreState } from '../../src/gym/runtime/score.ts';
import { TokenBudget } from '../../src/llm/budget.ts';
import { connect } from '../../src/llm/connect.ts';
import { BadReply, TooLong } from '../../src/llm/failure.ts';
import { markSubmission } from '../../src/task-bank/grading/judge.ts';
import { cli, cliJson } from '../support/cli.ts';
import { modelServer, notes, openSession, readJson } from '../support/gym.ts';
import { JUDGE_ARGS, startJudges } from '../support/judges.ts';
import { scratchPath } from '../support/scratch.ts';
import { scriptedTeam } from '../support/scripted-team.ts';
import { folderOf } from '../support/task-folders.ts';

const failing = (status, message) => ({ status, body: { error: { message } } });
const TOO_LONG = failing(400, 'prompt is too long');

describe('simulate', () => {
  async function simulate(respond, model = 'openai/a') {
    const { env } = await modelServer(respond);
    const args = ['simulate', 'related-work', '--range', '0:1', '--agent', 'autonomous', '--model', model, '--json'];
    const { stdout, ...rest } = await cli([...args, '--out', scratchPath('run')], { env });
    return { ...JSON.parse(stdout).sessions[0], ...rest };
  }

  it("gives no score for a provider's error that came with status 200", async () => {
    const choice = { message: { content: '' }, finish_reason: 'error', error: { message: 'Upstream is down' } };
    expect(await simulate(() => ({ status: 200, body: { choices: [choice] } }))).toMatchObject({
      code: 1,
      status: 'unfinished',
      problem: expect.stringContaining('Upstream is down'),
    });
  });

  it("trims an agent's prompt to its context, and plays on", async () => {
    let refused = 0;
    const result = await simulate((asked) => {
      if (!asked.fields.includes('action') && !asked.fields.includes('change')) return scriptedTeam(asked);
      if (asked.prompt.length > 2500) return ++refused && TOO_LONG;
      const action = asked.prompt.includes('left out') ? 'FINISH()' : 'SEARCH_ARXIV(query=frost orchard sensors)';
      return asked.fields.includes('action') ? { answer: { justification: '', action } } : scriptedTeam(asked);
    });
    expect([result, refused > 0]).toMatchObject([{ code: 0, ending: 'finished' }, true]);
  });

  it("names a refusal's category", async () => {
    const body = { content: [], stop_reason: 'refusal', stop_details: { category: 'bio' }, usage: {} };
    const { stderr } = await simulate(
      (asked) => (asked.fields.includes('change') ? { status: 200, body } : scriptedTeam(asked)),
      'anthropic/a',
    );
    expect(stderr.match(/anthropic\/a refused a request for agent_scratchpad \(bio\)/g)).toHaveLength(1);
  });
});

it("names work that a provider's moderation rejects, gets past it, and says what the mean leaves out", async () => {
  const { env } = await modelServer(({ model, prompt }) =>
    model === 'strict' && Number(prompt) < 6 ? failing(400, 'Your prompt was flagged.') : { answer: { mark: 0.8 } },
  );
  const cwd = folderOf({
    'env.mjs': `import { z } from '${import.meta.dirname}/../../node_modules/zod/index.js';
      const question = { purpose: 'mark', system: 'Mark it.', schema: z.object({ mark: z.number() }) };
      export default {
        name: 'note', version: 1, editor: 'text', cases: [0, 1, 2, 3, 4, 5, 6, 7],
        open: (n) => ({ description: 'Write.', query: 'Note ' + n, shared: { text: '' } }),
        score: async (n, _, { judge }) => judge
          ? { status: 'scored', performance: (await judge.ask({ ...question, prompt: String(n) })).mark }
          : { status: 'unscored', reason: 'No judge.' },
      };`,
    'agent.mjs': `export default () => ({
      async play({ submit }) { await submit('EDITOR_UPDATE(text=Hi)'); await submit('FINISH()'); },
    });`,
  });
  const run = (words) => cli([...words.split(' '), '--concurrency', '1'], { env, cwd });
  const LEFT_OUT = /6 of 8 sessions.*would be 0\.200/;

  const played = await run('simulate ./env.mjs --agent ./agent.mjs --user none --judge-model openai/strict --out run');
  expect([played.code, played.stdout]).toEqual([1, expect.stringMatching(LEFT_OUT)]);
  expect(played.stderr).toMatch(/moderation rejected 6 sessions.*0, 1, 2, 3, 4, 5\./);
  expect(played.stderr).not.toContain('resume');

  const evaluate = 'evaluate run --task ./env.mjs --json --out out --judge-model';
  const again = await run(`${evaluate} openai/strict --rescore`);
  expect(JSON.parse(again.stdout)[0]).toMatchObject({ counts: { scored: 2, unscored: 6 } });
  expect([again.code, again.stderr]).toEqual([1, expect.stringMatching(LEFT_OUT)]);
  expect(readFileSync(`${cwd}/out/report.html`, 'utf8')).toMatch(LEFT_OUT);
  expect(again.stderr).toContain('another --judge-model');
  expect(JSON.parse((await run(`${evaluate} openai/other`)).stdout)[0]).toMatchObject({
    counts: { scored: 8 },
    notes: [],
  });
});

describe('pictures of pages', () => {
  /** The server gives these replies in turn. Resolves to the outcome, and to how many pictures each question held. */
  async function mark(...replies) {
    const pictures = [];
    const provider = async ({ images }) => {
      const reply = replies[pictures.push(images.length) - 1];
      if (typeof reply !== 'number') throw reply;
      const marks = [{ criterion: 1, evidence: 'Seen.', points: reply }];
      return { text: JSON.stringify({ marks, cannotJudge: null }), stop: 'done', usage: { input: 0, output: 0 } };
    };
    const judge = connect({ id: 'compatible/m', provider, timeoutMs: 60_000, budget: new TokenBudget() });
    const outcome = await markSubmission(judge, {
      task: { title: 'Audit', prompt: 'Check it.', referenceFiles: [], deliverables: [] },
      rubric: { partialCredit: true, criteria: [{ text: 'It is right.', points: 10 }] },
      references: '',
      notShown: [],
      deliverables: 'It is 42.',
      images: [],
      pages: { lines: 'Page 1', images: [{ mediaType: 'image/png', base64: 'AA==' }] },
    }).then(
      ({ score }) => score,
      ({ message }) => message,
    );
    return [outcome, pictures];
  }
  const [BROKE, BUSY] = [
    { status: 500, message: 'Internal error' },
    { status: 429, message: 'Slow down' },
  ];

  // biome-ignore format: a table
  it.each([
    ['are dropped where they are rejected', [{ status: 400, message: 'No image input' }, 5], 50, [1, 0]],
    ['are dropped where only they make the server fail', [BROKE, 5, BROKE], 50, [1, 0, 1]],
    ['are kept where the server failed just once', [BROKE, 5, 9], 90, [1, 0, 1]],
    ['are not blamed for a server that is down', [BROKE, BROKE], 'compatible/m failed: Internal error', [1, 0]],
    ['are not blamed for a rate limit', [BUSY], 'compatible/m failed: Slow down', [1]],
  ])('%s', async (_, replies, outcome, pictures) => expect(await mark(...replies)).toEqual([outcome, pictures]));
});

describe('bloat', () => {
  const scoreOf = (length, error) =>
    scoreState({ ...notes, score: () => Promise.reject(error) }, {}, { draft: 'x'.repeat(length) }, {});

  it('scores 0 only if it is over the limit, and the judge could not read it', async () => {
    for (const error of [new TooLong('No room.'), new BadReply('Cut off.', '{"days": [')])
      expect(await scoreOf(20_001, error)).toMatchObject({ status: 'scored', performance: 0 });
    await expect(scoreOf(20_000, new TooLong('No room.'))).rejects.toThrow('No room.');
    expect(await scoreOf(20_000, new BadReply('Cut off.', '{'))).toMatchObject({ status: 'unscored' });
  });

  it('fails an action that asks a model, and does not end the session', async () => {
    const POLISH = { description: 'Polish.', parameters: {}, run: () => Promise.reject(new TooLong('No room.')) };
    const { act } = await openSession({ sharedActions: { POLISH } });
    expect(await act('agent', 'POLISH()')).toMatchObject({ ok: false, error: 'No room.' });
    expect(await act('agent', 'LOOK(word=on)')).toMatchObject({ ok: true });
  });
});

it('grade keeps no outage as a verdict, and asks a judge again who gave no reply', async () => {
  let reply = failing(400, 'Your credit balance is too low');
  const { env, asked, close } = await startJudges(({ wire }) => (wire === 'anthropic' ? reply : 0.5));
  onTestFinished(close);
  const cwd = folderOf({ 'memo.txt': 'It is 42.' });
  const task = folderOf({ 'task.toml': 'title = "Audit"', 'prompt.md': 'Check it.' });
  const args = ['grade', task, 'memo.txt', '--verdicts', 'v.json', ...JUDGE_ARGS];
  const kinds = () =>
    readJson(`${cwd}/v.json`)
      .verdicts.map(({ kind }) => kind)
      .sort();

  expect(await cli(args, { env, cwd })).toMatchObject({ code: 1, stderr: expect.stringContaining('Add credit') });
  expect(kinds()).toEqual(['scored']);
  reply = TOO_LONG;
  expect(JSON.parse((await cli([...args, '--json'], { env, cwd })).stdout)).toMatchObject({ kind: 'needs-operator' });
  expect(kinds()).toEqual(['failed', 'scored']);

  [reply, asked.length] = [0.6, 0];
  expect([(await cliJson(args, { env, cwd })).score, asked.length]).toEqual([55, 1]);
  expect(kinds()).toEqual(['scored', 'scored']);
});

describe('models check', () => {
  it('sends every kind of request once, and says what to change', async () => {
    const { env, asked } = await modelServer(({ fields, prompt, images }) => {
      if (images.length > 0) return failing(400, 'This model takes no image.');
      if (prompt.length > 20_000) return TOO_LONG;
      return fields.includes('verdict') ? { answer: { justification: '', verdict: true } } : { text: 'Hello.' };
    });
    const { code, stdout } = await cli(['models', 'check', 'openai/m'], { env });
    expect(code).toBe(1);
    expect(stdout).toContain(
      `3 of ${asked.length} requests worked. The check cost ${10 * (asked.length - 2)} tokens in`,
    );
    expect(stdout).toMatch(/structured output.*sees pictures.*Raise the server's context/s);

    const sources = ['src', 'tasks'].flatMap((folder) =>
      readdirSync(folder, { recursive: true })
        .filter((name) => name.endsWith('.ts'))
        .map((name) => readFileSync(`${folder}/${name}`, 'utf8').replace(/^ \*.*/gm, ''))
        .filter((source) => /llm\/|Consult/.test(source)),
    );
    const named = sources.join().matchAll(/(?:purpose: |consult\(|\bask\(|view\)\(|YesOrNo\(ask, )\s*'(\w+)'/g);
    const formats = asked.map(({ body }) => body.response_format.json_schema);
    expect(formats.map(({ name }) => name).sort()).toEqual(
      [...new Set([...named].map(([, purpose]) => purpose)), 'mark_criteria', 'mark_criteria'].sort(),
    );
    expect(JSON.stringify(formats)).not.toMatch(/reasoning|thought|"(min|max)(imum|Length|Items)"/);
  });

  it('blames the picture for a server error that only it meets', async () => {
    const { env } = await modelServer(({ images }) => (images.length > 0 ? failing(500, 'Oops') : { text: 'Hello.' }));
    expect((await cli(['models', 'check', 'openai/m'], { env })).stdout).toMatch(/Oops\n.*sees pictures/);
  });

  it('stops at a wrong key', async () => {
    const { env, asked } = await modelServer(() => ({ status: 401 }));
    const { code, stdout } = await cli(['models', 'check', 'anthropic/m'], { env });
    expect([code, asked.length, stdout]).toEqual([1, 1, expect.stringMatching(/lasting outage.*Check the key/s)]);
  });
});

describe('a flag that is given twice', () => {
  function parse(words) {
    const [name, ...args] = words.split(' ');
    const command = createProgram().commands.find((command) => command.name() === name);
    command.configureOutput({ writeErr() {} }).parseOptions(args);
    return command.opts();
  }

  it.each([
    'simulate --model openai/a --model openai/b',
    'simulate --persona feedback --persona=action',
    'simulate --range 0:1 --range 1:2',
    'simulate --temperature 0 --temperature 1',
    'serve --db a.db --db b.db',
  ])('is a usage error: %s', (words) => expect(() => parse(words)).toThrow(`${words.split(' ')[1]} was given twice`));

  it('is fine if it collects values, or loses none', () => {
    expect(parse('simulate --agent autonomous --agent autonomous --json --json').agent).toHaveLength(2);
    expect(parse('grade --judge a/a --judge b/b --db a.db --db a.db').judge).toEqual(['a/a', 'b/b']);
  });
});
