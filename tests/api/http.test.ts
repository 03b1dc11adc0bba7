import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/board/limits.ts';
import { episode, MAIN, refusalOf, startService } from '../support/service.ts';

describe('headers', () => {
  it.each(['/leaderboard', '/episodes.csv', '/ledger.jsonl', '/agents/A/badge.svg'])(
    '%s has an ETag that changes with it',
    async (path) => {
      const { call, board } = await startService();
      await board.post(episode('A', 'h', 3));
      const headers = { 'if-none-match': (await call('GET', MAIN + path)).headers.get('etag') };
      expect(await call('GET', MAIN + path, { headers })).toMatchObject({ status: 304, text: '' });
      await board.post(episode('B', 'h', 9));
      expect((await call('GET', MAIN + path, { headers })).status).toBe(200);
    },
  );

  it('open reads to other sites, errors included, and nothing else', async () => {
    const { call, key } = await startService();
    const origin = async (...request) => (await call(...request)).headers.get('access-control-allow-origin');
    expect([await origin('GET', `${MAIN}/leaderboard`), await origin('GET', `${MAIN}/agents/nobody`)]).toEqual([
      '*',
      '*',
    ]);
    expect([await origin('GET', `${MAIN}/leaderboard`, { key }), await origin('POST', `${MAIN}/episodes`)]).toEqual([
      null,
      null,
    ]);
    expect((await call('OPTIONS', `${MAIN}/episodes`)).headers.get('access-control-allow-methods')).toBe('GET, HEAD');
  });

  it.each([`${MAIN}/leaderboard`, `${MAIN}/ledger.jsonl`, '/api/v1/keys', '/api/nowhere'])(
    'protect %s',
    async (path) => {
      const { headers } = await (await startService()).call('GET', path);
      expect(Object.fromEntries(headers)).toMatchObject({
        'x-content-type-options': 'nosniff',
        'content-security-policy': expect.stringContaining("default-src 'none'"),
      });
    },
  );
});

it('every answer carries a request id: the one that was sent if it is harmless, or else a new one', async () => {
  const { call } = await startService();
  const idOf = async (path, given) =>
    (await call('GET', path, { headers: given && { 'x-request-id': given } })).headers.get('x-request-id');
  expect(await idOf('/api/nowhere', 'trace-7')).toBe('trace-7');
  const made = [await idOf(`${MAIN}/leaderboard`), await idOf(`${MAIN}/leaderboard`), await idOf('/healthz', '"> <b')];
  expect([...new Set(made)]).toEqual(Array(3).fill(expect.stringMatching(/^\w{8}-\d+$/)));
});

describe('bad input is a problem that names its field', () => {
  it.each([
    'model=elo',
    'of=tasks',
    'occupation=accountant',
    'occupation=99',
    'sector=1',
    'from=2026-02-30',
    'to=03/01/2026',
    'to=2026-03-01&from=2026-03-02',
    'asOf=2',
    'asOf=soon',
    'limit=10001',
    'offset=-1',
    'include=all',
    'ocupation=13',
  ])('?%s', async (query) => {
    const { status, json, headers } = await (await startService()).call('GET', `${MAIN}/leaderboard?${query}`);
    expect([status, headers.get('content-type'), json.errors[0].field]).toEqual([
      422,
      'application/problem+json',
      query.split('=')[0],
    ]);
  });

  const nested = (depth) => (depth === 0 ? 1 : { inner: nested(depth - 1) });
  it.each([
    ['id', undefined],
    ['id', 'x'.repeat(201)],
    ['agent', ' '],
    ['agent', '..'],
    ['agent', '\u200b'],
    ['agent', 'line\nbreak'],
    ['worker', '\ud800'],
    ['score', '50'],
    ['completedAt', '2026-03-01T10:00 PST'],
    ['completedAt', '2026-03-01T25:00Z'],
    ['metadata', nested(9)],
    ['metadata', { text: 'é'.repeat(9_000) }],
    ['metadata', []],
  ])('%s (case %#)', async (field, value) => {
    const { board } = await startService();
    expect(await refusalOf(board.post({ ...episode('A', 'h', 3), [field]: value }))).toMatchObject({
      status: 422,
      errors: [{ field }],
    });
  });

  it('but input at the limits is taken', async () => {
    const { board } = await startService();
    const { episodes } = await board.post(
      episode('a'.repeat(200), 'h', 100, { id: 'x'.repeat(200), metadata: nested(8) }),
    );
    expect(episodes[0].status).toBe('counted');
  });

  it.each([
    ['{"id":', 400],
    ['', 422],
    ['null', 422],
    ['[7]', 422],
    [
      `{"id":"x","agent":"A","worker":"h","score":1,"metadata":{"a":${'['.repeat(200_000)}${']'.repeat(200_000)}}}`,
      422,
    ],
    [JSON.stringify(Array(10_001).fill({})), 413],
    [' '.repeat(LIMITS.bodyBytes + 1), 413],
  ])('as is a body (case %#)', async (body, expected) => {
    const { call, key } = await startService();
    for (const headers of [{}, { 'content-length': String(body.length) }]) {
      expect((await call('POST', `${MAIN}/episodes`, { key, body, headers })).json.status).toBe(expected);
    }
  });
});

