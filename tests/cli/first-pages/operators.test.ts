import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runPage } from '../../support/manual.ts';

/* tests/system/site/publishing.test.ts follows the page's steps in the console. */

it("the commands of the operator's first page end in a verified export that the void has not touched", async () => {
  const { client, cwd, outputOf } = await runPage('docs/operators.md');

  expect(outputOf('keys create')).toMatch(/^csk_\S+\n$/);
  expect(await client.site()).toMatchObject({ name: 'Example Lab', accent: '#0a7d5a' });
  expect(await client.board('scripted').leaderboard()).toMatchObject({ episodes: 59 });

  const exported = (name) => readFileSync(join(cwd, 'runs/site', name), 'utf8');
  expect(JSON.parse(exported('leaderboard.json'))).toMatchObject({ episodes: 60 });
  expect(exported('index.html')).toMatch(/Example Lab[\s\S]*Synthetic data/);
});
