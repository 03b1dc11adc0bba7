import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import sharp from 'sharp';
import { expect, onTestFinished } from 'vitest';
import { PAGES } from '../../src/http/pages.ts';
import { allRoutes } from '../../src/http/routes/index.ts';
import { episode } from './service.ts';

/** Synthetic: Heron is far ahead, Ibis and Jay are level, and Kite has few episodes. */
export const sampleEpisodes = () => [
  ...Array.from({ length: 96 }, (_, index) =>
    episode(
      ['Heron', 'Ibis', 'Jay'][index % 3],
      `private-worker-${index % 7}`,
      [70, 50, 50.5][index % 3] + ((index * 37) % 23),
      {
        task: `t${index % 4}`,
        occupation: index % 2 ? '13-2011.00' : '15-1252.00',
        metadata: { note: 'private-note' },
      },
    ),
  ),
  ...[20, 30, 25].map((score, index) => episode('Kite', `private-worker-${index}`, score)),
];

/** The cells of one column of a ranks table that the server drew. */
export const columnOf = (page, name) =>
  Array.from(page.matchAll(new RegExp(`<(?:td|bdi) class="${name}"[^>]*>([^<]*)<`, 'g')), ([, text]) => text);

/** Asks a running site with the demo board for every page and read route, and for a file of each other kind. */
export async function expectOnlyEmbedFramable(url) {
  const reads = Object.values(allRoutes())
    .flat()
    .filter(({ method }) => method === 'get')
    .map(({ path }) => path.replace('{board}', 'demo').replace(/\{\w+\}/g, '2'));
  const assets = ['.js', '.css', '.svg'].map((ending) =>
    readdirSync('dist/site/assets').find((name) => name.endsWith(ending)),
  );
  const others = [
    ...Object.keys(PAGES),
    ...reads,
    ...assets.map((name) => `/assets/${name}`),
    ...['/episodes/20', '/agents/nobody', '/releases/demo/v1', '/index.html', '/preview.png', '/assets/gone.js'],
    ...['/embed/', '/embed/console', '/embedded', '/nowhere'],
  ];
  const embeds = ['/embed', '/embed?board=nothing'];
  const framable = [];
  for (const path of [...others, ...embeds]) {
    const response = await fetch(url + path);
    await response.arrayBuffer();
    const policy = response.headers.get('content-security-policy') ?? '';
    // Where a policy names who may frame, a browser heeds that alone.
    const isRefused = policy.includes('frame-ancestors')
      ? policy.includes("frame-ancestors 'none'")
      : response.headers.get('x-frame-options') === 'DENY';
    if (!isRefused) framable.push(path);
  }
  expect(framable).toEqual(embeds);
}

/** Follows a page's og:image as a chat app would. `pixelsByRow` counts the pixels of one colour in each row. */
export async function pictureOf(pageUrl) {
  const page = await (await fetch(pageUrl)).text();
  const tag = (name) => new RegExp(`"${name}" content="(.*?)"`).exec(page)?.[1].replaceAll('&amp;', '&');
  const address = tag('og:image');
  if (!address) return undefined;
  const bytes = Buffer.from(await (await fetch(address)).arrayBuffer());
  const { format, width, height } = await sharp(bytes).metadata();
  const pixels = await sharp(bytes).removeAlpha().raw().toBuffer();
  const pixelsByRow = (color) =>
    Array.from({ length: height }, (_, y) => {
      const wanted = Number.parseInt(color.slice(1), 16);
      let found = 0;
      for (let x = 0; x < width; x++) found += Number(pixels.readUIntBE(3 * (y * width + x), 3) === wanted);
      return found;
    });
  return {
    address,
    alt: tag('og:image:alt'),
    card: tag('twitter:card'),
    shape: [format, width, height],
    bytes,
    pixelsByRow,
  };
}

/** Serves this HTML from another origin, and gives its address. */
export async function blogWith(body) {
  const server = createServer((_, response) =>
    response.setHeader('content-type', 'text/html; charset=utf-8').end(body),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}
