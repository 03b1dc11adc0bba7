import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { FolderMirror, WorkingCopy } from '../../src/gym/folder/mirror.ts';
import { FOLDER_LIMITS } from '../../src/gym/folder/protocol.ts';
import { MirroredFolder } from '../../src/platform/sandbox/mirrored-folder.ts';
import { scratchFile, scratchPath } from '../support/scratch.ts';
import { openFolder } from '../support/shared-folder.ts';

const LIST = 'eggs\nmilk\nrice\n';

async function mirrored(start, options) {
  const folder = await openFolder(start, options);
  const root = dirname(scratchPath('any'));
  const at = (path) => join(root, path);
  const mirror = new FolderMirror(folder.seats.agent, new MirroredFolder(root));
  await mirror.pull();
  const onDisk = () =>
    Object.fromEntries(
      fs
        .readdirSync(root, { recursive: true })
        .filter((path) => fs.lstatSync(at(path)).isFile())
        .map((path) => [path, fs.readFileSync(at(path), 'utf8')]),
    );
  return { ...folder, mirror, at, onDisk };
}

describe.skipIf(process.platform !== 'linux')('a folder mirror', () => {
  it('keeps a directory and the folder in step, both ways', async () => {
    const { mirror, at, onDisk, contents, save, events } = await mirrored({
      'list.txt': LIST,
      'a/b/old': 'old',
      gone: 'x',
    });
    fs.writeFileSync(at('new.txt'), 'new');
    fs.rmSync(at('gone'));
    await save('user', 'a/b/old', undefined, 'old');
    await save('user', 'a', 'now a file');
    expect(await mirror.sync()).toEqual({ saved: ['gone', 'new.txt'], notices: [], received: ['a/b/old', 'a'] });
    const expected = { 'list.txt': LIST, 'new.txt': 'new', a: 'now a file' };
    expect([onDisk(), await contents(), events.at(-1).member]).toEqual([expected, expected, 'agent']);

    const { length } = events;
    await mirror.sync();
    expect(events).toHaveLength(length);
  });

  it('never overwrites an unsaved edit, and then merges it or keeps it beside', async () => {
    const { mirror, at, onDisk, save } = await mirrored({ apart: LIST, same: LIST });
    fs.writeFileSync(at('apart'), 'EGGS\nmilk\nrice\n');
    fs.writeFileSync(at('same'), 'soy\n');
    await save('user', 'apart', 'eggs\nmilk\nRICE\n', LIST);
    await save('user', 'same', 'oat\n', LIST);
    expect(await mirror.pull()).toEqual([]);
    expect((await mirror.sync()).notices).toHaveLength(2);
    expect(onDisk()).toEqual({ apart: 'EGGS\nmilk\nRICE\n', same: 'oat\n', 'same (agent)': 'soy\n' });
  });

  it('keeps changes that the session refuses, for the next push', async () => {
    const { mirror, at, act, contents } = await mirrored({});
    fs.writeFileSync(at('a'), 'work');
    await act('user', { type: 'sleep' });
    expect(await mirror.sync()).toMatchObject({ saved: [], error: 'The agents are asleep.' });
    await act('user', { type: 'wake' });
    await mirror.push();
    expect(await contents()).toEqual({ a: 'work' });
  });

  it('sees an edit of the same size, made at once or with its old time put back', async () => {
    const { mirror, at, contents } = await mirrored({ a: '00' });
    for (let edit = 10; edit < 40; edit++) {
      fs.writeFileSync(at('a'), String(edit));
      if (edit >= 25) fs.utimesSync(at('a'), 1e9, 1e9);
      await mirror.push();
      expect(await contents()).toEqual({ a: String(edit) });
    }
  });

  it('reads only new stamps, and those of a clock that has not ticked since', async () => {
    const { seats } = await openFolder();
    const [texts, reads] = [{ settled: 'aa', fresh: 'bb' }, []];
    const disk = {
      survey: async () =>
        Object.keys(texts).map((name) => ({ name, kind: 'file', size: 2, stamp: '1', isFresh: name === 'fresh' })),
      async *read(name) {
        reads.push(name);
        yield Buffer.from(texts[name]);
      },
    };
    const copy = new WorkingCopy(disk, seats.agent.files);
    copy.markSaved((await copy.snapshot({})).changes);
    [texts.fresh, reads.length] = ['BB', 0];
    expect((await copy.snapshot({})).changes).toMatchObject([{ path: 'fresh' }]);
    expect(reads).not.toContain('settled');
  });

  it('follows no link, in reading or in writing, and names each once', async () => {
    const outside = scratchFile('outside.txt', 'untouched');
    const { mirror, at, contents, save, notices } = await mirrored({});
    fs.symlinkSync(outside, at('file'));
    fs.symlinkSync(dirname(outside), at('folder'));
    await mirror.push();
    await mirror.push();
    expect([await contents(), notices().length]).toEqual([{}, 2]);

    await save('user', 'file', 'ours');
    await save('user', 'folder/outside.txt', 'ours');
    await mirror.sync();
    expect([fs.readFileSync(outside, 'utf8'), fs.readFileSync(at('file'), 'utf8')]).toEqual(['untouched', 'ours']);
    expect(await contents()).toEqual({ file: 'ours', 'folder/outside.txt': 'ours' });
  });

  it('leaves what is over a limit on the disk, says so, and saves the rest', async () => {
    const { mirror, at, contents } = await mirrored({ grown: 'small' });
    fs.truncateSync(at('grown'), FOLDER_LIMITS.fileBytes + 1);
    fs.writeFileSync(at('back\\slash'), 'x');
    fs.writeFileSync(Buffer.concat([Buffer.from(at('latin-')), Buffer.from([0xe9])]), 'x');
    fs.writeFileSync(at('fine'), 'x');
    const { notices } = await mirror.sync();
    expect(notices.map(({ text }) => text.split(': ')[1]).sort()).toEqual([
      'it cannot be read.',
      'it is larger than 100 MB.',
      'its path has a backslash or a control character.',
    ]);
    expect(await contents()).toEqual({ grown: 'small', fine: 'x' });
    expect(fs.statSync(at('grown')).size).toBe(FOLDER_LIMITS.fileBytes + 1);
  });

  it('saves more files than one action holds', async () => {
    const { mirror, at, shared } = await mirrored({});
    for (let file = 0; file < 210; file++) fs.writeFileSync(at(`f${file}`), 'x');
    await mirror.push();
    expect(Object.keys(shared().files)).toHaveLength(210);
  });
});
