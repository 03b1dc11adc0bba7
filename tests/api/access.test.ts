import { describe, expect, it } from 'vitest';
import { edit, FINISH, sit } from '../support/live.ts';
import { episode, MAIN, refusalOf, startService } from '../support/service.ts';
import { runSql, store } from '../support/stores.ts';
import { startTrials } from '../support/trials.ts';

/** Who may call what, written out apart from the routes' own declarations. Episodes 3 and 4 are pending. */
const ROUTES = [
  ['public', 'GET /healthz'],
  ['public', 'GET /api/v1/openapi.json'],
  ['public', 'GET /api/v1/boards'],
  ['public', 'GET /api/v1/site'],
  ['public', 'GET /api/v1/site/logos/{hash}'],
  ['public', 'GET ~/leaderboard'],
  ['public', 'GET ~/compare?a=V&b=A'],
  ['public', 'GET ~/cost'],
  ['public', 'GET ~/occupations'],
  ['public', 'GET ~/episodes'],
  ['public', 'GET ~/episodes/{number}'],
  ['public', 'GET ~/episodes/{number}/evidence'],
  ['public', 'GET ~/episodes/{number}/evidence/{name}'],
  ['public', 'GET ~/episodes/{number}/evidence/{name}/view'],
  ['public', 'GET ~/agents/{id}'],
  ['public', 'GET ~/agents/{id}/history'],
  ['public', 'GET ~/agents/{id}/badge.svg'],
  ['public', 'GET ~/episodes.csv'],
  ['public', 'GET ~/ledger.jsonl'],
  ['public', 'GET ~/feed.atom'],
  ['public', 'GET ~/disputes'],
  ['public', 'GET ~/releases'],
  ['public', 'GET ~/releases/{name}'],
  ['public', 'GET ~/releases/{name}/site.zip'],
  ['public', 'GET ~/releases/{name}/files/{file}'],
  ['public', 'POST ~/applications', { vendor: 'Newcomer', agent: 'N', contact: 'n@example.org' }],
  ['applicant', 'GET /api/v1/application'],
  ['applicant', 'POST /api/v1/application/key'],
  ['vendor', 'GET /api/v1/key'],
  ['vendor', 'POST /api/v1/key/replace'],
  ['vendor', 'POST ~/episodes/{number}/disputes', { reason: 'Why' }],
  ['vendor', 'GET ~/agents'],
  ['vendor', 'PUT ~/agents/{id}', { name: 'New name' }],
  ['vendor', 'POST ~/episodes', episode('V', 'h', 1)],
  ['vendor', 'PUT ~/episodes/{number}/evidence/{name}', 'A memo'],
  ['vendor', 'DELETE ~/episodes/{number}/evidence/{name}'],
  ['vendor', 'GET ~/agents/{id}/weaknesses'],
  ['operator', 'PATCH ~/episodes/{number}/evidence', { shownTo: 'operator' }],
  ['operator', 'GET ~/evidence'],
  ['operator', 'POST ~/episodes/{number}/accept'],
  ['operator', 'POST ~/episodes/{number}/reject', { reason: 'Why' }],
  ['operator', 'POST ~/episodes/{number}/void', { reason: 'Why' }],
  ['operator', 'POST ~/episodes/{number}/regrade', { score: 1, reason: 'Why' }],
  ['operator', 'POST ~/reviews', { action: 'accept', episodes: [3] }],
  ['operator', 'POST ~/agents/{id}/retire', { reason: 'Why' }],
  ['operator', 'POST ~/agents/{id}/reinstate'],
  ['operator', 'GET ~/workers?id=h'],
  ['operator', 'DELETE ~/workers/{pseudonym}'],
  ['operator', 'POST /api/v1/erasures', { id: 'h' }],
  ['operator', 'GET ~/release-preview'],
  ['operator', 'POST ~/releases', { name: 'v2' }],
  ['operator', 'PATCH ~', { title: 'New title' }],
  ['operator', 'POST /api/v1/boards', { id: 'new' }],
  ['operator', 'PATCH /api/v1/site', { name: 'Heron Lab' }],
  ['operator', 'POST /api/v1/site/preview', { name: 'Heron Lab' }],
  ['operator', 'GET /api/v1/keys'],
  ['operator', 'POST /api/v1/keys', { role: 'operator' }],
  ['operator', 'DELETE /api/v1/keys/{id}'],
  ['operator', 'POST ~/disputes/{id}/settle', { action: 'void', reason: 'Why' }],
  ['operator', 'GET /api/v1/applications'],
  ['operator', 'POST /api/v1/applications/{id}/approve'],
  ['operator', 'POST /api/v1/applications/{id}/reject', { reason: 'Why' }],
  ['operator', 'DELETE /api/v1/applications/{id}'],
];

