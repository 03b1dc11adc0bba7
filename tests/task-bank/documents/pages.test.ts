import { expect, it } from 'vitest';
import { Evidence } from '../../../src/task-bank/grading/evidence.ts';

const pictures = (count, bytes = 3) =>
  Array.from({ length: count }, () => ({ mediaType: 'image/jpeg', base64: Buffer.alloc(bytes).toString('base64') }));

async function quotePages(ownPictures, pages) {
  const parts = pictures(ownPictures).map((image) => ({ name: 'logo', image }));
  const evidence = new Evidence({ read: async ([source], _, take) => take(source, { parts, pages }) }, 1_000);
  expect((await evidence.quote([{ name: 'work.zip' }])).omissions).toEqual([]);
  const { lines, images } = evidence.quotePages();
  return { lines: lines.split('\n').map((line) => JSON.parse(line)), images };
}

it('shares the room for pictures between documents, and names the pages that are left out', async () => {
  const { lines, images } = await quotePages(16, [
    { name: 'report', pageCount: 30, images: pictures(20) },
    { name: 'failed', images: [] },
    { name: 'memo', pageCount: 1, images: pictures(1) },
  ]);
  expect(images).toHaveLength(4);
  expect(lines).toEqual([
    ...[1, 2, 3].map((page) => ({ file: 'report', page, picture: 16 + page })),
    { file: 'report', pagesNotShown: '4 to 30' },
    { file: 'failed', pagesNotShown: 'all' },
    { file: 'memo', page: 1, picture: 20 },
  ]);
});

it('keeps pages within the megabytes that a judge takes', async () => {
  const { lines } = await quotePages(0, [{ name: 'scan', pageCount: 6, images: pictures(6, 3 * 2 ** 20) }]);
  expect(lines.at(-1)).toEqual({ file: 'scan', pagesNotShown: '6 to 6' });
});
