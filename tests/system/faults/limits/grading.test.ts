import { basename } from 'node:path';
import { drawObject } from 'pdf-lib';
import { expect, it, onTestFinished } from 'vitest';
import { cli } from '../../../support/cli.ts';
import { PNG, pdfOf, workbookOf, zipOf } from '../../../support/documents.ts';
import { JUDGE_ARGS, startJudges } from '../../../support/judges.ts';
import { scratchFile } from '../../../support/scratch.ts';
import { env } from './capped.ts';
import { bomb, huge, letters, MB, manyEntries, names, times } from './inputs.ts';

/** Bytes after a picture's end make it another picture, and as large as is wanted. */
const pictures = (count, bytes) =>
  zipOf(Object.fromEntries(times(count, (at) => [`${at}.png`, Buffer.concat([PNG, Buffer.alloc(bytes, at)])])));

/** Each of 40 drawings draws the one before it twice, so a few kilobytes take 2⁴⁰ steps to read. */
const endlessPdf = () =>
  pdfOf((page, { context }) => {
    const form = (content, XObject) =>
      context.register(context.stream(content, { Subtype: 'Form', BBox: [0, 0, 9, 9], Resources: { XObject } }));
    const last = names(40).reduce((Inner) => form('/Inner Do /Inner Do', { Inner }), form('BT /F 9 Tf (a) Tj ET', {}));
    page.pushOperators(drawObject(page.node.newXObject('Outer', last)));
  });

/** 80 MB of XML, which takes gigabytes as objects. */
const crowdedWorkbook = () => workbookOf('<a/>'.repeat(2e7));

async function grade(args, mark) {
  const judges = await startJudges(mark);
  onTestFinished(judges.close);
  const command = ['grade', 'tasks/study-samples/garden-reorder', ...args, ...JUDGE_ARGS];
  const { code, stdout, stderr } = await cli(command, { env: { ...env, ...judges.env } });
  return { code, said: stdout + stderr, asked: judges.asked };
}

it('names each file that is past a limit, and asks no judge', async () => {
  const files = [
    [huge('a.txt'), 'is larger than 100 MB'],
    [scratchFile('b.zip', bomb()), 'unpacks to more than 256 MB'],
    [scratchFile('c.zip', manyEntries()), 'holds more than 5000 files'],
    [
      scratchFile(
        'd.zip',
        names(4).reduce((inner) => zipOf({ inner }), 'text'),
      ),
      'has archives more than 3 deep',
    ],
    [scratchFile('e.txt', letters(5_000_001)), 'holds more than 5000000 characters'],
    [scratchFile('f.txt', letters(300_001)), 'does not fit: a judge takes 300000 characters'],
    [scratchFile('g.zip', pictures(21, 1)), 'does not fit: a judge takes 20 pictures'],
    [scratchFile('h.zip', pictures(1, 3.75 * MB)), 'has a picture of more than 3.75 MB'],
    [scratchFile('i.zip', pictures(5, 3.5 * MB)), 'does not fit: a judge takes 17 MB of pictures'],
  ];
  const { code, said, asked } = await grade(files.map(([path]) => path));
  for (const [path, words] of files) expect(said).toContain(`${basename(path)} ${words}`);
  expect([code, asked]).toEqual([1, []]);
});

it.each([
  ['would never be read to its end', 'a.pdf', endlessPdf],
  ["fills the reader's heap", 'a.xlsx', crowdedWorkbook],
])('gives up on a file that %s', async (_, name, make) => {
  expect(await grade([scratchFile(name, await make())])).toEqual({
    code: 1,
    said: expect.stringContaining(`${name} takes more than 60 s or 1024 MB of memory to read`),
    asked: [],
  });
});

it('gives up on a judge that never answers', async () => {
  expect(await grade([scratchFile('a.txt', 'Done.'), '--judge-timeout', '1'], () => 'stall')).toMatchObject({
    code: 1,
    said: expect.stringContaining('gave no answer in 1 s'),
  });
});

it('allows a judge 16,000 tokens, and takes no reply that they cut off', async () => {
  const { code, said, asked } = await grade([scratchFile('a.txt', 'Done.')], () => ({ text: '{', stop: 'length' }));
  expect([code, said]).toEqual([1, expect.stringContaining('cut off at the output limit')]);
  expect(new Set(asked.map(({ body }) => body.max_tokens ?? body.max_completion_tokens))).toEqual(new Set([16_000]));
});
