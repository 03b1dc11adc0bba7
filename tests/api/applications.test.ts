import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/board/limits.ts';
import { DAY } from '../../src/core/time.ts';
import { episode, MAIN, refusalOf, startService } from '../support/service.ts';
import { failWrites, runSql, store } from '../support/stores.ts';

const form = (vendor = 'Acme') => ({ vendor, agent: 'Anvil', contact: 'wile@acme.example', message: 'It drops.' });

async function start(options?) {
  const service = await startService(options);
  const statusOf = async ({ token }) => (await service.clientWith(token).call('GET /api/v1/application')).status;
  const collect = async ({ token }) => (await service.clientWith(token).call('POST /api/v1/application/key')).key;
  return { ...service, statusOf, collect };
}

describe('an application', () => {
  it('gives the same key once approved, until that key is first used', async () => {
    const { visitor, operator, clientWith, statusOf, collect, db } = await start();
    const sent = await visitor.apply(form());
    expect(sent.link).toMatch(new RegExp(`/submit\\?board=main#${sent.token}$`));
    expect([await statusOf(sent), (await refusalOf(collect(sent))).status]).toEqual(['pending', 409]);
    expect(await operator.applications('pending')).toMatchObject([{ ...form(), id: sent.id, boards: ['main'] }]);

    await operator.approveApplication(sent.id);
    const key = await collect(sent);
    expect([await collect(sent), await statusOf(sent)]).toEqual([key, 'approved']);
    const stored = JSON.stringify([
      await runSql(db, 'select * from applications'),
      await runSql(db, 'select * from keys'),
    ]);
    expect(stored).toContain('Anvil');
    for (const secret of [sent.token, key]) expect(stored).not.toContain(secret.slice(-48));

    expect(await clientWith(key).ownKey()).toMatchObject({ role: 'vendor', vendor: 'Acme', boards: ['main'] });
    expect([await statusOf(sent), (await refusalOf(collect(sent))).detail]).toEqual([
      'joined',
      expect.stringContaining('has been used'),
    ]);
    // With it, the link and a later copy of the database would give the key.
    expect(await runSql(db, 'select key_salt from applications')).toEqual([{ key_salt: null }]);
    expect(await clientWith(key).board().putAgent('anvil')).toMatchObject({ vendor: 'Acme' });
  });

  it('opens with its own link only, which is no key', async () => {
    const { visitor, operator, call, statusOf } = await start();
    const [acme, birch] = [await visitor.apply(form()), await visitor.apply(form('Birch'))];
    await operator.approveApplication(acme.id);
    expect([await statusOf(acme), await statusOf(birch)]).toEqual(['approved', 'pending']);
    expect((await call('POST', '/api/v1/application/key', { key: birch.token })).status).toBe(409);
    expect((await call('GET', `${MAIN}/agents`, { key: acme.token })).status).toBe(401);
  });

  it('is made once however late its lost reply is asked for, even if the form has closed', async () => {
    const { call, operator, board, clock } = await start();
    const request = { body: form(), headers: { 'idempotency-key': crypto.randomUUID() } };
    const send = () => call('POST', `${MAIN}/applications`, request);
    const together = await Promise.all([send(), send()]);
    clock.time += 30 * DAY;
    await board.update({ applications: 'closed' });
    const late = await send();
    expect([...together.map(({ status }) => status).sort(), late.status]).toEqual([200, 201, 200]);
    expect(together.map(({ json }) => json.token)).toEqual([late.json.token, late.json.token]);
    expect(await operator.applications()).toHaveLength(1);
  });

  it('is decided once, and a repeat of the decision does nothing', async () => {
    const { visitor, operator, clientWith, collect } = await start();
    const [acme, birch] = [await visitor.apply(form()), await visitor.apply(form('Birch'))];
    for (let repeat = 0; repeat < 2; repeat++) {
      await operator.approveApplication(acme.id);
      await operator.rejectApplication(birch.id, 'Not an agent');
    }
    const stale = [
      () => operator.rejectApplication(acme.id, 'No'),
      () => operator.approveApplication(acme.id, { vendor: 'Other' }),
      () => operator.approveApplication(birch.id),
      () => collect(birch),
    ];
    for (const attempt of stale) expect((await refusalOf(attempt())).status).toBe(409);
    expect((await operator.keys()).flatMap(({ vendor }) => vendor ?? [])).toEqual(['Acme']);
    expect(await clientWith(birch.token).call('GET /api/v1/application')).toMatchObject({
      status: 'rejected',
      reason: 'Not an agent',
    });
  });

  it('makes no key if its approval is cut off', async () => {
    const { visitor, operator, db, collect } = await start();
    const sent = await visitor.apply(form());
    const mend = await failWrites(db, 'update on applications');
    await refusalOf(operator.approveApplication(sent.id));
    await mend();
    await operator.approveApplication(sent.id);
    expect(await collect(sent)).toContain(`csk_${sent.id}_`);
  });

  it('opens the boards that the operator names, private ones too', async () => {
    const { visitor, operator, clientWith, collect } = await start();
    for (const id of ['pilot', 'secret']) await operator.createBoard({ id, visibility: 'private' });
    const sent = await visitor.apply(form());
    expect((await refusalOf(operator.approveApplication(sent.id, { boards: ['none'] }))).errors).toMatchObject([
      { field: 'boards' },
    ]);
    await operator.approveApplication(sent.id, { boards: ['main', 'pilot'] });
    expect((await clientWith(await collect(sent)).boards()).map(({ id }) => id)).toEqual(['main', 'pilot']);
  });

  it('gives no key once the operator has revoked it', async () => {
    const { visitor, operator, clientWith, statusOf, collect } = await start();
    const sent = await visitor.apply(form());
    await operator.approveApplication(sent.id);
    const key = await collect(sent);
    await operator.revokeKey(sent.id);
    expect(await statusOf(sent)).toBe('revoked');
    expect([(await refusalOf(collect(sent))).status, (await refusalOf(clientWith(key).ownKey())).status]).toEqual([
      409, 401,
    ]);
  });

  it('can be deleted with its contact, and a collected key stays', async () => {
    const { visitor, operator, clientWith, statusOf, collect, db } = await start();
    const sent = await visitor.apply(form());
    await operator.approveApplication(sent.id);
    const key = await collect(sent);
    await operator.deleteApplication(sent.id);
    expect(await runSql(db, 'select * from applications')).toEqual([]);
    expect((await refusalOf(statusOf(sent))).status).toBe(401);
    expect(await clientWith(key).ownKey()).toMatchObject({ vendor: 'Acme' });
  });

  it('is refused by a board that is switched off, and by a demo', async () => {
    const { visitor, operator, board, clientWith } = await start();
    await operator.createBoard({ id: 'sample', kind: 'demo' });
    await board.update({ applications: 'closed', rules: 'No people\nin the loop.' });
    for (const closed of [visitor, clientWith().board('sample')])
      expect((await refusalOf(closed.apply(form()))).status).toBe(409);
    expect((await clientWith().boards())[0]).toMatchObject({
      applications: 'closed',
      rules: 'No people\nin the loop.',
    });
    await board.update({ applications: 'open' });
    expect(await visitor.apply(form())).toMatchObject({ status: 'pending' });
  });
});

