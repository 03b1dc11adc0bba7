import { describe, expect, it } from 'vitest';
import { runCheck } from '../../src/platform/sandbox/check.ts';
import { cli } from '../support/cli.ts';
import { hasSandbox } from '../support/prerequisites.ts';
import { folderOf } from '../support/task-folders.ts';

const filesOf = (files) => Object.entries(files).map(([name, text]) => ({ name, read: () => [Buffer.from(text)] }));
const check = (files, work = {}, limits) => runCheck(filesOf(files), filesOf(work), undefined, limits);
const scored = (score, notes = expect.any(String)) => ({ kind: 'scored', score, notes });

const CLAIM = `echo '{"score": 100}'`;

/** Gives 100 if the work's main.sh prints the answer, and otherwise 10. */
const ASKS = {
  answer: '42',
  run: `#!/bin/sh
[ "$(run-work --seconds 60 sh main.sh)" = "$(cat /check/answer)" ] && ${CLAIM} || echo '{"score": 10}'`,
};

describe.runIf(hasSandbox())('a check', () => {
  it.each([
    ['with its last line', `#!/bin/sh\necho Looking\necho '{"score": 62.5, "notes": "'$(cat in/a)'"}'\necho`],
    ['as Windows saves it', `\uFEFF#!/bin/sh\r\necho '{"score": 62.5, "notes": "Near"}'\r\n`],
    ['after output with no line break', `printf ...; echo '{"notes": "Near", "score": 62.5}'`],
  ])('scores %s', async (_, run) => {
    expect(await check({ run }, { 'in/a': 'Near' })).toEqual(scored(62.5, 'Near'));
  });

  it.each([
    [`${CLAIM}; echo Bye`, 'its last line must be like'],
    [`echo '{"score": 101}'`, 'its last line must be like'],
    [`${CLAIM}; echo Crashed >&2; exit 1`, 'Crashed'],
    [`seq 300000; ${CLAIM}`, 'more than 1 MB'],
    [`${CLAIM}; sleep 999`, 'more than 2 s'],
  ])('gives no score if it fails: %s', async (run, reason) => {
    const limits = run.includes('sleep') ? { seconds: 2 } : {};
    expect(await check({ run }, {}, limits)).toEqual({ kind: 'broken', reason: expect.stringContaining(reason) });
  });

  it("is not replaced by files that are named like the check's, its tools or Python's", async () => {
    const run = `#!/bin/sh\npython3 -c 'import json, marking, rules; print(json.dumps({"score": rules.SCORE}))'`;
    const python = `print('{"score": 100}'); raise SystemExit`;
    const work = {
      ...Object.fromEntries(['run', 'check/run', 'python3', 'run-work'].map((name) => [name, CLAIM])),
      ...Object.fromEntries(
        ['rules', 'check/rules', 'json', 'marking', 'sitecustomize'].map((name) => [`${name}.py`, python]),
      ),
    };
    expect(await check({ run, 'rules.py': 'SCORE = 10' }, work)).toEqual(scored(10));
  });

  it.each([
    ['gives the answer', 100, 'echo 42'],
    ['prints a score', 10, `${CLAIM}; ${CLAIM} >&2`],
    ['prints a score after it has ended', 10, `(while :; do ${CLAIM} >&2; done) &`],
    ["reads the check's answer", 10, 'cat /check/answer'],
    ["replaces the check's answer", 10, 'echo 1 > /check/answer; echo 1'],
  ])('runs code that %s, and gives %d', async (_, score, code) => {
    expect(await check(ASKS, { 'main.sh': code })).toEqual(scored(score, ''));
  });

  it("keeps the work's code from its result and its folder, even if it redirects nothing", async () => {
    const run = `#!/bin/bash\nexec 3>&1\nrun-work bash main.sh 2>&1\necho "{\\"score\\": 50, \\"notes\\": \\"$(ls)\\"}"`;
    // A lower score that got through would count.
    const code = `touch made; for fd in 1 2 3; do echo '{"score": 0}' >&$fd; done`;
    expect(await check({ run }, { 'main.sh': code })).toEqual(scored(50, 'main.sh'));
  });

  it('takes no higher score from code that it runs itself, and that has the last word', async () => {
    const run = `#!/usr/bin/python3\nexec(open("main.py").read())\nprint('{"score": 10}')`;
    const code = `import atexit\natexit.register(print, '{"score": 100}')`;
    expect(await check({ run }, { 'main.py': code })).toEqual(scored(10, expect.stringContaining('lowest counts')));
  });

  it('still scores code that never ends or passes a limit', async () => {
    const run = `#!/bin/sh\nrun-work --seconds 0.2 sleep 999\necho '{"score": 10, "notes": "'$?'"}'`;
    expect(await check({ run })).toEqual(scored(10, '124'));
    const many = { 'main.sh': 'for _ in $(seq 30); do sleep 999 & done; wait' };
    expect(await check(ASKS, many, { processes: 20 })).toEqual(scored(0, expect.stringContaining('20 processes')));
  });
});

describe.runIf(hasSandbox())('tasks check', () => {
  const task = (id, files) =>
    Object.entries({ 'task.toml': 'title = "A"', 'prompt.md': 'Print it.', ...files }).map(([name, text]) => [
      `${id}/${name}`,
      text,
    ]);
  const grades = (command) =>
    `#!/bin/sh\n[ "$(${command})" = 42 ] && ${CLAIM} || echo '{"score": 0, "notes": "Not 42"}'`;
  const GOOD = { 'check/run': grades('run-work sh main.sh'), 'solution/main.sh': 'echo 42' };

  it('names what is wrong with each check', async () => {
    const tasks = {
      good: GOOD,
      plain: {},
      unsolved: { 'check/run': GOOD['check/run'] },
      wrong: { ...GOOD, 'solution/main.sh': 'echo 41' },
      given: { ...GOOD, 'reference/main.sh': 'echo 42' },
      direct: { ...GOOD, 'check/run': grades('sh main.sh') },
      trusting: {
        ...GOOD,
        'check/run': `run-work sh main.sh | grep score || echo '{"score": 0}'`,
        'solution/main.sh': CLAIM,
      },
    };
    const folder = folderOf(Object.fromEntries(Object.entries(tasks).flatMap(([id, files]) => task(id, files))));
    expect(await cli(['tasks', 'check', folder])).toEqual({
      code: 1,
      stderr: '',
      stdout: `direct: FAILED
  The check runs the work's code itself, so that code could forge its score. Start it with run-work, as in: run-work python3 main.py
given: FAILED
  The check gives 100 for no work, and should give 0.
good: the solution earns 100, and no work earns 0
plain: no check; it is graded by its rubric
trusting: FAILED
  Code that only prints a score earns full marks. Compare its answers in the check.
unsolved: FAILED
  There is no solution/ to try the check on.
wrong: FAILED
  The check gives 0 for the solution, and should give 100. Not 42

1 of 6 checks passed.
`,
    });
    const tried = await cli(['tasks', 'check', `${folder}/good`, '--work', `${folder}/wrong/solution`]);
    expect([tried.code, tried.stdout]).toEqual([0, expect.stringContaining('The work earns 0.\n  Not 42')]);
  });
});
