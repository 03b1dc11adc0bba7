import { describe, expect, it } from 'vitest';
import { rank } from '../../src/index.ts';
import { cli, cliJson } from '../support/cli.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';
import { episode, startService } from '../support/service.ts';
import { expectRatings, onPaper, PAPER } from '../support/textbook.ts';

const csv = (text) => scratchFile('episodes.csv', text);
const TWO = 'model,human,score,notes\nA,h,3,x\nB,h,0,y\n';

describe('rank', () => {
  it("prints the library's JSON alone on standard output, and the mapping on standard error", async () => {
    const { code, stdout, stderr } = await cli(['rank', csv(TWO), '--json', '--pairs', '--sigma0', '2']);
    const episodes = [episode('A', 'h', 3), episode('B', 'h', 0)];
    expect([code, JSON.parse(stdout)]).toEqual([0, rank(episodes, { pairs: true, sigma0: 2 })]);
    expect(stderr).toBe('Columns: agent ← model, worker ← human, score\nUnused columns: notes\n');
  });

  it('prints a table for people', async () => {
    expect((await cli(['rank', csv(TWO), '--model', 'collabskill'])).stdout).toMatch(
      /1 +A +-1\.25 +1\.1[23] +0\.79 +1 +3\.00 +provisional/,
    );
  });

  it('asks how to read dates only where that decides which day came first', async () => {
    const dated = (second) => csv(`agent,worker,score,date\nA,h,3,01/02/2026\nB,h,0,${second}\n`);
    expect(await cliJson(['rank', dated('01/03/2026'), '--assignment', 'random'])).toMatchObject({
      model: 'calibrated',
    });
    expect((await cli(['rank', dated('02/01/2026')])).stderr).toContain('--date-order');
  });

  it('refuses an assignment that the model would ignore', async () => {
    const { code, stdout, stderr } = await cli(['rank', csv(TWO), '--mu0', '35', '--assignment', 'random']);
    expect([code, stdout]).toEqual([1, '']);
    expect(stderr).toContain('assignment: belongs to the calibrated model');
  });

  it("does not let a file's text steer the terminal", async () => {
    const { stderr } = await cli(['rank', csv('agent,worker,score,\u001b[2J\nA,h,3,x\n')]);
    expect(stderr).toContain('Unused columns: \uFFFD[2J');
  });

  it.each([
    [2, ['rank']],
    [2, ['rank', 'x.csv', '--model', 'elo']],
    [2, ['rank', 'x.csv', '--scale', '1']],
    [2, ['rank', 'x.csv', '--column', 'colour=x']],
    [2, ['keys', 'create', '--role', 'vendor']],
    [2, ['keys', 'list', '--db', 'x.db', '--url', 'http://127.0.0.1:1']],
    [2, ['frobnicate']],
    [2, ['keys', 'list', '--db', '']],
    [2, ['verify', 'x.jsonl', '--hash', '']],
    [1, ['rank', 'no-such-file.csv']],
    [1, ['keys', 'list', '--db', 'postgres://127.0.0.1:1/none']],
  ])('exits %d on %j, with a message and no stack', async (expected, args) => {
    const { code, stdout, stderr } = await cli(args, { cwd: scratchPath('.') });
    expect([code, stdout, /^error: /.test(stderr), /\n +at /.test(stderr)]).toEqual([expected, '', true, false]);
  });
});

it('robustness repeats for a seed, and finds a leader who wins every episode', async () => {
  const rows = Array.from(
    { length: 40 },
    (_, index) => `${'AB'[index % 2]},w${index % 5},t${index % 3},${(index % 2 ? 20 : 80) + (index % 7)}`,
  );
  const args = ['robustness', csv(`agent,worker,task,score\n${rows.join('\n')}`), '--draws', '200', '--seed', '5'];
  const result = await cliJson(args);
  expect(result).toMatchObject({
    bootstrap: { draws: 200, seed: 5, agents: [{ id: 'A', firstShare: 1 }, { id: 'B' }] },
    leaveOneTaskOut: { total: 3, leaderHolds: 1 },
  });
  expect(await cliJson(args)).toEqual(result);
  expect((await cli(args)).stdout).toContain('Leaving out one worker (5 of 5): the leader holds in 100.0%');
});

