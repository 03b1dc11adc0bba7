import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { codeBlocks, runPage } from '../../support/manual.ts';

const PAGE = 'docs/researchers.md';

/** The rows of the first run's table. Columns are padded to their widest cell, so spacing is left out. */
const rowsOf = (text) =>
  text
    .split('\n\n\n')[0]
    .trim()
    .split('\n')
    .map((row) => row.trim().replace(/ +/g, ' '));

it("the researcher's first page gives the results that it quotes", async () => {
  const { outputOf, cwd, client } = await runPage(PAGE, { skip: /^npm install/ });
  const [team, mine] = codeBlocks(PAGE, 'text');
  const prose = readFileSync(PAGE, 'utf8').replace(/\s+/g, ' ');

  const [, teamScore, aloneScore] = /The team scores ([\d.]+), and the agent alone scores ([\d.]+)\./.exec(prose);
  expect(outputOf('--out runs/team').match(/(?<=Collaboration score +)[\d.]+/g)).toEqual([teamScore, aloneScore]);
  expect(rowsOf(outputOf('evaluate runs/team'))).toEqual(expect.arrayContaining(rowsOf(team)));
  expect(rowsOf(outputOf('--agent-cmd'))).toEqual(expect.arrayContaining(rowsOf(mine)));
  expect(outputOf('grep')).toContain(/One reason is "(.+?)"/.exec(prose)[1]);
  expect(readFileSync(join(cwd, 'runs/report/report.html'), 'utf8')).toContain('my-agent.mjs');
  for (const name of ['report.html', 'sessions.csv', 'summary.json'])
    expect(statSync(join(cwd, 'runs/report', name)).mode & 0o777).toBe(0o600);

  const board = client.board('simulated');
  expect((await board.episodes()).episodes).toHaveLength(12);
  expect((await board.leaderboard()).entries.map(({ id }) => id)).toEqual(['rule-based baseline', 'my-agent.mjs']);
});