describe('limits', () => {
  it('a board holds 2,000 agents, and a vendor registers 200', async () => {
    const { board, addVendor } = await startService();
    const vendor = await addVendor(
      'Acme',
      Array.from({ length: 200 }, (_, index) => `v${index}`),
    );
    expect((await refusalOf(vendor.board.putAgent('one-more'))).detail).toContain('at most 200 agents');
    const newcomers = Array.from({ length: 1_801 }, (_, index) => episode(`a${index}`, 'h', 1));
    expect((await refusalOf(board.post(newcomers))).errors).toEqual([
      { index: 1_800, field: 'agent', message: 'a board holds at most 2000 agents' },
    ]);
    await board.post(newcomers.slice(1));
    expect((await refusalOf(board.putAgent('a0'))).status).toBe(422);
  });

  it('a vendor has at most 100,000 episodes pending, until one is reviewed', async () => {
    const { board, addVendor } = await startService();
    const vendor = (await addVendor('Acme', ['V'])).board;
    for (let batch = 0; batch < 10; batch++)
      await vendor.post(Array.from({ length: 10_000 }, () => episode('V', 'h', 1)));
    expect(await refusalOf(vendor.post(episode('V', 'h', 1)))).toMatchObject({
      status: 409,
      detail: expect.stringContaining('at most 100000'),
    });
    await board.accept(3);
    expect((await vendor.post(episode('V', 'h', 1))).episodes[0].status).toBe('pending');
  });

  it('costly reads are limited for each client, and cheap or repeated ones are not', async () => {
    const { call, key, clock } = await startService();
    const filtered = (index) => `${MAIN}/leaderboard?from=${2000 + index}-01-01`;
    const status = async (path, options) => (await call('GET', path, options)).status;
    for (let index = 0; index < 120; index++) expect(await status(filtered(index))).toBe(200);

    const refused = await call('GET', filtered(120));
    expect([refused.status, refused.headers.get('retry-after'), await status(`${MAIN}/ledger.jsonl`)]).toEqual([
      429,
      '1',
      429,
    ]);
    expect([await status(`${MAIN}/leaderboard`), await status(`${filtered(0)}&limit=5`)]).toEqual([200, 200]);
    expect([
      await status(filtered(121), { key }),
      await status(filtered(122), { headers: { 'test-address': 'another' } }),
    ]).toEqual([200, 200]);
    clock.time += 1_000;
    expect(await status(filtered(120))).toBe(200);
  });

  it('are all in the manual', () => {
    const manual = readFileSync('docs/reference/limits.md', 'utf8');
    for (const [name, value] of Object.entries(LIMITS)) {
      const bytes = value >= 2 ** 20 ? `${value / 2 ** 20} MB` : `${value / 2 ** 10} kB`;
      expect(manual, name).toContain(`| ${name.endsWith('Bytes') ? bytes : value.toLocaleString('en-US')} `);
    }
  });
});
