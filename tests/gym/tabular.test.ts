import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { processKernel } from '../../src/platform/python/kernel.ts';
import { KERNEL_LIMITS } from '../../src/platform/python/limits.ts';
import { bubblewrapSandbox, startUnconfined } from '../../src/platform/python/sandboxes.ts';
import { loadAnalysisCases } from '../../tasks/tabular-analysis/cases.ts';
import { tabularAnalysis } from '../../tasks/tabular-analysis/environment.ts';
import { fakeModel, openSession } from '../support/gym.ts';
import { hasSandbox } from '../support/prerequisites.ts';
import { awkward, holdsFor, spoilt } from '../support/properties.ts';
import { scratchFile } from '../support/scratch.ts';

const cases = loadAnalysisCases('tasks/tabular-analysis/samples');

it('names the version that it needs to a user whose bubblewrap is too old', async () => {
  const old = scratchFile('bwrap', '#!/bin/sh\necho "bwrap: Unknown option --disable-userns" >&2\nexit 1\n');
  chmodSync(old, 0o755);
  vi.stubEnv('PATH', dirname(old));
  await expect(bubblewrapSandbox(KERNEL_LIMITS)).rejects.toThrow(
    /Unknown option --disable-userns.*bubblewrap 0\.8 or later/,
  );
});

it("takes a cell's result whole, however it is cut on its way, and restarts after any other reply", async () => {
  // In place of Python: each cell is the pieces of its own reply.
  const echo = `for await (const line of (await import('node:readline')).createInterface(process.stdin))
    for (const piece of JSON.parse(JSON.parse(line))) {
      (await import('node:fs')).writeSync(1, Buffer.from(piece));
      await (await import('node:timers/promises')).setTimeout(1);
    }`;
  const kernel = processKernel(
    () => startUnconfined([process.execPath, '--input-type=module', '-e', echo], { env: {} }),
    KERNEL_LIMITS,
  );
  onTestFinished(kernel.close);
  function replyWith(value, at) {
    const bytes = [...Buffer.from(`${JSON.stringify(value)}\n`)];
    return kernel.run(JSON.stringify([bytes.slice(0, at % bytes.length), bytes.slice(at % bytes.length)]));
  }
  const resultOf = (text) => ({ output: text, plots: ['AAAA'], table: { rows: [[text]], shape: [1, 1], lines: 2 } });

  await holdsFor(
    100,
    awkward,
    fc.nat(),
    async (text, at) => void expect(await replyWith(resultOf(text), at)).toEqual(resultOf(text)),
  );
  await holdsFor(
    20,
    spoilt(resultOf('a')),
    async (reply) =>
      void expect(await replyWith(reply, 0)).toBeOneOf([
        reply,
        { output: expect.stringContaining('gave a broken reply'), plots: [] },
      ]),
  );
});