/** Of a board that is tied to a suite. Session 1 of the vendor's trial has ended with no score. */
const TRIAL_ROUTES = [
  ['public', 'GET ~/suite'],
  ['public', 'GET ~/trials'],
  ['vendor', 'POST ~/trials', { agent: 'V' }],
  ['vendor', 'GET ~/trials/{trial}'],
  ['vendor', 'POST ~/trials/{trial}/sessions/{position}/seats'],
  ['operator', 'PUT ~/trials/{trial}/sessions/{position}/score', { score: 1 }],
];

const OK = 'ok';

/** By the route's role, then by caller: on a public board, and on a private one. */
const EXPECTED = {
  public: {
    nobody: [OK, 404],
    unknown: [401, 401],
    revoked: [401, 401],
    applicant: [401, 401],
    outsider: [OK, 404],
    vendor: [OK, OK],
    operator: [OK, OK],
  },
  vendor: {
    nobody: [401, 401],
    unknown: [401, 401],
    revoked: [401, 401],
    applicant: [401, 401],
    outsider: [403, 404],
    vendor: [OK, OK],
    operator: [OK, OK],
  },
  operator: {
    nobody: [401, 401],
    unknown: [401, 401],
    revoked: [401, 401],
    applicant: [401, 401],
    outsider: [403, 403],
    vendor: [403, 403],
    operator: [OK, OK],
  },
  applicant: {
    nobody: [401],
    unknown: [401],
    revoked: [401],
    applicant: [OK],
    outsider: [401],
    vendor: [401],
    operator: [401],
  },
};

