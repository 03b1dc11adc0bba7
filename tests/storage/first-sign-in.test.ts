import { expect, it } from 'vitest';
import { prepareFirstSignIn } from '../../src/board/access/first-sign-in.ts';
import { refusalOf, startService } from '../support/service.ts';

async function withNoOperator() {
  const service = await startService();
  const { keys } = service.installation;
  await keys.revoke((await keys.find(service.key)).id);
  return { ...service, keys };
}

it.each([true, false])('the next start revokes a link that a crash or a copy left (new link: %s)', async (isWanted) => {
  const { keys, clientWith } = await withNoOperator();
  const left = clientWith((await prepareFirstSignIn(keys, true)).signInKey);
  expect((await left.ownKey()).role).toBe('operator');

  const { hasOperator, signInKey } = await prepareFirstSignIn(keys, isWanted);
  expect((await refusalOf(left.ownKey())).status).toBe(401);
  expect([hasOperator, signInKey !== undefined]).toEqual([false, isWanted]);
});

it('makes no link once there is an operator', async () => {
  const { installation } = await startService();
  expect(await prepareFirstSignIn(installation.keys, true)).toMatchObject({ hasOperator: true, signInKey: undefined });
});