describe("a vendor's name", () => {
  it.each(['Acme', ' acme', 'ＡＣ ＭＥ'])('that the public can see is refused at once, as %s', async (name) => {
    const { visitor, board } = await start();
    await board.putAgent('anvil', { vendor: 'Acme' });
    expect(await refusalOf(visitor.apply(form(name)))).toMatchObject({ status: 409, errors: [{ field: 'vendor' }] });
  });

  it.each([
    ['a key', ({ addVendor }) => addVendor('Acme')],
    ['a revoked key', async ({ addVendor, operator }) => operator.revokeKey((await addVendor('Acme')).id)],
    [
      'an agent of a private board',
      async ({ operator }) => {
        await operator.createBoard({ id: 'secret', visibility: 'private' });
        await operator.board('secret').putAgent('anvil', { vendor: 'Acme' });
      },
    ],
  ])('that belongs to %s is not revealed, and not given away', async (_, take) => {
    const service = await start();
    const { visitor, operator, clientWith, collect } = service;
    await take(service);
    for (const name of ['Acme', 'ACME']) {
      const sent = await visitor.apply(form(name));
      expect(await operator.applications('pending')).toMatchObject([{ nameTakenBy: 'Acme' }]);
      expect(await refusalOf(operator.approveApplication(sent.id))).toMatchObject({
        status: 409,
        errors: [{ field: 'vendor' }],
      });
      await operator.approveApplication(sent.id, { vendor: `Other ${sent.id}` });
      expect(await clientWith(await collect(sent)).ownKey()).toMatchObject({ vendor: `Other ${sent.id}` });
    }
  });

  it('is free if only a demo has it', async () => {
    const { visitor, operator } = await start();
    await operator.createBoard({ id: 'sample', kind: 'demo' });
    await operator.board('sample').putAgent('anvil', { vendor: 'Acme' });
    expect(await operator.approveApplication((await visitor.apply(form())).id)).toMatchObject({ status: 'approved' });
  });

  it('goes to one of two applicants who are approved at the same moment', async () => {
    const one = await start();
    const two = await start({ db: one.db });
    const sent = [await one.visitor.apply(form()), await one.visitor.apply(form('acme'))];
    const outcomes = await Promise.allSettled(
      [one, two].map(({ operator }, at) => operator.approveApplication(sent[at].id)),
    );
    expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  });

  it('is proved by its own valid key, for one more board', async () => {
    const { operator, addVendor, clientWith, collect } = await start();
    await operator.createBoard({ id: 'spring' });
    const [acme, leaked, rival] = [
      await addVendor('Acme', ['anvil']),
      await addVendor('Acme'),
      await addVendor('Rival'),
    ];
    const applyWith = ({ key }) => clientWith(key).board('spring').apply(form());
    expect((await refusalOf(applyWith(rival))).status).toBe(409);

    const stale = await applyWith(leaked);
    await operator.revokeKey(leaked.id);
    expect((await refusalOf(operator.approveApplication(stale.id))).status).toBe(409);

    const sent = await applyWith(acme);
    expect(await operator.approveApplication(sent.id)).toMatchObject({ isKnownVendor: true });
    expect(await clientWith(await collect(sent)).ownKey()).toMatchObject({
      vendor: 'Acme',
      boards: ['main', 'spring'],
    });
  });
});