describe('every role against every route', () => {
  // The object serves the same table of routes, and has none of the other features.
  it.skipIf(store === 'cloudflare')('covers the routes that are served, and those that OpenAPI lists', async () => {
    const { call, app, features } = await startService();
    const tested = [
      ...[...ROUTES, ...TRIAL_ROUTES].map(
        ([role, route]) => `${role} ${route.replace('~', '/api/v1/boards/{board}').replace(/\?.*/, '')}`,
      ),
      ...Object.values({ ...features.routes, Trials: [] })
        .flat()
        .map(({ role, method, path }) => `${role} ${method.toUpperCase()} ${path}`),
    ].sort();
    const { paths } = (await call('GET', '/api/v1/openapi.json')).json;
    const documented = Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => `${operation['x-role']} ${method.toUpperCase()} ${path}`),
    );
    expect(documented.sort()).toEqual(tested);
    const served = app.routes
      // The embed is a page, and has tests of its own.
      .filter(({ method, path }) => method !== 'OPTIONS' && path !== '/embed')
      .map(({ method, path }) => `${method} ${path.replace(/:(\w+)/g, '{$1}')}`);
    expect(served.sort()).toEqual(tested.map((route) => route.replace(/^\w+ /, '')).sort());
  });

  it.skipIf(store === 'cloudflare')(
    'opens no route of the task bank, studies or workspace to the public, a made-up token or a vendor',
    async () => {
      const { call, features, addVendor } = await startService();
      const vendor = await addVendor('Acme');
      for (const { method, path } of Object.values({ ...features.routes, Trials: [] }).flat()) {
        for (const key of [undefined, 'made-up', vendor.key]) {
          const { status } = await call(method.toUpperCase(), path.replace(/\{\w+\}/g, '1'), { key });
          expect([401, 403], `${method} ${path} with ${key}`).toContain(status);
        }
      }
    },
  );

  describe.each(['public', 'private'])('on a %s board', (visibility) => {
    it.each(ROUTES)('%s: %s', async (role, route, body) => {
      const { call, key, board, operator, addVendor } = await startService();
      const vendor = await addVendor('Acme', ['V']);
      await vendor.board.post([episode('V', 'h', 1), episode('V', 'h', 2)]);
      await board.post(episode('A', 'h', 3));
      await board.putAgent('V', { vendor: 'Acme' });
      if (route.includes('evidence')) {
        // A published file. evidence.test.ts has the other levels of visibility.
        await vendor.board.attachEvidence(3, 'memo.md', new Blob(['A memo']));
        await board.showEvidence(3, { shownTo: 'public', workerAgreed: true });
      }
      if (route.includes('releases')) await board.createRelease({ name: 'v1' });
      await board.update({ visibility });
      const revoked = await operator.createKey({ role: 'operator' });
      await operator.revokeKey(revoked.id);
      await operator.createBoard({ id: 'elsewhere' });
      const outsider = await addVendor('Other', [], ['elsewhere']);
      const [approved, pending] = await Promise.all(
        ['One', 'Two'].map((name) => board.apply({ vendor: name, agent: 'N', contact: 'n' })),
      );
      await operator.approveApplication(approved.id);
      const dispute = await vendor.board.dispute(4, 'Why');
      const keys = {
        nobody: undefined,
        unknown: 'csk_0_0',
        revoked: revoked.key,
        applicant: approved.token,
        outsider: outsider.key,
        vendor: vendor.key,
        operator: key,
      };

      const logo = btoa('<svg xmlns="http://www.w3.org/2000/svg"/>');
      const site = route.includes('logos') && (await operator.call('PATCH /api/v1/site', { body: { logo } }));

      const [method, template] = route.split(' ');
      const path = template
        .replace('{hash}', site.logo?.hash)
        .replace('~', MAIN)
        .replace('keys/{id}', `keys/${outsider.id}`)
        .replace('applications/{id}', `applications/${pending.id}`)
        .replace('disputes/{id}', `disputes/${dispute.id}`)
        .replace('releases/{name}', 'releases/v1')
        .replace('{file}', 'index.html')
        .replace('{id}', 'V')
        .replace('{number}', '3')
        .replace('{name}', 'memo.md')
        .replace('{pseudonym}', (await board.findWorker('h')).pseudonym);
      const column = Number(visibility === 'private' && template.startsWith('~'));

      for (const [caller, callerKey] of Object.entries(keys)) {
        const before = (await board.leaderboard()).sequence;
        const { status, headers } = await call(method, path, { key: callerKey, body });
        // A key is an outsider only to a board.
        const row = caller === 'outsider' && !template.startsWith('~') ? 'vendor' : caller;
        expect([caller, status < 300 ? OK : status]).toEqual([caller, EXPECTED[role][row][column]]);
        // The logo is the same for everyone.
        if (callerKey && !site) expect(headers.get('cache-control')).toBe('no-store');
        if (status >= 300) expect((await board.leaderboard()).sequence).toBe(before);
      }
    });
  });
});

describe.skipIf(store === 'cloudflare').each(['public', 'private'])(
  'every role against a trial on a %s board',
  (visibility) => {
    it.each(TRIAL_ROUTES)('%s: %s', async (role, route, body) => {
      const { call, key, operator, addVendor, vendor: vendorOf, fetch } = await startTrials();
      const vendor = await vendorOf('Acme');
      const trial = await vendor.begin('V');
      const seat = sit(await vendor.link(trial, 1), fetch);
      for (const action of [edit('unreadable'), FINISH]) await seat.act(action);
      await operator.board('arena').update({ visibility });
      const revoked = await operator.createKey({ role: 'operator' });
      await operator.revokeKey(revoked.id);
      const outsider = await addVendor('Other');
      const keys = {
        nobody: undefined,
        unknown: 'csk_0_0',
        revoked: revoked.key,
        outsider: outsider.key,
        vendor: vendor.key,
        operator: key,
      };

      const [method, template] = route.split(' ');
      const path = template
        .replace('~', '/api/v1/boards/arena')
        .replace('{trial}', trial.id)
        .replace('{position}', '1');
      for (const [caller, callerKey] of Object.entries(keys)) {
        const { status } = await call(method, path, { key: callerKey, body });
        expect([caller, status < 300 ? OK : status]).toEqual([
          caller,
          EXPECTED[role][caller][Number(visibility === 'private')],
        ]);
      }
    });
  },
);

