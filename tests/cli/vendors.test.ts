import { expect, it } from 'vitest';
import { CollabSkillClient } from '../../src/client/index.ts';
import { cli, cliJson, serveForTest } from '../support/cli.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';
import { episode } from '../support/service.ts';

it('commands take a vendor from its application to a settled dispute', async () => {
  const { url, db, board } = await serveForTest(scratchPath('test.db'));
  const visitor = new CollabSkillClient({ url }).board();
  const apply = (vendor) => visitor.apply({ vendor, agent: 'Anvil', contact: 'wile@acme.example' });
  const [acme, spam] = [await apply('Acme'), await apply('Spam')];
  const asOperator = async (...args) => (await cli([...args, '--db', db])).stdout;

  expect(await asOperator('applications', 'reject', spam.id, '--reason', 'No agent')).toContain('rejected');
  expect(await asOperator('applications', 'approve', acme.id)).toContain('Approved Acme for main');
  await asOperator('applications', 'delete', spam.id);
  expect(await asOperator('applications', 'list')).toMatch(/^id .*\n\w+ +approved +main +Acme .*\n$/);
  await asOperator('boards', 'update', 'main', '--applications', 'closed', '--rules', 'Be nice');
  expect((await new CollabSkillClient({ url }).boards())[0]).toMatchObject({
    applications: 'closed',
    rules: 'Be nice',
  });

  let { key } = await new CollabSkillClient({ url, key: acme.token }).call('POST /api/v1/application/key');
  const asVendor = (...args) => cliJson([...args, '--url', url], { env: { COLLABSKILL_KEY: key } });
  ({ key } = await asVendor('keys', 'replace'));
  await asOperator('boards', 'create', 'spring');
  const astray = await cli(['agents', 'set', 'anvil', '--board', 'spring', '--url', url], {
    env: { COLLABSKILL_KEY: key },
  });
  expect(astray.stderr).toContain('not for the board "spring". It is for: main.');
  await asVendor(
    'agents',
    'set',
    'anvil',
    '--description',
    'Heavy',
    '--link',
    'https://acme.example',
    '--licence',
    'MIT',
  );
  expect(await visitor.agent('anvil')).toMatchObject({
    description: 'Heavy',
    link: 'https://acme.example',
    licence: 'MIT',
  });

  await asVendor('import', scratchFile('episodes.csv', 'agent,worker,score\nanvil,ann,80\n'));
  expect((await visitor.episodes()).episodes).toMatchObject([{ status: 'pending', vendor: 'Acme' }]);

  await board.putAgent('anvil', { vendor: 'Acme' });
  const [{ number }] = (await board.post(episode('anvil', 'h', 40))).episodes;
  const { id } = await asVendor('disputes', 'open', String(number), '--reason', 'Too low');
  await asOperator('disputes', 'regrade', id, '--score', '70', '--reason', 'Missed a sheet');
  expect(await asOperator('disputes', 'list')).toMatch(/regraded .* Too low +Missed a sheet/);
  expect((await visitor.episode(number)).score).toBe(70);
});