describe('the limits of applications', () => {
  it('an address sends five an hour, and a mistake in the form uses none', async () => {
    const { call, clock } = await start();
    const send = (body = form(), headers = {}) => call('POST', `${MAIN}/applications`, { body, headers });
    expect((await send({ ...form(), contact: ' ' })).json.errors).toEqual([{ field: 'contact', message: 'is empty' }]);
    for (let sent = 0; sent < LIMITS.applicationsPerHour; sent++) expect((await send()).status).toBe(201);
    const { status, headers } = await send();
    expect(status).toBe(429);
    if (store !== 'cloudflare') expect((await send(form(), { 'test-address': 'another' })).status).toBe(201);
    clock.time += 1_000 * Number(headers.get('retry-after'));
    expect([(await send()).status, (await send()).status]).toEqual([201, 429]);
  });

  it('a board holds 200 that are pending, and a body is small', async () => {
    const { call, board, visitor, operator } = await start();
    const sent = [];
    while (sent.length < LIMITS.pendingApplications) sent.push(await board.apply(form()));
    expect((await refusalOf(visitor.apply(form()))).detail).toContain('200 applications');
    await operator.rejectApplication(sent[0].id, 'Spam');
    await visitor.apply(form());
    expect((await call('POST', `${MAIN}/applications`, { body: ' '.repeat(LIMITS.tokenBodyBytes + 1) })).status).toBe(
      413,
    );
  });
});

