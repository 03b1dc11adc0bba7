import { request } from 'node:http';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { CollabSkillClient } from '../../../../src/client/index.ts';
import { operatorKey, serve } from '../../../support/cli.ts';
import { scratchPath } from '../../../support/scratch.ts';
import { refusalOf } from '../../../support/service.ts';

/* Each stated limit, against a process with little memory. The figures are the manual's, and not the code's constants. */

export const env = { NODE_OPTIONS: '--max-old-space-size=384' };

/** A refusal of this at all shows that it came early. */
export async function* endless() {
  for (const spaces = Buffer.alloc(2 ** 16, ' '); ; ) yield await setImmediate(spaces);
}

/** One server for the file, which must be ready after each test. */
export function cappedService(flags = []) {
  let server: Awaited<ReturnType<typeof serve>>;
  const service = {
    /** `body` is text, bytes or `endless`. Fails with the problem as a client does, but stops sending once it is answered. */
    async send(key, route, body, headers) {
      const [method, path] = route.split(' ');
      const sending = request(service.url + path, { method, headers: { authorization: `Bearer ${key}`, ...headers } });
      const response = await new Promise((resolve, reject) => {
        Readable.from(body === endless ? endless() : [body]).pipe(sending.on('response', resolve).on('error', reject));
      });
      const answer = await json(response).finally(() => sending.destroy());
      return response.statusCode < 400 ? answer : Promise.reject({ problem: answer });
    },
  };
  beforeAll(async () => {
    const db = scratchPath('test.db');
    server = await serve(db, { env, args: ['--no-demo', ...flags] });
    const key = await operatorKey(db);
    Object.assign(service, { url: server.url, key, operator: new CollabSkillClient({ url: server.url, key }) });
  });
  afterEach(async () => expect((await fetch(`${service.url}/healthz?ready=true`)).status).toBe(200));
  afterAll(() => server.stop('SIGKILL'));
  return service;
}

/** A row is what is sent, the status and the words that refuse it, and the call that sends it. */
export const refusesEach = (rows) =>
  it.each(rows)('refuses %s', async (_, status, words, call) =>
    expect(await refusalOf(call())).toMatchObject({ status, detail: expect.stringMatching(words) }),
  );