describe.runIf(hasSandbox())('the notebook', () => {
  async function notebook(limits = {}, tables = cases[0].tables) {
    const kernel = (await bubblewrapSandbox({ ...KERNEL_LIMITS, ...limits }))(tables);
    onTestFinished(kernel.close);
    return { kernel, output: async (code) => (await kernel.run(code)).output };
  }

  it('keeps variables, shows the last value, errors and plots, and runs cells in order', async () => {
    const { kernel, output } = await notebook();
    const cells = [
      'import pandas as pd\nt = pd.read_csv("crossings.csv")',
      'print("é")\nlen(t)',
      'print(1)\n1 / 0',
      'input()',
      'exit()',
      'len(t)',
    ];
    expect(await Promise.all(cells.map(output))).toEqual([
      '',
      'é\n40\n',
      '1\nLine 2: ZeroDivisionError: division by zero\n',
      expect.stringContaining('EOFError'),
      expect.stringContaining('SystemExit'),
      '40\n',
    ]);
    const drawn = await kernel.run(
      '%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot(t.wind_knots)\nplt.show()',
    );
    expect(drawn.output).toBe('');
    expect(drawn.plots.map((plot) => Buffer.from(plot, 'base64').toString('latin1', 1, 4))).toEqual(['PNG']);
  });

  it("keeps a cell from this test's server and file, and from changing its table", async () => {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close());
    const [table, other] = [scratchFile('a $b.csv', 'kept'), scratchFile('other.txt', 'private')];
    const { output } = await notebook({}, [table]);
    expect(await output(`import socket\nsocket.create_connection(("127.0.0.1", ${server.address().port}))`)).toMatch(
      /ConnectionRefused/,
    );
    expect(await output(`open("${other}")`)).toMatch(/FileNotFound/);
    expect(await output('import os\n"VITEST" in os.environ, open("a $b.csv").read()')).toBe("(False, 'kept')\n");
    expect(await output('open("a $b.csv", "w")')).toMatch(/Read-only/);
    expect(readFileSync(table, 'utf8')).toBe('kept');
  });

  it('limits time, memory, disk and output, and carries on', async () => {
    const { output } = await notebook({ cellSeconds: 1, diskBytes: 2 ** 20, outputBytes: 10 });
    expect(await output('x = 7\nwhile True: pass')).toMatch(/stopped after 1 s/);
    expect(await output('bytearray(3 * 2**30)')).toMatch(/MemoryError/);
    expect(await output('open("big", "wb").write(bytes(2**21))')).toMatch(/No space left/);
    expect(await output('"a" * 99')).toBe("'aaaaaaaaa\n[Output is cut at 10 bytes.]\n");
    expect(await output('x')).toBe('7\n');
  });

  it("shows a child process's output, and none of an earlier cell's", async () => {
    const { output } = await notebook({ outputBytes: 10 });
    const cells = ['print("a" * 9)', 'import os\nos.system("echo b")', 'print("c" * 10)', 'pass'];
    expect(await Promise.all(cells.map(output))).toEqual([
      'aaaaaaaaa\n',
      'b\n0\n',
      'cccccccccc\n[Output is cut at 10 bytes.]\n',
      '',
    ]);
  });

  it('restarts, and says so, after a cell that ends Python or cannot be interrupted', async () => {
    const { output } = await notebook({ cellSeconds: 0.5 });
    expect(await output('x = 1\nimport os\nos._exit(1)')).toMatch(/Python ended.*variables are lost/);
    expect(await output('import signal\nsignal.alarm(0)\nwhile True: pass')).toMatch(/ran for over 0.5 s/);
    expect(await output('x')).toMatch(/NameError/);
  });
});

it('shows a model the last five cells, and users the hidden descriptions', async () => {
  const echo = () => ({ run: async (code) => ({ output: `out ${code}`, plots: [] }) });
  const { act, seats } = await openSession({ environment: tabularAnalysis(cases, echo, 'standard') });
  for (let cell = 1; cell <= 6; cell++) await act('agent', `EXECUTE_JUPYTER_CELL(code=${cell})`);
  expect(
    seats.user
      .view()
      .observation.jupyter_history.match(/out \d/g)
      .join(),
  ).toBe('out 2,out 3,out 4,out 5,out 6');
  expect(seats.user.briefing.hidden.join()).toMatch(/breakwater.*wind_knots/s);
  expect(JSON.stringify(seats.user.briefing)).not.toContain(cases[0].goldHypothesis);
});

describe('the hypothesis judge', () => {
  const part = (context, ...variables) => ({ text: '', context, variables, relations: '' });

  async function score(submitted, relation, rules = 'standard') {
    const judge = fakeModel({
      hypothesis_parts: ({ prompt }) => ({
        parts: prompt.includes('MINE') ? submitted : [part('at sea', 'wind', 'delay'), part('in port', 'tide')],
      }),
      same_context: ({ prompt }) => ({ same: /at sea.*offshore/s.test(prompt) }),
      claim_comparison: () => ({ sharedVariables: 1, relation }),
    });
    const { performance, details } = await tabularAnalysis(cases, undefined, rules).score(
      cases[0],
      { result_editor: 'MINE' },
      { judge },
    );
    return [performance, details.detailed_result.recall_context, details.detailed_result.correctness];
  }

  it('gives a wrong finding in the right context its recall, and no correctness', async () => {
    expect(await score([part('at sea', 'wind')], 'different')).toEqual([0, 0.5, 0]);
    expect(await score([part('at sea', 'wind')], 'different', 'cogym')).toEqual([0.5, 0.5, 0]);
  });

  it('weights a claim by its variables and relation, and lets it claim one reference', async () => {
    // F1 = 2 × 1 / (2 + 2), times 0.5 for the relation, over two reference claims.
    const claim = part('offshore', 'wind', 'crowd');
    expect(await score([claim, claim], 'more general')).toEqual([0.125, 0.5, 0.125]);
  });

  it('matches a hypothesis without context to no reference that has one', async () => {
    expect(await score([], 'same')).toEqual([0, 0, 0]);
  });
});
