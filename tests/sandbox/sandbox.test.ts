import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openSandbox, runSandboxed, startSandboxed } from '../../src/platform/sandbox/sandbox.ts';
import { UntrustedFolder } from '../../src/platform/sandbox/untrusted-folder.ts';
import { hasSandbox } from '../support/prerequisites.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';

const bash = (script, options) => runSandboxed(['bash', '-c', script], options);

async function newFolder() {
  const folder = await UntrustedFolder.create();
  onTestFinished(() => folder.dispose());
  return folder;
}

async function listening(...address) {
  const server = createServer((socket) => socket.end('hello')).listen(...address);
  await once(server, 'listening');
  onTestFinished(() => server.close());
  return server;
}

it('says what to install when there is no bubblewrap', async () => {
  vi.stubEnv('PATH', dirname(scratchPath('none')));
  await expect(openSandbox()).rejects.toThrow(/There is no sandbox.*apt-get install bubblewrap/);
});

describe.runIf(hasSandbox())('a sandboxed program', () => {
  it('takes input, and gives its output and its exit code', async () => {
    expect(await bash('rev; echo oops >&2; exit 3', { input: 'abc\n' })).toEqual({
      code: 3,
      stdout: 'cba\n',
      stderr: 'oops\n',
    });
    expect((await bash('kill -9 $$')).code).toBe(137);
    expect((await bash('seq 100000', { outputBytes: 14 })).stdout).toBe(
      '1\n2\n3\n4\n[588881 bytes are left out.]\n100000\n',
    );
  });

  it('sees no file or variable of ours but those it is given, and changes none', async () => {
    vi.stubEnv('MADE_UP_KEY', 'made-up-secret');
    const [given, other] = [scratchFile('given', 'kept'), scratchFile('other', 'made-up-secret')];
    chmodSync(given, 0o600);
    const { stdout, stderr } = await bash(`cat /given ${other} /proc/[0-9]*/environ; echo new > /given`, {
      readOnly: [[given, '/given']],
      env: { GIVEN: 'yes' },
    });
    expect(stdout).toMatch(/^kept(?!.*made-up-secret).*GIVEN=yes/s);
    expect(stderr).toMatch(/other: No such file.*\/given: Read-only/s);
    expect(readFileSync(given, 'utf8')).toBe('kept');
  });

  it("reaches the socket that it is given, and not this test's second server", async () => {
    const socket = scratchPath('a.sock');
    const [, second] = [await listening(socket), await listening(0, '127.0.0.1')];
    const script = `import socket
s = socket.socket(socket.AF_UNIX); s.connect("/run/host.sock"); print(s.recv(9))
socket.create_connection(("127.0.0.1", ${second.address().port}))`;
    const { stdout, stderr } = await runSandboxed(['python3', '-c', script], { socket });
    expect([stdout, stderr]).toEqual(["b'hello'\n", expect.stringContaining('ConnectionRefused')]);
  });

  it('shares a folder with us, and is not root there', async () => {
    const folder = await newFolder();
    await folder.write('in/a.txt', [Buffer.from('one ')]);
    await bash('echo two >> in/a.txt; touch in/b', { folder: folder.path });
    expect(await text(folder.read('in/a.txt'))).toBe('one two\n');
    const owners = [];
    for await (const { stats } of folder.entries()) owners.push(stats.uid);
    expect(owners).toEqual(Array(3).fill(process.getuid() || 65534));
  });

  it('leaves nothing running, whether it ends or is stopped', async () => {
    // Its output ends only when every process that holds it has.
    expect((await bash('setsid sleep 999 & echo done')).stdout).toBe('done\n');
    const stopping = new AbortController();
    const program = startSandboxed(['bash', '-c', 'setsid sleep 999 & echo up; wait'], { signal: stopping.signal });
    await once(program.stdout, 'data');
    stopping.abort();
    expect(await Promise.all([program.exited, text(program.stderr)])).toEqual([{ code: 137 }, '']);
    expect(await startSandboxed(['sleep', '999']).stop()).toEqual({ code: 137 });
  });

  const hold = 'python3 -c "import time; x = bytes([1]) * 30 * 2**20; time.sleep(999)"';
  it.each([
    ['seconds', 0.1, 'sleep 999'],
    ['processes', 10, 'for _ in {1..12}; do setsid sleep 999 & done; wait'],
    ['memoryBytes', 80 * 2 ** 20, `for _ in 1 2 3; do ${hold} & done; wait`],
    ['diskBytes', 2 ** 20, 'for name in a b c; do head -c 500000 /dev/zero > $name; done'],
    ['diskBytes', 2 ** 20, 'touch {1..300}; sleep 999'],
    ['diskBytes', 2 ** 20, 'exec 3> a; rm a; head -c 1500000 /dev/zero >&3; sleep 999'],
  ])('is held to %s of %d as a whole: %s', async (limit, most, script) => {
    const { passed } = await bash(script, { folder: (await newFolder()).path, limits: { [limit]: most } });
    expect(passed).toEqual({ limit, reason: expect.stringContaining('more than') });
  });

  it('is not charged twice for memory that its forks share', async () => {
    const script = 'import os, time\nx = bytes([1]) * 30 * 2**20\nos.fork(); os.fork(); time.sleep(0.5)';
    const result = await runSandboxed(['python3', '-c', script], { limits: { memoryBytes: 80 * 2 ** 20 } });
    expect(result).toEqual({ code: 0, stdout: '', stderr: '' });
  });

  it('cannot make us follow a link, wait on a pipe, or keep its files', async () => {
    const [folder, ours] = [await UntrustedFolder.create(), scratchFile('ours.txt', 'private')];
    const deep = 'for _ in {1..50}; do mkdir $(printf %0100d 0) && cd $_; done';
    const script = `ln -s ${ours} file; ln -s ${dirname(ours)} folder; mkfifo pipe; (${deep}); mkdir locked; touch locked/a; chmod 0 locked`;
    expect((await bash(script, { folder: folder.path })).code).toBe(0);
    for (const name of ['file', 'folder/ours.txt', 'pipe'])
      await expect(text(folder.read(name))).rejects.toMatchObject({ code: expect.stringMatching(/ENOENT|ENOTDIR/) });
    await expect(folder.write('folder/new.txt', [])).rejects.toMatchObject({ code: 'ENOTDIR' });
    await expect(folder.write('../new.txt', [])).rejects.toThrow('not a path within the folder');
    await folder.write('file', [Buffer.from('new')]);
    expect(readFileSync(join(folder.path, 'file'), 'utf8')).toBe('new');
    await folder.dispose();
    expect([existsSync(folder.path), readdirSync(dirname(ours)), readFileSync(ours, 'utf8')]).toEqual([
      false,
      ['ours.txt'],
      'private',
    ]);
  });
});