describe('import', () => {
  it('counts real repeats, and adds only new rows the second time, however the file is saved', async () => {
    const { db, board } = await startService();
    expect(await cliJson(['import', csv('agent,worker,score\nA,h,3.5\nA,h,3.5\n'), '--db', db])).toMatchObject({
      counted: 2,
      duplicate: 0,
    });
    const resaved = csv('Score;Model;User\n0;B;h\n3,5;A;h\n3,5;A;h\n3,50;A;h\n');
    expect(await cliJson(['import', resaved], { env: { DATABASE_URL: db } })).toMatchObject({
      counted: 2,
      duplicate: 2,
    });
    expect((await board.leaderboard()).entries.map(({ n }) => n)).toEqual([3, 1]);
  });

  it('takes an empty DATABASE_URL as unset', async () => {
    const options = { cwd: scratchPath('.'), env: { DATABASE_URL: '' } };
    await cli(['import', csv(TWO)], options);
    expect(await cliJson(['boards', 'list'], options)).toMatchObject([{ id: 'main', episodes: 2 }]);
  });

  it("refuses a board's own export", async () => {
    const { db, board } = await startService();
    await board.post(episode('A', 'h', 3));
    const { code, stderr } = await cli(['import', csv(await (await board.exportEpisodes()).text()), '--db', db]);
    expect([code, stderr]).toEqual([1, expect.stringContaining('is a pseudonym on this board')]);
  });

  describe('of rows with no id that look recorded', () => {
    const HEAD = 'agent,worker,score';
    async function afterFirstWeek() {
      const service = await startService();
      const importing = (rows, ...args) => cli(['import', csv(rows.join('\n')), '--db', service.db, ...args]);
      await importing([HEAD, 'A,ada,10', 'A,bo,20', 'B,bo,30']);
      const scores = async () => (await service.board.episodes()).episodes.map(({ score }) => score);
      return { ...service, importing, scores };
    }
    const namedIn = ({ code, stderr }) => [code, ...(stderr.match(/row \d+ looks like .*/g) ?? [])];

    it('asks about an added column or a mended score, and brings no erased id back', async () => {
      const { board, importing, scores } = await afterFirstWeek();
      await board.eraseWorker((await board.findWorker('ada')).pseudonym);
      const mended = [HEAD, 'A,ada,10', 'A,bo,25', 'B,bo,30'];
      expect(namedIn(await importing(mended))).toEqual([1, 'row 3 looks like episode 3']);
      const wider = [`${HEAD},task`, 'A,ada,10,t', 'A,bo,20,t', 'B,bo,30,t', 'B,cy,40,t'];
      expect(namedIn(await importing(wider))).toEqual([1, ...[2, 3, 4].map((n) => `row ${n} looks like episode ${n}`)]);

      expect((await importing(wider, '--look-alikes', 'recorded')).stdout).toContain('3 were already there');
      expect(await scores()).toEqual([10, 20, 30, 40]);
      await expect(board.findWorker('ada')).rejects.toMatchObject({ status: 404 });
    });

    it("asks about a repeat in next week's file, and counts it once if it is new", async () => {
      const { importing, scores } = await afterFirstWeek();
      const nextWeek = [HEAD, 'A,bo,20', 'B,cy,50'];
      expect(namedIn(await importing(nextWeek))).toEqual([1, 'row 2 looks like episode 3']);
      for (const _ of ['once', 'again']) await importing(nextWeek, '--look-alikes', 'new');
      expect(await scores()).toEqual([10, 20, 30, 20, 50]);
    });
  });

  it('imports nothing from a bad file, unless told to skip its bad rows', async () => {
    const { db, board } = await startService();
    const args = ['import', csv('agent,worker,score\nA,h,3\nB,h,\n'), '--db', db];
    expect(await cli(args)).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('row 3, column score: is empty'),
    });
    expect((await cliJson([...args, '--skip-invalid', '--dry-run'])).counted).toBe(1);
    expect((await board.leaderboard()).episodes).toBe(0);
    expect(await cliJson([...args, '--skip-invalid'])).toMatchObject({ counted: 1, skipped: 1 });
    expectRatings(await board.leaderboard(PAPER), onPaper({ A: [1, 2 / 3] }));
  });

  it('imports nothing when the board refuses a row in a late batch', async () => {
    const { db, board } = await startService();
    await board.post({ id: 'e2400', agent: 'A', worker: 'h', score: 99 });
    const rows = Array.from({ length: 2_500 }, (_, index) => `e${index},A,h,3`);
    const args = ['import', csv(`id,agent,worker,score\n${rows.join('\n')}`), '--db', db];
    expect(await cli(args)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('row 2402, column id: "e2400" was already posted'),
    });
    expect((await board.leaderboard()).episodes).toBe(1);
    const { stdout, stderr } = await cli([...args, '--skip-invalid']);
    expect([stdout, stderr]).toEqual([
      'Imported 2,499 episodes into main. Skipped 1 bad row.\n',
      expect.stringContaining('Imported 2,000 of 2,500'),
    ]);
  });

  it('imports nothing when only the whole file has too many agents', async () => {
    const { db, board } = await startService();
    const rows = Array.from({ length: 2_001 }, (_, index) => `a${index},h,3`);
    const { code, stderr } = await cli(['import', csv(`agent,worker,score\n${rows.join('\n')}`), '--db', db]);
    expect([code, stderr.includes('at most 2000 agents'), (await board.leaderboard()).episodes]).toEqual([1, true, 0]);
  });
});

