import { createHash, randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { startService } from '../support/service.ts';
import { runSql } from '../support/stores.ts';

const MB = 2 ** 20;

async function openFiles() {
  const { installation, db, clock } = await startService();
  const chunks = async () => (await runSql(db, 'select position from file_chunks')).length;
  return { files: installation.files, chunks, clock };
}

it.each([0, 1, MB, 2 * MB + 1])('keeps %i bytes under their hash, however they arrive', async (size) => {
  const { files, chunks } = await openFiles();
  const bytes = randomBytes(size);
  const stored = await files.put('a', [bytes.subarray(0, 7), bytes.subarray(7)]);
  expect(stored).toEqual({ size, hash: createHash('sha256').update(bytes).digest('hex') });
  expect((await buffer(files.read(stored.hash))).equals(bytes)).toBe(true);
  expect(await chunks()).toBe(Math.ceil(size / MB));
});

it('keeps one copy of a file, and erases it with its last owner', async () => {
  const { files, chunks } = await openFiles();
  const [{ hash }] = await Promise.all(['a', 'b'].map((owner) => files.put(owner, [Buffer.from('shared')])));
  expect([await files.share('c', [hash]), await files.share('d', [hash, 'unknown'])]).toEqual([true, false]);
  await files.release('a');
  await files.release('b', [hash]);
  await files.release('c', []);
  expect([await chunks(), String(await buffer(files.read(hash)))]).toEqual([1, 'shared']);
  await files.release('c');
  expect(await chunks()).toBe(0);
  await expect(buffer(files.read(hash))).rejects.toThrow('erased');
});

it('keeps nothing of an upload that fails, nor for long of one that hangs', async () => {
  const { files, chunks, clock } = await openFiles();
  async function* upload(end) {
    yield randomBytes(MB);
    await end();
  }
  await expect(
    files.put(
      'a',
      upload(() => Promise.reject(new Error('cut off'))),
    ),
  ).rejects.toThrow('cut off');
  expect(await chunks()).toBe(0);

  await new Promise((hangs) =>
    files.put(
      'a',
      upload(() => new Promise(() => hangs())),
    ),
  );
  expect(await chunks()).toBe(1);
  clock.time += 25 * 3_600_000;
  await files.put('b', []);
  expect(await chunks()).toBe(0);
});

it('erases the part of an upload that has arrived with its owner, and refuses the rest', async () => {
  const { files, chunks } = await openFiles();
  async function* upload() {
    yield randomBytes(MB);
    expect(await chunks()).toBe(1);
    await files.release('a');
    expect(await chunks()).toBe(0);
    yield randomBytes(MB);
  }
  await expect(files.put('a', upload())).rejects.toThrow('has been erased');
  expect(await chunks()).toBe(0);
});
