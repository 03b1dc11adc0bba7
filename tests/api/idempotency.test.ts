import { describe, expect, it } from 'vitest';
import { startService } from '../support/service.ts';

const KEYS = '/api/v1/keys';
const ACME = { role: 'vendor', vendor: 'Acme' };
const HOUR = 3_600_000;

const keyed = (key, body, idempotencyKey = crypto.randomUUID()) => ({
  key,
  body,
  headers: { 'idempotency-key': idempotencyKey },
});
const vendorKeys = async ({ operator }) => (await operator.keys()).filter(({ vendor }) => vendor);

describe('a write with an idempotency key', () => {
  it('is done once, and answered alike, at the same time or after a restart', async () => {
    const first = await startService();
    const request = keyed(first.key, ACME);
    const replies = await Promise.all([1, 2, 3].map(() => first.call('POST', KEYS, request)));
    await first.stop();
    const second = await startService({ db: first.db });
    replies.push(await second.call('POST', KEYS, request));

    expect(replies.map(({ status, text }) => [status, text])).toEqual(Array(4).fill([201, replies[0].text]));
    expect(await vendorKeys(second)).toMatchObject([{ id: replies[0].json.id }]);
    expect(await second.clientWith(replies[3].json.key).board().agents()).toEqual([]);
  });

  it('is done again under another key, for another caller, or a day later', async () => {
    const service = await startService();
    const request = keyed(service.key, ACME);
    const colleague = await service.operator.createKey({ role: 'operator' });
    for (const sent of [request, keyed(service.key, ACME), { ...request, key: colleague.key }])
      await service.call('POST', KEYS, sent);
    service.clock.time += 25 * HOUR;
    await service.call('POST', KEYS, request);
    expect(await vendorKeys(service)).toHaveLength(4);
  });

  it('can follow its own refusal', async () => {
    const service = await startService();
    const request = keyed(service.key, { ...ACME, boards: ['later'] });
    expect((await service.call('POST', KEYS, request)).json.errors).toEqual([
      { field: 'boards', message: 'there is no board "later"' },
    ]);
    await service.operator.createBoard({ id: 'later' });
    expect((await service.call('POST', KEYS, request)).status).toBe(201);
  });

  it('is refused with another body, a guessable key, or a revoked API key', async () => {
    const service = await startService();
    const colleague = await service.operator.createKey({ role: 'operator' });
    const request = keyed(colleague.key, ACME);
    const statusOf = async (sent) => (await service.call('POST', KEYS, sent)).status;
    await statusOf(request);
    expect(await statusOf({ ...request, body: { ...ACME, label: 'Another' } })).toBe(422);
    expect(await statusOf(keyed(colleague.key, ACME, '1'))).toBe(400);
    await service.operator.revokeKey(colleague.id);
    expect(await statusOf(request)).toBe(401);
    expect(await vendorKeys(service)).toHaveLength(1);
  });
});

it('words a fault plainly where its check has no message of its own', async () => {
  const { call, key } = await startService();
  const faultsOf = async (path, body) =>
    (await call('POST', path, { key, body })).json.errors.map(({ field, message }) => `${field} ${message}`);
  const reviews = '/api/v1/boards/main/reviews';
  expect(await faultsOf(KEYS, { ...ACME, boards: [] })).toEqual(['boards is empty']);
  expect(await faultsOf(KEYS, { ...ACME, boards: 'main' })).toEqual(['boards must be a list']);
  expect(await faultsOf(reviews, { action: 'accept' })).toEqual(['episodes is required']);
  expect(await faultsOf(reviews, { action: 'accept', episodes: [0] })).toEqual(['episodes.0 must be more than 0']);
  expect(await faultsOf(reviews, { action: 'bless' })).toEqual(['action must be one of: accept, reject, void']);
});