describe('verify', () => {
  async function exportedBoard() {
    const { db, board, addVendor } = await startService();
    await board.post([
      episode('A', 'h', 3),
      episode('B', 'h', 50),
      episode('B', 'h', 70),
      episode('A', undefined, 9, { solo: true }),
    ]);
    await (await addVendor('Acme', ['V'])).board.post(episode('V', 'h', 99));
    await board.regrade(3, 0, 'Why');
    await board.void(4, 'Why');
    await board.update(PAPER);
    await board.putAgent('A', { name: 'Alpha' });
    const ledger = (await cli(['boards', 'export', 'main', '--db', db])).stdout;
    return { board, ledger, lines: ledger.trimEnd().split('\n') };
  }
  const verify = (lines, ...args) => cli(['verify', scratchFile('ledger.jsonl', lines.join('\n')), ...args]);

  it('recomputes the board offline, as does rank on the exported episodes', async () => {
    const { board, ledger } = await exportedBoard();
    const expected = onPaper({ A: [9 / 8, 5 / 8], B: [-3 / 8, 5 / 8] });
    const served = await board.leaderboard();
    const verified = await cliJson([
      'verify',
      scratchFile('ledger.jsonl', `\uFEFF${ledger.replaceAll('\n', '\r\n')}`),
      '--hash',
      served.hash,
    ]);
    expectRatings(verified, expected);
    expect(verified).toMatchObject({
      sequence: served.sequence,
      entries: [{ name: 'Alpha' }, {}],
      unranked: [{ id: 'V' }],
    });
    expectRatings(
      await cliJson([
        'rank',
        csv(await (await board.exportEpisodes({ status: 'all' })).text()),
        '--model',
        'collabskill',
      ]),
      expected,
    );
  });

  it('marks the agent whose vendor posted its scores', async () => {
    const { db, board, addVendor } = await startService();
    await board.post(episode('A', 'h', 3));
    await (await addVendor('Acme', ['V'])).board.post(episode('V', 'h', 99));
    const [{ number }] = (await board.episodes({ status: 'pending' })).episodes;
    await cli(['episodes', 'accept', String(number), '--db', db]);
    const { stdout } = await verify([(await cli(['boards', 'export', 'main', '--db', db])).stdout]);
    expect(stdout.split('\n').filter((line) => line.includes('self-reported'))).toEqual([expect.stringMatching(/ V /)]);
  });

  it('shows that a ledger extends one whose hash was kept earlier', async () => {
    const { board, lines } = await exportedBoard();
    const { hash } = await board.leaderboard({ asOf: 4 });
    expect(await verify(lines, '--hash', hash)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('vouches for it up to entry 4.'),
    });
  });

  it('names the line at which a ledger was altered, cut or reordered', async () => {
    const { lines, board } = await exportedBoard();
    const altered = lines.with(1, lines[1].replace('"score":3', '"score":93'));
    for (const [changed, line] of [
      [altered, 3],
      [lines.toSpliced(2, 1), 3],
      [lines.toReversed(), 1],
      [lines.with(4, 'null'), 5],
      [lines.with(4, '{'), 5],
    ]) {
      expect(await verify(changed)).toMatchObject({
        code: 1,
        stdout: '',
        stderr: expect.stringContaining(`fails at line ${line}.`),
      });
    }
    const { hash } = await board.leaderboard();
    for (const changed of [lines.slice(0, -1), lines.with(-1, lines.at(-1).replace('Alpha', 'Omega'))]) {
      expect(await verify(changed, '--hash', hash)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('no entry has the hash given'),
      });
    }
  });
});