describe('a private board', () => {
  it('looks like one that does not exist, even just after a public read', async () => {
    const { call, board, clientWith } = await startService();
    await call('GET', `${MAIN}/leaderboard`);
    await board.update({ visibility: 'private' });
    const [hidden, absent] = await Promise.all(
      ['main', 'none'].map((id) => call('GET', `/api/v1/boards/${id}/leaderboard`)),
    );
    expect(hidden.text.replace('main', 'none')).toBe(absent.text);
    expect(await clientWith().boards()).toEqual([]);
  });
});

describe('a vendor', () => {
  it('edits and posts for its own agents only', async () => {
    const { board, addVendor } = await startService();
    await board.post(episode('unowned', 'h', 1));
    await addVendor('Rival', ['R']);
    const acme = (await addVendor('Acme', ['V'])).board;

    const attempts = [
      ...['R', 'unowned'].map((id) => () => acme.putAgent(id, { name: 'Mine', vendor: 'Acme' })),
      ...['R', 'unowned', 'unregistered'].map((id) => () => acme.post([episode('V', 'h', 1), episode(id, 'h', 1)])),
      () => acme.putAgent('V', { vendor: 'Rival' }),
      () => acme.putAgent('V', { vendor: null }),
      () => acme.putAgent('V', { supersedes: 'R' }),
    ];
    for (const attempt of attempts) expect((await refusalOf(attempt())).status).toBe(403);
    expect((await refusalOf(acme.putAgent('V', { name: 'r' }))).status).toBe(409);
    expect((await refusalOf(acme.post(episode('V', 'h', 1, { status: 'counted' })))).status).toBe(422);
    expect(await acme.agents()).toEqual([{ id: 'V', name: 'V', vendor: 'Acme' }]);

    await board.putAgent('unowned', { vendor: 'Acme' });
    expect((await acme.post(episode('unowned', 'h', 1))).episodes[0].status).toBe('pending');
  });

  it('previews its own pending episodes and nobody else’s', async () => {
    const { board, visitor, addVendor } = await startService();
    const [acme, rival] = [await addVendor('Acme', ['V']), await addVendor('Rival', ['R'])];
    await board.post(episode('A', 'h', 50));
    const [{ number }] = (await acme.board.post(episode('V', 'x', 90))).episodes;
    await rival.board.post(episode('R', 'y', 99));

    const ids = async (client, include) => (await client.leaderboard({ include })).entries.map(({ id }) => id);
    expect(await ids(acme.board)).toEqual(['A']);
    expect(await ids(acme.board, ['pending'])).toEqual(['V', 'A']);
    expect(await ids(board, ['pending'])).toEqual(['R', 'V', 'A']);
    expect((await refusalOf(ids(visitor, ['pending']))).status).toBe(401);

    const { rank, ifAccepted } = await acme.board.agent('V', { include: ['pending'] });
    expect([rank, ifAccepted.rank]).toEqual([null, 1]);
    await board.accept(number);
    expect((await visitor.agent('V')).rating).toMatchObject({ rank: 1, mu: expect.closeTo(ifAccepted.mu, 9) });
  });

  it('cannot be split in two by a spelling', async () => {
    const { operator, board, addVendor } = await startService();
    await addVendor('Acme');
    expect((await refusalOf(operator.createKey({ role: 'vendor', vendor: 'acme' }))).status).toBe(409);
    expect((await refusalOf(board.putAgent('x', { vendor: 'ACME' }))).status).toBe(409);
  });
});

it('keys are stored as hashes, listed without their secret, and revoked for every process at once', async () => {
  const one = await startService();
  const two = await startService({ db: one.db });
  const { key, id } = await one.operator.createKey({ role: 'operator', label: 'Laptop' });
  const secret = key.split('_')[2];
  expect(JSON.stringify(await two.clientWith(key).keys())).toSatisfy(
    (text) => text.includes('Laptop') && !text.includes(secret),
  );

  await one.operator.revokeKey(id);
  expect((await refusalOf(two.clientWith(key).keys())).status).toBe(401);
  expect(JSON.stringify(await runSql(one.db, 'select * from keys'))).toSatisfy(
    (rows) => rows.includes('Laptop') && !rows.includes(secret),
  );
});
