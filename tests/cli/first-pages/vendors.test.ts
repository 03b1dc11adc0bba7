import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runPage } from '../../support/manual.ts';

const PAGE = 'docs/vendors.md';

it("the vendor's first page leads to the ranks, evidence and badge that it describes", async () => {
  const { client, cwd, url, outputOf } = await runPage(PAGE);
  const [practice, trials] = [client.board('practice'), client.board('trials')];

  expect(outputOf('--status pending').match(/\d+(?= +pending)/g)).toEqual(['63', '64', '65']);
  expect((await practice.evidence(63)).files).toMatchObject([{ name: 'chat.log', kind: 'transcript' }]);

  const { entries, warnings } = await practice.leaderboard();
  expect(entries).toHaveLength(4);
  expect(entries[3]).toMatchObject({ name: 'Kestrel', vendor: 'Acme', n: 3, provisional: true, selfReported: 1 });
  expect(warnings.map(({ code }) => code)).toContain('disconnected');
  expect(readFileSync(join(cwd, 'badge.svg'), 'utf8')).toContain('#4 of 4, provisional, self-reported');

  expect((await trials.leaderboard()).entries).toMatchObject([{ id: 'toaster', n: 3, meanScore: 100, vendorRun: 1 }]);

  const paths = readFileSync(PAGE, 'utf8').match(/(?<=<http:\/\/127\.0\.0\.1:8787)[^>]+/g);
  for (const path of paths) expect((await fetch(url + path)).status, path).toBe(200);
});
