import { describe, expect, it } from 'vitest';
import { refusalOf } from '../../support/service.ts';
import { definitionOf, startStudy, tokenIn } from '../../support/study.ts';

const INVITATIONS = '/api/v1/studies/pilot/invitations';

const keyed = (key, body) => ({ key, body, headers: { 'idempotency-key': crypto.randomUUID() } });
const attemptsOf = ({ installation }) => installation.database.read.selectFrom('attempts').selectAll().execute();

describe('a lost reply', () => {
  it('to an enrolment is given again, days later and on a full study, with no stored reply', async () => {
    const service = await startStudy({ cap: 1 });
    const { call, study, clock, workerWith } = service;
    const request = keyed(tokenIn((await study.makeOpenLink()).link), { participant: 'p1', version: '1' });
    await call('POST', '/api/v1/enrolment', request);
    expect(await attemptsOf(service)).toEqual([]);
    clock.time += 3 * 86_400_000;
    const { json } = await call('POST', '/api/v1/enrolment', request);
    expect((await workerWith(json.token).journey()).step.kind).toBe('occupation');
    expect((await call('POST', '/api/v1/enrolment', keyed(request.key, request.body))).status).toBe(409);
  });

  it('to a withdrawal is given again, though the token no longer works', async () => {
    const { call, join } = await startStudy();
    const { token } = await join('Ada');
    const request = keyed(token);
    const statuses = [];
    for (const sent of [request, request, keyed(token)])
      statuses.push((await call('DELETE', '/api/v1/worker', sent)).status);
    expect(statuses).toEqual([200, 200, 401]);
  });

  it('is stored unreadable, and goes with an erasure', async () => {
    const service = await startStudy();
    const request = keyed(service.key, { names: ['Ada Marked'] });
    const [{ link }] = (await service.call('POST', INVITATIONS, request)).json.invitations;
    const [row] = await attemptsOf(service);
    const stored = JSON.stringify(row) + Buffer.from(row.reply, 'base64').toString('latin1');
    for (const secret of ['Ada Marked', tokenIn(link), service.key, request.headers['idempotency-key']])
      expect(stored).not.toContain(secret);

    await service.call('POST', '/api/v1/erasures', { key: service.key, body: { id: 'Ada Marked' } });
    expect(await attemptsOf(service)).toMatchObject([{ reply: '' }]);
    expect((await service.call('POST', INVITATIONS, request)).json.detail).toMatch('done already');
    expect((await service.study.workers()).filter(({ name }) => name === 'Ada Marked')).toEqual([]);
  });

  it('of a node that died before storing it is not made up, nor the work done again', async () => {
    const service = await startStudy();
    const request = keyed(service.key, { role: 'vendor', vendor: 'Acme' });
    await service.call('POST', '/api/v1/keys', request);
    await service.installation.database.write('attempts', (db) =>
      db.updateTable('attempts').set({ reply: null }).execute(),
    );
    const other = await service.anotherNode();
    expect((await other.call('POST', '/api/v1/keys', request)).status).toBe(503);
    other.clock.time += 60_000;
    expect((await other.call('POST', '/api/v1/keys', request)).json.detail).toMatch('cut short');
    expect((await other.operator.keys()).filter(({ vendor }) => vendor)).toHaveLength(1);
  });
});

describe('an edit that names its revision', () => {
  it('is refused once the study has changed, and changes nothing on its board', async () => {
    const { study, operator } = await startStudy();
    const { revision } = await study.get();
    await study.update(definitionOf({ quota: 3 }), revision);
    expect((await refusalOf(study.update(definitionOf({ title: 'Stale' }), revision))).status).toBe(409);
    expect((await study.get()).definition).toMatchObject({ title: 'Pilot', quota: 3 });
    expect((await operator.boards()).find(({ id }) => id === 'pilot').title).toBe('Pilot');
  });

  it('is refused once the rubric has changed, and so is its approval', async () => {
    const { taskBank } = (await startStudy({ tasks: { t1: { rubric: undefined } } })).operator;
    const task = { id: 't1' };
    const rubricOf = (description) => ({ criteria: [{ description, points: 10 }] });
    const { revision } = await taskBank.editRubric(task, rubricOf('First'));
    await taskBank.editRubric(task, rubricOf('Second'), revision);
    expect((await refusalOf(taskBank.editRubric(task, rubricOf('Stale'), revision))).status).toBe(409);
    expect((await refusalOf(taskBank.freezeRubric(task, undefined, revision))).status).toBe(409);
    expect((await taskBank.task(task)).rubric).toMatchObject({ ...rubricOf('Second'), frozen: false });
  });
});