describe('replacing a key', () => {
  const works = (service, { key }) => service.call('GET', '/api/v1/key', { key }).then(({ status }) => status === 200);

  it('keeps the old one until the new one is used, so a lost reply locks nobody out', async () => {
    const service = await start();
    const old = await service.addVendor('Acme', ['anvil']);
    const replace = () => service.clientWith(old.key).replaceKey();
    const [lost, made] = [await replace(), await replace()];
    expect([await works(service, lost), await works(service, old)]).toEqual([false, true]);
    expect(await service.clientWith(made.key).board().agents()).toMatchObject([{ id: 'anvil' }]);
    expect([await works(service, old), await works(service, made)]).toEqual([false, true]);
    expect(made).toMatchObject({ role: 'vendor', vendor: 'Acme', boards: ['main'], replaces: old.id });
  });

  it('leaves no spare behind when the operator revokes the old one', async () => {
    const service = await start();
    const old = await service.addVendor('Acme');
    const spare = await service.clientWith(old.key).replaceKey();
    await service.operator.revokeKey(old.id);
    expect(await works(service, spare)).toBe(false);
  });

  it('is limited by the day', async () => {
    const { addVendor, clientWith, clock } = await start();
    const vendor = clientWith((await addVendor('Acme')).key);
    for (let made = 0; made < LIMITS.keyReplacementsPerDay; made++) await vendor.replaceKey();
    expect((await refusalOf(vendor.replaceKey())).detail).toContain('20 times a day');
    clock.time += DAY;
    await vendor.replaceKey();
  });
});

describe("an agent's details", () => {
  const details = { description: 'Heavy.\n<b>Fast.</b>', link: 'https://acme.example/anvil?v=2', licence: 'MIT' };

  it('are on its page and in no list, and outlast other changes', async () => {
    const { addVendor, board, visitor } = await start();
    await board.putAgent('anvil', { vendor: 'Acme' });
    await board.post([episode('anvil', 'h', 50), episode('other', 'h', 60)]);
    const acme = (await addVendor('Acme')).board;
    for (const id of ['anvil', 'unranked']) await acme.putAgent(id, details);
    await acme.putAgent('anvil', { name: 'Anvil' });
    expect(await visitor.agent('anvil')).toMatchObject(details);
    const lists = [await visitor.leaderboard({ include: ['transparency'] }), await visitor.compare('anvil', 'other')];
    expect(JSON.stringify(lists)).not.toContain('Heavy');
    expect((await acme.putAgent('anvil', { link: null })).link).toBeUndefined();
  });

  it.each([
    'javascript:alert(1)',
    'data:text/html,x',
    '//acme.example',
    'https://',
    'https://bank.example@acme.example',
    'https://a b',
    'https://[x',
  ])('take no link such as %s', async (link) => {
    const { board } = await start();
    expect((await refusalOf(board.putAgent('anvil', { link }))).errors).toMatchObject([{ field: 'link' }]);
  });
});

it("a vendor's pending episodes can be listed apart from a rival's", async () => {
  const { addVendor, visitor } = await start();
  const [acme, rival] = [await addVendor('Acme', ['V']), await addVendor('Rival', ['R'])];
  await acme.board.post(episode('V', 'h', 1));
  await rival.board.post(episode('R', 'h', 2));
  expect((await acme.board.episodes({ vendor: 'Acme' })).episodes).toMatchObject([{ agent: 'V' }]);
  expect((await visitor.episodes({ vendor: 'Nobody' })).episodes).toEqual([]);
});
