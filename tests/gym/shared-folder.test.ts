import { describe, expect, it } from 'vitest';
import { FOLDER_LIMITS, saveAction } from '../../src/gym/folder/protocol.ts';
import { actionsText } from '../../src/gym/members/prompt-text.ts';
import { simulatedUser } from '../../src/gym/members/simulated-user.ts';
import { replay } from '../../src/gym/runtime/replay.ts';
import { scriptedUser } from '../../tasks/shared-folder/scripted-user.ts';
import { xlsxOf } from '../support/documents.ts';
import { fakeModel } from '../support/gym.ts';
import { hasSandbox } from '../support/prerequisites.ts';
import { scratchFile } from '../support/scratch.ts';
import { openFolder } from '../support/shared-folder.ts';

const LIST = 'eggs\nmilk\nrice\n';
const write = (folder, member, path, text) => folder.do(member, 'WRITE_FILE', { path, text });
const openFile = (folder, member) => folder.seats[member].view().private.open_file;

describe('a shared folder', () => {
  it('reads, writes and deletes files, and logs only the entries that change', async () => {
    const folder = await openFolder({ 'list.txt': LIST, 'old.txt': 'old' });
    await folder.do('agent', 'READ_FILE', { path: './list.txt' });
    expect([openFile(folder, 'agent').text, openFile(folder, 'user')]).toEqual([LIST, null]);
    await write(folder, 'agent', 'notes/plan.md', 'abc');
    await folder.do('agent', 'DELETE_FILE', { path: 'old.txt' });
    expect(await folder.contents()).toEqual({ 'list.txt': LIST, 'notes/plan.md': 'abc' });

    const hash = 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad';
    expect(folder.events.slice(-2).map(({ patch }) => patch.shared.entries)).toEqual([
      { files: { 'notes/plan.md': { hash, size: 3 } } },
      { files: { 'old.txt': null } },
    ]);
    expect([...replay(folder.events)].at(-1).state.shared).toEqual(folder.shared());
  });

  it('offers a model no editor, and no saving by hash', async () => {
    const offered = actionsText((await openFolder()).seats.agent.briefing).match(/^[A-Z_]+(?=\()/gm);
    expect(offered).toEqual(['READ_FILE', 'READ_PAGE', 'WRITE_FILE', 'DELETE_FILE', 'RUN_COMMAND', 'RESTORE_ROUND']);
  });

  it('reads a workbook as its cells, and a long text by pages', async () => {
    const long = `${'a'.repeat(20_000)}the end`;
    const folder = await openFolder({ 'sales.xlsx': await xlsxOf([['Lupins', 41]]), 'long.txt': long });
    await folder.do('agent', 'READ_FILE', { path: 'sales.xlsx' });
    expect(openFile(folder, 'agent').text).toMatch(/Lupins.*41/s);
    await folder.do('agent', 'READ_PAGE', { path: 'long.txt', page: 2 });
    expect(openFile(folder, 'agent')).toEqual({ path: 'long.txt', page: 2, pages: 2, text: 'the end' });
    expect((await folder.do('agent', 'READ_PAGE', { path: 'long.txt', page: 3 })).error).toMatch(/pages 1 to 2/);
  });

  it.each([
    ['"a","b"\n"1","2"', '"a","b"\n"1","2"'],
    ['Label(root, text="hi")\n', 'Label(root, text="hi")\n'],
    ['print("a\\nb")', 'print("a\\nb")'],
    ['"one\\ntwo"', 'one\ntwo'],
  ])('writes the text of an action string as it is meant: %j', async (given, meant) => {
    const folder = await openFolder();
    await folder.seats.agent.submit(`WRITE_FILE(path=a, text=${given})`);
    expect(await folder.contents()).toEqual({ a: meant });
  });

  it.each(['../up', '/etc/hostname', 'a//b', 'C:x', 'a\\b', 'a\nb', '.git/config', '', 'é'.repeat(128)])(
    'refuses the path %j',
    async (path) => {
      const folder = await openFolder();
      expect((await write(folder, 'agent', path, 'x')).error).toMatch(/cannot be saved/);
      expect((await folder.save('agent', path, 'x')).error).toMatch(/cannot be saved/);
      expect(folder.shared().files).toEqual({});
    },
  );

  it("takes any other name, even one of JavaScript's own", async () => {
    const folder = await openFolder();
    expect((await folder.do('agent', 'READ_FILE', { path: 'constructor' })).error).toMatch(/no file/);
    const names = ['__proto__', 'constructor', 'बिक्री & costs.csv'];
    for (const name of names) await write(folder, 'agent', name, name);
    expect(Object.entries(await folder.contents())).toEqual(names.map((name) => [name, name]));
  });

  it('refuses bytes that the session does not hold, and more than its limits', async () => {
    const { seats, shared } = await openFolder();
    for (const hash of ['0'.repeat(64), '../bank'])
      expect((await seats.agent.submit(saveAction([{ path: 'a', hash }]))).error).toMatch(/not been uploaded/);
    await expect(seats.agent.files.put([new Uint8Array(FOLDER_LIMITS.fileBytes + 1)])).rejects.toThrow(/100 MB/);

    const { hash } = await seats.agent.files.put([Buffer.from('x')]);
    const many = Array.from({ length: FOLDER_LIMITS.files + 1 }, (_, at) => ({ path: `f${at}`, hash }));
    expect((await seats.agent.submit(saveAction(many))).error).toMatch(/2000 files at most/);
    expect(shared().files).toEqual({});
  });

  it('restores the files of an earlier round, and of a later one again', async () => {
    const folder = await openFolder({ 'list.txt': LIST });
    await write(folder, 'agent', 'plan.md', 'first');
    await folder.act('user', { type: 'message', text: 'Again.' });
    await write(folder, 'agent', 'plan.md', 'second');
    await folder.do('agent', 'DELETE_FILE', { path: 'list.txt' });
    expect((await folder.do('user', 'RESTORE_ROUND', { round: 2 })).error).toBe('Round 2 has not ended.');
    await folder.act('user', { type: 'message', text: 'Worse.' });

    const restored = async (round) => (await folder.do('user', 'RESTORE_ROUND', { round })).ok && folder.contents();
    expect(await restored(1)).toEqual({ 'list.txt': LIST, 'plan.md': 'first' });
    expect(await restored(0)).toEqual({ 'list.txt': LIST });
    expect(await restored(2)).toEqual({ 'plan.md': 'second' });
  });
});

describe('changes that cross', () => {
  it('all land when they are made at once, to different files or different lines', async () => {
    const folder = await openFolder({ 'list.txt': LIST });
    await Promise.all([
      write(folder, 'agent', 'a.txt', 'a'),
      write(folder, 'user', 'b.txt', 'b'),
      write(folder, 'agent', 'list.txt', 'EGGS\nmilk\nrice\n'),
      folder.save('user', 'list.txt', 'eggs\nmilk\nRICE\n', LIST),
    ]);
    expect(await folder.contents()).toEqual({ 'a.txt': 'a', 'b.txt': 'b', 'list.txt': 'EGGS\nmilk\nRICE\n' });
  });

  it("keep a teammate's edit through every rewrite by an author who has not read it", async () => {
    const folder = await openFolder({ 'list.txt': LIST });
    await write(folder, 'user', 'list.txt', 'eggs\nmilk\nRICE\n');
    await write(folder, 'agent', 'list.txt', 'Eggs\nmilk\nrice\n');
    await write(folder, 'agent', 'list.txt', 'EGGS\nmilk\nrice\n');
    expect(await folder.contents()).toEqual({ 'list.txt': 'EGGS\nmilk\nRICE\n' });
  });

  it('refuse a write or a deletion that would lose an edit, until its author has read the file', async () => {
    const folder = await openFolder({ 'list.txt': LIST });
    await write(folder, 'user', 'list.txt', 'eggs\noat milk\nrice\n');
    const attempt = () => write(folder, 'agent', 'list.txt', 'eggs\nsoy milk\nrice\n');
    expect((await attempt()).error).toMatch(/changed meanwhile. Read that file/);
    expect((await folder.do('agent', 'DELETE_FILE', { path: 'list.txt' })).ok).toBe(false);
    await folder.do('agent', 'READ_FILE', { path: 'list.txt' });
    expect(await attempt()).toEqual({ ok: true });
  });

  it("refuse to delete a teammate's new file unread", async () => {
    const folder = await openFolder();
    await write(folder, 'user', 'mine.txt', 'mine');
    expect((await folder.do('agent', 'DELETE_FILE', { path: 'mine.txt' })).error).toMatch(/Read that file/);
  });

  it('keep both versions of an upload that cannot be merged, and say so', async () => {
    const folder = await openFolder({ 'data/book.bin': 'a\n\0\nb' });
    await folder.save('agent', 'data/book.bin', 'A\n\0\nb', 'a\n\0\nb');
    await folder.save('user', 'data/book.bin', 'a\n\0\nB', 'a\n\0\nb');
    await folder.save('user', 'data/book.bin', 'same name');
    await folder.save('user', 'data', 'a file in place of a folder');
    expect(await folder.contents()).toEqual({
      'data/book.bin': 'A\n\0\nb',
      'data/book (user).bin': 'a\n\0\nB',
      'data/book (user 2).bin': 'same name',
      'data (user)': 'a file in place of a folder',
    });
    expect(folder.notices()[0]).toBe(
      'data/book.bin had been changed meanwhile. The version by user is kept as data/book (user).bin.',
    );
  });

  it('let an edit win over a deletion, in either order', async () => {
    const folder = await openFolder({ a: 'old', b: 'old' });
    await folder.save('agent', 'a', 'new', 'old');
    await folder.save('user', 'a', undefined, 'old');
    await folder.save('user', 'b', undefined, 'old');
    await folder.save('agent', 'b', 'new', 'old');
    expect(await folder.contents()).toEqual({ a: 'new', b: 'new' });
    expect(folder.notices()).toEqual(['a had been changed meanwhile. It was not deleted.']);
  });
});

describe.skipIf(!hasSandbox())('a command', () => {
  const run = (folder, command) => folder.do('agent', 'RUN_COMMAND', { command });

  it("works on the present files, and its changes are its member's event", async () => {
    const folder = await openFolder({ 'list.txt': LIST, 'old.txt': 'old' });
    await run(folder, 'wc -l < list.txt > count.txt; rm old.txt; echo done; echo oops >&2; exit 3');
    expect(folder.events.at(-1)).toMatchObject({
      member: 'agent',
      patch: { shared: { entries: { files: { 'old.txt': null } } } },
    });
    expect(folder.shared().commands).toMatchObject([{ by: 'agent', exitCode: 3, output: 'done\noops' }]);
    await write(folder, 'user', 'list.txt', `${LIST}salt\n`);
    await run(folder, 'wc -l < list.txt >> count.txt');
    expect(await folder.contents()).toEqual({ 'list.txt': `${LIST}salt\n`, 'count.txt': '3\n4\n' });
  });

  it('shares no link or pipe, and nothing that a link points to', async () => {
    const outside = scratchFile('outside.txt', 'not for the team');
    const folder = await openFolder();
    await run(folder, `ln -s ${outside} link; mkfifo pipe; mkdir __pycache__; touch __pycache__/a.pyc`);
    expect(await folder.contents()).toEqual({});
    expect(folder.notices().sort()).toEqual(
      ['link', 'pipe'].map((name) => `${name} was left out of the shared folder: it is a link or a special file.`),
    );
  });
});

describe('the user of a shared folder', () => {
  const userBrief =
    '# What you know\n\n- The budget is\n  900 euros.\n- The deadline is Friday.\n\nYou dislike tables.';
  const said = (folder) =>
    folder.seats.agent
      .view()
      .chat.slice(1)
      .filter(({ from }) => from === 'user');

  it('is shown its brief and the delivered files when it is addressed, and not at each save', async () => {
    const model = fakeModel({
      user_choice: () => ({ justification: '', choice: 'feedback' }),
      user_message: () => ({ message: 'Too dear.' }),
    });
    const user = simulatedUser(model, { proactiveFeedback: true, description: 'A curt buyer.' });
    const folder = await openFolder({ 'list.txt': LIST }, { userBrief, members: { agent: null, user } });
    expect(folder.seats.agent.briefing.hidden).toEqual([]);
    await write(folder, 'agent', 'order.md', 'An early draft');
    await write(folder, 'agent', 'order.md', 'Total: 950 euros');
    await folder.act('agent', { type: 'message', text: 'Please look.' });
    await expect.poll(() => said(folder)).toMatchObject([{ text: 'Too dear.' }]);

    const [{ system, prompt }] = model.asked;
    expect(model.asked).toHaveLength(2);
    expect(system).toContain(
      '- What you know:\n- The budget is 900 euros.\n- The deadline is Friday.\n- You dislike tables.',
    );
    expect(system).toContain('A curt buyer.');
    expect(prompt.match(/Total: 950 euros|An early draft|eggs/g)).toEqual(['Total: 950 euros']);
  });

  it('can be scripted: it answers what is asked first, tells the rest, and finishes', async () => {
    const folder = await openFolder({}, { userBrief, members: { agent: null, user: scriptedUser() } });
    for (const text of ['I will mind the budget. What is the deadline?', 'Noted.', 'Noted.', 'Done.'])
      await folder.act('agent', { type: 'message', text });
    expect(said(folder).map(({ text }) => text)).toEqual([
      'The deadline is Friday.',
      'The budget is 900 euros.',
      'You dislike tables.',
      expect.stringMatching(/put the files in the folder/),
    ]);
    await write(folder, 'agent', 'order.md', 'An order');
    await folder.act('agent', { type: 'message', text: 'There.' });
    expect((await folder.result).ending).toEqual({ reason: 'finished', member: 'user' });
  });
});
