import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { TLSSocket } from 'node:tls';
import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../db/open.ts';
import { scratchPath } from '../support/scratch.ts';

const modeOf = (path) => statSync(path).mode & 0o777;

it('a new SQLite database and its log are for their owner alone, and a mode that the operator chose stays', async () => {
  const path = scratchPath('new.db');
  const created = await openDatabase(path);
  expect(['', '-wal', '-shm'].map((ending) => modeOf(path + ending))).toEqual([0o600, 0o600, 0o600]);
  await created.close();

  chmodSync(path, 0o640);
  await (await openDatabase(path)).close();
  expect(modeOf(path)).toBe(0o640);
});

/** Gets as far as PostgreSQL does with a self-signed certificate, and hangs up on whoever accepts that. */
async function selfSignedServer() {
  const [key, cert] = ['key.pem', 'cert.pem'].map(scratchPath);
  const request = 'req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=localhost';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const logins = [];
  const server = createServer((socket) =>
    socket.once('data', () => {
      socket.write('S');
      const secure = new TLSSocket(socket, { isServer: true, key: readFileSync(key), cert: readFileSync(cert) });
      secure.on('error', () => {});
      secure.once('data', (login) => logins.push(String(login)) && secure.end());
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { url: `postgres://ada@127.0.0.1:${server.address().port}/board`, logins };
}

it('a certificate that is not trusted gives a message with a fix that works', async () => {
  const { url, logins } = await selfSignedServer();
  const { message } = await openDatabase(`${url}?sslmode=require`).catch((error) => error);
  expect([message, logins]).toEqual([expect.stringMatching(/self-signed.*sslrootcert=FILE/), []]);

  await openDatabase(`${url}?${/sslmode=\S+/.exec(message)[0]}`).catch(() => {});
  expect(logins[0]).toContain('ada');
});
